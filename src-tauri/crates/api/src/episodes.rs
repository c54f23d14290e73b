//! Reading episodes.

use lurelab_study::unknown_name;
use lurelab_trace::{BlobId, Episode, EpisodeDetail, StoreError};

use crate::{Error, Result, Workspace};

const SHORT_ID_LENGTH: usize = 8;

/// The start of an episode's id, which is enough to find it again.
pub fn short_id(id: &str) -> &str {
    id.get(..SHORT_ID_LENGTH).unwrap_or(id)
}

impl Workspace {
    /// One for each cell that has started: the attempt that counts, else the latest.
    pub fn episodes(&self, study: &str) -> Result<Vec<Episode>> {
        self.study_record(study)?;
        Ok(self.store_to_read()?.episodes(study)?)
    }

    /// `id` may be cut short, as long as only one episode fits.
    pub fn episode(&self, id: &str) -> Result<Episode> {
        match self.store_to_read()?.episode(id) {
            Err(StoreError::NoEpisode(_)) => Err(self.unknown_episode(id)?),
            found => Ok(found?),
        }
    }

    /// The episode with its steps.
    pub fn show(&self, id: &str) -> Result<EpisodeDetail> {
        let (episode, store) = (self.episode(id)?, self.store_to_read()?);
        let (steps, output) = (store.steps(&episode.id)?, store.output(&episode.id)?);
        Ok(EpisodeDetail { episode, steps, output })
    }

    /// A step's request or reply, laid out for reading, with its pictures left out.
    pub fn exchange_text(&self, blob: &BlobId) -> Result<String> {
        Ok(self.store_to_read()?.exchange_text(blob)?)
    }

    fn unknown_episode(&self, id: &str) -> Result<Error> {
        let store = self.store_to_read()?;
        let mut known = Vec::new();
        for study in store.studies()? {
            known.extend(store.episodes(&study.name)?.into_iter().map(|episode| episode.id));
        }
        // Each id is cut to the length of the one given, so that like is compared with like.
        known.iter_mut().for_each(|it| it.truncate(id.len().max(SHORT_ID_LENGTH)));
        Ok(Error::bad_input(unknown_name("episode", id, &known)))
    }
}
