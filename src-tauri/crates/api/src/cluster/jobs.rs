//! What runs on the nodes: a shard, and the merge.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use lurelab_study::{Progress, RunOptions, RunSummary, StudyFile};
use parking_lot::Mutex;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::ClusterFolder;
use super::folder::{Order, Report};
use crate::{Error, Result, Workspace};

/// The folder goes with the first.
fn workspace_in(scratch: &Path) -> Result<(TempDir, Workspace)> {
    let folder = tempfile::Builder::new().prefix("lurelab-job-").tempdir_in(scratch);
    let folder = folder.map_err(|error| {
        Error::other(format!("cannot make a workspace in {}: {error}", scratch.display()))
    })?;
    let workspace = Workspace::at(folder.path());
    Ok((folder, workspace))
}

impl ClusterFolder {
    /// Plays the shard's cells, and saves its episodes now and then, and once more however the run ends.
    pub async fn play_shard(
        &self,
        shard: u32,
        scratch: &Path,
        cancel: CancellationToken,
        on_progress: impl Fn(&Progress) + Send + Sync,
    ) -> Result<RunSummary> {
        let Order { mut study, dir, keys, dollars, at_once, jobs, save_seconds } =
            self.order_of(shard)?;
        study.limits.dollars = dollars;
        let plan = StudyFile::new(study, dir)
            .plan()?
            .sharing_rates(at_once)
            .only(keys)
            .map_err(Error::bad_input)?;
        let (_folder, workspace) = workspace_in(scratch)?;
        // It holds the study's frozen pages.
        let store = workspace.store()?;
        store.import_archive(&self.plan())?;

        let saved = Mutex::new(BTreeSet::new());
        let save = || {
            let mut saved = saved.lock();
            let new = &store.ended_ids(&plan.name)? - &saved;
            if !new.is_empty() {
                store.export_archive(&plan.name, new.clone(), &self.new_part(shard))?;
            }
            saved.extend(new);
            Ok::<_, Error>(())
        };
        let reported = Mutex::new(Report::default());
        let report = |progress: Progress| {
            on_progress(&progress);
            let (now, mut last) =
                (Report { played: progress.done, dollars: progress.dollars }, reported.lock());
            if now.played != last.played && self.report(shard, &now).is_ok() {
                *last = now;
            }
        };
        let saving = async {
            loop {
                tokio::time::sleep(Duration::from_secs(save_seconds.max(1).into())).await;
                // What could not be saved now is tried again, and at the end.
                let _ = tokio::task::block_in_place(save);
            }
        };
        let summary = tokio::select! {
            summary = workspace.run(&plan, RunOptions { jobs, cancel, ..RunOptions::default() }, report) => summary,
            never = saving => never,
        };
        save().and(summary)
    }

    /// Puts the shards' parts into the merged archive, writes its report, and returns how many cells are done and planned.
    pub fn merge_parts(&self, scratch: &Path) -> Result<(u32, u32)> {
        let (_folder, workspace) = workspace_in(scratch)?;
        let (parts, store) = (self.parts(), workspace.store()?);
        let study = store.import_archive(&self.plan())?.study;
        let planned = (store.study(&study)?, store.cells(&study)?);
        workspace.collect(self)?;
        // An earlier, larger plan may have come in with the episodes.
        store.put_study(&planned.0, &planned.1)?;
        workspace.export_study(&study, &self.merged())?;
        parts.iter().for_each(|part| drop(std::fs::remove_file(part)));
        self.write("report.json", &workspace.report(&study)?)?;
        let progress = store.progress(&study)?;
        Ok((progress.done, progress.planned))
    }
}
