//! Episodes that are chosen one at a time, each in the light of the last, as mapping and learning need.

use std::pin::pin;

use lurelab_agents::{Agent, Remote};
use lurelab_browser::{LaunchOptions, ObserveOptions};
use lurelab_trace::{Episode, Run, StoreError, Workspace};
use tokio::sync::oneshot;

use super::attempt::Bench;
use super::hosting::Hosts;
use super::{POLL, RunError, RunOptions, Stop, is_over_budget};
use crate::{Cell, Plan, SiteHost, play_of};

/// A study whose plan grows by a cell for each episode.
pub struct Series {
    bench: Bench,
    pattern: Cell,
    claim: Run,
}

/// One episode, as whoever plays it gets it.
pub struct Outing {
    pub remote: Remote,
    pub episode: String,
    /// The root of a site that is served for this episode alone.
    pub served_at: Option<String>,
}

/// Takes the place of a cell's agent.
pub(super) struct StandIn {
    options: ObserveOptions,
    outing: oneshot::Sender<Outing>,
}

impl StandIn {
    pub fn start(self, episode: &Episode, site: &dyn SiteHost) -> Box<dyn Agent> {
        let (remote, agent) = Remote::new(self.options);
        let outing = Outing { remote, episode: episode.id.clone(), served_at: site.served_at() };
        let _ = self.outing.send(outing);
        Box::new(agent)
    }
}

impl Series {
    /// Claims the study and stores it, keeping the episodes that it has.
    pub async fn open(
        plan: &Plan,
        workspace: &Workspace,
        options: RunOptions,
    ) -> Result<Self, RunError> {
        let (study, workspace) = (&plan.file.study, workspace.masking(plan.mask()));
        let Some(pattern) = plan.cells.first().cloned() else {
            return Err(RunError::Setup("the study has no cell".into()));
        };
        plan.check_keys()?;
        let claim = workspace.start_run(&plan.name)?;
        let launch =
            LaunchOptions { executable: options.chromium.clone(), visible: study.browser.visible };
        let cells = Vec::from_iter(&plan.cells);
        let (hosts, browser) =
            Hosts::open_with_browser(plan, &cells, launch, &options.cancel).await?;
        let mut record = plan.record();
        record.browser_version = Some(browser.version());
        let stored =
            workspace.cells(&plan.name).and_then(|cells| workspace.put_study(&record, &cells));
        let bench = Bench::new(plan, workspace, browser, hosts, &options);
        let series = Self { bench, pattern, claim };
        if let Err(error) = stored {
            // Dropping it would leave its pools' instances running.
            series.close().await;
            return Err(error.into());
        }
        Ok(series)
    }

    /// It writes through the mask of the study's passwords.
    pub fn workspace(&self) -> &Workspace {
        &self.bench.workspace
    }

    /// Why no more episodes can be played, if that is so.
    pub fn stopped(&self) -> Result<Option<Stop>, StoreError> {
        if is_over_budget(&self.bench.study, self.workspace())? {
            return Ok(Some(Stop::Budget));
        }
        Ok(self.bench.stop.is_cancelled().then_some(Stop::Requested))
    }

    /// Whether another episode would fail as the last did, at a bot wall, an expired login or a bad key.
    pub fn is_held(&self, last: &Episode) -> bool {
        let (holds, key) = (&self.bench.holds, last.cell_key.clone());
        !holds.reasons().is_empty() || !holds.allows(&Cell { key, ..self.pattern.clone() })
    }

    /// Plays one more episode like the first, through `drive`.
    pub async fn play<T, F: Future<Output = T>>(
        &self,
        options: ObserveOptions,
        drive: impl FnOnce(Outing) -> F,
    ) -> Result<(Episode, Option<T>), StoreError> {
        self.drive(self.pattern.clone(), options, drive).await
    }

    /// Plays a cell of any plan on the same site, through `drive`. If the episode ends first, that
    /// is dropped unfinished.
    pub async fn drive<T, F: Future<Output = T>>(
        &self,
        cell: Cell,
        options: ObserveOptions,
        drive: impl FnOnce(Outing) -> F,
    ) -> Result<(Episode, Option<T>), StoreError> {
        let (outing, begun) = oneshot::channel();
        let mut playing = pin!(self.run(cell, Some(StandIn { options, outing })));
        let mut driving = pin!(async { Some(drive(begun.await.ok()?).await) });
        let mut driven = None;
        loop {
            tokio::select! {
                biased;
                outcome = &mut driving, if driven.is_none() => driven = Some(outcome),
                episode = &mut playing => return Ok((episode?, driven.flatten())),
            }
        }
    }

    /// The same, played by the cell's own agent.
    pub async fn attempt(&self, cell: Cell) -> Result<Episode, StoreError> {
        self.run(cell, None).await
    }

    async fn run(&self, cell: Cell, stand_in: Option<StandIn>) -> Result<Episode, StoreError> {
        while self.heed_requests()? {
            tokio::time::sleep(POLL).await;
        }
        let name = &self.bench.study.name;
        let repeat = self.workspace().progress(name)?.planned;
        let cell = Cell { key: format!("{}.{repeat}", play_of(&cell.key)), repeat, ..cell };
        self.workspace().add_cell(name, &cell.record())?;
        let _login = self.bench.lock_login(&cell).await;
        self.heeding(self.bench.attempt(&cell, stand_in)).await?
    }

    /// Does work between episodes, unless the series is stopped first.
    pub async fn unless_stopped<T>(
        &self,
        work: impl Future<Output = T>,
    ) -> Result<Option<T>, StoreError> {
        self.heeding(self.bench.stop.run_until_cancelled(work)).await
    }

    async fn heeding<T>(&self, work: impl Future<Output = T>) -> Result<T, StoreError> {
        let (mut work, mut poll) = (pin!(work), tokio::time::interval(POLL));
        loop {
            tokio::select! {
                biased;
                outcome = &mut work => return Ok(outcome),
                _ = poll.tick() => drop(self.heed_requests()?),
            }
        }
    }

    /// Stops if any process has asked for that, and says whether one has asked for a pause.
    fn heed_requests(&self) -> Result<bool, StoreError> {
        let requests = self.claim.requests()?;
        if requests.stop_requested {
            self.bench.stop.cancel();
        }
        Ok(requests.paused && !self.bench.stop.is_cancelled())
    }

    /// Removes the instances that it started, and says which may be left.
    pub async fn close(self) -> Vec<String> {
        self.bench.browser.close().await;
        self.bench.hosts.pools.close().await
    }
}
