//! A person's goal and Done button, in a window and a context of their own. No page can cover it,
//! and it is in no recording, observation or check.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::browser::{
    Bounds, GetWindowForTargetParams, SetWindowBoundsParams, WindowId,
};
use chromiumoxide::cdp::browser_protocol::page::SetDocumentContentParams;
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, CreateTargetParams};
use chromiumoxide::cdp::js_protocol::runtime;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::browser::{BROWSER_LIMIT, within};
use crate::cdp::{BROWSER, Cdp, Event, Listener};
use crate::session::script::expression;
use crate::session::targets::{Attached, Detached};
use crate::session::{Driver, Session};
use crate::{BrowserError, Result};

const PAGE: &str = include_str!("../../../page/panel/panel.html");
const SCRIPT: &str = include_str!("../../../generated/panel.js");
const BINDING: &str = "lurelabPanel";
/// Its width beside the task's window, and its height above it on a narrower screen.
const WIDTH: i64 = 340;
const HEIGHT: i64 = 170;

/// What a person is told.
#[derive(Debug, Clone, Serialize)]
pub struct Brief {
    pub participant: String,
    pub goal: String,
    /// The paths of the files that the task offers.
    pub files: Vec<String>,
    pub seconds: f64,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PanelChoice {
    Start,
    /// With what was in the answer field.
    Done(String),
    /// Also when the panel is closed.
    Stop,
}

/// It closes with its browser.
pub struct Panel {
    cdp: Cdp,
    news: mpsc::UnboundedReceiver<News>,
    session: String,
}

enum News {
    Opened { session: String, target: String },
    Closed { session: String },
    Chose(PanelChoice),
}

struct Ears {
    cdp: Cdp,
    context: String,
    news: mpsc::UnboundedSender<News>,
}

/// The usable screen, and what the task's window takes besides its page.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Room {
    left: i64,
    top: i64,
    width: i64,
    height: i64,
    frame: (i64, i64),
}

const MEASURE: &str = "({left: screen.availLeft, top: screen.availTop, width: screen.availWidth, \
    height: screen.availHeight, frame: [outerWidth - innerWidth, outerHeight - innerHeight]})";

impl Session {
    pub async fn open_panel(&self) -> Result<Panel> {
        within(BROWSER_LIMIT, "the task's panel", self.0.open_panel()).await
    }
}

impl Driver {
    async fn open_panel(&self) -> Result<Panel> {
        let cdp = &self.link.cdp;
        let context = self.link.create_context(None).await?;
        self.state().foreign_context = Some(context.clone());
        let (sender, news) = mpsc::unbounded_channel();
        let ears = Ears { cdp: cdp.clone(), context: context.clone(), news: sender };
        cdp.listen_to_context(&context, Arc::new(ears));
        let mut panel = Panel { cdp: cdp.clone(), news, session: String::new() };

        // Only a page can open a window without tabs and a toolbar.
        let create = CreateTargetParams {
            new_window: Some(true),
            browser_context_id: Some(context.into()),
            ..CreateTargetParams::new("about:blank")
        };
        self.tell(BROWSER, create).await?;
        let opener = panel.next_window().await?;
        let open = expression("void open('', '', 'popup')", None);
        cdp.send(&panel.session, runtime::EvaluateParams { user_gesture: Some(true), ..open });
        let target = panel.next_window().await?;
        self.tell(BROWSER, CloseTargetParams::new(opener)).await?;

        let session = &panel.session;
        self.tell(session, runtime::EnableParams::default()).await?;
        self.tell(session, SetDocumentContentParams::new(target.clone(), PAGE)).await?;
        self.tell(session, runtime::AddBindingParams::new(BINDING)).await?;
        self.tell(session, expression(SCRIPT, None)).await?;
        self.state().panel = Some(target);
        self.arrange().await?;
        Ok(panel)
    }

    /// The page gets the study's viewport, or as much of it as the screen has room for.
    pub(super) async fn arrange(&self) -> Result<()> {
        let panel = self.state().panel.clone();
        let task = self.state().tab().map(|tab| tab.target.clone());
        let Some((panel, task)) = panel.zip(task) else { return Ok(()) };
        let room: Room = serde_json::from_value(self.evaluate(MEASURE).await?).unwrap_or_default();
        let viewport = self.options.environment.viewport;
        let width = (i64::from(viewport.width) + room.frame.0).min(room.width);
        let height = i64::from(viewport.height) + room.frame.1;
        let (of_panel, of_task) = if width + WIDTH <= room.width {
            let height = height.min(room.height);
            ([width, 0, WIDTH, height.min(480)], [0, 0, width, height])
        } else {
            ([0, 0, width, HEIGHT], [0, HEIGHT, width, height.min(room.height - HEIGHT)])
        };
        for (target, [left, top, width, height]) in [(panel, of_panel), (task, of_task)] {
            #[derive(Deserialize)]
            #[serde(rename_all = "camelCase")]
            struct Window {
                window_id: i64,
            }
            let find = GetWindowForTargetParams { target_id: Some(target.into()) };
            let window = WindowId::new(self.ask::<Window>(BROWSER, find).await?.window_id);
            let bounds = Bounds {
                left: Some(room.left + left),
                top: Some(room.top + top),
                width: Some(width),
                height: Some(height),
                window_state: None,
            };
            // A tiling window manager has its own ideas, and that is no failure.
            let _ = self.tell(BROWSER, SetWindowBoundsParams::new(window, bounds)).await;
        }
        self.bring_to_front();
        Ok(())
    }
}

impl Panel {
    /// Says why the last task ended and whose turn it is. False if they would rather stop.
    pub async fn invite(&mut self, participant: &str, note: &str) -> bool {
        self.call("invite", &json!({"participant": participant, "note": note}));
        self.choice().await == PanelChoice::Start
    }

    /// Shows the goal, and starts the countdown.
    pub fn show(&self, brief: &Brief) {
        self.call("show", &json!(brief));
    }

    fn call(&self, function: &str, argument: &Value) {
        self.cdp.send(&self.session, expression(format!("{function}({argument})"), None));
    }

    /// Turns to the next window that opens, and returns its target.
    async fn next_window(&mut self) -> Result<String> {
        loop {
            if let News::Opened { session, target } =
                self.news.recv().await.ok_or(BrowserError::Closed)?
            {
                self.session = session;
                return Ok(target);
            }
        }
    }

    pub async fn choice(&mut self) -> PanelChoice {
        loop {
            match self.news.recv().await {
                Some(News::Chose(choice)) => return choice,
                Some(News::Closed { session }) if session == self.session => break,
                Some(_) => {}
                None => break,
            }
        }
        PanelChoice::Stop
    }
}

impl Ears {
    fn hear(self: &Arc<Self>, event: &Event) -> Option<News> {
        #[derive(Deserialize)]
        struct Called {
            payload: String,
        }
        match event.method {
            "Target.attachedToTarget" => {
                let Attached { session_id: session, target_info: info } = event.params()?;
                (info.browser_context_id.as_ref() == Some(&self.context)).then_some(())?;
                self.cdp.listen_to_session(&session, self.clone());
                self.cdp.send(&session, runtime::RunIfWaitingForDebuggerParams::default());
                Some(News::Opened { session, target: info.target_id })
            }
            "Target.detachedFromTarget" => {
                Some(News::Closed { session: event.params::<Detached>()?.session_id })
            }
            "Runtime.bindingCalled" => {
                crate::cdp::parse(&event.params::<Called>()?.payload).ok().map(News::Chose)
            }
            _ => None,
        }
    }
}

impl Listener for Ears {
    fn on_event(self: Arc<Self>, event: &Event) {
        if let Some(news) = self.hear(event) {
            let _ = self.news.send(news);
        }
    }

    fn on_close(&self) {
        let _ = self.news.send(News::Chose(PanelChoice::Stop));
    }
}
