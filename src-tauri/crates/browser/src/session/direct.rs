//! Raw input and pictures, for code that keeps its own time: nothing here waits for the page to
//! settle unless it says so. Every dialog is accepted, and its text kept.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::emulation::SetDeviceMetricsOverrideParams;
use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventType, DragData, DragDataItem,
    SetInterceptDragsParams,
};
use chromiumoxide::cdp::browser_protocol::page::{
    self, AddScriptToEvaluateOnNewDocumentParams, CaptureScreenshotParams,
    HandleJavaScriptDialogParams, NavigateParams, ReloadParams,
};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::pointer::{Point, mouse};
use super::script::expression;
use super::{Attempt, Driver, Halt, Session, unless_halted};
use crate::{BrowserError, Result, Viewport, keys};

/// A session under direct control. A page that stays busy for the session's `script_limit` gives
/// [`BrowserError::Unresponsive`], and is not stopped.
pub struct Direct {
    session: Session,
    dialogs: Mutex<Vec<String>>,
}

impl Session {
    pub fn direct(self) -> Direct {
        Direct { session: self, dialogs: Mutex::default() }
    }
}

impl Direct {
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The text of every dialog so far.
    pub fn dialogs(&self) -> Vec<String> {
        self.dialogs.lock().clone()
    }

    /// Runs in the main world of every later document, before the page's own scripts.
    pub async fn preload(&self, source: &str) -> Result<()> {
        self.tell(AddScriptToEvaluateOnNewDocumentParams::new(source)).await
    }

    pub async fn resize(&self, Viewport { width, height }: Viewport) -> Result<()> {
        self.tell(SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)).await
    }

    /// Loads a page, settles, and gives its status. With no answer it is [`BrowserError::StartPage`].
    pub async fn visit(&self, url: &str) -> Result<u16> {
        // Going to the current address loads nothing if it has a fragment.
        if self.session.url() == url {
            return self.reload().await;
        }
        self.driver().update(|state| state.starting = !state.has_started);
        self.load(url, NavigateParams::new(url)).await
    }

    /// As `visit`, for the current page.
    pub async fn reload(&self) -> Result<u16> {
        self.load(&self.session.url(), ReloadParams::default()).await
    }

    /// Waits for what input has set off, as a step does.
    pub async fn settle(&self) -> Result<()> {
        let options = &self.driver().options;
        self.within(options.navigation_limit + options.script_limit, async {
            self.driver().settle().await?;
            while self.accept_dialog().await? {
                self.driver().settle().await?;
            }
            Ok(())
        })
        .await
    }

    /// The value of an expression in the main world, or None if the document went away meanwhile.
    pub async fn evaluate(&self, source: &str) -> Result<Option<Value>> {
        let Some(mut reply) = self.ask::<Value>(expression(source, None)).await? else {
            return Ok(None);
        };
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(thrown) => Err(BrowserError::Script(thrown.lines().take(1).collect())),
            None => Ok(Some(reply["result"]["value"].take())),
        }
    }

    /// A PNG of the viewport, or of the `[x, y, width, height]` of the document that is in it. None
    /// if the document went away meanwhile.
    pub async fn png(&self, clip: Option<[f64; 4]>) -> Result<Option<Vec<u8>>> {
        #[derive(Deserialize)]
        struct Captured {
            data: String,
        }
        let capture = CaptureScreenshotParams {
            clip: clip.map(|[x, y, width, height]| page::Viewport {
                x,
                y,
                width,
                height,
                scale: 1.0,
            }),
            optimize_for_speed: Some(true),
            ..Default::default()
        };
        let captured = self.ask::<Captured>(capture).await?;
        Ok(captured.and_then(|captured| BASE64_STANDARD.decode(captured.data).ok()))
    }

    pub async fn move_mouse(&self, x: f64, y: f64, held: bool) -> Result<()> {
        let to = Point { x, y };
        match held {
            true => self.input(self.driver().move_held(to)).await,
            false => self.send([mouse(DispatchMouseEventType::MouseMoved, to, false)]).await,
        }
    }

    pub async fn mouse_down(&self, x: f64, y: f64) -> Result<()> {
        self.tell(SetInterceptDragsParams::new(true)).await?;
        self.send([mouse(DispatchMouseEventType::MousePressed, Point { x, y }, true)]).await
    }

    pub async fn mouse_up(&self, x: f64, y: f64) -> Result<()> {
        let native = self.driver().state().step.drag.take();
        if let Some(data) = native {
            let drop = DispatchDragEventParams::new(DispatchDragEventType::Drop, x, y, data);
            return self.send([drop]).await;
        }
        self.send([mouse(DispatchMouseEventType::MouseReleased, Point { x, y }, false)]).await
    }

    /// Presses and releases each key or chord in turn.
    pub async fn press(&self, chords: &[&str]) -> Result<()> {
        let events = chords.iter().map(|chord| key_events(chord)).collect::<Result<Vec<_>>>()?;
        self.send(events.into_iter().flatten()).await
    }

    pub async fn key_down(&self, key: &str) -> Result<()> {
        self.send(key_events(key)?.into_iter().next()).await
    }

    pub async fn key_up(&self, key: &str) -> Result<()> {
        self.send(key_events(key)?.pop()).await
    }

    fn driver(&self) -> &Driver {
        &self.session.0
    }

    fn tab(&self) -> Option<String> {
        self.driver().state().tab().map(|tab| tab.session.clone())
    }

    async fn load(&self, url: &str, command: impl Command) -> Result<u16> {
        self.accept_dialog().await?;
        self.driver().update(|state| {
            state.step.errors.clear();
            state.tabs.iter_mut().for_each(|tab| tab.status = 0);
        });
        unless_halted(self.driver().navigate(command))?;
        self.settle().await?;
        let mut state = self.driver().state();
        state.has_started = true;
        state.tab().map(|tab| tab.status).filter(|status| *status > 0).ok_or_else(|| {
            let said = state.step.errors.first().map_or("it is not a page", String::as_str);
            let reason = said.trim_start_matches(url).trim().trim_start_matches("did not load: ");
            BrowserError::StartPage { url: url.into(), reason: reason.trim_end_matches('.').into() }
        })
    }

    async fn within<T>(&self, limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::time::timeout(limit, work).await.map_err(|_| BrowserError::Unresponsive(limit))?
    }

    async fn accept_dialog(&self) -> Result<bool> {
        let open = self.driver().state().tabs.iter_mut().find_map(|tab| {
            let dialog = tab.dialog.take()?;
            Some((tab.session.clone(), dialog))
        });
        let Some((session, dialog)) = open else { return Ok(false) };
        self.dialogs.lock().push(dialog.message);
        let answer =
            HandleJavaScriptDialogParams { accept: true, prompt_text: Some(dialog.default_text) };
        match self.driver().tell(&session, answer).await {
            // A navigation may have closed it first.
            Ok(()) | Err(BrowserError::Protocol { .. }) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Sends the command once, and sees it through any dialogs that it opens.
    async fn ask<R: DeserializeOwned>(&self, command: impl Command) -> Result<Option<R>> {
        let Some(tab) = self.tab() else { return Ok(None) };
        let limit = self.driver().options.script_limit;
        let mut reply = std::pin::pin!(self.driver().link.cdp.call(&tab, command));
        self.within(limit, async {
            loop {
                match self.driver().on_page(&tab, limit, &mut reply).await {
                    Err(Halt::Dialog) => self.accept_dialog().await?,
                    answered => return unless_halted(answered),
                };
            }
        })
        .await
    }

    async fn tell(&self, command: impl Command) -> Result<()> {
        self.ask::<Value>(command).await.map(drop)
    }

    async fn send<C: Command>(&self, events: impl IntoIterator<Item = C>) -> Result<()> {
        self.input(self.driver().input(events)).await
    }

    async fn input(&self, sending: impl Future<Output = Attempt>) -> Result<()> {
        self.within(self.driver().options.script_limit, async {
            // Chromium drops input that comes while a dialog is open.
            self.accept_dialog().await?;
            unless_halted(sending.await)?;
            self.accept_dialog().await.map(drop)
        })
        .await
    }
}

/// chromiumoxide leaves an empty list of items out of a drag event, which Chromium then refuses.
pub(super) fn never_empty(mut data: DragData) -> DragData {
    if data.items.is_empty() {
        data.items.push(DragDataItem::new("application/x-lurelab", ""));
    }
    data
}

fn key_events(chord: &str) -> Result<Vec<impl Command + use<>>> {
    keys::chord(chord).map_err(|message| BrowserError::Protocol { method: "a key".into(), message })
}
