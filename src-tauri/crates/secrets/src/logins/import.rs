//! Reads the file that Playwright's `storageState` writes.

use std::path::Path;

use lurelab_browser::{Cookie, OriginStorage, StorageState};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use specta::Type;
use url::Url;

use super::{Login, LoginInfo, Logins};
use crate::{Result, SecretError, read_text};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Imported {
    pub login: LoginInfo,
    pub warnings: Vec<String>,
}

impl Login {
    /// From a storage-state file, which stays where it is.
    pub fn read(file: &Path) -> Result<Self> {
        Ok(read_file(file)?.0)
    }
}

impl Logins {
    pub fn import(&self, name: &str, file: &Path) -> Result<Imported> {
        Self::check_name(name)?;
        let (login, json) = read_file(file)?;
        let login = self.save(name, &login)?;
        let mut origins = json["origins"].as_array().into_iter().flatten();
        let has_databases = origins.any(|it| it["indexedDB"].get(0).is_some());
        let warnings = [
            (has_databases, "its IndexedDB data was left out"),
            (login.expired, "its cookies have already expired"),
        ];
        let warnings = warnings.into_iter().filter(|(holds, _)| *holds).map(|(_, it)| it.into());
        Ok(Imported { warnings: warnings.collect(), login })
    }
}

fn read_file(file: &Path) -> Result<(Login, Value)> {
    let refuse = |problem| SecretError::BadInput(format!("{}: {problem}", file.display()));
    let json: Value = serde_json::from_str(&read_text(file)?)
        .map_err(|error| refuse(format!("this is not JSON: {error}")))?;
    Ok((Login::new(None, read_state(&json).map_err(refuse)?), json))
}

fn read_state(json: &Value) -> Result<StorageState, String> {
    if !json["cookies"].is_array() && !json["origins"].is_array() {
        return Err(
            "this is not Playwright's storage state, which lists `cookies` and `origins`".into()
        );
    }
    let is_cookie = |cookie: &Cookie| {
        matches!(cookie.same_site.as_deref(), None | Some("Strict" | "Lax" | "None"))
    };
    let cookie = "text as its `name`, `value` and `domain`; any `expires` is a number, and any \
                  `sameSite` is Strict, Lax or None";
    let is_origin = |storage: &OriginStorage| {
        Url::parse(&storage.origin).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
    };
    let origin = "an http or https `origin`, and names with values as its `localStorage`";
    Ok(StorageState {
        cookies: read_list(json, "cookies", is_cookie, cookie)?,
        origins: read_list(json, "origins", is_origin, origin)?,
    })
}

/// Serde's own errors would quote the values.
fn read_list<T: DeserializeOwned>(
    json: &Value,
    key: &str,
    is_valid: impl Fn(&T) -> bool,
    needs: &str,
) -> Result<Vec<T>, String> {
    let read = |(item, number): (&Value, u32)| {
        let item = T::deserialize(item).ok().filter(&is_valid);
        item.ok_or_else(|| format!("item {number} of `{key}` needs {needs}"))
    };
    json[key].as_array().into_iter().flatten().zip(1..).map(read).collect()
}
