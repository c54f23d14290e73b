//! Running a study again from its stored replies, and finding where its pages diverged.

use lurelab_agents::page_text;
use lurelab_study::{Plan, StudyFile};
use lurelab_trace::{Episode, Step, Workspace as Store, files_after};
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use specta::Type;

use crate::names::numbered;
use crate::studies::{stored_design, stored_file};
use crate::{Result, Workspace};

/// Of those that went, and of those that came.
const SHOWN_LINES: usize = 4;
const LONGEST_LINE: usize = 200;

/// An episode of a rerun, beside the one that it played back.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RerunEpisode {
    pub id: String,
    pub original: String,
    pub agent: String,
    pub task: String,
    pub condition: String,
    pub repeat: u32,
    /// Whether success and every pattern's score came out as before.
    pub same_score: bool,
    /// None when every observation was the same.
    pub divergence: Option<Divergence>,
}

/// The first step whose observation differs.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Divergence {
    pub step: u32,
    /// The first few lines that only the original has,
    pub removed: Vec<String>,
    /// and that only the rerun has.
    pub added: Vec<String>,
    /// How many more lines differ.
    pub more: u32,
}

impl Workspace {
    /// The plan of a new study that plays this one back, or of its rerun that is unfinished.
    /// Given a rerun, it is that rerun's own plan.
    pub fn plan_rerun(&self, study: &str) -> Result<Plan> {
        let (record, store) = (self.study_record(study)?, self.store_to_read()?);
        let mut design = stored_file(&record)?.study;
        if design.replies_from.is_none() {
            design.replies_from = Some(record.name.clone());
            design.limits.dollars = None;
            if self.built_from_nothing(&record.name)? {
                // The folder now holds the finished app.
                design.tasks.iter_mut().for_each(|task| task.from = None);
            }
            let studies = store.studies()?;
            for name in numbered(&format!("{}-rerun", record.name)) {
                design.name = name;
                let Some(other) = studies.iter().find(|it| it.name == design.name) else { break };
                let progress = store.progress(&other.name)?;
                if progress.done < progress.planned
                    && stored_design(other).as_ref() == Some(&design)
                {
                    break;
                }
            }
        }
        Ok(StudyFile::new(design, record.base_folder).plan()?)
    }

    /// Whether the study is the building of an app in a folder that was empty.
    fn built_from_nothing(&self, study: &str) -> Result<bool> {
        if self.store_to_read()?.project_of(study)?.is_none() {
            return Ok(false);
        }
        let attempts = self.attempts_so_far(study, |_| 1)?;
        Ok(attempts.first().is_some_and(|(_, steps)| files_after(steps, 0).is_empty()))
    }

    /// Each finished episode of a rerun, compared with its original. Other studies have none.
    pub fn rerun_report(&self, study: &str) -> Result<Vec<RerunEpisode>> {
        let (episodes, store) = (self.episodes(study)?, self.store_to_read()?);
        let finished = episodes.into_iter().filter(|episode| episode.status.is_valid());
        let paired = finished.filter_map(|episode| Some((episode.rerun_of.clone()?, episode)));
        let mut report = paired
            .map(|(original, episode)| compare(&store, store.episode(&original)?, episode))
            .collect::<Result<Vec<_>>>()?;
        report
            .sort_by_key(|it| (it.agent.clone(), it.task.clone(), it.condition.clone(), it.repeat));
        Ok(report)
    }
}

fn compare(store: &Store, original: Episode, rerun: Episode) -> Result<RerunEpisode> {
    let (before, after) = (store.steps(&original.id)?, store.steps(&rerun.id)?);
    let pages = |index| {
        [&before, &after].map(|it: &Vec<Step>| it.get(index).map(compared).unwrap_or_default())
    };
    let divergence = (0..before.len().max(after.len())).find_map(|index| {
        let [was, is] = pages(index);
        (was != is).then(|| diff(index as u32 + 1, &was, &is))
    });
    Ok(RerunEpisode {
        same_score: original.own_score() == rerun.own_score(),
        id: rerun.id,
        original: original.id,
        agent: rerun.agent,
        task: rerun.task,
        condition: rerun.condition,
        repeat: rerun.repeat,
        divergence,
    })
}

/// A step's observation, less what a builder's server printed: a log has the time of day in it.
fn compared(step: &Step) -> String {
    let text = page_text(step);
    let around_log = || {
        let (before, log) = text.split_once(" Since your last step it printed:\n")?;
        Some([before, &log[log.find("\n\nThis is step ")?..]].concat())
    };
    step.work.as_ref().and_then(|_| around_log()).unwrap_or_else(|| text.into())
}

fn diff(step: u32, was: &str, is: &str) -> Divergence {
    let (was, is): (Vec<_>, Vec<_>) = (was.lines().collect(), is.lines().collect());
    // One new control renumbers all that follow it, which would bury the cause.
    let bare = |lines: &[&str]| lines.iter().map(|line| without_ref(line)).collect::<Vec<_>>();
    let (bare_was, bare_is) = (bare(&was), bare(&is));
    let changes = match bare_was == bare_is {
        true => capture_diff_slices(Algorithm::Patience, &was, &is),
        false => capture_diff_slices(Algorithm::Patience, &bare_was, &bare_is),
    };
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for (tag, old, new) in changes.iter().map(|change| change.as_tag_tuple()) {
        if tag != DiffTag::Equal {
            removed.extend_from_slice(&was[old]);
            added.extend_from_slice(&is[new]);
        }
    }
    let more = removed.len().saturating_sub(SHOWN_LINES) + added.len().saturating_sub(SHOWN_LINES);
    let shown = |lines: Vec<&str>| lines.into_iter().take(SHOWN_LINES).map(shorten).collect();
    Divergence { step, removed: shown(removed), added: shown(added), more: more as u32 }
}

fn without_ref(line: &str) -> String {
    let parts =
        line.split_once(" [ref=").and_then(|(start, rest)| Some((start, rest.split_once(']')?.1)));
    parts.map_or_else(|| line.into(), |(start, end)| [start, end].concat())
}

/// Also drops the tree's dash, which would pass for a diff's minus.
fn shorten(line: &str) -> String {
    let line = line.trim_start();
    let mut letters = line.strip_prefix("- ").unwrap_or(line).chars();
    let start: String = letters.by_ref().take(LONGEST_LINE).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
