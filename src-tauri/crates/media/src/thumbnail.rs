//! A screenshot, made small.

use image::codecs::jpeg::JpegEncoder;

use crate::MediaError;
use crate::error::Result;

const QUALITY: u8 = 70;

/// A JPEG of exactly this size, from the top of the screenshot.
pub fn thumbnail(screenshot: &[u8], (width, height): (u32, u32)) -> Result<Vec<u8>> {
    let failed = |cause| MediaError::Failed(format!("a screenshot cannot be read: {cause}"));
    let page = image::load_from_memory(screenshot).map_err(failed)?;
    let top = page.crop_imm(0, 0, page.width(), page.width() * height / width);
    let mut jpeg = Vec::new();
    let small = top.thumbnail_exact(width, height);
    small.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, QUALITY)).map_err(failed)?;
    Ok(jpeg)
}
