//! What a user sets once, for every workspace.

use std::path::{Path, PathBuf};

use lurelab_browser::{Browser, LaunchOptions};
use lurelab_study::{read_text, write_text};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Settings {
    /// The path of the browser's program. `LURELAB_CHROMIUM` overrides it.
    pub chromium: Option<String>,
}

impl Settings {
    /// In the user's configuration directory, if the account has one.
    pub fn path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("lurelab").join("settings.json"))
    }

    pub fn load() -> Result<Self> {
        Self::path().map_or_else(|| Ok(Self::default()), |path| Self::load_from(&path))
    }

    pub fn save(&self) -> Result<()> {
        let missing = || Error::other("this account has no directory for settings");
        self.save_to(&Self::path().ok_or_else(missing)?)
    }

    /// A missing or empty file gives the defaults.
    pub fn load_from(path: &Path) -> Result<Self> {
        let text = if path.exists() { read_text(path)? } else { String::new() };
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        serde_json::from_str(&text).map(Self::tidied).map_err(|cause| {
            Error::bad_input(format!("{}: {cause}; mend the file or delete it", path.display()))
        })
    }

    /// Replaces the file in one step. A browser that is not there is refused.
    pub fn save_to(&self, path: &Path) -> Result<()> {
        let settings = self.clone().tidied();
        if let Some(browser) = settings.chromium.as_ref().filter(|it| !Path::new(it).exists()) {
            return Err(Error::bad_input(format!("there is no program at {browser}")));
        }
        let write = || -> std::io::Result<()> {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            write_text(path, &format!("{}\n", serde_json::to_string_pretty(&settings)?))
        };
        write().map_err(|cause| Error::other(format!("cannot write {}: {cause}", path.display())))
    }

    fn tidied(self) -> Self {
        Self { chromium: self.chromium.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()) }
    }
}

/// The browser that the settings name.
pub(crate) fn chromium() -> Result<Option<PathBuf>> {
    Ok(Settings::load()?.chromium.map(PathBuf::from))
}

/// That browser, with no window.
pub(crate) async fn launch_browser() -> Result<Browser> {
    let launch = LaunchOptions { executable: chromium()?, visible: false };
    Browser::launch(launch).await.map_err(Error::other)
}
