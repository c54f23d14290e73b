//! Reads and writes a user's text files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use lurelab_trace::{decode_text, write_text};
use unicode_normalization::UnicodeNormalization;

use crate::InputError;

const LARGEST_FILE: u64 = 16 << 20;

/// Reads a text file in UTF-8, UTF-16 or Windows-1252, with any line endings.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    let fail = |message: String| InputError::new(path.display(), None, message);
    if path.is_dir() {
        return Err(fail("this is a folder, not a file".into()));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)).map_err(
        |error| match error.kind() {
            io::ErrorKind::NotFound => fail("no such file".into()),
            _ => fail(format!("cannot be read: {error}")),
        },
    )?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(fail(format!("the file is larger than {} MB", LARGEST_FILE >> 20)));
    }
    decode_text(&bytes).ok_or_else(|| fail("this is not plain text; save it as UTF-8".into()))
}

/// One spelling for a goal's accents and spaces, so that goals that look alike are one task.
pub(crate) fn plain_goal(goal: &str) -> String {
    let is_blank = |c: char| c.is_whitespace() || c == '\u{200b}';
    goal.trim_matches(is_blank).replace('\u{a0}', " ").nfc().collect()
}
