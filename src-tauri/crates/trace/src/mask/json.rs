//! Masks the strings of JSON and of typed values, and leaves their keys and numbers alone.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::{Finder, Mask};

impl Mask {
    /// Masks every string in `item`, except ids of blobs and what lies under the `spared` keys.
    pub fn hide_in<'a, T: Serialize + DeserializeOwned + Clone>(
        &self,
        item: &'a T,
        spared: &[&str],
    ) -> serde_json::Result<Cow<'a, T>> {
        let Some(finder) = self.finder() else { return Ok(Cow::Borrowed(item)) };
        let mut value = serde_json::to_value(item)?;
        match hide_strings(&finder, &mut value, spared) {
            true => serde_json::from_value(value).map(Cow::Owned),
            false => Ok(Cow::Borrowed(item)),
        }
    }
}

/// Says whether it changed anything.
fn hide_strings(finder: &Finder, value: &mut Value, spared: &[&str]) -> bool {
    let within: Vec<&mut Value> = match value {
        Value::String(text) => {
            let Cow::Owned(hidden) = finder.hide(text) else { return false };
            let is_hash = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
            // A key may look like a hash too, but then the whole of it is found.
            if is_hash && !hidden.starts_with('[') {
                return false;
            }
            *text = hidden;
            return true;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(entries) => {
            let open = entries.iter_mut().filter(|(key, _)| !spared.contains(&key.as_str()));
            // The keys of a skill's arguments are its author's, and may be any word.
            let hide = |(key, value): (&String, _)| {
                hide_strings(finder, value, if key == "arguments" { &[] } else { spared })
            };
            return open.map(hide).fold(false, |changed, it| changed | it);
        }
        _ => return false,
    };
    within.into_iter().fold(false, |changed, value| changed | hide_strings(finder, value, spared))
}

pub(super) fn is_document(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Hands each string value, decoded, to `change` along with the latest key. All else keeps its bytes.
pub(super) fn rewrite(
    json: &str,
    change: impl for<'a> Fn(&str, &'a str) -> Cow<'a, str>,
) -> String {
    let mut written = String::with_capacity(json.len());
    let (mut rest, mut key) = (json, "");
    while let Some((before, literal, after)) = next_string(rest) {
        written.push_str(before);
        rest = after;
        let inner = &literal[1..literal.len() - 1];
        if after.trim_start().starts_with(':') {
            key = inner;
            written.push_str(literal);
            continue;
        }
        // Half a surrogate pair cannot be decoded. Such a string is masked as it is written.
        let decoded: Option<String> =
            inner.contains('\\').then(|| serde_json::from_str(literal).ok()).flatten();
        match (change(key, decoded.as_deref().unwrap_or(inner)), &decoded) {
            (Cow::Borrowed(_), _) => written.push_str(literal),
            (Cow::Owned(changed), Some(_)) => written.push_str(&Value::from(changed).to_string()),
            (Cow::Owned(changed), None) => written.extend(["\"", &changed, "\""]),
        }
    }
    written + rest
}

/// What precedes the first string, the string with its quotes, and what follows.
fn next_string(json: &str) -> Option<(&str, &str, &str)> {
    let start = json.find('"')?;
    let mut end = start + 1;
    loop {
        match json.as_bytes().get(end)? {
            b'"' => return Some((&json[..start], &json[start..=end], &json[end + 1..])),
            b'\\' => end += 2,
            _ => end += 1,
        }
    }
}
