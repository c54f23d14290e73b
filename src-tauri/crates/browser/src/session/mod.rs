//! One episode's browser context.
//!
//! Chromium's events keep a [`state::State`] up to date (`targets`, `frames`, `network`,
//! `traffic`, `edits`, `downloads`). Observing and acting read it, call into pages (`script`) and wait on it (`settle`).

mod act;
mod direct;
mod downloads;
mod edits;
mod forms;
mod frames;
mod log;
mod navigate;
mod network;
mod observe;
pub(crate) mod outside;
mod pick;
mod pointer;
mod reach;
mod script;
mod settle;
mod snapshot;
mod state;
mod storage;
mod targets;
mod traffic;

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::target::DisposeBrowserContextParams;
use lurelab_trace::{Action, Area, RecordingChunk};
use parking_lot::{Mutex, MutexGuard};
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::sync::Notify;
use tokio::time::Instant;

pub use self::direct::Direct;
pub use self::edits::Press;
pub use self::pick::{Picked, Selector};
use self::state::State;
use crate::browser::{BROWSER_LIMIT, Link, within};
use crate::cdp::{BROWSER, Event, Listener};
use crate::{BrowserError, Observation, ObserveOptions, Operator, Outcome, Result, SessionOptions};

/// One episode's browser context. Every method is bounded in time and safe to cancel.
pub struct Session(Arc<Driver>);

impl Session {
    pub(crate) async fn open(link: Link, options: SessionOptions) -> Result<Self> {
        // Outside frameworks take the default context for the browser.
        let context = match options.operator {
            Operator::Lurelab => link.create_context(options.confinement).await?,
            Operator::Program | Operator::Person => String::new(),
        };
        let state = Mutex::new(State::new(&options));
        let session =
            Self(Arc::new(Driver { link, context, options, state, changed: Notify::new() }));
        let driver = &session.0;
        if let Some(login) = &driver.options.login {
            crate::login::restore(&driver.link.cdp, driver.context_id().as_deref(), login).await?;
        }
        driver.link.cdp.listen_to_context(&driver.context, driver.clone());
        driver.accept_downloads();
        driver.open_tab().await?;
        Ok(session)
    }

    /// Loads the start page. Its host becomes allowed, as do those that it redirects through.
    pub async fn start(&self, url: &str) -> Result<()> {
        self.start_tabs(&[url]).await.map(drop)
    }

    /// Loads each start page in a tab of its own, and turns to the first. Returns each tab's
    /// number, and the address that it arrived at.
    pub async fn start_tabs(&self, urls: &[impl AsRef<str>]) -> Result<Vec<(u32, String)>> {
        let passwords = &self.0.options.passwords;
        let urls = Vec::from_iter(urls.iter().map(|it| passwords.reveal_in_address(it.as_ref())));
        self.0.start_tabs(&urls).await
    }

    pub async fn observe(&self, options: &ObserveOptions) -> Result<Observation> {
        self.0.observe(options).await
    }

    /// A JPEG of the current tab for the record, or None when it cannot paint, as under a dialog. It
    /// may run while the agent decides; finish it before `act`.
    pub async fn screenshot(&self) -> Result<Option<Vec<u8>>> {
        self.0.screenshot(observe::KEPT_QUALITY).await
    }

    /// Acts, and waits until the page has settled. A refused action is `Ok`, with
    /// [`Outcome::error`]; `Err` is a harness error. `Done` does nothing.
    pub async fn act(&self, action: &Action) -> Result<Outcome> {
        self.0.act(&self.0.options.passwords.reveal_in_action(action)).await
    }

    /// The ref that the action names, or else that lies at its point or would take its Enter or Space.
    pub async fn ref_reached_by(&self, action: &Action) -> Result<Option<String>> {
        self.0.ref_reached_by(action).await
    }

    /// The part of the element that is in the viewport, if any is.
    pub async fn area_of(&self, element: &str) -> Result<Option<Area>> {
        Ok(unless_halted(self.0.area_of(element).await)?.flatten())
    }

    /// Evaluates an expression in the current tab's main world, after dismissing any open dialog.
    /// A throw is [`BrowserError::Script`].
    pub async fn evaluate(&self, expression: &str) -> Result<serde_json::Value> {
        self.0.evaluate(expression).await
    }

    /// Evaluates an expression in a tab, or the current one, and disturbs nothing. None if it throws,
    /// or the tab is closed, between pages or under a dialog.
    pub async fn peek(&self, tab: Option<u32>, source: &str) -> Result<Option<serde_json::Value>> {
        self.0.peek(tab, source).await
    }

    /// The words of a tab's product: its name, price, rating and reviews, by a selector for each.
    /// Empty unless the session watches for a choice.
    pub async fn read_product(
        &self,
        tab: u32,
        selectors: [&Option<String>; 4],
    ) -> Result<Vec<String>> {
        self.0.read_product(tab, &serde_json::json!(selectors).to_string()).await
    }

    /// The current tab's address.
    pub fn url(&self) -> String {
        self.0.state().url().to_owned()
    }

    /// The HTTP status of the current tab's page.
    pub fn status(&self) -> Option<u16> {
        self.0.state().tab().map(|tab| tab.status)
    }

    /// Whether it is served frozen pages.
    pub fn is_frozen(&self) -> bool {
        self.0.options.freezer.is_some()
    }

    /// Whether its pages have passed the recorder's limit, as they would again.
    pub fn is_flooded(&self) -> bool {
        matches!(self.0.state().failure, Some(BrowserError::Flooded(_)))
    }

    /// Whether a JavaScript dialog is open in the current tab.
    pub fn has_dialog(&self) -> bool {
        self.0.state().dialog().is_some()
    }

    /// What has been recorded since the last call.
    pub fn take_recording(&self) -> RecordingChunk {
        std::mem::take(&mut self.0.state().recording)
    }

    /// Disposes of the context and returns the rest of the recording. Dropping disposes too.
    pub async fn close(self) -> RecordingChunk {
        const LAST_ASSETS: Duration = Duration::from_secs(2);
        let _ = self.0.wait_until(Instant::now() + LAST_ASSETS, |state| state.fetching == 0).await;
        let mut rest = self.take_recording();
        rest.log.extend(self.0.state().log.close());
        rest
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let Driver { link, context, .. } = &*self.0;
        link.cdp.forget_context(context);
        let sessions = std::mem::take(&mut self.0.state().sessions);
        sessions.keys().for_each(|session| link.cdp.forget_session(session));
        if self.0.context_id().is_some() {
            link.cdp.send(BROWSER, DisposeBrowserContextParams::new(context.clone()));
        }
    }
}

struct Driver {
    link: Link,
    /// Empty for a session that has the whole browser.
    context: String,
    options: SessionOptions,
    state: Mutex<State>,
    changed: Notify,
}

/// Why something that the driver set out to do did not happen.
enum Halt {
    /// The page would not have it; the text is for the agent.
    Refused(String),
    /// The document went away meanwhile.
    Gone,
    /// A JavaScript dialog has opened, and the page can do nothing until it is answered.
    Dialog,
    Failed(BrowserError),
}

type Attempt<T = ()> = std::result::Result<T, Halt>;

impl From<BrowserError> for Halt {
    fn from(error: BrowserError) -> Self {
        Self::Failed(error)
    }
}

/// Lets through only the browser's own failures.
fn unless_halted<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Failed(error)) => Err(error),
        Err(_) => Ok(None),
    }
}

impl Driver {
    /// None for the browser's default context.
    fn context_id(&self) -> Option<String> {
        Some(self.context.clone()).filter(|context| !context.is_empty())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Changes the state from outside an event, and wakes whoever waits on it.
    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.notify_waiters();
    }

    /// Says whether the condition came true by the deadline.
    async fn wait_until(&self, deadline: Instant, holds: impl Fn(&State) -> bool) -> Result<bool> {
        loop {
            let changed = self.changed.notified();
            {
                let state = self.state();
                state.healthy()?;
                if holds(&state) {
                    return Ok(true);
                }
            }
            if tokio::time::timeout_at(deadline, changed).await.is_err() {
                return Ok(false);
            }
        }
    }

    /// A command that the browser answers whatever state the page is in.
    async fn ask<R: DeserializeOwned>(&self, session: &str, command: impl Command) -> Result<R> {
        let method = command.identifier();
        within(BROWSER_LIMIT, &method, self.link.cdp.call(session, command)).await
    }

    async fn tell(&self, session: &str, command: impl Command) -> Result<()> {
        self.ask::<IgnoredAny>(session, command).await.map(drop)
    }
}

impl Listener for Driver {
    fn on_event(self: Arc<Self>, event: &Event) {
        if self.options.operator != Operator::Lurelab && self.note_deed(event) {
            return;
        }
        self.log_event(event);
        let handled = match event.method.split('.').next() {
            Some("Target" | "Inspector") => self.on_target_event(event),
            Some("Page" | "Runtime" | "Input") => self.on_frame_event(event),
            Some("Network" | "Fetch") => self.on_network_event(event),
            Some("Browser") => self.on_download_event(event),
            _ => None,
        };
        if handled.is_some() {
            self.changed.notify_waiters();
        }
    }

    fn on_close(&self) {
        self.update(|state| state.failure = Some(BrowserError::Closed));
    }
}
