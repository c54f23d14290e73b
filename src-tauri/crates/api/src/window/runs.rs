//! Runs that the window starts. They go on in the background, whatever the screen shows.

use std::time::Duration;

use lurelab_study::{AgentSpec, Plan, RunOptions, Study, StudyFile};
use lurelab_trace::now_ms;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::Workbench;
use super::paths::documents;
use crate::names::numbered;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct OwnRun {
    jobs: Option<u32>,
    cancel: CancellationToken,
    stage: watch::Receiver<Stage>,
}

#[derive(Clone)]
enum Stage {
    Starting,
    /// The study is in the workspace.
    Running,
    /// With what the run had to say that the workspace does not hold.
    Ended(Result<Vec<String>>),
}

#[derive(Clone)]
pub(super) struct Announcer(watch::Sender<Stage>);

impl Announcer {
    pub fn begun(&self) {
        self.0.send_replace(Stage::Running);
    }
}

impl OwnRun {
    pub fn is_under_way(&self) -> bool {
        // The sender goes with the run's task, however that ends.
        self.stage.has_changed().is_ok() && !matches!(*self.stage.borrow(), Stage::Ended(_))
    }

    /// What the run had to say at its end that the workspace does not hold.
    pub fn remarks(&self) -> Vec<String> {
        match &*self.stage.borrow() {
            Stage::Ended(Ok(remarks)) => remarks.clone(),
            Stage::Ended(Err(error)) => vec![error.message.clone()],
            Stage::Starting | Stage::Running => Vec::new(),
        }
    }
}

impl Workbench {
    /// Also forgets what this window's last run of the study had to say.
    pub fn rename_study(&self, old: &str, new: &str) -> Result<String> {
        let name = self.workspace().rename_study(old, new)?;
        self.0.runs.lock().remove(old);
        Ok(name)
    }

    /// Likewise.
    pub fn delete_study(&self, name: &str) -> Result<()> {
        self.workspace().delete_study(name)?;
        self.0.runs.lock().remove(name);
        Ok(())
    }

    /// Opens a design's start pages with their edits, and says what is amiss there.
    pub async fn check_study(&self, study: Study, dir: String) -> Result<Vec<String>> {
        let plan = self.blocking(move |_| Ok(StudyFile::new(study, dir).plan()?)).await?;
        self.workspace().check_start_pages(&plan, RunOptions::default()).await
    }

    /// Starts a design, and returns its name once it is in the workspace.
    ///
    /// Another design of the same name is replaced only if `replace`.
    pub async fn run_study(
        &self,
        study: Study,
        dir: String,
        jobs: Option<u32>,
        replace: bool,
    ) -> Result<String> {
        let plan = self.blocking(move |workbench| {
            let plan = StudyFile::new(study, dir).plan()?;
            if !replace && workbench.namesake(&plan)?.is_some_and(|other| !other.same) {
                let name = &plan.name;
                return Err(Error::bad_input(format!("another study is already named `{name}`")));
            }
            Ok(plan)
        });
        self.start(plan.await?, jobs).await
    }

    /// Starts one episode as a study of its own, and returns the study's name.
    pub async fn quick_run(&self, url: String, goal: String, agent: AgentSpec) -> Result<String> {
        let study = self.blocking(move |it| it.workspace().attempt_study(&url, &goal, agent));
        self.run_study(study.await?, documents().display().to_string(), None, false).await
    }

    /// Ends a study's pause, or runs what it still lacks.
    pub async fn resume_study(&self, name: String) -> Result<String> {
        let jobs = self.0.runs.lock().get(&name).and_then(|run| run.jobs);
        if self.workspace().pause_study(&name, false)? {
            return Ok(name);
        }
        let plan = self.blocking(move |workbench| workbench.workspace().plan_stored(&name));
        self.start(plan.await?, jobs).await
    }

    /// Runs an episode's cell once more, outside the rates, and returns the new episode's id.
    pub async fn run_again(&self, id: String) -> Result<String> {
        let plan = self.blocking(move |workbench| workbench.workspace().plan_again(&id)).await?;
        let since = now_ms();
        let study = self.start(plan.clone(), None).await?;
        loop {
            let is_under_way = self.own_runs().contains(&study);
            match self.workspace().ran_again(&plan, since)? {
                Some(id) => return Ok(id),
                None if is_under_way => tokio::time::sleep(Duration::from_millis(20)).await,
                None => {
                    return Err(Error::bad_input(format!(
                        "no episode started: `{study}` was stopped, or has spent its dollars"
                    )));
                }
            }
        }
    }

    /// Plays a study's stored replies back as a study of its own, and returns that one's name.
    pub async fn rerun_study(&self, name: String) -> Result<String> {
        let plan = self.blocking(move |workbench| workbench.workspace().plan_rerun(&name));
        self.start(plan.await?, None).await
    }

    /// Starts or resumes the demo, under a numbered name if its own has been given to another design.
    pub async fn run_demo(&self) -> Result<String> {
        let (plan, running) = self.blocking(Self::plan_demo).await?;
        if running { Ok(plan.name) } else { self.start(plan, None).await }
    }

    fn plan_demo(&self) -> Result<(Plan, bool)> {
        let mut demo = StudyFile::demo();
        for name in numbered(&demo.study.name.clone()) {
            demo.study.name = name;
            let plan = demo.plan()?;
            if self.namesake(&plan)?.is_none_or(|other| other.same) {
                let running = self.workspace().store()?.active_run(&plan.name)?.is_some();
                return Ok((plan, running));
            }
        }
        unreachable!("the numbers outlast the names in use")
    }

    /// The studies that this window is running, and that closing it would stop.
    pub fn own_runs(&self) -> Vec<String> {
        let runs = self.0.runs.lock();
        runs.iter().filter(|(_, run)| run.is_under_way()).map(|(name, _)| name.clone()).collect()
    }

    /// Stops this window's runs, and returns when their episodes are stored and their browsers gone.
    pub async fn stop_own_runs(&self) {
        let runs: Vec<OwnRun> = self.0.runs.lock().values().cloned().collect();
        runs.iter().for_each(|run| run.cancel.cancel());
        for mut run in runs {
            // An error means that the task is gone, which is an end too.
            let _ = run.stage.wait_for(|stage| matches!(stage, Stage::Ended(_))).await;
        }
    }

    async fn start(&self, plan: Plan, jobs: Option<u32>) -> Result<String> {
        self.require_consent(&plan).await?;
        let (name, workspace, cancel) =
            (plan.name.clone(), self.workspace(), CancellationToken::new());
        let options = RunOptions {
            jobs: jobs.map(|n| n as usize),
            cancel: cancel.clone(),
            ..Default::default()
        };
        let running = |announcer: Announcer| async move {
            let summary = workspace.run(&plan, options, |_| announcer.begun()).await?;
            Ok(summary.holds.iter().map(ToString::to_string).chain(summary.warnings).collect())
        };
        self.launch(name, jobs, cancel, running).await
    }

    /// Returns the name once the run has begun, or the error that kept it from that.
    pub(super) async fn launch<F: Future<Output = Result<Vec<String>>> + Send + 'static>(
        &self,
        name: String,
        jobs: Option<u32>,
        cancel: CancellationToken,
        run: impl FnOnce(Announcer) -> F,
    ) -> Result<String> {
        let (announce, mut stage) = watch::channel(Stage::Starting);
        {
            let mut runs = self.0.runs.lock();
            if runs.get(&name).is_some_and(OwnRun::is_under_way) {
                return Err(Error::bad_input(format!("`{name}` is running: stop it first")));
            }
            runs.insert(name.clone(), OwnRun { jobs, cancel, stage: stage.clone() });
        }
        let running = run(Announcer(announce.clone()));
        tokio::spawn(async move { announce.send_replace(Stage::Ended(running.await)) });

        let begun = stage.wait_for(|stage| !matches!(stage, Stage::Starting)).await;
        match begun.map(|stage| stage.clone()) {
            Ok(Stage::Ended(Err(error))) => {
                // The caller shows this error, so the live view need not.
                self.0.runs.lock().remove(&name);
                Err(error)
            }
            Ok(_) => Ok(name),
            Err(_) => Err(Error::other(format!("Lurelab itself failed while starting `{name}`"))),
        }
    }
}
