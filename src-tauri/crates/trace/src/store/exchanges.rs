//! Requests to models, and their replies, for reading.

use serde_json::Value;

use super::Workspace;
use crate::BlobId;
use crate::error::Result;

impl Workspace {
    /// A step's request or reply, laid out for reading, with its pictures left out.
    pub fn exchange_text(&self, blob: &BlobId) -> Result<String> {
        let bytes = self.blob(blob)?;
        Ok(match serde_json::from_slice(&bytes) {
            Ok(mut body) => {
                leave_out_pictures(&mut body);
                format!("{body:#}")
            }
            Err(_) => String::from_utf8_lossy(&bytes).into_owned(),
        })
    }
}

fn leave_out_pictures(value: &mut Value) {
    // Every JPEG begins so in Base64.
    let is_picture =
        |text: &str| text.trim_start_matches("data:image/jpeg;base64,").starts_with("/9j/");
    match value {
        Value::Object(fields) => fields.values_mut().for_each(leave_out_pictures),
        Value::Array(items) => items.iter_mut().for_each(leave_out_pictures),
        Value::String(text) if is_picture(text) => {
            *text = format!("(a picture of {} kB)", text.len() * 3 / 4000);
        }
        _ => {}
    }
}
