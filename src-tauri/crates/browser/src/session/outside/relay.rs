//! One socket of an outside program. Nearly all passes unchanged; a command that may act waits
//! until the page has been looked at, and one that would spoil the episode is answered here.

use std::collections::HashMap;
use std::sync::Arc;

use async_tungstenite::tungstenite::{Message, Utf8Bytes};
use chromiumoxide::cdp::browser_protocol::page::GetNavigationHistoryParams;
use futures::StreamExt;
use lurelab_trace::Action;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc};
use url::Url;

use super::watcher::{Intent, Watcher};
use crate::cdp::{self, BROWSER, Socket};
use crate::session::Driver;
use crate::session::navigate::History;

/// The id of the relay's own commands, whose replies the program never gets.
const OWN_ID: i32 = i32::MAX;

/// The study sets these for every tab, and every agent meets the same.
const FIXED_BY_STUDY: &[&str] = &[
    "Emulation.setDeviceMetricsOverride",
    "Emulation.clearDeviceMetricsOverride",
    "Emulation.setEmulatedMedia",
    "Emulation.setLocaleOverride",
    "Emulation.setTimezoneOverride",
];

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Call {
    id: Value,
    method: String,
    session_id: String,
    params: Value,
}

/// What one of the program's sessions is attached to.
#[derive(Default)]
struct Attachment {
    target: String,
    context: String,
    parent: String,
    /// Puppeteer attaches to a tab, and to its page through that.
    is_tab: bool,
}

pub struct Relay {
    driver: Arc<Driver>,
    watcher: Arc<Mutex<Watcher>>,
    sessions: parking_lot::Mutex<HashMap<String, Attachment>>,
    to_program: mpsc::UnboundedSender<Message>,
    to_chromium: mpsc::UnboundedSender<Message>,
}

enum Ruling {
    Pass,
    Answer(Value),
    Refuse(String),
}

impl Relay {
    /// `page` is the target of a socket that leads to one page rather than to the browser.
    pub async fn run(
        watcher: Arc<Mutex<Watcher>>,
        page: Option<&str>,
        program: Socket,
        chromium: Socket,
    ) {
        let (to_program, mut from_program) = cdp::halves(program);
        let (to_chromium, mut from_chromium) = cdp::halves(chromium);
        let driver = watcher.lock().await.driver.clone();
        let root =
            page.map(|id| (BROWSER.into(), Attachment { target: id.into(), ..<_>::default() }));
        let sessions = parking_lot::Mutex::new(root.into_iter().collect());
        let relay = &Self { driver, watcher, sessions, to_program, to_chromium };

        let (queue, mut queued) = mpsc::unbounded_channel();
        let reading = async move {
            while let Some(Ok(message)) = from_program.next().await {
                let Message::Text(text) = message else { continue };
                let call: Call = cdp::parse(&text).unwrap_or_default();
                // A look may be waiting for the very request that this lets through.
                if call.method.starts_with("Fetch.") && !call.method.ends_with("able") {
                    relay.send_on(text);
                } else if queue.send((call, text)).is_err() {
                    break;
                }
            }
        };
        let ruling = async {
            while let Some((call, text)) = queued.recv().await {
                relay.carry_out(call, text).await;
            }
        };
        let answering = async {
            while let Some(Ok(message)) = from_chromium.next().await {
                if let Message::Text(text) = message {
                    relay.pass_back(text);
                }
            }
        };
        tokio::select! {
            _ = async { tokio::join!(reading, ruling) } => {}
            () = answering => {}
        }
    }

    fn send_on(&self, text: impl Into<Utf8Bytes>) {
        // A closed socket ends the relay by itself.
        let _ = self.to_chromium.send(Message::Text(text.into()));
    }

    fn send_own(&self, session: &str, method: &str, params: Value) {
        self.send_on(within(session, json!({"id": OWN_ID, "method": method, "params": params})));
    }

    fn send_back(&self, text: impl Into<Utf8Bytes>) {
        let _ = self.to_program.send(Message::Text(text.into()));
    }

    fn pass_back(&self, text: Utf8Bytes) {
        if text.starts_with(&format!("{{\"id\":{OWN_ID},")) {
            return;
        }
        if text.starts_with(r#"{"method":"Target."#) {
            let Call { method, session_id: parent, params, .. } =
                cdp::parse(&text).unwrap_or_default();
            let (session, info) = (text_of(&params, "sessionId"), &params["targetInfo"]);
            let foreign = self.driver.state().foreign_context.clone();
            if foreign.is_some_and(|context| info["browserContextId"] == context) {
                if method == "Target.attachedToTarget" {
                    self.send_own(session, "Runtime.runIfWaitingForDebugger", json!({}));
                }
                return;
            }
            if method == "Target.attachedToTarget" {
                let attachment = Attachment {
                    target: text_of(info, "targetId").into(),
                    context: text_of(info, "browserContextId").into(),
                    parent,
                    is_tab: info["type"] == "tab",
                };
                self.sessions.lock().insert(session.into(), attachment);
            } else if method == "Target.detachedFromTarget" {
                self.sessions.lock().remove(session);
            }
        }
        self.send_back(text);
    }

    async fn carry_out(&self, call: Call, text: Utf8Bytes) {
        let Call { id, method, session_id: session, .. } = &call;
        match self.rule_on(&call).await {
            Ruling::Pass => self.send_on(text),
            Ruling::Answer(result) => {
                self.send_back(within(session, json!({"id": id, "result": result})));
            }
            Ruling::Refuse(message) => {
                let error = json!({"code": -32000, "message": message});
                self.send_back(within(session, json!({"id": id, "error": error})));
            }
        }
        if method == "Browser.close" {
            let _ = self.to_program.send(Message::Close(None));
        }
    }

    async fn rule_on(&self, Call { method, session_id, params, .. }: &Call) -> Ruling {
        let own = self.sessions.lock().get(session_id).map(|it| it.target.clone());
        let target = params["targetId"].as_str().map(String::from).or(own).unwrap_or_default();
        let tab = self.tab_of(&target);
        let url = text_of(params, "url");
        let action = match method.as_str() {
            fixed if FIXED_BY_STUDY.contains(&fixed) => return Ruling::Answer(json!({})),
            "Browser.close" => return Ruling::Answer(json!({})),
            "Target.createBrowserContext" => return self.create_context().await,
            "Target.closeTarget" | "Page.close" => return self.close(vec![target], true).await,
            "Target.disposeBrowserContext" => {
                return match self.targets_in(text_of(params, "browserContextId")) {
                    // It may still hold a tab that is kept for the checks.
                    none if none.is_empty() => Ruling::Answer(json!({})),
                    targets => self.close(targets, false).await,
                };
            }
            "Target.createTarget" | "Page.navigate" if url.is_empty() || url == "about:blank" => {
                return Ruling::Pass;
            }
            "Target.createTarget" | "Page.navigate" => Action::Goto { url: url.into() },
            "Page.reload" => Action::Goto { url: self.url_of(&target) },
            "Page.navigateToHistoryEntry" => {
                self.far_entry(tab, params).await.map_or(Action::Back, |url| Action::Goto { url })
            }
            "Target.activateTarget" | "Page.bringToFront" => Action::Tab { index: 0 },
            _ => {
                if let Some((tab, intent)) = tab.zip(intent_of(method, params)) {
                    self.watcher.lock().await.before(tab, intent).await;
                }
                return Ruling::Pass;
            }
        };
        let refusal = Some(url).filter(|url| !url.is_empty());
        let refusal = refusal.and_then(|url| self.driver.refusal_of(url));
        let mut watcher = self.watcher.lock().await;
        if let Some(tab) = tab.or_else(|| self.driver.state().visited.last().copied()) {
            let is_switch = matches!(action, Action::Tab { .. });
            watcher.before(tab, if is_switch { Intent::Script } else { Intent::Act }).await;
            if !watcher.record_command(tab, action, refusal.clone()) {
                return Ruling::Refuse("The episode has no step left.".into());
            }
        }
        refusal.map_or(Ruling::Pass, Ruling::Refuse)
    }

    fn tab_of(&self, target: &str) -> Option<u32> {
        self.driver.state().frames.get(target).map(|frame| frame.tab)
    }

    fn url_of(&self, target: &str) -> String {
        self.driver.state().frames.get(target).map(|frame| frame.url.clone()).unwrap_or_default()
    }

    /// Where a move through the history leads, unless it is one step back.
    async fn far_entry(&self, tab: Option<u32>, params: &Value) -> Option<String> {
        let session = self.driver.state().tab_mut(tab?)?.session.clone();
        let history = self.driver.ask::<History>(&session, GetNavigationHistoryParams::default());
        history.await.ok()?.other_than_previous(params["entryId"].as_i64()?)
    }

    fn targets_in(&self, context: &str) -> Vec<String> {
        let sessions = self.sessions.lock();
        sessions.values().filter(|it| it.context == context).map(|it| it.target.clone()).collect()
    }

    /// Made by Lurelab, it outlives the program's socket, since the checks come after that.
    async fn create_context(&self) -> Ruling {
        let Driver { link, options, .. } = &*self.driver;
        let _one_at_a_time = self.watcher.lock().await;
        let created = async {
            let context = link.create_context(None).await?;
            if let Some(login) = &options.login {
                // The tab that brings the login is neither the episode's nor the program's.
                self.driver.state().foreign_context = Some(context.clone());
                let restored = crate::login::restore(&link.cdp, Some(&context), login).await;
                self.driver.state().foreign_context = None;
                restored?;
            }
            Ok::<_, crate::BrowserError>(context)
        };
        match created.await {
            Ok(context) => Ruling::Answer(json!({"browserContextId": context})),
            Err(error) => Ruling::Refuse(error.to_string()),
        }
    }

    /// A tab that the checks need stays open, and only the program's hold on it ends.
    async fn close(&self, targets: Vec<String>, may_return: bool) -> Ruling {
        let tabs: Vec<u32> = targets.iter().filter_map(|target| self.tab_of(target)).collect();
        if !self.watcher.lock().await.parks(&tabs, may_return).await {
            return Ruling::Pass;
        }
        let sessions = self.sessions.lock();
        for (session, attachment) in sessions.iter().filter(|(_, it)| targets.contains(&it.target))
        {
            let outer = sessions.get_key_value(&attachment.parent).filter(|(_, it)| it.is_tab);
            for (session, attachment) in [(session, attachment)].into_iter().chain(outer) {
                let params = json!({"sessionId": session});
                self.send_own(&attachment.parent, "Target.detachFromTarget", params);
            }
        }
        for target in targets {
            let gone = json!({"method": "Target.targetDestroyed", "params": {"targetId": target}});
            self.send_back(gone.to_string());
        }
        Ruling::Answer(json!({"success": true}))
    }
}

impl Driver {
    /// Why a program may not open this address, if it may not.
    pub(super) fn refusal_of(&self, address: &str) -> Option<String> {
        let why = match Url::parse(address) {
            _ if address == "about:blank" => return None,
            Ok(url) => self.state().hosts.refusal(&url)?,
            Err(_) => format!("{address:?} is not an address."),
        };
        Some(format!("The page was not opened: {why}"))
    }
}

fn intent_of(method: &str, params: &Value) -> Option<Intent> {
    match (method, text_of(params, "type")) {
        ("Input.dispatchKeyEvent", "keyDown" | "rawKeyDown") => {
            let is_named = text_of(params, "key").chars().count() > 1;
            let is_shift = params["key"] == "Shift";
            Some(if is_named && !is_shift { Intent::Act } else { Intent::Type })
        }
        ("Input.dispatchKeyEvent", "char") => Some(Intent::Type),
        ("Input.dispatchMouseEvent", "mousePressed" | "mouseWheel")
        | ("Input.dispatchTouchEvent", "touchStart")
        | (
            "Input.insertText"
            | "Input.synthesizeScrollGesture"
            | "DOM.setFileInputFiles"
            | "Page.handleJavaScriptDialog",
            _,
        ) => Some(Intent::Act),
        ("Runtime.evaluate" | "Runtime.callFunctionOn", _) => Some(Intent::Script),
        _ => None,
    }
}

fn text_of<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

fn within(session: &str, mut message: Value) -> String {
    if session != BROWSER {
        message["sessionId"] = session.into();
    }
    message.to_string()
}
