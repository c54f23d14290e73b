//! The runner: plays the cells that a study still lacks, several at a time.

mod account;
mod attempt;
mod building;
mod holds;
mod hosting;
mod lanes;
mod login;
mod outside;
mod people;
mod play;
mod progress;
mod referee;
mod rerun;
mod score;
mod series;
mod setting;
mod sleep;

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use holds::Hold;
use lurelab_browser::{Browser, BrowserError, LaunchOptions};
use lurelab_trace::{Run, StoreError, Workspace};
pub use progress::{Progress, RunSummary, Stop};
use tokio::task::{JoinError, JoinSet};
use tokio::time::MissedTickBehavior;
use tokio_util::sync::CancellationToken;

use crate::{BuildOptions, Cell, InputError, Plan, Shard, Study};
use attempt::Bench;
pub(crate) use attempt::Failure;
use hosting::Hosts;
pub(crate) use hosting::SITE_CHECK;
use lanes::Lanes;
use outside::Outside;
use progress::Tally;
use rerun::Originals;
pub(crate) use score::{rescore as rescore_patterns, studied};
pub use series::{Outing, Series};
pub(crate) use setting::Setting;

/// How often the runner looks for a request to stop or pause and reports progress, besides at each ending.
const POLL: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    /// How many episodes run at once; [`default_jobs`] when None.
    pub jobs: Option<usize>,
    pub shard: Option<Shard>,
    /// The browser named in the user's settings.
    pub chromium: Option<PathBuf>,
    /// Interrupts the running episodes and starts no more.
    pub cancel: CancellationToken,
    pub building: BuildOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error(transparent)]
    Store(#[from] StoreError),
    /// What an agent needs of this machine could not be made ready.
    #[error("{0}")]
    Setup(String),
}

/// Two a core, since an episode often waits; eight contexts already take a gigabyte.
pub fn default_jobs() -> usize {
    (2 * std::thread::available_parallelism().map_or(1, NonZero::get)).min(8)
}

/// Runs each cell that has no valid attempt in the workspace, so running again resumes.
///
/// `on_progress` is first called once the study is stored, and last with the final counts.
pub async fn run(
    plan: &Plan,
    workspace: &Workspace,
    options: RunOptions,
    on_progress: impl Fn(Progress) + Send + Sync,
) -> Result<RunSummary, RunError> {
    let study = &plan.file.study;
    let workspace = &workspace.masking(plan.mask());
    refuse_other_work(plan, workspace)?;
    let claim = workspace.start_run(&plan.name)?;
    let is_extra = plan.again_of.is_some();
    let done = if is_extra { HashSet::new() } else { workspace.done_keys(&plan.name)? };
    let originals = Originals::of(plan, workspace)?;
    let can_run = |cell: &&Cell| originals.as_ref().is_none_or(|it| it.get(cell).is_some());
    let cells: Vec<_> = plan.cells.iter().filter(can_run).map(Cell::record).collect();
    let mut lacking: Vec<&Cell> = plan.shard(options.shard).filter(can_run).collect();
    let total = lacking.len();
    lacking.retain(|cell| !done.contains(&cell.key));

    // All that can keep the run from starting comes before anything is recorded.
    let (mut browser, mut outside, mut hosts) = (None, Outside::default(), Arc::default());
    if !lacking.is_empty() {
        plan.check_keys()?;
        outside = Outside::prepare(plan, &lacking, &options).await?;
        let launch =
            LaunchOptions { executable: options.chromium.clone(), visible: study.browser.visible };
        let opened = Hosts::open_with_browser(plan, &lacking, launch, &options.cancel).await?;
        (hosts, browser) = (opened.0, Some(opened.1));
    }
    let mut finished = async {
        if let Some(browser) = &browser {
            plan.parse_page_checks_in(browser).await?;
        }
        if !is_extra {
            let mut record = plan.record();
            record.browser_version = browser.as_ref().map(Browser::version);
            workspace.put_study(&record, &cells)?;
            score::rescore(plan, workspace)?;
        }

        let mut tally = Tally::new(&plan.name, total, lacking.len());
        if let left_out @ 1.. = plan.cells.len() - cells.len() {
            tally.warn(format!(
                "cells without a finished episode to play back are left out: {left_out}"
            ));
        }
        hosts.warning(lacking.len()).into_iter().for_each(|warning| tally.warn(warning));
        if let Some(browser) = browser.clone() {
            let bench = Bench::new(plan, workspace.clone(), browser, hosts.clone(), &options);
            let bench = Bench { originals, outside, ..bench };
            let jobs = options.jobs.unwrap_or_else(default_jobs).max(1);
            schedule(Arc::new(bench), &lacking, jobs, &claim, &mut tally, &on_progress).await?;
        }
        on_progress(tally.progress(0, workspace.dollars_spent(&plan.name)?));
        let stop = if is_over_budget(study, workspace)? { Stop::Budget } else { Stop::Requested };
        Ok(tally.finish(stop, workspace.spending(&plan.name)?))
    }
    .await;
    if let Some(browser) = browser {
        browser.close().await;
    }
    let leftovers = hosts.pools.close().await;
    if let Ok(RunSummary { warnings, .. }) = &mut finished {
        warnings.extend(leftovers);
    }
    finished
}

/// A map, a library and a build each keep their episodes in a study, whose plan no file may replace.
pub(crate) fn refuse_other_work(plan: &Plan, workspace: &Workspace) -> Result<(), RunError> {
    let others = [
        (workspace.is_map(&plan.name)?, "a site's map"),
        (workspace.library_of(&plan.name)?.is_some(), "the work on a library of skills"),
        (workspace.project_of(&plan.name)?.is_some(), "the building of an app"),
    ];
    if let Some((_, what)) = others.iter().find(|(is_so, _)| *is_so) {
        let message = format!("`{}` is {what}, and does not run as a study", plan.name);
        return Err(plan.file.error("name", message).into());
    }
    Ok(())
}

/// Starts the cells in order, `jobs` at a time, until all have ended or the run is stopped.
async fn schedule(
    bench: Arc<Bench>,
    cells: &[&Cell],
    jobs: usize,
    claim: &Run,
    tally: &mut Tally,
    on_progress: &(impl Fn(Progress) + Sync),
) -> Result<(), StoreError> {
    let mut waiting = Lanes::new(cells, |cell| bench.lane_of(cell));
    let mut paused = false;
    let (mut running, mut playing) = (JoinSet::new(), HashMap::new());
    let mut poll = tokio::time::interval(POLL);
    poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let dollars = bench.workspace.dollars_spent(&bench.study.name)?;
        if bench.study.limits.dollars.is_some_and(|limit| dollars >= limit) {
            bench.stop.cancel();
        }
        while running.len() < jobs
            && !paused
            && !bench.stop.is_cancelled()
            && let Some(cell) = waiting.start_next()
        {
            if let Some(reason) = bench.holds.reason_for(cell) {
                tally.count_held(cell, reason);
                waiting.end(cell);
                continue;
            }
            playing.insert(running.spawn(bench.clone().run_cell(cell.clone())).id(), cell);
        }
        if running.is_empty() && (bench.stop.is_cancelled() || !waiting.has_more()) {
            return Ok(());
        }
        tally.set_idle(running.is_empty());
        let mut progress = Progress { paused, ..tally.progress(running.len(), dollars) };
        progress.waiting = bench.workspace.waiting_episodes(&bench.study.name)?;
        progress.notices.extend(bench.holds.reasons());
        on_progress(progress);
        tokio::select! {
            Some(ended) = running.join_next_with_id() => {
                let id = ended.as_ref().map_or_else(JoinError::id, |(id, _)| *id);
                let cell = playing.remove(&id).expect("each task has its cell");
                waiting.end(cell);
                match ended {
                    Ok((_, attempts)) => tally.count_cell(cell, &attempts?, &bench.holds),
                    Err(error) => tally.count_lost(format!("Lurelab itself failed: {error}")),
                }
            }
            _ = poll.tick() => {}
        }
        let requests = claim.requests()?;
        paused = requests.paused;
        if requests.stop_requested {
            bench.stop.cancel();
        }
    }
}

pub(crate) fn is_over_budget(study: &Study, workspace: &Workspace) -> Result<bool, StoreError> {
    let Some(limit) = study.limits.dollars else { return Ok(false) };
    Ok(workspace.dollars_spent(&study.name)? >= limit)
}
