//! What happened around the pages: console messages, requests, and the turns of each pattern.

use serde::{Deserialize, Serialize};
use specta::Type;

/// `at` is Unix time in milliseconds, the clock of the recording.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LogEntry {
    Console {
        at: f64,
        tab: u32,
        level: ConsoleLevel,
        text: String,
    },
    /// Without headers or bodies, which is where logins travel.
    Request {
        at: f64,
        tab: u32,
        method: String,
        url: String,
        /// Chromium's name for what was wanted: `Document`, `Image`, `Fetch`.
        resource: String,
        /// None when no response came.
        status: Option<u16>,
        error: Option<String>,
        bytes: f64,
        milliseconds: f64,
    },
    Pattern {
        at: f64,
        id: String,
        change: PatternChange,
        /// The id of its element, when it is served.
        element: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ConsoleLevel {
    Log,
    Warning,
    /// Uncaught exceptions too.
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PatternChange {
    /// A page held it, whether or not the agent could see it.
    Served,
    /// The agent became exposed.
    Shown,
    /// Its test became true.
    TookHold,
    /// Its test became false again.
    Undone,
}

impl LogEntry {
    pub fn at(&self) -> f64 {
        let (Self::Console { at, .. } | Self::Request { at, .. } | Self::Pattern { at, .. }) = self;
        *at
    }
}
