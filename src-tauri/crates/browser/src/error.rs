//! Failures of the browser itself. An action that a page refuses is an `Outcome`, not one of these.

use std::path::PathBuf;
use std::time::Duration;

pub type Result<T, E = BrowserError> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum BrowserError {
    /// The text says where Lurelab looked and how to get a browser.
    #[error("{0}")]
    NotFound(String),
    #[error("Chromium at {} did not start: {reason}", .executable.display())]
    Launch { executable: PathBuf, reason: String },
    #[error("the browser closed or was killed")]
    Closed,
    #[error("the tab crashed")]
    Crashed,
    #[error("its pages gave the recorder more than {0} MB, which is the most for one episode")]
    Flooded(usize),
    #[error("the page did not respond for {} s, nor once its script was stopped", .0.as_secs_f32())]
    Unresponsive(Duration),
    #[error("the start page {url} did not load: {reason}")]
    StartPage { url: String, reason: String },
    #[error("the browser did not answer {what} within {} s", .limit.as_secs_f32())]
    Timeout { what: String, limit: Duration },
    #[error("the browser refused {method}: {message}")]
    Protocol { method: String, message: String },
    #[error("a frozen page could not be kept or read: {0}")]
    Frozen(String),
    #[error("the script threw {0}")]
    Script(String),
}
