//! A study on a Slurm cluster: a job array of shards, and a job that merges what they leave.
//!
//! SQLite's WAL is unsafe on a network's file system. So each job has a workspace on its node's own
//! disk, and the jobs share only whole files, in the study's cluster folder.

mod folder;
mod jobs;
mod slurm;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use folder::ClusterFolder;
use folder::{Order, Submission};
use lurelab_study::{Plan, Shard, StudyFile};
use serde::Serialize;
use slurm::Batch;

use crate::{Error, Result, Workspace};

#[derive(Debug, Clone)]
pub struct ClusterOptions {
    pub shards: u32,
    /// Episodes at once in each shard.
    pub jobs: Option<usize>,
    /// Passed to `sbatch` for every job.
    pub sbatch: Vec<String>,
    /// Where on a node its workspace goes. By default, its temporary folder.
    pub scratch: Option<String>,
    /// How often a shard saves its new episodes to the cluster folder.
    pub save_seconds: u32,
}

/// Of the jobs that were last submitted.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ClusterProgress {
    /// The cells that those jobs were given, and how many of them they have played.
    pub ordered: u32,
    pub played: u32,
    pub dollars: f64,
    /// How many shards Slurm has in each of its states. Those that have ended are in none.
    pub shards: BTreeMap<String, u32>,
    pub is_merging: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Submitted {
    pub array: String,
    pub shards: Vec<u32>,
    pub cells: u32,
}

impl ClusterFolder {
    /// None when Slurm has none of its jobs any more.
    pub fn progress(&self) -> Result<Option<ClusterProgress>> {
        let Some(Submission { array, merge, shards }) = self.submission()? else { return Ok(None) };
        let mut progress = ClusterProgress::default();
        for (job, state) in slurm::queue()? {
            progress.is_merging |= Some(&job) == merge.as_ref();
            if job == array {
                *progress.shards.entry(state.to_lowercase()).or_default() += 1;
            }
        }
        for (shard, cells) in shards {
            let report = self.report_of(shard);
            progress.ordered += cells;
            progress.played += report.played;
            progress.dollars += report.dollars;
        }
        Ok(Some(progress).filter(|it| it.is_merging || !it.shards.is_empty()))
    }
}

impl Workspace {
    /// Brings in all that the cluster's jobs have left. Returns how many episodes were new.
    pub fn collect(&self, folder: &ClusterFolder) -> Result<u32> {
        let mut added = 0;
        self.merge(&folder.archives(), |_, merged| added += merged.added)?;
        Ok(added)
    }

    /// Submits the shards that still lack episodes. None when none does.
    pub fn submit(
        &self,
        (file, plan): (&StudyFile, &Plan),
        folder: &ClusterFolder,
        options: &ClusterOptions,
    ) -> Result<Option<Submitted>> {
        if let Some(why) = plan.unfit_for_cluster() {
            return Err(Error::bad_input(format!(
                "`{}` cannot run on a cluster: {why}",
                plan.name
            )));
        }
        plan.check_keys()?;
        slurm::require()?;
        let store = self.store()?;
        plan.store(&store)?;
        let done = store.done_keys(&plan.name)?;
        let mut lacking = BTreeMap::<u32, Vec<String>>::new();
        for cell in plan.cells.iter().filter(|it| !done.contains(&it.key)) {
            lacking.entry(Shard::of(cell, options.shards)).or_default().push(cell.key.clone());
        }
        let cells: usize = lacking.values().map(Vec::len).sum();
        if cells == 0 {
            return Ok(None);
        }
        let left = plan
            .budget()
            .map(|most| store.dollars_spent(&plan.name).map(|spent| most - spent))
            .transpose()?;
        if left.is_some_and(|it| it <= 0.0) {
            return Err(Error::other("stopped at the budget: raise limits.dollars to go on"));
        }
        let at_once = plan.most_machines().min(lacking.len() as u32);
        folder.prepare()?;
        store.export_archive(&plan.name, Default::default(), &folder.plan())?;
        for (shard, keys) in &lacking {
            let study = file.study.clone();
            let dollars = left.map(|it| it * keys.len() as f64 / cells as f64);
            let ClusterOptions { jobs, save_seconds, .. } = *options;
            folder.order(
                *shard,
                &Order {
                    study,
                    dir: file.dir.clone(),
                    keys: keys.clone(),
                    dollars,
                    at_once,
                    jobs,
                    save_seconds,
                },
            )?;
        }

        let shards = Vec::from_iter(lacking.keys().copied());
        let batch = Batch { name: &plan.name, folder, options, program: own_program()? };
        let array = batch.submit_shards(&shards, at_once)?;
        let sizes = lacking.iter().map(|(shard, keys)| (*shard, keys.len() as u32)).collect();
        // Noted at once, so that the shards are never submitted twice, whatever becomes of the merge.
        let mut submission = Submission { array: array.clone(), merge: None, shards: sizes };
        folder.note(&submission)?;
        submission.merge = Some(batch.submit_merge(&array)?);
        folder.note(&submission)?;
        Ok(Some(Submitted { array, shards, cells: cells as u32 }))
    }
}

fn own_program() -> Result<PathBuf> {
    std::env::current_exe()
        .map_err(|error| Error::other(format!("cannot tell where Lurelab is: {error}")))
}
