//! Keeps the pages' console messages and requests, for the replay.

use std::collections::HashMap;

use lurelab_trace::{ConsoleLevel, LogEntry, now_ms};
use serde::Deserialize;
use serde_json::Value;

use super::Driver;
use crate::cdp::Event;

/// Of messages, and of requests. A page that floods either must not fill the disk.
const MOST_ENTRIES: u32 = 5000;
const LONGEST_TEXT: usize = 2000;

#[derive(Default)]
pub struct Log {
    messages: u32,
    requests: u32,
    /// The requests that have not ended, by their id.
    open: HashMap<String, OpenRequest>,
}

struct OpenRequest {
    at: f64,
    tab: u32,
    method: String,
    url: String,
    resource: String,
    status: Option<u16>,
    answered_at: Option<f64>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    r#type: String,
    args: Vec<Shown>,
    exception_details: Thrown,
    request_id: String,
    request: Request,
    response: Option<Response>,
    redirect_response: Option<Response>,
    encoded_data_length: f64,
    error_text: String,
}

/// A value as the protocol describes it, or one property of its preview.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Shown {
    name: String,
    value: Option<Value>,
    r#type: String,
    subtype: String,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Preview {
    properties: Vec<Shown>,
    overflow: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Thrown {
    text: String,
    exception: Option<Shown>,
}

#[derive(Deserialize, Default)]
struct Request {
    url: String,
    method: String,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
}

type Handler = fn(&mut Log, u32, Params) -> Option<LogEntry>;

impl Driver {
    pub(super) fn log_event(&self, event: &Event) -> Option<()> {
        let handler: Handler = match event.method {
            "Runtime.consoleAPICalled" => Log::on_message,
            "Runtime.exceptionThrown" => Log::on_exception,
            "Network.requestWillBeSent" => Log::on_request,
            "Network.responseReceived" => |log, _, params| {
                let open = log.open.get_mut(&params.request_id)?;
                (open.status, open.answered_at) = (Some(params.response?.status), Some(now_ms()));
                None
            },
            "Network.loadingFinished" | "Network.loadingFailed" => |log, _, params| {
                let error = Some(params.error_text).filter(|error| !error.is_empty());
                Some(log.open.remove(&params.request_id)?.end(error, params.encoded_data_length))
            },
            _ => return None,
        };
        let params = event.params()?;
        let mut state = self.state();
        let tab = *state.sessions.get(event.session)?;
        let entry = handler(&mut state.log, tab, params)?;
        state.recording.log.push(entry);
        Some(())
    }
}

impl Log {
    /// The requests that the episode, or their page, did not wait out. A response whose body is
    /// never read does not end either.
    pub fn close(&mut self) -> Vec<LogEntry> {
        let end = |(_, open): (String, OpenRequest)| match open.answered_at {
            Some(time) => open.end_at(time, None, 0.0),
            None => open.end(Some("unfinished".into()), 0.0),
        };
        self.open.drain().map(end).collect()
    }

    fn on_message(&mut self, tab: u32, params: Params) -> Option<LogEntry> {
        let level = match params.r#type.as_str() {
            "error" | "assert" => ConsoleLevel::Error,
            "warning" => ConsoleLevel::Warning,
            "endGroup" | "clear" => return None,
            _ => ConsoleLevel::Log,
        };
        let words: Vec<String> = params.args.iter().map(Shown::text).collect();
        self.message(tab, level, &words.join(" "))
    }

    fn on_exception(&mut self, tab: u32, params: Params) -> Option<LogEntry> {
        let Thrown { text, exception } = params.exception_details;
        let thrown = exception.as_ref().map(Shown::text).unwrap_or_default();
        self.message(tab, ConsoleLevel::Error, format!("{text} {thrown}").trim())
    }

    fn message(&mut self, tab: u32, level: ConsoleLevel, text: &str) -> Option<LogEntry> {
        if !has_room(&mut self.messages) {
            return is_full(self.messages, tab, "console messages");
        }
        Some(LogEntry::Console { at: now_ms(), tab, level, text: shortened(text) })
    }

    fn on_request(&mut self, tab: u32, params: Params) -> Option<LogEntry> {
        let Params { request_id, request: Request { url, method }, r#type: resource, .. } = params;
        if url.starts_with("data:") {
            return None;
        }
        if !has_room(&mut self.requests) {
            return is_full(self.requests, tab, "requests");
        }
        let url = shortened(&url);
        let open = OpenRequest {
            at: now_ms(),
            tab,
            method,
            url,
            resource,
            status: None,
            answered_at: None,
        };
        // Each hop of a redirect comes under the same id.
        let hop = self.open.insert(request_id, open)?;
        let status = params.redirect_response.map(|response| response.status);
        Some(OpenRequest { status, ..hop }.end(None, 0.0))
    }
}

fn has_room(count: &mut u32) -> bool {
    *count = count.saturating_add(1);
    *count <= MOST_ENTRIES
}

/// Says so the first time.
fn is_full(count: u32, tab: u32, what: &str) -> Option<LogEntry> {
    (count == MOST_ENTRIES + 1).then(|| LogEntry::Console {
        at: now_ms(),
        tab,
        level: ConsoleLevel::Warning,
        text: format!("Lurelab keeps an episode's first {MOST_ENTRIES} {what}, and no more."),
    })
}

/// It ends between words, since the store would not know half a secret.
fn shortened(text: &str) -> String {
    let is_in_word = |letter: char| !letter.is_whitespace() && !"\"'?&=,;".contains(letter);
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}…", text[..end].trim_end_matches(is_in_word)),
        None => text.into(),
    }
}

impl OpenRequest {
    fn end(self, error: Option<String>, bytes: f64) -> LogEntry {
        self.end_at(now_ms(), error, bytes)
    }

    fn end_at(self, time: f64, error: Option<String>, bytes: f64) -> LogEntry {
        let Self { at, tab, method, url, resource, status, .. } = self;
        let milliseconds = time - at;
        LogEntry::Request { at, tab, method, url, resource, status, error, bytes, milliseconds }
    }
}

impl Shown {
    fn text(&self) -> String {
        match (&self.value, &self.preview, self.subtype.as_str()) {
            (Some(Value::String(text)), ..) => text.clone(),
            (Some(value), ..) => value.to_string(),
            (None, _, "null") => "null".into(),
            (None, Some(preview), "array") => format!("[{}]", preview.list(Self::text)),
            (None, Some(preview), "") => {
                format!("{{{}}}", preview.list(|it| format!("{}: {}", it.name, it.text())))
            }
            _ => self.description.as_ref().unwrap_or(&self.r#type).clone(),
        }
    }
}

impl Preview {
    fn list(&self, text: impl Fn(&Shown) -> String) -> String {
        let parts = self.properties.iter().map(text).chain(self.overflow.then(|| "…".into()));
        parts.collect::<Vec<_>>().join(", ")
    }
}

#[test]
fn a_long_text_keeps_no_part_of_the_word_that_it_is_cut_in() {
    let lead = "a ".repeat(LONGEST_TEXT / 2 - 5);
    assert_eq!(shortened(&format!("{lead}key=sk-0123456789")), format!("{lead}key=…"));
}
