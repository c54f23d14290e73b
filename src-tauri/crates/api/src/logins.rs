//! Named logins: signing in by hand, importing, listing and removing.

use std::path::Path;

use lurelab_browser::{BrowserError, SignIn};
use lurelab_secrets::{Imported, Login, LoginInfo, Logins};
use lurelab_study::{parse_url, unknown_name};

use crate::attempt::with_scheme;
use crate::settings::chromium;
use crate::{Error, Result};

pub fn logins() -> Result<Vec<LoginInfo>> {
    Ok(Logins::locate()?.list())
}

/// Reads a file of Playwright's storage state. It replaces a login of the same name.
pub fn import_login(name: &str, file: &Path) -> Result<Imported> {
    Ok(Logins::locate()?.import(name, file)?)
}

pub fn remove_login(name: &str) -> Result<()> {
    let logins = Logins::locate()?;
    let known = logins.names();
    if !known.iter().any(|it| it == name) {
        return Err(Error::bad_input(unknown_name("login", name, &known)));
    }
    Ok(logins.remove(name)?)
}

/// Opens a visible browser at `url`, or where this login was last made, and saves the login when
/// the user closes that browser or `verdict` says true. False saves nothing.
///
/// `verdict` is first polled once the browser is open.
pub async fn sign_in(
    name: &str,
    url: Option<&str>,
    verdict: impl Future<Output = bool>,
) -> Result<Option<LoginInfo>> {
    Logins::check_name(name)?;
    let logins = Logins::locate()?;
    let url = match url {
        Some(url) => parse_url(&with_scheme(url.trim())).map_err(Error::bad_input)?,
        None => logins.load(name).ok().and_then(|login| login.url).ok_or_else(|| {
            Error::bad_input(format!("give the address at which to sign in as `{name}`"))
        })?,
    };
    if url.password().is_some() {
        return Err(Error::bad_input("leave the password out of the address, which is shown"));
    }
    let browser = SignIn::open(chromium()?.as_deref(), &url).await.map_err(explain)?;
    let is_wanted = tokio::select! {
        biased;
        is_wanted = verdict => is_wanted,
        () = browser.closed() => true,
    };
    if !is_wanted {
        browser.close().await;
        return Ok(None);
    }
    let state = browser.finish().await.map_err(explain)?;
    let login = Login::new(Some(url), state);
    // Closing the window is also how people give up.
    if login.tokens().is_empty() && logins.load(name).is_ok_and(|old| !old.tokens().is_empty()) {
        return Err(Error::bad_input(format!(
            "the site set nothing that could sign you in, so `{name}` was left as it was"
        )));
    }
    Ok(Some(logins.save(name, &login)?))
}

fn explain(error: BrowserError) -> Error {
    Error::other(match error {
        BrowserError::Closed => {
            "the browser was quit, so no login was saved: close only its window".into()
        }
        BrowserError::Launch { .. } => format!(
            "{error}\nSigning in needs a screen. Without one, sign in elsewhere and bring the \
             login's file here with `lurelab login import`."
        ),
        error => error.to_string(),
    })
}
