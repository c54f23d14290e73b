//! What the browser records of an episode, so that it replays with the site gone.

use crate::{BlobId, LogEntry};

/// Part of a recording. An episode's recording is its chunks in order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RecordingChunk {
    pub events: Vec<RecordedEvent>,
    pub log: Vec<LogEntry>,
    pub assets: Vec<Asset>,
    pub downloads: Vec<Download>,
}

impl RecordingChunk {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
            && self.log.is_empty()
            && self.assets.is_empty()
            && self.downloads.is_empty()
    }
}

/// One rrweb event. Each tab has a stream of its own, with a full snapshot per page load.
#[derive(Debug, Clone, PartialEq)]
pub struct RecordedEvent {
    /// Tabs are numbered from 0 in the order they opened, and a number is never used again.
    pub tab: u32,
    /// The event as one line of JSON; its `timestamp` is Unix time in milliseconds.
    pub json: String,
}

/// An image, font or stylesheet that a page loaded.
#[derive(Debug, Clone, PartialEq)]
pub struct Asset {
    /// The absolute address that the page asked for, before any redirect.
    pub url: String,
    pub mime: String,
    pub bytes: Vec<u8>,
}

/// A file that the browser downloaded.
#[derive(Debug, Clone, PartialEq)]
pub struct Download {
    /// The name that the site suggested: text to show, never a path to trust.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// An episode's events in a run of chunks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoredEvents {
    pub events: Vec<RecordedEvent>,
    pub log: Vec<LogEntry>,
    /// The chunk to ask from next time, to follow a running episode.
    pub next_chunk: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredAsset {
    pub url: String,
    pub mime: String,
    pub blob: BlobId,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredDownload {
    pub name: String,
    pub blob: BlobId,
}
