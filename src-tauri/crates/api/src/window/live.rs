//! A study as it runs, read from the store, so that it is the same whichever process runs it.

use std::collections::HashSet;

use lurelab_trace::{
    BlobId, Episode, EpisodeQuery, OutcomeFilter, PlanProgress, RunInfo, Step, Workspace as Store,
    now_ms,
};
use serde::Serialize;
use specta::Type;

use super::{Workbench, read_study};
use crate::Result;

/// How many of a running episode's latest steps are shown.
const RECENT_STEPS: u32 = 5;
const MOST_CAUSES: usize = 5;
/// Of the episodes with a harness error, in search of their causes.
const MOST_READ: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LiveStudy {
    pub state: RunState,
    /// Whether another process is running it.
    pub elsewhere: bool,
    pub progress: PlanProgress,
    /// None until this run has finished an episode.
    pub seconds_left: Option<f64>,
    pub dollars: f64,
    /// The study's `limits.dollars`.
    pub budget: Option<f64>,
    /// Whether costs that are not known come on top.
    pub unpriced: bool,
    /// Whether steps keep screenshots; if not, a page shows only through its recording.
    pub screenshots: bool,
    /// Those under way, or the only one of a quick run.
    pub episodes: Vec<LiveEpisode>,
    /// The causes of harness errors, and whatever else kept the last run from finishing.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Running,
    /// It starts no more episodes. Those under way go on to their end.
    Paused,
    Stopping,
    Idle,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LiveEpisode {
    pub episode: Episode,
    /// The latest few, without their observations.
    pub steps: Vec<Step>,
    /// One for each of those.
    pub captions: Vec<String>,
    pub screenshot: Option<BlobId>,
}

impl Workbench {
    pub fn live_study(&self, name: &str) -> Result<LiveStudy> {
        let workspace = self.workspace();
        let (record, store) = (workspace.study_record(name)?, workspace.store_to_read()?);
        let run = store.active_run(name)?;
        let progress = store.progress(name)?;
        let shown = if progress.planned == 1 {
            store.episodes(name)?
        } else {
            store.running_episodes(name)?
        };
        let episodes = shown.into_iter().map(|it| follow(&store, it));
        let (study, dollars) = (read_study(&record.source).study, store.dollars_spent(name)?);

        let mut problems = Vec::new();
        if run.is_none() {
            problems.extend(self.0.runs.lock().get(name).into_iter().flat_map(|run| run.remarks()));
            if progress.done < progress.planned
                && study.limits.dollars.is_some_and(|it| dollars >= it)
            {
                problems.push("The study has spent its dollars: raise the limit in Design.".into());
            }
        }
        if progress.harness_errors > 0 {
            let outcomes = vec![OutcomeFilter::HarnessError];
            let failed = EpisodeQuery { outcomes, ..EpisodeQuery::default() };
            let causes =
                harness_causes(store.find_episodes(name, &failed, 0..MOST_READ)?.1, &problems);
            problems.splice(..0, causes);
        }
        Ok(LiveStudy {
            state: match &run {
                Some(run) if run.stop_requested => RunState::Stopping,
                Some(run) if run.paused => RunState::Paused,
                Some(_) => RunState::Running,
                None => RunState::Idle,
            },
            elsewhere: run.as_ref().is_some_and(|run| run.process != std::process::id()),
            seconds_left: match &run {
                // Until the run has stored its plan, the counts are those of the one before.
                Some(run) if record.updated_at >= run.started_at && !run.paused => {
                    seconds_left(&store, run, &progress)?
                }
                _ => None,
            },
            progress,
            dollars,
            budget: study.limits.dollars,
            unpriced: dollars > 0.0 && store.has_unpriced(name)?,
            screenshots: study.screenshots,
            episodes: episodes.collect::<Result<_>>()?,
            problems,
        })
    }
}

/// Reckoned from the run's start, or from the end of its latest pause.
fn seconds_left(store: &Store, run: &RunInfo, progress: &PlanProgress) -> Result<Option<f64>> {
    let since = run.resumed_at.unwrap_or(run.started_at);
    let finished = progress.done.saturating_sub(store.done_before(&run.study, since)?);
    // A running episode is half done, on average.
    let under_way = f64::from(progress.running) / 2.0;
    let each = (now_ms() - since) / 1000.0 / (f64::from(finished) + under_way);
    Ok((finished > 0).then(|| each * (f64::from(progress.planned - progress.done) - under_way)))
}

fn follow(store: &Store, episode: Episode) -> Result<LiveEpisode> {
    let first = episode.step_count.saturating_sub(RECENT_STEPS) + 1;
    let mut steps = store.steps_from(&episode.id, first)?;
    // More may have been stored since the episode was read.
    steps.drain(..steps.len().saturating_sub(RECENT_STEPS as usize));
    steps.iter_mut().for_each(|step| step.observation.clear());
    let screenshot = steps.iter().rev().find_map(|step| step.screenshot.clone());
    Ok(LiveEpisode {
        captions: steps.iter().map(Step::caption).collect(),
        episode,
        steps,
        screenshot,
    })
}

/// Those that no remark already gives.
fn harness_causes(episodes: Vec<Episode>, remarks: &[String]) -> Vec<String> {
    let (mut causes, mut seen) = (Vec::new(), HashSet::new());
    for episode in episodes {
        let error = episode.error.unwrap_or_default();
        let is_given = remarks.iter().any(|remark| remark.ends_with(&error));
        let cause = format!("{}: {error}", episode.agent);
        if !is_given && seen.insert(cause.clone()) {
            causes.push(cause);
        }
    }
    if causes.len() > MOST_CAUSES + 1 {
        let more = causes.drain(MOST_CAUSES..).count();
        causes.push(format!("There are {more} more causes, which Episodes shows."));
    }
    causes
}
