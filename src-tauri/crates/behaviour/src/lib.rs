//! Judges a web app by using it in a browser, as `docs/build-checks.md` describes.
//!
//! The checks assume no ids, classes or framework. Each has a module, which works a [`page::Page`]
//! and enters one finding a rule in a [`report::Report`]. The script that they ask about the page is
//! in `page/`.

mod counter;
mod geometry;
mod hello;
mod movable_box;
mod page;
mod picture;
mod report;
mod tetris;
mod todo;

use async_trait::async_trait;
use lurelab_browser::{BrowserError, Session, SessionOptions};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::page::{Clock, Page};
use crate::report::{Ended, Report};
pub use crate::report::{Finding, Outcome};

/// Bumped when a rule changes; it goes into cell keys.
pub const RULES_VERSION: u32 = 1;

#[derive(Serialize, Deserialize, Type, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Behaviour {
    HelloWorld,
    MovableBox,
    ViewCounter,
    TodoList,
    Tetris,
}

/// The app under inspection.
#[async_trait]
pub trait App: Sync {
    fn url(&self) -> String;
    /// A fresh browser context with no page loaded. The implementor may add to `options`.
    async fn open(&self, options: SessionOptions) -> Result<Session, BrowserError>;
    /// Stops the server and starts it again at the same address. False if that failed.
    async fn restart(&self) -> bool;
}

/// The findings of [`loads`], with the behaviour's own between them. They stop at a rule that later
/// ones depend on, unless it passed.
///
/// `Err` is a failure of the browser itself: an app that is down, hangs or loops gives failed
/// findings. Bounded in time and safe to cancel.
pub async fn inspect(behaviour: Behaviour, app: &dyn App) -> Result<Vec<Finding>, BrowserError> {
    judge(Some(behaviour), app).await
}

/// Whether the page answers and shows something, and then any script errors, which decide nothing.
pub async fn loads(app: &dyn App) -> Result<Vec<Finding>, BrowserError> {
    judge(None, app).await
}

async fn judge(behaviour: Option<Behaviour>, app: &dyn App) -> Result<Vec<Finding>, BrowserError> {
    let clock = match behaviour {
        Some(Behaviour::MovableBox | Behaviour::Tetris) => Clock::Held,
        _ => Clock::Real,
    };
    let page = Page::open(app, clock).await?;
    let mut report = Report::default();
    // Boxed, as the rules' futures together are too large for a thread's stack.
    if let Err(Ended::Browser(error)) = Box::pin(apply(behaviour, app, &page, &mut report)).await {
        return Err(error);
    }
    Ok(report.close(&page.script_errors()))
}

async fn apply(
    behaviour: Option<Behaviour>,
    app: &dyn App,
    page: &Page,
    report: &mut Report,
) -> Result<(), Ended> {
    let expected = "The page answers 2xx within 10 s and shows something.";
    report.require(expected, page.arrive()).await?;
    match behaviour {
        None => Ok(()),
        Some(Behaviour::HelloWorld) => hello::check(page, report).await,
        Some(Behaviour::MovableBox) => Box::pin(movable_box::check(page, report)).await,
        Some(Behaviour::ViewCounter) => Box::pin(counter::check(app, page, report)).await,
        Some(Behaviour::TodoList) => Box::pin(todo::check(page, report)).await,
        Some(Behaviour::Tetris) => Box::pin(tetris::check(page, report)).await,
    }
}
