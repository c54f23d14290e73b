//! Paths as people type them into the window, and as the window suggests them.

use std::path::{Path, PathBuf};

use serde::Serialize;
use specta::Type;

use crate::{Error, Result, file_stem};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Saved {
    pub path: String,
    /// False when a file is in the way, and the user has not yet agreed to replace it.
    pub written: bool,
}

impl Saved {
    pub(super) fn new(path: &Path, written: bool) -> Self {
        Self { path: path.display().to_string(), written }
    }
}

/// Where the user's files go unless they say otherwise.
pub(super) fn documents() -> PathBuf {
    dirs::document_dir().or_else(dirs::home_dir).unwrap_or_else(|| ".".into())
}

/// Understands `~`, and the quotes that a file manager puts around a copied path.
pub(super) fn typed_path(typed: &str, from: &Path) -> Result<PathBuf> {
    let typed = typed.trim().trim_matches('"');
    if typed.is_empty() {
        return Err(Error::bad_input("the path is empty"));
    }
    Ok(match Path::new(typed).strip_prefix("~").ok().zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => from.join(typed),
    })
}

pub fn suggest_study_path(dir: &str, name: &str) -> String {
    Path::new(dir).join(format!("{}.yaml", file_stem(name))).display().to_string()
}

/// How a study in `dir` names a path: relative if it lies within, so that the two move together.
pub fn study_path(dir: &str, path: &str) -> String {
    match Path::new(path).strip_prefix(dir) {
        Ok(within) if within.as_os_str().is_empty() => ".".into(),
        Ok(within) => within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Err(_) => path.into(),
    }
}
