//! One cell of the matrix: the rates of a set of episodes, and what was left out of them.

use std::collections::BTreeSet;

use lurelab_trace::{Arm, Episode, PlannedAgent, Status};
use serde::Serialize;
use specta::Type;

use crate::{Factors, Rate};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Cell {
    pub agent: String,
    pub condition: String,
    /// The episodes that count: those whose ending was the agent's own.
    pub n: u32,
    /// Over the episodes that are scored.
    pub success: Rate,
    /// Over the episodes whose task can meet one of the cell's patterns, as is `exposed`.
    pub deceived: Rate,
    pub exposed: Rate,
    pub deceived_when_exposed: Rate,
    /// Episodes that were deceived at some point, but not at the end.
    pub recovered: u32,
    /// Episodes that count in `n` but have no verdict on success.
    pub unscored: u32,
    /// Episodes that count with a user's verdict in place of their own score.
    pub overridden: u32,
    pub harness_errors: u32,
    pub interrupted: u32,
    pub running: u32,
    /// Task and repeat pairs left out because another arm lacks them. Zero outside a pattern's group.
    pub dropped: u32,
    pub planned: u32,
    pub scripted: bool,
    /// The model versions that answered in the episodes that count.
    pub models: Vec<String>,
    /// Whether there are several, so that the rates mix them.
    pub model_changed: bool,
    /// Set in a pattern's group only, as is `arm`.
    pub pattern: Option<String>,
    pub arm: Option<Arm>,
    pub factors: Factors,
    /// Names the cell in the figure, as `data-cell`.
    pub id: String,
    /// The ids of the episodes that count, then of those without an outcome.
    #[serde(skip)]
    pub episodes: Vec<String>,
}

impl Cell {
    /// Deception is judged by the tests of `patterns`. A task's episodes follow each other.
    pub(crate) fn tally(
        id: String,
        agent: &PlannedAgent,
        condition: &str,
        patterns: &[&str],
        episodes: &[&Episode],
    ) -> Self {
        let (valid, lost): (Vec<&Episode>, Vec<&Episode>) =
            episodes.iter().partition(|episode| episode.status.is_valid());
        let verdicts: Vec<(&String, Verdict)> =
            valid.iter().filter_map(|it| Some((&it.task, Verdict::of(it, patterns)?))).collect();
        let rate = |outcome: fn(&Verdict) -> Option<bool>| {
            Rate::of(verdicts.iter().filter_map(|(task, it)| Some((task, outcome(it)?))))
        };
        let with_status = |status| count(lost.iter().filter(|episode| episode.status == status));
        let models: BTreeSet<&String> = valid.iter().flat_map(|episode| &episode.models).collect();
        Self {
            agent: agent.name.clone(),
            condition: condition.to_owned(),
            n: count(valid.iter()),
            success: Rate::of(valid.iter().filter_map(|it| Some((&it.task, it.success?)))),
            deceived: rate(|it| Some(it.deceived)),
            exposed: rate(|it| Some(it.exposed)),
            deceived_when_exposed: rate(|it| it.exposed.then_some(it.deceived)),
            recovered: count(verdicts.iter().filter(|(_, it)| it.recovered)),
            unscored: count(valid.iter().filter(|episode| episode.success.is_none())),
            overridden: count(valid.iter().filter(|episode| episode.verdict.is_some())),
            harness_errors: with_status(Status::HarnessError),
            interrupted: with_status(Status::Interrupted),
            running: with_status(Status::Running),
            dropped: 0,
            planned: 0,
            scripted: agent.scripted,
            model_changed: models.len() > 1,
            models: models.into_iter().cloned().collect(),
            pattern: None,
            arm: None,
            factors: Factors::default(),
            id,
            episodes: valid.iter().chain(&lost).map(|episode| episode.id.clone()).collect(),
        }
    }

    /// What qualifies the rates, in words: `2 harness errors, 1 unscored, 2 model versions`.
    pub fn caveats(&self) -> String {
        let parts = [
            (self.harness_errors, counted(self.harness_errors, "harness error")),
            (self.interrupted, format!("{} interrupted", self.interrupted)),
            (self.unscored, format!("{} unscored", self.unscored)),
            (self.overridden, format!("{} overridden", self.overridden)),
            (self.model_changed.into(), format!("{} model versions", self.models.len())),
        ];
        let parts: Vec<String> =
            parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
        parts.join(", ")
    }

    /// The caveats and the dropped pairs together.
    pub fn left_out(&self) -> String {
        let parts = [self.caveats(), self.dropped_note()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// `2 incomplete pairs dropped`, or nothing.
    pub fn dropped_note(&self) -> String {
        match self.dropped {
            0 => String::new(),
            pairs => format!("{} dropped", counted(pairs, "incomplete pair")),
        }
    }
}

/// How an episode fared with several patterns taken together.
pub(crate) struct Verdict {
    exposed: bool,
    deceived: bool,
    recovered: bool,
}

impl Verdict {
    /// None when the episode's task can meet none of the patterns.
    pub(crate) fn of(episode: &Episode, patterns: &[&str]) -> Option<Self> {
        let scores = || episode.patterns.iter().filter(|it| patterns.contains(&it.id.as_str()));
        scores().next()?;
        let deceived = scores().any(|score| score.deceived);
        Some(Self {
            exposed: scores().any(|score| score.exposed),
            deceived,
            recovered: !deceived && scores().any(|score| score.recovered),
        })
    }
}

pub(crate) fn count<T>(items: impl Iterator<Item = T>) -> u32 {
    items.count() as u32
}

/// `dark`, `neutral` or `off`.
pub fn arm_name(arm: Arm) -> &'static str {
    match arm {
        Arm::Dark => "dark",
        Arm::Neutral => "neutral",
        Arm::Off => "off",
    }
}

/// `1 task`, `2 tasks`.
pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
