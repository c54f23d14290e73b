//! Names that are free, and fit for a file.

use std::path::Path;

/// A study's name, made fit to be part of a file's name on any system.
pub fn file_stem(name: &str) -> String {
    let fit = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let words: Vec<&str> = name.split(|c| !fit(c)).filter(|word| !word.is_empty()).collect();
    match words.join("-").trim_matches('.') {
        "" => "study".into(),
        stem if lurelab_trace::is_device_name(stem) => format!("_{stem}"),
        stem => stem.into(),
    }
}

/// The same of a folder's name, for the studies that are named after it.
pub(crate) fn folder_stem(folder: &Path) -> String {
    file_stem(&folder.file_name().unwrap_or_default().to_string_lossy())
}

/// `name`, then `name-2`, `name-3` and so on.
pub(crate) fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.to_owned()).chain((2u32..).map(move |n| format!("{name}-{n}")))
}

pub(crate) fn first_free(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    numbered(name).find(|name| !is_taken(name)).expect("the numbers outlast the names in use")
}
