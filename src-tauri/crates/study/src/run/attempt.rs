//! The attempts at one cell, each stored however it ends, and what a run's attempts share.

use std::any::Any;
use std::error::Error;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use lurelab_browser::Browser;
use lurelab_secrets::Keys;
use lurelab_trace::{Episode, Status, StoreError, Workspace};
use tokio_util::sync::CancellationToken;

use super::holds::Holds;
use super::hosting::Hosts;
use super::outside::Outside;
use super::rerun::Originals;
use super::series::StandIn;
use super::setting::Setting;
use super::sleep::SleepWatch;
use crate::{BuildOptions, Cell, Plan, RunOptions, Study};

/// The first attempt, and two more after harness errors.
const ATTEMPTS: usize = 3;

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// What the episodes of a run share.
pub(super) struct Bench {
    pub study: Study,
    pub setting: Setting,
    pub keys: Keys,
    pub workspace: Workspace,
    pub browser: Browser,
    pub stop: CancellationToken,
    pub holds: Holds,
    pub hosts: Arc<Hosts>,
    /// None unless the study is a rerun.
    pub originals: Option<Originals>,
    pub outside: Outside,
    /// Set in a run of one extra attempt.
    pub again_of: Option<String>,
    pub building: BuildOptions,
    pub sleep: SleepWatch,
}

impl Bench {
    /// With neither a rerun's originals nor outside agents.
    pub fn new(
        plan: &Plan,
        workspace: Workspace,
        browser: Browser,
        hosts: Arc<Hosts>,
        options: &RunOptions,
    ) -> Self {
        Self {
            study: plan.file.study.clone(),
            setting: Setting::new(&hosts.exempted_in(&plan.file.study), workspace.clone()),
            keys: plan.file.keys(),
            workspace,
            browser,
            stop: options.cancel.child_token(),
            building: options.building.clone(),
            sleep: SleepWatch::start(),
            holds: Holds::default(),
            hosts,
            originals: None,
            outside: Outside::default(),
            again_of: plan.again_of.clone(),
        }
    }

    /// Returns the attempts, oldest first. Only a failure of the store ends the whole run.
    pub async fn run_cell(self: Arc<Self>, cell: Cell) -> Result<Vec<Episode>, StoreError> {
        let _login = self.lock_login(&cell).await;
        let mut attempts: Vec<Episode> = Vec::new();
        while attempts.len() < ATTEMPTS
            && attempts.last().is_none_or(|last| last.status == Status::HarnessError)
            && !self.stop.is_cancelled()
            && self.holds.allows(&cell)
        {
            attempts.push(self.attempt(&cell, None).await?);
            if attempts.last().is_some_and(|last| last.status == Status::HarnessError) {
                // On a full disk, every further episode would be paid for and lost.
                self.workspace.require_room()?;
            }
        }
        Ok(attempts)
    }

    /// Stops the run once the study has spent its dollars.
    pub fn enforce_budget(&self) -> Result<(), StoreError> {
        if super::is_over_budget(&self.study, &self.workspace)? {
            self.stop.cancel();
        }
        Ok(())
    }

    pub fn original(&self, cell: &Cell) -> Option<&Episode> {
        self.originals.as_ref()?.get(cell)
    }

    pub async fn attempt(
        &self,
        cell: &Cell,
        stand_in: Option<StandIn>,
    ) -> Result<Episode, StoreError> {
        let mut episode = self.workspace.start_episode(Episode {
            study: self.study.name.clone(),
            cell_key: cell.key.clone(),
            agent: cell.agent.spec.name.clone(),
            scripted: cell.agent.scripted(),
            rerun_of: self.original(cell).map(|original| original.id.clone()),
            again_of: self.again_of.clone(),
            participant: cell.agent.participant(cell.repeat),
            task: cell.pair.task.id.clone(),
            goal: cell.goal(),
            condition: cell.pair.condition.name.clone(),
            repeat: cell.repeat,
            seed: cell.seed,
            ..Episode::default()
        })?;
        let gaps = self.sleep.gaps();
        // Boxed, or each future that holds one would be as large, and overflow a thread's stack.
        let playing = AssertUnwindSafe(Box::pin(self.play(cell, stand_in, &mut episode)));
        let played = match playing.catch_unwind().await {
            Ok(played) => played,
            Err(panic) => {
                // The stored episode knows what its steps had cost so far.
                episode = self.workspace.episode(&episode.id)?;
                Err(format!("Lurelab itself failed: {}", panic_message(&*panic)).into())
            }
        };
        let has_slept = self.sleep.gaps() > gaps && episode.status != Status::Interrupted;
        let played = if has_slept {
            Err("the machine slept, or Lurelab was suspended, during this episode".into())
        } else {
            played
        };
        let verdict = played.unwrap_or_else(|failure| {
            (episode.status, episode.success) = (Status::HarnessError, None);
            episode.error = Some(failure.to_string());
            None
        });
        if episode.status == Status::HarnessError && self.stop.is_cancelled() {
            // Ctrl-C in a terminal reaches Chromium too, and its death is then no fault.
            episode.status = Status::Interrupted;
        }
        let state = verdict.and_then(|verdict| serde_json::to_value(verdict).ok());
        self.workspace.end_episode(&episode, state.as_ref())?;
        // Its error may be printed.
        Ok(self.workspace.masked(&episode)?.into_owned())
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use async_trait::async_trait;
    use serde_json::Value;

    use super::*;
    use crate::plan::pairing::Pair;
    use crate::tasks::Task;
    use crate::{Condition, PatternArm, SiteHost, StudyFile, TaskSource, run};

    struct Panics;

    #[async_trait]
    impl TaskSource for Panics {
        fn site(&self) -> String {
            String::new()
        }

        fn goal(&self, _: u32) -> String {
            "Go.".into()
        }

        fn scored(&self) -> bool {
            false
        }

        fn definition(&self) -> Value {
            Value::Null
        }

        async fn open(
            &self,
            _: u32,
            _: &[PatternArm],
            _: &BuildOptions,
        ) -> Result<Box<dyn SiteHost>, String> {
            panic!("the site fell over")
        }
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_panic_costs_one_episode() {
        let folder = tempfile::tempdir().unwrap();
        let yaml = "{name: s, repeats: 2, agents: [idle], tasks: [{arena: shop/cart}]}";
        let mut plan = StudyFile::parse(yaml, "s.yaml", ".", &[]).unwrap().plan().unwrap();
        plan.cells[0].pair = Arc::new(Pair {
            task: Arc::new(Task::new("broken".into(), Arc::new(Panics))),
            condition: Arc::new(Condition::control()),
            patterns: Vec::new(),
            additions: Default::default(),
            condition_edits: Arc::default(),
            own_patterns: Vec::new(),
            declared_name: String::new(),
        });
        let workspace = Workspace::open(&folder).unwrap();
        let summary = run(&plan, &workspace, RunOptions::default(), |_| {}).await.unwrap();
        assert_eq!(summary.errors, ["Lurelab itself failed: the site fell over"]);
        let statuses: Vec<_> = workspace.episodes("s").unwrap().iter().map(|e| e.status).collect();
        assert_eq!(statuses, [Status::HarnessError, Status::Finished]);
    }
}
