//! Named logins: a file each, outside every workspace, that only their owner can read.

mod credentials;
mod import;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use import::Imported;
use lurelab_browser::StorageState;
use lurelab_trace::{is_device_name, now_ms};
use serde::{Deserialize, Serialize};
use specta::Type;
use url::Url;

use crate::{Result, SecretError, read_text};

const LONGEST_NAME: usize = 64;

/// A folder of logins.
#[derive(Debug, Clone)]
pub struct Logins(PathBuf);

/// Its file is a Playwright storage state with two more keys.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Login {
    /// Where the user began to sign in. None for an imported login.
    #[serde(default)]
    pub url: Option<Url>,
    /// Unix time in milliseconds.
    #[serde(default)]
    pub saved_at: f64,
    #[serde(flatten)]
    pub state: StorageState,
}

/// What may be shown of a login.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct LoginInfo {
    pub name: String,
    /// Where the user began to sign in. None for an imported login.
    pub url: Option<String>,
    /// The hosts that it holds something for.
    pub hosts: Vec<String>,
    /// Unix time in milliseconds.
    pub saved_at: f64,
    /// When its cookies run out, if they say. The site may end it sooner.
    pub expires_at: Option<f64>,
    pub expired: bool,
    /// Why its file cannot be read, if it cannot.
    pub problem: Option<String>,
}

impl Login {
    pub fn new(url: Option<Url>, state: StorageState) -> Self {
        Self { url, saved_at: now_ms(), state }
    }

    fn describe(&self, name: &str) -> LoginInfo {
        let domains = self.state.cookies.iter().map(|it| it.domain.trim_start_matches('.').into());
        let origins = self.state.origins.iter();
        let origins =
            origins.filter_map(|it| Some(Url::parse(&it.origin).ok()?.host_str()?.into()));
        let hosts: std::collections::BTreeSet<String> = domains.chain(origins).collect();
        let expires_at = self.expires_at(self.url.as_ref());
        LoginInfo {
            name: name.into(),
            url: self.url.as_ref().map(Url::to_string),
            hosts: hosts.into_iter().collect(),
            saved_at: self.saved_at,
            expires_at,
            expired: expires_at.is_some_and(|at| at <= now_ms()),
            problem: None,
        }
    }
}

impl Logins {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The folder named by `LURELAB_LOGINS`, else one in the user's data directory.
    pub fn locate() -> Result<Self> {
        let named = std::env::var_os("LURELAB_LOGINS").filter(|it| !it.is_empty()).map(Self::at);
        let usual = || Some(Self(dirs::data_local_dir()?.join("lurelab").join("logins")));
        named.or_else(usual).ok_or_else(|| {
            SecretError::BadInput("this account has no data directory: set LURELAB_LOGINS".into())
        })
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// In alphabetical order.
    pub fn names(&self) -> Vec<String> {
        let files = self.0.read_dir().into_iter().flatten().flatten();
        let name = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_suffix(".json")?.into())
        };
        let mut names: Vec<String> = files.filter_map(name).collect();
        names.retain(|name| Self::check_name(name).is_ok());
        names.sort();
        names
    }

    pub fn list(&self) -> Vec<LoginInfo> {
        let describe = |name: String| match self.load(&name) {
            Ok(login) => login.describe(&name),
            Err(error) => {
                LoginInfo { name, problem: Some(error.to_string()), ..Default::default() }
            }
        };
        self.names().into_iter().map(describe).collect()
    }

    pub fn load(&self, name: &str) -> Result<Login> {
        let path = self.path(name)?;
        serde_json::from_str(&read_text(&path)?).map_err(|_| {
            SecretError::BadInput(format!("{} is damaged: sign in again", path.display()))
        })
    }

    /// Replaces a login of the same name, in one step.
    pub fn save(&self, name: &str, login: &Login) -> Result<LoginInfo> {
        let path = self.path(name)?;
        if login.state.cookies.is_empty() && login.state.origins.is_empty() {
            let message = "there are no cookies and no local storage, so no login was saved";
            return Err(SecretError::BadInput(message.into()));
        }
        self.write_privately(&path, login).map_err(|cause| {
            SecretError::Failed(format!("cannot write {}: {cause}", path.display()))
        })?;
        Ok(login.describe(name))
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name)?;
        std::fs::remove_file(&path).map_err(|cause| {
            SecretError::Failed(format!("cannot remove {}: {cause}", path.display()))
        })
    }

    /// A name is also the name of a file.
    pub fn check_name(name: &str) -> Result<()> {
        if cfg!(windows) && is_device_name(name) {
            let message = format!("Windows keeps the name `{name}` for a device: choose another");
            return Err(SecretError::BadInput(message));
        }
        let fits = name.starts_with(char::is_alphanumeric)
            && name.chars().count() <= LONGEST_NAME
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_.@".contains(letter));
        fits.then_some(()).ok_or_else(|| {
            SecretError::BadInput(format!(
                "a login's name is a word such as shop-ann: up to {LONGEST_NAME} letters, digits \
                 and - _ . @, with a letter or digit first"
            ))
        })
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        Self::check_name(name).map(|()| self.0.join(format!("{name}.json")))
    }

    fn write_privately(&self, path: &Path, login: &Login) -> io::Result<()> {
        self.0.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.0)?;
        // A temporary file is its owner's alone from the start.
        let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
        draft.write_all(&serde_json::to_vec_pretty(login)?)?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    }
}
