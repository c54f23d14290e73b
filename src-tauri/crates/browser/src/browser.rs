//! One Chromium, in which any number of episodes each get a context of their own.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide::cdp::browser_protocol::target::{
    CreateBrowserContextParams, FilterEntry, SetAutoAttachParams, TargetFilter,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::sync::Mutex;

use crate::cdp::{BROWSER, Cdp};
use crate::process::Process;
use crate::{
    BrowserError, Confinement, LaunchOptions, Result, Session, SessionOptions, find_chromium,
};

/// How long the browser may take over anything that no page can slow down.
pub(crate) const BROWSER_LIMIT: Duration = Duration::from_secs(30);

pub(crate) async fn within<T>(
    limit: Duration,
    what: &str,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let late = |_| BrowserError::Timeout { what: what.to_owned(), limit };
    tokio::time::timeout(limit, work).await.map_err(late)?
}

/// Cheap to clone. Starts Chromium again by itself if it has died or frozen.
#[derive(Clone)]
pub struct Browser(Arc<Shared>);

struct Shared {
    executable: PathBuf,
    visible: bool,
    version: String,
    running: Mutex<Option<Running>>,
}

struct Running {
    process: Process,
    link: Link,
}

/// What a session needs of the Chromium that it lives in.
#[derive(Clone)]
pub(crate) struct Link {
    pub cdp: Cdp,
    /// Of its DevTools socket.
    pub address: url::Url,
    pub identity: Arc<Identity>,
    /// A folder that goes when this Chromium does.
    pub scratch: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Identity {
    product: String,
    pub user_agent: String,
}

impl Identity {
    pub fn is_headless_shell(&self) -> bool {
        is_headless_shell(&self.product)
    }
}

fn is_headless_shell(product: &str) -> bool {
    product.starts_with("Headless")
}

impl Link {
    pub async fn create_context(&self, confinement: Option<Confinement>) -> Result<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }
        let create = CreateBrowserContextParams {
            proxy_server: confinement.map(|it| format!("http://{}", it.proxy)),
            // Left to itself, Chromium reaches all of loopback directly.
            proxy_bypass_list: confinement.map(|it| format!("<-loopback>;{}", it.app)),
            ..CreateBrowserContextParams::default()
        };
        let created = self.cdp.call::<Created, _>(BROWSER, create);
        Ok(within(BROWSER_LIMIT, "a new context", created).await?.browser_context_id)
    }
}

impl Browser {
    pub async fn launch(options: LaunchOptions) -> Result<Self> {
        let executable = find_chromium(options.executable.as_deref(), options.visible)?;
        let running = Running::start(&executable, options.visible).await?;
        let version = running.link.identity.product.clone();
        let running = Mutex::new(Some(running));
        Ok(Self(Arc::new(Shared { executable, visible: options.visible, version, running })))
    }

    /// Such as `HeadlessChrome/156.0.8078.73`.
    pub fn version(&self) -> String {
        self.0.version.clone()
    }

    /// Whether it is the build that has no window.
    pub fn is_headless_shell(&self) -> bool {
        is_headless_shell(&self.0.version)
    }

    /// A fresh context with one blank tab.
    pub async fn open(&self, options: SessionOptions) -> Result<Session> {
        let link = self.link(None).await?;
        match Session::open(link.clone(), options.clone()).await {
            // An episode that has not begun need not pay for a browser that died under another.
            Err(BrowserError::Closed | BrowserError::Timeout { .. }) => {
                Session::open(self.link(Some(&link)).await?, options).await
            }
            opened => opened,
        }
    }

    async fn link(&self, broken: Option<&Link>) -> Result<Link> {
        let mut running = self.0.running.lock().await;
        let is_broken = |link: &Link| {
            link.cdp.is_closed() || broken.is_some_and(|b| Arc::ptr_eq(&b.identity, &link.identity))
        };
        if let Some(dead) = running.take_if(|running| is_broken(&running.link)) {
            dead.process.stop().await;
        }
        let running = match &mut *running {
            Some(running) => running,
            none => none.insert(Running::start(&self.0.executable, self.0.visible).await?),
        };
        Ok(running.link.clone())
    }

    /// Returns once Chromium and its profile are gone.
    pub async fn close(&self) {
        if let Some(running) = self.0.running.lock().await.take() {
            running.process.stop().await;
        }
    }
}

impl Running {
    async fn start(executable: &std::path::Path, visible: bool) -> Result<Self> {
        let failed = |reason| BrowserError::Launch { executable: executable.to_owned(), reason };
        let (process, address) = Process::start(executable, visible).await.map_err(failed)?;
        let cdp = Cdp::connect(&address).await.map_err(|error| failed(error.to_string()))?;
        let pages = FilterEntry { r#type: Some("page".into()), exclude: None };
        let attach =
            SetAutoAttachParams { filter: Some(TargetFilter::new(vec![pages])), ..attach_paused() };
        let attached = cdp.call::<IgnoredAny, _>(BROWSER, attach);
        let identity = cdp.call(BROWSER, GetVersionParams::default());
        let ready = async { attached.await.and(identity.await) };
        let identity = Arc::new(within(BROWSER_LIMIT, "its first command", ready).await?);
        let link = Link { cdp, address, identity, scratch: process.scratch.clone() };
        Ok(Self { process, link })
    }
}

/// New tabs and frames wait until they have been set up, so none runs unrecorded or unconfined.
pub(crate) fn attach_paused() -> SetAutoAttachParams {
    SetAutoAttachParams { flatten: Some(true), ..SetAutoAttachParams::new(true, true) }
}
