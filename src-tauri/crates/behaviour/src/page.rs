//! The app's page in a browser context, with the probe of `page/` in it.

use std::time::Duration;

use lurelab_browser::{BrowserError, Direct, Environment, SessionOptions, Viewport};
use lurelab_trace::{ConsoleLevel, LogEntry};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};

use crate::App;
use crate::geometry::{Area, Point};
use crate::picture::Picture;
use crate::report::{Checked, Passed, Stop, excerpt, failed, passed, undetermined};

const PROBE_SCRIPT: &str = include_str!("../generated/probe.js");
const PROBE: &str = "window[Symbol.for('lurelab.probe')]";

pub const VIEWPORT: Area = Area { x: 0.0, y: 0.0, width: 1280.0, height: 720.0 };
const LOAD_LIMIT: Duration = Duration::from_secs(10);
const SCRIPT_LIMIT: Duration = Duration::from_secs(10);
/// How often a question is put to a page that keeps leaving for another.
const TRIES: usize = 4;
const MOST_ERRORS: usize = 5;

/// For a probe that takes no arguments.
pub const NOTHING: [(); 0] = [];

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    Real,
    /// The page's time passes only in [`Page::advance`].
    Held,
}

pub struct Page {
    pub browser: Direct,
    url: String,
    clock: Clock,
    errors: Mutex<Vec<String>>,
}

impl Page {
    pub async fn open(app: &dyn App, clock: Clock) -> Result<Self, BrowserError> {
        let viewport = Viewport { width: VIEWPORT.width as u32, height: VIEWPORT.height as u32 };
        let options = SessionOptions {
            environment: Environment { viewport, ..Environment::default() },
            navigation_limit: LOAD_LIMIT,
            script_limit: SCRIPT_LIMIT,
            ..SessionOptions::default()
        };
        let browser = app.open(options).await?.direct();
        browser.preload(PROBE_SCRIPT).await?;
        if clock == Clock::Held {
            browser.preload(&format!("{PROBE}.holdClock()")).await?;
        }
        Ok(Self { browser, url: app.url(), clock, errors: Mutex::default() })
    }

    /// The rule that every app must meet.
    pub async fn arrive(&self) -> Passed {
        self.visit().await?;
        let mut patience = Patience::new();
        loop {
            let text = self.text().await?;
            if !text.is_empty() {
                return passed(format!("It shows {}.", excerpt(&text)));
            }
            if !self.picture(None).await?.is_flat() {
                return passed("It shows a picture with no text.");
            }
            if !patience.lasts().await {
                return failed("The page is blank.");
            }
            if self.clock == Clock::Held {
                self.advance(250).await?;
            }
        }
    }

    pub async fn visit(&self) -> Checked<()> {
        self.loaded(self.browser.visit(&self.url).await?).await
    }

    pub async fn reload(&self) -> Checked<()> {
        self.loaded(self.browser.reload().await?).await
    }

    async fn loaded(&self, status: u16) -> Checked<()> {
        // 304 confirms the page that the browser already has.
        if !matches!(status, 200..300 | 304) {
            return failed(format!("The server answered with status {status}."));
        }
        match self.clock {
            Clock::Real => Ok(()),
            // Pages put off their first drawing by a frame or a short timer.
            Clock::Held => self.advance(50).await,
        }
    }

    /// Calls one of the probe's functions. `arguments` is a tuple or an array.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl Serialize,
    ) -> Checked<T> {
        let arguments = serde_json::to_string(&arguments).expect("arguments are plain data");
        let call = format!("{PROBE}.{name}(...{arguments})");
        self.drain_recording();
        for _ in 0..TRIES {
            if let Some(value) = self.browser.evaluate(&call).await? {
                return serde_json::from_value(value).map_err(|error| {
                    Stop::Undetermined(format!("The page's `{name}` could not be read: {error}."))
                });
            }
            self.browser.settle().await?;
        }
        undetermined("The page kept leaving for another.")
    }

    /// Calls one of the probe's functions now, and at the start of every later document.
    pub async fn always(&self, name: &str) -> Checked<()> {
        self.browser.preload(&format!("{PROBE}.{name}()")).await?;
        self.ask(name, NOTHING).await
    }

    pub async fn text(&self) -> Checked<String> {
        self.ask("visibleText", NOTHING).await
    }

    /// Moves the held clock on.
    pub async fn advance(&self, milliseconds: u32) -> Checked<()> {
        self.ask("advance", [milliseconds]).await
    }

    /// Of the viewport, or of an area of the document that is in it.
    pub async fn picture(&self, area: Option<Area>) -> Checked<Picture> {
        let clip = area.map(|it| [it.x, it.y, it.width, it.height].map(f64::round));
        for _ in 0..TRIES {
            if let Some(png) = self.browser.png(clip).await? {
                return Ok(Picture::new(png));
            }
            self.browser.settle().await?;
        }
        undetermined("No screenshot could be taken.")
    }

    pub async fn click(&self, Point { x, y }: Point) -> Checked<()> {
        self.browser.move_mouse(x, y, false).await?;
        self.browser.mouse_down(x, y).await?;
        Ok(self.browser.mouse_up(x, y).await?)
    }

    /// The first few uncaught errors, each once.
    pub fn script_errors(&self) -> Vec<String> {
        self.drain_recording();
        self.errors.lock().clone()
    }

    fn drain_recording(&self) {
        let mut errors = self.errors.lock();
        for entry in self.browser.session().take_recording().log {
            if let LogEntry::Console { level: ConsoleLevel::Error, text, .. } = entry {
                let line = text.lines().next().unwrap_or_default().to_owned();
                let is_new = line.starts_with("Uncaught") && !errors.contains(&line);
                if is_new && errors.len() < MOST_ERRORS {
                    errors.push(line);
                }
            }
        }
    }
}

/// Paces the looks at something that should soon be so.
pub struct Patience {
    until: Instant,
    looks: u32,
}

impl Patience {
    pub fn new() -> Self {
        Self { until: Instant::now() + Duration::from_secs(2), looks: 0 }
    }

    /// Pauses, and says whether to look again. A busy machine still gets several looks.
    pub async fn lasts(&mut self) -> bool {
        const FEWEST_LOOKS: u32 = 8;
        self.looks += 1;
        let lasts = Instant::now() < self.until || self.looks < FEWEST_LOOKS;
        if lasts {
            sleep(Duration::from_millis(150)).await;
        }
        lasts
    }
}
