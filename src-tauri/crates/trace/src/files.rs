//! What files need in order to work on every system.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Opens a file that exists only to be locked, and makes it and its folder if need be. It is never
/// truncated, since on Windows another's lock keeps writers out.
pub fn open_lock(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Whether Windows takes a file of this name for a device, as it does `nul` and `con.json`.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_known_in_any_case_and_with_any_ending() {
        assert_eq!(
            ["nul", "CON.json", "aux.a.b", "Com1", "lpt9.js"].map(is_device_name),
            [true; 5]
        );
        assert_eq!(["null", "a.con", "com", "com10", ""].map(is_device_name), [false; 5]);
    }
}
