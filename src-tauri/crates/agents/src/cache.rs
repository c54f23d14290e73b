//! Where downloads are kept.

use std::path::PathBuf;

/// The folder named by `LURELAB_CACHE`, else one in the user's cache directory.
pub fn cache_folder() -> PathBuf {
    let named = std::env::var_os("LURELAB_CACHE").filter(|it| !it.is_empty());
    (named.and_then(|folder| std::path::absolute(folder).ok()))
        .or_else(|| Some(dirs::cache_dir()?.join("lurelab")))
        .unwrap_or_else(|| PathBuf::from(".lurelab-cache"))
}
