//! Where programs are looked for.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// On macOS, where Homebrew and the installers of Python, Node and Docker put their programs.
const INSTALLED: [&str; 2] = ["/opt/homebrew/bin", "/usr/local/bin"];

/// A program's name or path, as a terminal would take it.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which_in(name, search_path(), env::current_dir().unwrap_or_default()).ok()
}

/// `PATH`, with the folders that an app lacks when macOS starts it from the Dock.
pub fn search_path() -> Option<OsString> {
    let path = env::var_os("PATH")?;
    if !cfg!(target_os = "macos") {
        return Some(path);
    }
    Some(env::join_paths(with_installed(env::split_paths(&path).collect())).unwrap_or(path))
}

/// They go ahead of the system's own, whose Python is old, and after all that the user put there.
fn with_installed(mut folders: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut lacking = Vec::from(INSTALLED.map(PathBuf::from));
    lacking.retain(|folder| !folders.contains(folder));
    let system = folders.iter().position(|it| it == Path::new("/usr/bin")).unwrap_or(folders.len());
    folders.splice(system..system, lacking);
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn installed_programs_come_after_the_users_and_before_the_systems() {
        let folders = |path: &str| Vec::from_iter(path.split(':').map(PathBuf::from));
        for (given, searched) in [
            ("/usr/bin:/bin", "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"),
            ("/env:/usr/local/bin:/usr/bin", "/env:/usr/local/bin:/opt/homebrew/bin:/usr/bin"),
            ("/env", "/env:/opt/homebrew/bin:/usr/local/bin"),
        ] {
            assert_eq!(with_installed(folders(given)), folders(searched));
        }
    }
}
