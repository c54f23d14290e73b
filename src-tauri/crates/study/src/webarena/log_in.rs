//! Logs in to a site through its form, in a browser context that is never recorded.

use std::time::Duration;

use lurelab_browser::{Browser, Session, SessionOptions, StorageState};
use lurelab_secrets::Keys;
use lurelab_trace::{Action, protect_key};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::sites::Form;
use crate::Study;
use crate::run::Failure;

const FILL: &str = include_str!("../../page/logIn.js");
const ASKS_FOR_PASSWORD: &str = "[...document.querySelectorAll('input[type=password]')]
    .some((field) => field.checkVisibility({ visibilityProperty: true }))";

const TRIES: u32 = 4;
/// A script may draw the form, or take it away, only after the page has loaded.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Account {
    form: &'static Form,
    pub(super) username: String,
    pub(super) password: String,
}

impl Account {
    /// The study's own for this site, or else the one that is built into its image.
    pub fn of(site: &str, study: &Study, keys: &Keys) -> Result<Self, String> {
        let form = super::site(site).and_then(|site| site.form.as_ref());
        let form = form.ok_or_else(|| format!("{site} has no log-in form"))?;
        let own = study.account(site);
        let password = match own.and_then(|it| it.password_env.as_ref()) {
            Some(variable) => keys
                .password(variable)
                .inspect(|it| protect_key(it))
                .map_err(|it| it.to_string())?,
            None => form.password.clone(),
        };
        let username = own.and_then(|it| it.username.as_ref()).unwrap_or(&form.username).clone();
        Ok(Self { form, username, password })
    }
}

/// What a browser holds once it is logged in to the site at `address`.
pub(crate) async fn log_in(
    browser: &Browser,
    options: &SessionOptions,
    address: &str,
    account: &Account,
) -> Result<StorageState, String> {
    let mut cause = String::new();
    for _ in 0..TRIES {
        match try_once(browser, options, address, account).await {
            Ok(state) => return Ok(state),
            Err(failure) => cause = failure.to_string().replace(&account.password, "[password]"),
        }
    }
    Err(format!("{TRIES} tries to log in to {address} as {} failed: {cause}", account.username))
}

async fn try_once(
    browser: &Browser,
    options: &SessionOptions,
    address: &str,
    Account { form, username, password }: &Account,
) -> Result<StorageState, Failure> {
    let session = browser.open(options.clone()).await?;
    let page = format!("{address}{}", form.path);
    session.start(&page).await?;
    let names = json!({"by": form.by, "fields": form.fields, "button": form.button});
    let fill = FILL.trim_end().trim_end_matches(';');
    let fill = format!("({fill})({names}, {})", json!([username, password]));
    if let Value::String(lacking) = settled(&session, &fill, &Value::Null).await? {
        return Err(format!("{page} has no {lacking}").into());
    }
    session.act(&Action::Press { key: "Enter".into() }).await?;
    if settled(&session, ASKS_FOR_PASSWORD, &false.into()).await? == true {
        return Err("the site still asks for a password".into());
    }
    look_in(&session, address, form).await?;
    let state = session.storage_state().await?;
    if state == StorageState::default() {
        return Err("the site set no cookie".into());
    }
    Ok(state)
}

/// Fails unless the state in `options` is logged in to the site.
pub(crate) async fn confirm_login(
    browser: &Browser,
    options: &SessionOptions,
    address: &str,
    account: &Account,
) -> Result<(), Failure> {
    look_in(&browser.open(options.clone()).await?, address, account.form).await
}

async fn look_in(session: &Session, address: &str, form: &Form) -> Result<(), Failure> {
    let page = format!("{address}{}", form.private_path);
    session.start(&page).await?;
    if let Some(status @ (401 | 403)) = session.status() {
        return Err(format!("{page} answered with status {status}").into());
    }
    match session.evaluate(ASKS_FOR_PASSWORD).await? == true {
        true => Err(format!("{page} asks for a password").into()),
        false => Ok(()),
    }
}

/// The expression's value once it is `hoped`, or when patience runs out.
async fn settled(session: &Session, expression: &str, hoped: &Value) -> Result<Value, Failure> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let value = session.evaluate(expression).await?;
        if value == *hoped || Instant::now() >= deadline {
            return Ok(value);
        }
        sleep(POLL).await;
    }
}
