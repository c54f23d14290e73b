//! All that the viewer reads, for when it runs outside the window.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use lurelab_trace::{BlobId, EpisodeDetail, Workspace};
use serde::Serialize;

use crate::error::Result;
use crate::{Alignment, ComparedEpisode, MediaError, RecordedPage, Recording};

/// `ui/src/viewer/archive.ts` reads this.
#[derive(Default, Serialize)]
pub struct Archive {
    pub(crate) episodes: Vec<ComparedEpisode>,
    /// By episode.
    recordings: BTreeMap<String, Recording>,
    /// By episode, in the order of its recording's pages.
    events: BTreeMap<String, Vec<String>>,
    /// In Base64.
    blobs: BTreeMap<String, String>,
    pub(crate) exchanges: BTreeMap<String, String>,
    /// By the ids of the episodes, joined by commas.
    pub(crate) alignments: BTreeMap<String, Alignment>,
}

impl Archive {
    /// What it takes to show any moment of an episode.
    pub fn of(store: &Workspace, detail: EpisodeDetail) -> Result<Self> {
        let mut archive = Self::default();
        archive.add(store, detail)?;
        Ok(archive)
    }

    /// What it takes to show the page on which an episode ended. None when that was not recorded.
    pub fn of_last_page(
        store: &Workspace,
        mut detail: EpisodeDetail,
    ) -> Result<Option<(Self, RecordedPage)>> {
        let mut recording = Recording::read(store, &detail.episode)?;
        let Some(page) = recording.last_page().cloned() else { return Ok(None) };
        (recording.pages, recording.log, detail.steps) =
            (vec![page.clone()], Vec::new(), Vec::new());
        let mut archive = Self::default();
        archive.add_recorded(store, detail, recording)?;
        Ok(Some((archive, page)))
    }

    pub(crate) fn add(&mut self, store: &Workspace, detail: EpisodeDetail) -> Result<()> {
        let recording = Recording::read(store, &detail.episode)?;
        self.add_recorded(store, detail, recording)
    }

    fn add_recorded(
        &mut self,
        store: &Workspace,
        detail: EpisodeDetail,
        recording: Recording,
    ) -> Result<()> {
        let id = &detail.episode.id;
        let events = recording.pages.iter().map(|page| page.events(store, id));
        self.events.insert(id.clone(), events.collect::<Result<_, _>>()?);
        let screenshots = detail
            .steps
            .iter()
            .flat_map(|step| step.screenshot.iter().chain(step.last_screenshot()));
        for blob @ BlobId(name) in recording.assets.iter().map(|it| &it.blob).chain(screenshots) {
            if !self.blobs.contains_key(name) {
                self.blobs.insert(name.clone(), BASE64_STANDARD.encode(store.blob(blob)?));
            }
        }
        self.recordings.insert(id.clone(), recording);
        self.episodes.push(ComparedEpisode::new(detail));
        Ok(())
    }

    /// Gzipped JSON in Base64, in which no text of a page or a model can be taken for markup.
    pub fn packed(&self) -> Result<String> {
        let pack = || {
            let mut zipped = GzEncoder::new(Vec::new(), Compression::new(4));
            zipped.write_all(&serde_json::to_vec(self)?)?;
            zipped.finish()
        };
        pack().map(|bytes| BASE64_STANDARD.encode(bytes)).map_err(MediaError::failed)
    }
}
