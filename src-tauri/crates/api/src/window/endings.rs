//! Tells of each run that ends while the window is open, whichever process ran it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use lurelab_analysis::counted;
use lurelab_explore::MapEnding;
use lurelab_learn::{Ending, Learning, Outcome};
use lurelab_trace::{Episode, PlanProgress, RunInfo, Status, now_ms};
use serde::Serialize;
use specta::Type;

use super::Workbench;
use crate::{ListedMap, Result, Workspace};

const POLL: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct RunEnding {
    pub study: String,
    pub complete: bool,
    pub title: String,
    pub text: String,
}

/// Runs by their study and their start.
#[derive(Default)]
struct Told {
    workspace: PathBuf,
    runs: HashSet<(String, u64)>,
}

impl Workbench {
    /// Never returns. A run that somebody stopped is no news to them, and is passed over.
    pub fn watch_endings(&self, on_ending: impl Fn(RunEnding)) -> ! {
        let mut told = Told::default();
        loop {
            // A workspace that cannot be read is reported by the screens.
            self.new_endings(&mut told).into_iter().flatten().for_each(&on_ending);
            std::thread::sleep(POLL);
        }
    }

    fn new_endings(&self, told: &mut Told) -> Result<Vec<RunEnding>> {
        let workspace = self.workspace();
        let is_first_look = told.workspace != workspace.dir();
        told.workspace = workspace.dir().into();
        let Some(store) = workspace.existing_store()? else { return Ok(Vec::new()) };
        let mut endings = Vec::new();
        for RunInfo { study, started_at, ended, stop_requested, .. } in store.latest_runs()? {
            let is_new = ended && told.runs.insert((study.clone(), started_at.to_bits()));
            if !is_new || is_first_look || stop_requested {
                continue;
            }
            // A run that failed to start, or that ran one episode again, left the plan alone.
            if store.study(&study).is_ok_and(|it| (started_at..=now_ms()).contains(&it.updated_at))
            {
                endings.push(describe(&workspace, study)?);
            }
        }
        Ok(endings)
    }
}

/// In the terms of whatever the study's episodes are for.
fn describe(workspace: &Workspace, study: String) -> Result<RunEnding> {
    let store = workspace.store_to_read()?;
    if let Some(learning) = Learning::load(&store, &study)? {
        return Ok(describe_learning(&learning, study));
    }
    if let Some(map) = workspace.maps()?.into_iter().find(|map| map.name == study) {
        return Ok(describe_map(map));
    }
    if store.project_of(&study)?.is_some() {
        let latest = workspace.attempts_so_far(&study, |_| u32::MAX)?.pop();
        return Ok(describe_build(latest.unwrap_or_default().0, study));
    }
    Ok(describe_study(store.progress(&study)?, study))
}

impl RunEnding {
    /// `achieved` follows "has" in the title of a complete run.
    fn new(study: String, complete: bool, achieved: &str, text: String) -> Self {
        let title = format!("{study} has {}", if complete { achieved } else { "stopped early" });
        Self { study, complete, title, text }
    }
}

fn describe_map(ListedMap { name, summary, .. }: ListedMap) -> RunEnding {
    let complete = summary.ending.is_some_and(MapEnding::is_complete);
    let text = format!("{} found", counted(summary.states, "state"));
    RunEnding::new(name, complete, "been mapped", text)
}

fn describe_learning(learning: &Learning, study: String) -> RunEnding {
    let latest = learning.iterations.iter().rev().take(learning.asked as usize);
    let failed = latest.filter(|it| matches!(it.outcome, Some(Outcome::Failed | Outcome::Error)));
    let failures = match failed.count() {
        0 => String::new(),
        count => format!("; {count} failed this time"),
    };
    let text = format!("{} in all{failures}", counted(learning.finished(), "iteration"));
    RunEnding::new(study, learning.ending == Some(Ending::Done), "finished", text)
}

fn describe_build(latest: Episode, study: String) -> RunEnding {
    let text = format!("It took {}", counted(latest.step_count, "step"));
    RunEnding::new(study, latest.status == Status::Finished, "finished", text)
}

fn describe_study(progress: PlanProgress, study: String) -> RunEnding {
    let PlanProgress { planned, done, harness_errors, .. } = progress;
    let (complete, all) = (done == planned, counted(planned, "episode"));
    let mut text = if complete { format!("{all} done") } else { format!("{done} of {all} done") };
    if harness_errors > 0 {
        text += &format!(", {}", counted(harness_errors, "harness error"));
    }
    RunEnding::new(study, complete, "finished", text)
}
