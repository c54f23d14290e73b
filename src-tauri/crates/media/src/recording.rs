//! A recording's table of contents, so that a replay reads only the page that it shows.

use std::collections::HashMap;

use lurelab_trace::{Action, BlobId, Episode, LogEntry, StoreError, StoredAsset, Workspace};
use serde::{Deserialize, Serialize};
use specta::Type;

/// How rrweb's announcement of a page begins, and how its snapshot does.
const ANNOUNCEMENT: &str = r#"{"type":4,"#;
const SNAPSHOT: &str = r#"{"type":2,"#;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Recording {
    /// In the order they loaded.
    pub pages: Vec<RecordedPage>,
    pub assets: Vec<RecordedAsset>,
    /// In the order of time.
    pub log: Vec<LogEntry>,
    /// The tab that was current at the end.
    pub last_tab: u32,
}

/// One document in one tab, from its load to the next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct RecordedPage {
    pub tab: u32,
    /// Unix time in milliseconds.
    pub time: f64,
    pub url: String,
    pub width: u32,
    pub height: u32,
    /// Its events are `count` of its tab's in these chunks, after the first `skip`.
    pub first_chunk: u32,
    pub last_chunk: u32,
    pub skip: u32,
    pub count: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct RecordedAsset {
    pub url: String,
    pub mime: String,
    pub blob: BlobId,
}

#[derive(Deserialize)]
struct Announcement {
    timestamp: f64,
    data: Announced,
}

#[derive(Deserialize)]
struct Announced {
    href: String,
    width: f64,
    height: f64,
}

impl Recording {
    /// Of a running episode, what has been recorded so far.
    pub fn read(store: &Workspace, episode: &Episode) -> Result<Self, StoreError> {
        // Each with whether its snapshot came.
        let mut pages: Vec<(RecordedPage, bool)> = Vec::new();
        let (mut current, mut log) = (HashMap::new(), Vec::new());
        for chunk in store.chunks(&episode.id, 0..=u32::MAX)? {
            let chunk = chunk?;
            let (number, mut seen) = (chunk.next_chunk - 1, HashMap::new());
            for event in &chunk.events {
                let skip = seen.entry(event.tab).or_insert(0);
                if let Some(page) = announced(&event.json, event.tab, number, *skip) {
                    current.insert(event.tab, pages.len());
                    pages.push((page, false));
                }
                *skip += 1;
                if let Some((page, has_snapshot)) =
                    current.get(&event.tab).map(|at| &mut pages[*at])
                {
                    (page.last_chunk, page.count) = (number, page.count + 1);
                    *has_snapshot |= event.json.starts_with(SNAPSHOT);
                }
            }
            log.extend(chunk.log);
        }
        log.sort_by(|a, b| a.at().total_cmp(&b.at()));
        let pages: Vec<_> =
            pages.into_iter().filter_map(|(it, whole)| whole.then_some(it)).collect();
        let assets = store.assets(&episode.id)?.into_iter();
        let assets =
            assets.map(|StoredAsset { url, mime, blob }| RecordedAsset { url, mime, blob });

        let last_step =
            store.steps_from(&episode.id, episode.step_count)?.pop().unwrap_or_default();
        let arrived = pages.iter().rfind(|page| {
            page.time > last_step.observed_at && Some(&page.url) == episode.final_url.as_ref()
        });
        let has_stayed = matches!(last_step.action, Some(Action::Done { .. }));
        let last_tab = arrived.filter(|_| !has_stayed).map_or(last_step.tab, |page| page.tab);
        Ok(Self { pages, assets: assets.collect(), log, last_tab })
    }

    /// The page on which the episode ended.
    pub fn last_page(&self) -> Option<&RecordedPage> {
        self.pages.iter().rfind(|page| page.tab == self.last_tab)
    }
}

fn announced(json: &str, tab: u32, chunk: u32, skip: u32) -> Option<RecordedPage> {
    let json = Some(json).filter(|json| json.starts_with(ANNOUNCEMENT))?;
    let Announcement { timestamp: time, data } = serde_json::from_str(json).ok()?;
    let (url, width, height) = (data.href, data.width as u32, data.height as u32);
    let (first_chunk, last_chunk) = (chunk, chunk);
    Some(RecordedPage { tab, time, url, width, height, first_chunk, last_chunk, skip, count: 0 })
}

impl RecordedPage {
    /// Its rrweb events, as a JSON array.
    pub fn events(&self, store: &Workspace, episode: &str) -> Result<String, StoreError> {
        let mut events = Vec::new();
        for chunk in store.chunks(episode, self.first_chunk..=self.last_chunk)? {
            events.extend(
                chunk?.events.into_iter().filter(|it| it.tab == self.tab).map(|it| it.json),
            );
        }
        let own = events.into_iter().skip(self.skip as usize).take(self.count as usize);
        Ok(format!("[{}]", own.collect::<Vec<_>>().join(",")))
    }
}
