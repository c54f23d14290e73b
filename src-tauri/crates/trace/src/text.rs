//! The one place that turns a user's bytes into text, however their editor saved them, and back.

use std::path::Path;
use std::{fs, io};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes text and ends its lines with `\n`. None when the bytes are not text.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    // DOS tools end a file with Ctrl-Z, and files joined by `cat` keep their marks.
    let text = text.trim_end_matches('\u{1a}').replace('\u{feff}', "");
    if text.contains('\0') {
        return None;
    }
    Some(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Keys and addresses are ASCII, so UTF-16 without a mark shows as zeros in every other byte.
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) > bytes.len() / 8 {
        if odd > even { UTF_16LE } else { UTF_16BE }
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

/// Writes UTF-8 beside the file and renames it into place, so a failure leaves the old one whole.
pub fn write_text(path: &Path, text: &str) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut draft = target.clone().into_os_string();
    draft.push(".part");
    fs::write(&draft, text)
        .and_then(|()| fs::rename(&draft, &target))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}
