//! A visible browser in which a person signs in. Nothing is recorded, and no script is put in it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::storage::GetCookiesParams;
use chromiumoxide::cdp::browser_protocol::target;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::sync::watch;
use url::Url;

use super::courier::{Courier, text};
use super::{Cookie, OriginStorage, StorageState};
use crate::browser::{BROWSER_LIMIT, within};
use crate::cdp::{BROWSER, Cdp, Event, Listener};
use crate::hosts::is_web;
use crate::process::Process;
use crate::{BrowserError, Result, find_chromium};

pub(crate) const READ_STORAGE: &str = "Array.from({ length: localStorage.length }, (_, at) => {
    const name = localStorage.key(at);
    return { name, value: localStorage.getItem(name) };
})";

/// Dropping it closes the browser.
pub struct SignIn {
    process: Process,
    cdp: Cdp,
    context: String,
    visits: watch::Receiver<Visits>,
}

#[derive(Default)]
struct Visits {
    tabs: BTreeSet<String>,
    origins: BTreeSet<String>,
    is_over: bool,
}

struct Watcher(watch::Sender<Visits>);

impl SignIn {
    pub async fn open(configured: Option<&Path>, url: &Url) -> Result<Self> {
        let executable = find_chromium(configured, true)?;
        let failed = |reason| BrowserError::Launch { executable: executable.clone(), reason };
        let (process, address) = Process::start(&executable, true).await.map_err(failed)?;
        let cdp = Cdp::connect(&address).await.map_err(|error| failed(error.to_string()))?;
        let (sender, visits) = watch::channel(Visits::default());
        let opening = async {
            // Unlike the profile's own context, this one keeps what it is given off the disk.
            let create = target::CreateBrowserContextParams::default();
            let context = text(&cdp.call::<Value, _>(BROWSER, create).await?["browserContextId"]);
            cdp.listen_to_context(&context, Arc::new(Watcher(sender)));
            cdp.send(BROWSER, target::SetDiscoverTargetsParams::new(true));
            let window = target::CreateTargetParams {
                new_window: Some(true),
                browser_context_id: Some(context.clone().into()),
                ..target::CreateTargetParams::new(url.as_str())
            };
            cdp.call::<IgnoredAny, _>(BROWSER, window).await?;
            Ok(context)
        };
        let context = within(BROWSER_LIMIT, "a new window", opening).await?;
        Ok(Self { process, cdp, context, visits })
    }

    /// Returns when the person has closed the last tab, or quit the browser.
    pub async fn closed(&self) {
        let _ = self.visits.clone().wait_for(|visits| visits.is_over).await;
    }

    /// Takes all cookies, and the local storage of each site that a tab has been to.
    pub async fn finish(self) -> Result<StorageState> {
        let state = within(BROWSER_LIMIT, "the request for its cookies", self.take()).await;
        self.close().await;
        state
    }

    pub async fn close(self) {
        self.process.stop().await;
    }

    async fn take(&self) -> Result<StorageState> {
        #[derive(Deserialize)]
        struct Jar {
            cookies: Vec<Cookie>,
        }
        let get = GetCookiesParams { browser_context_id: Some(self.context.clone().into()) };
        let Jar { cookies } = self.cdp.call(BROWSER, get).await?;
        let visited = self.visits.borrow().origins.clone();
        let attach = target::SetAutoAttachParams {
            flatten: Some(true),
            ..target::SetAutoAttachParams::new(true, false)
        };
        self.cdp.call::<IgnoredAny, _>(BROWSER, attach).await?;
        let mut courier = Courier::open(&self.cdp, Some(&self.context)).await?;
        let mut origins = Vec::new();
        for origin in visited {
            let entries = match courier.evaluate_at(&origin, READ_STORAGE).await {
                // An address that Chromium refuses to open has no storage either.
                Err(BrowserError::Protocol { .. }) => continue,
                entries => entries?,
            };
            let local_storage = serde_json::from_value(entries).unwrap_or_default();
            origins.push(OriginStorage { origin, local_storage });
        }
        origins.retain(|origin| !origin.local_storage.is_empty());
        Ok(StorageState { cookies, origins })
    }
}

impl Listener for Watcher {
    fn on_event(self: Arc<Self>, event: &Event) {
        let Some(params) = event.params::<Value>() else { return };
        let info = &params["targetInfo"];
        self.0.send_modify(|visits| match event.method {
            "Target.targetCreated" | "Target.targetInfoChanged" if info["type"] == "page" => {
                visits.tabs.insert(text(&info["targetId"]));
                let url = Url::parse(&text(&info["url"])).ok().filter(is_web);
                visits.origins.extend(url.map(|url| url.origin().ascii_serialization()));
            }
            "Target.targetDestroyed" => {
                let was_tab = visits.tabs.remove(&text(&params["targetId"]));
                visits.is_over |= was_tab && visits.tabs.is_empty();
            }
            _ => {}
        });
    }

    fn on_close(&self) {
        self.0.send_modify(|visits| visits.is_over = true);
    }
}
