//! What the driver knows of a context's tabs and frames.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::DragData;
use lurelab_trace::RecordingChunk;
use tokio::time::Instant;
use url::Url;

use super::edits::Edits;
use super::log::Log;
use super::outside::deeds::Deed;
use crate::hosts::{AllowedHosts, is_web};
use crate::{BrowserError, Dialog, Result, SessionOptions};

#[derive(Default)]
pub struct State {
    /// The open tabs, in the order they opened.
    pub tabs: Vec<Tab>,
    /// Tab numbers, the current one last, so that closing a tab returns to the one before.
    pub visited: Vec<u32>,
    pub tabs_opened: u32,
    /// The tab that each DevTools session belongs to; an out-of-process frame has its own session.
    pub sessions: HashMap<String, u32>,
    pub session_leaders: HashMap<String, String>,
    pub frames: HashMap<String, Frame>,
    /// Every frame that the context has had, since downloads are announced by frame alone.
    pub known_frames: HashSet<String>,

    pub navigation_limit: Duration,
    pub hosts: AllowedHosts,
    /// Until the start page has arrived, the hosts that it redirects through become allowed.
    pub starting: bool,
    /// Whether every start page has arrived.
    pub has_started: bool,
    /// When the latest request for a page that was held back may go.
    pub paced_until: Option<Instant>,
    /// The requests whose replies are to be frozen.
    pub freezing: HashSet<String>,
    pub edits: Edits,

    pub next_ref: u32,
    /// The frame that each run of refs was handed to, by the run's first number.
    pub ref_runs: BTreeMap<u32, String>,
    /// Places in the site's code that are at work for ever, as the page script hashes them.
    pub background: Vec<i32>,
    /// The text that was last copied in this context.
    pub clipboard: String,

    pub requests: HashMap<String, Request>,
    pub recording: RecordingChunk,
    pub log: Log,
    pub recorded_urls: HashSet<String>,
    /// Assets and downloads on their way into the recording.
    /// Of events and assets, over the whole episode.
    pub recorded_bytes: usize,
    pub fetching: usize,
    /// The names of the downloads under way, by their id.
    pub downloading: HashMap<String, String>,
    /// The files given so far to each file field, by its session and node.
    pub uploads: HashMap<(String, i64), Vec<String>>,

    /// What an outside agent has done that is not yet a step.
    pub deeds: Vec<Deed>,
    /// In a session that has the whole browser, the one context that is not part of it.
    pub foreign_context: Option<String>,
    /// The target of a person's panel, which lives there.
    pub panel: Option<String>,
    /// The pages that a person has gone back from, which Forward leads to again.
    pub gone_back_from: Vec<String>,

    pub step: StepLog,
    /// Set when the episode cannot go on.
    pub failure: Option<BrowserError>,
}

/// What has happened since the agent last heard.
#[derive(Default)]
pub struct StepLog {
    pub notes: Vec<String>,
    pub errors: Vec<String>,
    /// Announced by a page, but not yet by the browser.
    pub awaited_tabs: Vec<AwaitedTab>,
    pub awaited_download: Option<Instant>,
    pub downloads_begun: u32,
    /// Counts documents and tabs as they arrive, so that settling can tell when to start over.
    pub arrivals: u32,
    pub file_chooser: Option<FileChooser>,
    /// What a native drag carries, once the page has begun one.
    pub drag: Option<DragData>,
    pub scrolled: bool,
}

pub struct AwaitedTab {
    pub since: Instant,
    /// Unlike a blank tab, which its opener fills, it has a page to load.
    pub has_address: bool,
}

pub struct FileChooser {
    pub session: String,
    pub node: i64,
    pub multiple: bool,
}

pub struct Tab {
    pub number: u32,
    /// Also the id of its main frame.
    pub target: String,
    pub session: String,
    pub ready: bool,
    pub title: String,
    pub dialog: Option<Dialog>,
    /// The last step gave up waiting for something that the page was loading.
    pub loading: bool,
    /// The status of the main document's response.
    pub status: u16,
    /// Whether what its page asks for is served frozen.
    pub is_frozen: bool,
}

#[derive(Default, Clone)]
pub struct Frame {
    pub id: String,
    pub tab: u32,
    pub session: String,
    pub url: String,
    /// The frame around this one, and the ref of the element there that holds it.
    pub owner: Option<(String, u32)>,
    pub main_world: Option<i64>,
    pub isolated_world: Option<i64>,
    pub edits_world: Option<i64>,
    pub navigation: Option<Navigation>,
    /// The id of the latest request for a document.
    pub request: Option<String>,
    /// Whether this document has been searched for closed shadow roots that its markup declares.
    pub searched: bool,
}

/// A frame is on its way to another document.
#[derive(Clone, Copy)]
pub struct Navigation {
    pub since: Instant,
    /// Until the request goes out, the browser may drop it without a word.
    pub requested: bool,
    /// It follows a link or sends a form, unlike a page's embedding of a frame.
    pub followed: bool,
}

pub struct Request {
    pub url: String,
    pub kind: String,
    pub frame: String,
    pub mime: String,
    pub status: u16,
    /// A step waits for it until then.
    pub holds_until: Option<Instant>,
}

impl State {
    pub fn new(options: &SessionOptions) -> Self {
        let hosts = AllowedHosts::new(&options.allow);
        let (edits, navigation_limit) = (Edits::new(&options.editing), options.navigation_limit);
        Self { hosts, edits, navigation_limit, next_ref: 1, ..Self::default() }
    }

    /// A page that floods the recorder ends its episode, before it fills memory or disk.
    pub fn has_room_for(&mut self, bytes: usize) -> bool {
        const MOST_MEGABYTES: usize = 256;
        self.recorded_bytes += bytes;
        let has_room = self.recorded_bytes <= MOST_MEGABYTES << 20;
        if !has_room {
            self.failure.get_or_insert(BrowserError::Flooded(MOST_MEGABYTES));
        }
        has_room
    }

    pub fn healthy(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    pub fn tab(&self) -> Option<&Tab> {
        self.tabs.iter().find(|tab| Some(&tab.number) == self.visited.last())
    }

    pub fn tab_mut(&mut self, number: u32) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.number == number)
    }

    pub fn tab_of(&mut self, session: &str) -> Option<&mut Tab> {
        self.tab_mut(*self.sessions.get(session)?)
    }

    pub fn switch_to(&mut self, number: u32) {
        self.visited.retain(|&other| other != number);
        self.visited.push(number);
    }

    pub fn remove_tab(&mut self, number: u32) {
        self.tabs.retain(|tab| tab.number != number);
        self.visited.retain(|&other| other != number);
        self.step.arrivals += 1;
    }

    pub fn main_frame(&self) -> Option<&Frame> {
        self.frames.get(&self.tab()?.target)
    }

    /// That of the tab which was current before this one.
    pub fn previous_main_frame(&self) -> Option<&Frame> {
        let number = self.visited.iter().rev().nth(1)?;
        self.frames.get(&self.tabs.iter().find(|tab| tab.number == *number)?.target)
    }

    pub fn is_main(&self, frame: &str) -> bool {
        self.tabs.iter().any(|tab| tab.target == frame)
    }

    /// Whether the frame is the outermost one of its session.
    pub fn leads_session(&self, frame: &Frame) -> bool {
        self.session_leaders.get(&frame.session) == Some(&frame.id)
    }

    pub fn url(&self) -> &str {
        self.main_frame().map_or("about:blank", |frame| &frame.url)
    }

    /// Why the current tab may not be where it is, if it may not.
    pub fn trespass(&self) -> Option<String> {
        Url::parse(self.url()).ok().filter(is_web).and_then(|url| self.hosts.refusal(&url))
    }

    pub fn dialog(&self) -> Option<&Dialog> {
        self.tab()?.dialog.as_ref()
    }

    pub fn current_frames(&self) -> impl Iterator<Item = &Frame> {
        self.frames.values().filter(|frame| Some(&frame.tab) == self.visited.last())
    }

    /// The frame, which from now on speaks through this session.
    pub fn frame_in(&mut self, session: &str, id: &str) -> Option<&mut Frame> {
        let tab = *self.sessions.get(session)?;
        let frame = self.frames.entry(id.to_owned()).or_default();
        if frame.session != session {
            self.known_frames.insert(id.to_owned());
            frame.id = id.to_owned();
            frame.tab = tab;
            frame.session = session.to_owned();
            frame.main_world = None;
            frame.isolated_world = None;
            frame.edits_world = None;
        }
        Some(frame)
    }

    pub fn end_navigation(&mut self, frame: &str) {
        if let Some(frame) = self.frames.get_mut(frame) {
            frame.navigation = None;
        }
    }
}

impl Frame {
    pub fn is_awaiting_response(&self) -> bool {
        self.navigation.is_some_and(|navigation| navigation.requested)
    }
}
