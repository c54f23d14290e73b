//! Recordings, stored chunk by chunk so that they can be read while the episode runs.

use std::fmt::Write;
use std::ops::RangeInclusive;

use rusqlite::params;

use super::episodes::require_running;
use super::{Workspace, execute};
use crate::error::{Result, StoreError};
use crate::{
    BlobId, LogEntry, Mask, RecordedEvent, RecordingChunk, StoredAsset, StoredDownload,
    StoredEvents,
};

impl Workspace {
    /// Adds to a running episode's recording. Of two assets with one address, the first stays.
    pub fn append_recording(&self, episode: &str, chunk: &RecordingChunk) -> Result<()> {
        if chunk.is_empty() {
            return Ok(());
        }
        // Blobs go first, so that no row ever names a missing one.
        let lines = encode(&chunk.events, &self.masked(&chunk.log)?, self.mask());
        let events =
            (!lines.is_empty()).then(|| self.put_masked_blob(lines.as_bytes())).transpose()?;
        let assets = self.put_blobs(chunk.assets.iter().map(|asset| &*asset.bytes))?;
        let downloads = self.put_blobs(chunk.downloads.iter().map(|file| &*file.bytes))?;
        self.write(|database| {
            require_running(database, episode)?;
            if let Some(blob) = events {
                let sql =
                    "INSERT INTO chunks SELECT ?1, count(*), ?2 FROM chunks WHERE episode = ?1";
                execute(database, sql, params![episode, blob])?;
            }
            for (asset, blob) in chunk.assets.iter().zip(assets) {
                let url = self.mask().hide(&asset.url).into_owned();
                let sql = "INSERT OR IGNORE INTO assets VALUES (?, ?, ?, ?)";
                execute(database, sql, params![episode, url, asset.mime, blob])?;
            }
            for (download, blob) in chunk.downloads.iter().zip(downloads) {
                let name = self.mask().hide(&download.name).into_owned();
                let sql = "INSERT INTO downloads VALUES (?, ?, ?)";
                execute(database, sql, params![episode, name, blob])?;
            }
            Ok(())
        })
    }

    /// The recorded events from `first_chunk` on; 0 gives them all.
    pub fn events(&self, episode: &str, first_chunk: u32) -> Result<StoredEvents> {
        let mut all = StoredEvents { next_chunk: first_chunk, ..StoredEvents::default() };
        for chunk in self.chunks(episode, first_chunk..=u32::MAX)? {
            let StoredEvents { events, log, next_chunk } = chunk?;
            all.events.extend(events);
            all.log.extend(log);
            all.next_chunk = next_chunk;
        }
        Ok(all)
    }

    /// Reads one chunk at a time, since a long recording can be large.
    pub fn chunks(
        &self,
        episode: &str,
        numbers: RangeInclusive<u32>,
    ) -> Result<impl Iterator<Item = Result<StoredEvents>>> {
        let sql = "SELECT n, blob FROM chunks WHERE episode = ? AND n BETWEEN ? AND ? ORDER BY n";
        let values = params![episode, numbers.start(), numbers.end()];
        let chunks: Vec<(u32, BlobId)> =
            self.rows(sql, values, |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(chunks
            .into_iter()
            .map(|(n, id)| decode(&self.blob(&id)?, n + 1).ok_or(StoreError::DamagedBlob(id.0))))
    }

    pub fn assets(&self, episode: &str) -> Result<Vec<StoredAsset>> {
        let sql = "SELECT url, mime, blob FROM assets WHERE episode = ? ORDER BY url";
        self.rows(sql, [episode], |row| {
            Ok(StoredAsset { url: row.get(0)?, mime: row.get(1)?, blob: row.get(2)? })
        })
    }

    /// In the order they were downloaded.
    pub fn downloads(&self, episode: &str) -> Result<Vec<StoredDownload>> {
        let sql = "SELECT name, blob FROM downloads WHERE episode = ? ORDER BY rowid";
        self.rows(sql, [episode], |row| Ok(StoredDownload { name: row.get(0)?, blob: row.get(1)? }))
    }

    fn put_blobs<'a>(&self, contents: impl Iterator<Item = &'a [u8]>) -> Result<Vec<BlobId>> {
        contents.map(|bytes| self.put_blob(bytes)).collect()
    }
}

/// One event a line, after its tab's number, or one entry of the log, after `log`.
fn encode(events: &[RecordedEvent], log: &[LogEntry], mask: &Mask) -> String {
    let mut lines = String::with_capacity(events.iter().map(|event| event.json.len() + 4).sum());
    for event in events {
        // In JSON a raw line break can only be spacing.
        let _ =
            writeln!(lines, "{} {}", event.tab, mask.hide_event(&event.json).replace('\n', " "));
    }
    for entry in log {
        let _ = writeln!(lines, "log {}", serde_json::json!(entry));
    }
    lines
}

fn decode(bytes: &[u8], next_chunk: u32) -> Option<StoredEvents> {
    let mut chunk = StoredEvents { next_chunk, ..StoredEvents::default() };
    for line in str::from_utf8(bytes).ok()?.split_terminator('\n') {
        match line.split_once(' ')? {
            ("log", json) => chunk.log.push(serde_json::from_str(json).ok()?),
            (tab, json) => {
                chunk.events.push(RecordedEvent { tab: tab.parse().ok()?, json: json.into() })
            }
        }
    }
    Some(chunk)
}
