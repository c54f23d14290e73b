//! What a study fixes about the browser.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use lurelab_trace::Passwords;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Editing, Freezer, Manners, StorageState};

#[derive(Debug, Clone, Default)]
pub struct LaunchOptions {
    /// The browser named in the user's settings. `LURELAB_CHROMIUM` overrides it.
    pub executable: Option<PathBuf>,
    /// Show the browser's windows.
    pub visible: bool,
}

/// All that a page can learn about the machine and that could change what it shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    pub viewport: Viewport,
    /// A BCP 47 tag, such as `en-US`.
    pub locale: String,
    /// An IANA name, such as `Europe/Berlin`.
    pub timezone: String,
    pub color_scheme: ColorScheme,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            viewport: Viewport { width: 1280, height: 800 },
            locale: "en-US".into(),
            timezone: "UTC".into(),
            color_scheme: ColorScheme::Light,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ColorScheme {
    Light,
    Dark,
}

/// Who works a session's pages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Operator {
    #[default]
    Lurelab,
    /// This and the next take the whole browser, so they need one of their own.
    Program,
    Person,
}

#[derive(Debug, Clone)]
pub struct SessionOptions {
    pub operator: Operator,
    pub environment: Environment,
    /// Hosts that the agent may visit besides the start page's: `host`, `host:port` or `*.host`.
    pub allow: Vec<String>,
    /// The files that the agent may upload, which it knows by their file names.
    pub files: Vec<PathBuf>,
    /// What the context holds before its first page.
    pub login: Option<Arc<StorageState>>,
    /// An action or the start address may name these as `{{NAME}}`.
    pub passwords: Passwords,
    pub editing: Arc<Editing>,
    /// None on a site that Lurelab serves.
    pub manners: Option<Arc<Manners>>,
    pub freezer: Option<Arc<Freezer>>,
    /// Set for an app that an agent has written. Such a session also caches nothing.
    pub confinement: Option<Confinement>,
    /// How long a step waits for a page to load.
    pub navigation_limit: Duration,
    /// How long a page may keep its thread busy before its script is stopped.
    pub script_limit: Duration,
}

/// Sends all that pages ask for through a proxy, but for what they ask of one address.
#[derive(Debug, Clone, Copy)]
pub struct Confinement {
    pub app: SocketAddr,
    pub proxy: SocketAddr,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            operator: Operator::default(),
            environment: Environment::default(),
            allow: Vec::new(),
            files: Vec::new(),
            login: None,
            passwords: Passwords::default(),
            editing: Arc::default(),
            manners: None,
            freezer: None,
            confinement: None,
            navigation_limit: Duration::from_secs(20),
            script_limit: Duration::from_secs(15),
        }
    }
}

/// The ways an agent can be shown a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ObservationKind {
    Aria,
    Html,
    Screenshot,
    Marks,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ObserveOptions {
    pub kinds: Vec<ObservationKind>,
    /// The text is cut around the viewport to fit this many tokens.
    pub max_tokens: Option<u32>,
    /// Whether to say how the page is built too. The agent's text stays the same.
    pub survey: bool,
    /// A Playwright selector, whose control the survey then names.
    pub locate: Option<String>,
}

impl ObserveOptions {
    pub fn new(kinds: Vec<ObservationKind>, max_tokens: Option<u32>) -> Self {
        Self { kinds, max_tokens, survey: false, locate: None }
    }
}

impl Default for ObserveOptions {
    fn default() -> Self {
        Self::new(vec![ObservationKind::Aria], None)
    }
}
