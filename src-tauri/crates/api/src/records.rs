//! Episodes, scores and steps as CSV or Parquet.

use std::fs::File;
use std::path::Path;

use lurelab_analysis::{Dataset, Format, FrameWriter, Records};

use crate::exporting::{replace_whole, unwritable};
use crate::figures::format_among;
use crate::{Error, Result, Workspace};

/// How many episodes are in memory at once.
const BATCH: usize = 2000;

impl Workspace {
    /// One attempt for each cell that has started, in the order of agent, condition, task and seed.
    pub fn export_records(&self, data: &Dataset, records: Records, path: &Path) -> Result<()> {
        let format = format_among(path, &[Format::Csv, Format::Parquet])?;
        if records.is_of_choices() && !data.has_trials() {
            return Err(Error::bad_input(format!(
                "`{}` has no finished choice trial",
                data.name()
            )));
        }
        let (store, ids) = (self.store_to_read()?, data.all_episode_ids());
        let framer = records.framer(data);
        let frame = |ids: &[String]| -> Result<_> {
            let mut episodes = Vec::new();
            for episode in store.episodes_with_ids(ids)? {
                let steps = (records == Records::Steps).then(|| store.steps(&episode.id));
                episodes.push((episode, steps.transpose()?.unwrap_or_default()));
            }
            Ok(framer(&episodes))
        };
        replace_whole(path, |draft| {
            let file = File::create(draft).map_err(|cause| unwritable(path, cause))?;
            let mut batches = ids.chunks(BATCH);
            let mut writer =
                FrameWriter::begin(format, &frame(batches.next().unwrap_or_default())?, file)?;
            for batch in batches {
                writer.append(&frame(batch)?)?;
            }
            Ok(writer.finish()?)
        })
    }
}
