//! One episode: its site opened, its agent run, and its outcome scored.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Duration;

use lurelab_agents::{Agent, EpisodeSetup, Guard, Toolset, run_episode};
use lurelab_browser::{Observation, Operator, Session, SessionOptions};
use lurelab_build::Workshop;
use lurelab_trace::{Episode, GuardMode, LogEntry, RecordingChunk, SkillUse, Status};

use super::attempt::{Bench, Failure};
use super::referee::Referee;
use super::rerun;
use super::series::StandIn;
use crate::choice::Table;
use crate::{Cell, SiteHost, Verdict};

impl Bench {
    /// Returns the site's verdict when the episode has an outcome.
    pub(super) async fn play(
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
