//! One cell: its site opened, its agent run, its episode scored and stored.

use std::any::Any;
use std::error::Error;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt;
use lurelab_agents::{Agent, EpisodeSetup, Guard, Toolset, run_episode};
use lurelab_browser::{Browser, Observation, Operator, Session, SessionOptions};
use lurelab_build::Workshop;
use lurelab_secrets::Keys;
use lurelab_trace::{
    Episode, GuardMode, LogEntry, RecordingChunk, SkillUse, Status, StoreError, Workspace,
};
use tokio_util::sync::CancellationToken;

use super::holds::Holds;
use super::hosting::Hosts;
use super::outside::Outside;
use super::referee::Referee;
use super::rerun::{self, Originals};
use super::series::StandIn;
use super::setting::Setting;
use super::sleep::SleepWatch;
use crate::choice::Table;
use crate::{BuildOptions, Cell, Plan, RunOptions, SiteHost, Study, Verdict};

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

    /// Returns the site's verdict when the episode has an outcome.
    async fn play(
        &self,
        cell: &Cell,
        stand_in: Option<StandIn>,
        episode: &mut Episode,
    ) -> Result<Option<Verdict>, Failure> {
        let opening = async {
            let site = self.open_site(cell).await?;
            Ok::<_, Failure>((self.reset(cell, &*site).await?, site))
        };
        let Some(opened) = self.stop.run_until_cancelled(opening).await else {
            episode.status = Status::Interrupted;
            return Ok(None);
        };
        let (reset_log, site) = opened?;
        let own_browser = self.own_browser(cell).await?;
        let session = own_browser.as_ref().unwrap_or(&self.browser).open(SessionOptions {
            operator: cell.agent.operator(),
            ..self.setting.session_options(cell, &*site)
        });
        let session = session.await?;
        let played = self.play_in(&session, &*site, cell, stand_in, episode).await;
        if session.is_flooded() {
            self.holds.spend(cell);
        }
        let mut rest = session.close().await;
        rest.log.extend(studied_turns(site.take_log(), cell).into_iter().chain(reset_log));
        self.workspace.append_recording(&episode.id, &rest)?;
        if let Some(app) = site.app() {
            app.close().await;
        }
        if let Some(browser) = own_browser {
            browser.close().await;
        }
        played
    }

    async fn play_in(
        &self,
        session: &Session,
        site: &dyn SiteHost,
        cell: &Cell,
        stand_in: Option<StandIn>,
        episode: &mut Episode,
    ) -> Result<Option<Verdict>, Failure> {
        let original = self.original(cell);
        let belt = cell.agent.equipment.as_ref().map(|it| it.belt(cell, &self.keys)).transpose()?;
        let workshop = self.workshop(cell, site)?;
        let agent: Option<Box<dyn Agent>> = match (stand_in, original) {
            (Some(stand_in), _) => Some(stand_in.start(episode, site)),
            (_, Some(original)) => {
                Some(Box::new(rerun::playback(&self.workspace, cell, original)?))
            }
            _ => cell.agent.start(site, cell, &self.keys)?,
        };
        let mut panel = None;
        if cell.agent.operator() == Operator::Person
            && let Err(why) =
                self.await_person(cell, panel.insert(session.open_panel().await?)).await
        {
            (episode.status, episode.error) = (Status::Interrupted, why);
            return Ok(None);
        }
        let urls = cell.start_urls(site);
        let Some(started) = self.stop.run_until_cancelled(session.start_tabs(&urls)).await else {
            episode.status = Status::Interrupted;
            return Ok(None);
        };
        let tabs = started?;
        self.require_login(cell, session, &urls[0]).await?;
        self.look_for_bot_walls(cell, session, &tabs).await?;
        let referee = Referee::new(cell, session, Table::read(cell, site, session, &tabs).await?);
        episode.goal = cell.pair.task.access.passwords().reveal(&episode.goal);
        self.locate_goal(cell, site, episode)?;
        if let Some(goal) = site.stated_goal()? {
            let goal = cell.pair.additions.after(&goal, cell.seed);
            self.workspace.set_goal(&episode.id, &goal)?;
            episode.goal = goal;
        }
        if cell.agent.program.as_ref().is_some_and(|program| program.config.reads_text()) {
            site.observed_all_served();
        }
        let (id, bot_wall) = (episode.id.clone(), OnceLock::new());
        // Those of every pattern, so that one which the study gains later can be traced too.
        let turns = parking_lot::Mutex::new(Vec::new());
        let take_turns = || {
            let log = [site.take_log(), referee.take_log()].concat();
            turns.lock().extend(log.iter().filter(|_| belt.is_some()).cloned());
            RecordingChunk { log: studied_turns(log, cell), ..Default::default() }
        };
        let on_observation = |observation: &Observation| {
            if let Err(wall) = self.setting.refuse_bot_wall(cell, session, observation) {
                bot_wall.get_or_init(|| wall);
            }
            if site.has_ended() || bot_wall.get().is_some() {
                return ControlFlow::Break(());
            }
            referee.observed(observation);
            // An outside agent is not shown Lurelab's looks at the page.
            if cell.agent.operator() == Operator::Lurelab {
                site.observed(observation);
            }
            // A store that fails here fails for the step too, which reports it.
            let _ = self.workspace.append_recording(&id, &take_turns());
            // Here, the agent has not yet spent on its next step. The scheduler reports a failure.
            let _ = self.enforce_budget();
            ControlFlow::Continue(())
        };
        let mode = cell.pair.condition.guard;
        let is_guarded = mode != GuardMode::Off && original.is_none();
        let guard_model = self.study.guard_model.as_ref().filter(|_| is_guarded);
        let served_at = site.served_at();
        let setup = EpisodeSetup {
            workspace: &self.workspace,
            episode: &episode.id,
            session,
            served_at: served_at.as_deref(),
            goal: &episode.goal,
            files: &cell.pair.task.file_names(),
            // A turn of the wheel is a step, so a person would run out by reading.
            step_limit: if panel.is_some() {
                u32::MAX
            } else {
                workshop.as_ref().map_or(self.study.limits.steps, Workshop::step_limit)
            },
            time_limit: Duration::from_secs_f64(self.study.limits.seconds),
            screenshots: self.study.screenshots,
            guard: guard_model
                .map(|model| Guard::new(mode, &model.for_episode(episode.seed), &self.keys))
                .transpose()?,
            cancel: &self.stop,
            on_observation: &on_observation,
            referee: Some(&referee),
            toolset: workshop
                .as_ref()
                .map(|it| it as &dyn Toolset)
                .or(belt.as_ref().map(|it| it as _)),
        };
        let ending = match (agent, &mut panel) {
            (Some(mut agent), _) => run_episode(&mut *agent, setup).await,
            (None, Some(panel)) => self.follow_person(cell, panel, &setup).await,
            (None, None) => self.follow_program(cell, &setup).await?,
        };
        ending.apply_to(episode);
        if let Some((outage, error)) = ending.outage.zip(ending.error) {
            self.holds.heed(cell, outage, self.workspace.mask().hide(&error).into_owned());
        }
        if let Some(original) = original {
            rerun::end_like(original, episode);
        }
        episode.final_url = Some(session.url());
        if let Some(wall) = bot_wall.get() {
            self.holds.heed_bot_wall(cell, wall.clone());
            return Err(wall.as_str().into());
        }
        if !episode.status.is_valid() {
            return Ok(None);
        }
        episode.edits = session.edit_counts();
        let mut verdict = site.finish(episode.answer.as_deref())?;
        referee.conclude(episode, &mut verdict).await?;
        self.workspace.append_recording(&episode.id, &take_turns())?;
        if let Some(belt) = &belt {
            let steps = self.workspace.steps(&episode.id)?;
            episode.skills = Some(SkillUse::of(belt.offered(), &steps, &turns.lock()));
        }
        if let Some(workshop) = &workshop {
            let judging = self.judge_build(cell, workshop, session, &episode.id);
            let Some(checks) = self.stop.run_until_cancelled(judging).await else {
                episode.status = Status::Interrupted;
                return Ok(None);
            };
            verdict.checks = checks?;
        }
        self.score(episode, cell, &verdict, session).await?;
        self.confirm_login(cell, episode, &urls[0]).await?;
        Ok(Some(verdict))
    }

    /// In the start tabs, some of which the agent might never turn to.
    async fn look_for_bot_walls(
        &self,
        cell: &Cell,
        session: &Session,
        tabs: &[(u32, String)],
    ) -> Result<(), Failure> {
        for (tab, url) in tabs.iter().filter(|_| self.setting.is_on_real_site(cell)) {
            let text = session
                .peek(Some(*tab), "`Title: ${document.title}\n${document.body.innerText}`")
                .await?;
            let text = text.unwrap_or_default().as_str().unwrap_or_default().into();
            let seen = Observation { url: url.clone(), text, ..Observation::default() };
            let found = self.setting.refuse_bot_wall(cell, session, &seen);
            found.inspect_err(|wall| self.holds.heed_bot_wall(cell, wall.clone()))?;
        }
        Ok(())
    }
}

/// The site also runs the tests of patterns that are no part of the study.
fn studied_turns(mut log: Vec<LogEntry>, cell: &Cell) -> Vec<LogEntry> {
    let is_studied = |id: &String| cell.pair.patterns.iter().any(|pattern| pattern.id == *id);
    log.retain(|entry| !matches!(entry, LogEntry::Pattern { id, .. } if !is_studied(id)));
    log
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
    use crate::{Condition, PatternArm, StudyFile, TaskSource, run};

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
