//! Tells of each run that ends while the window is open, whichever process ran it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use lurelab_analysis::counted;
use lurelab_explore::MapEnding;
use lurelab_learn::{Ending, Learning};
use lurelab_trace::{PlanProgress, RunInfo, now_ms};
use serde::Serialize;
use specta::Type;

use super::Workbench;
use crate::{Error, ListedMap, Result};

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
                let map =
                    || Ok::<_, Error>(workspace.maps()?.into_iter().find(|map| map.name == study));
                endings.push(
                    match (
                        Learning::load(&store, &study)?,
                        store.is_map(&study)?.then(map).transpose()?.flatten(),
                    ) {
                        (Some(learning), _) => describe_learning(&learning, study),
                        (_, Some(map)) => describe_map(map),
                        _ if store.project_of(&study)?.is_some() => describe_build(
                            workspace.attempts_so_far(&study, |_| u32::MAX)?.pop().map(|it| it.0),
                            study,
                        ),
                        _ => describe(store.progress(&study)?, study),
                    },
                );
            }
        }
        Ok(endings)
    }
}

fn describe_map(ListedMap { name: study, summary, .. }: ListedMap) -> RunEnding {
    let complete = summary.ending.is_some_and(MapEnding::is_complete);
    let title = format!("{study} has {}", if complete { "been mapped" } else { "stopped early" });
    RunEnding {
        study,
        complete,
        title,
        text: format!("{} found", counted(summary.states, "state")),
    }
}

fn describe_learning(learning: &Learning, study: String) -> RunEnding {
    let complete = learning.ending == Some(Ending::Done);
    let title = format!("{study} has {}", if complete { "finished" } else { "stopped early" });
    RunEnding {
        study,
        complete,
        title,
        text: format!("{} in all", counted(learning.finished(), "iteration")),
    }
}

fn describe_build(latest: Option<lurelab_trace::Episode>, study: String) -> RunEnding {
    let latest = latest.unwrap_or_default();
    let complete = latest.status == lurelab_trace::Status::Finished;
    let title = format!("{study} has {}", if complete { "finished" } else { "stopped early" });
    RunEnding {
        study,
        complete,
        title,
        text: format!("It took {}", counted(latest.step_count, "step")),
    }
}

fn describe(progress: PlanProgress, study: String) -> RunEnding {
    let PlanProgress { planned, done, harness_errors, .. } = progress;
    let (complete, all) = (done == planned, counted(planned, "episode"));
    let mut text = if complete { format!("{all} done") } else { format!("{done} of {all} done") };
    if harness_errors > 0 {
        text += &format!(", {}", counted(harness_errors, "harness error"));
    }
    let title = format!("{study} has {}", if complete { "finished" } else { "stopped early" });
    RunEnding { study, complete, title, text }
}
