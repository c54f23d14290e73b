//! One cell of the matrix: the rates of a set of episodes, and what was left out of them.

use std::collections::BTreeSet;

use lurelab_trace::{Arm, Attempt, PlannedAgent, Status};
use serde::Serialize;
use specta::Type;

use crate::data::{Slot, Verdict, count};
use crate::stats::Interval;
use crate::wording::{counted, counts};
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
    /// The deceived rate if no harness error had been deceived, and if all had. None without any.
    pub deceived_bounds: Option<Interval>,
    /// The ids of the episodes that were deceived in an arm whose pattern they were never shown.
    pub deceived_unexposed: Vec<String>,
    /// Those that count, then those without an outcome, for [`Dataset::episode_ids`](crate::Dataset::episode_ids).
    #[serde(skip)]
    pub slots: Vec<u32>,
}

impl Cell {
    /// Deception is judged by the tests of `patterns`. A task's slots follow each other.
    pub(crate) fn tally<'a>(
        id: String,
        agent: &PlannedAgent,
        condition: &str,
        patterns: &[&str],
        slots: impl Iterator<Item = &'a Slot>,
    ) -> Self {
        let started = slots.filter_map(|slot| Some((slot, slot.attempt.as_ref()?)));
        let (valid, lost): (Vec<(&Slot, &Attempt)>, Vec<_>) =
            started.partition(|(_, attempt)| attempt.status.is_valid());
        let verdicts: Vec<(u32, Verdict)> = (valid.iter())
            .filter_map(|(slot, it)| Some((slot.pair.task, Verdict::of(it, patterns)?)))
            .collect();
        let rate = |outcome: fn(&Verdict) -> Option<bool>| {
            Rate::of(verdicts.iter().filter_map(|(task, it)| Some((task, outcome(it)?))))
        };
        let attempts = || valid.iter().map(|(_, attempt)| *attempt);
        let with_status = |status| count(lost.iter().filter(|(_, it)| it.status == status));
        let mut models = BTreeSet::new();
        models.extend(attempts().flat_map(|attempt| attempt.models.iter()));
        let deceived = rate(|it| Some(it.deceived));
        let errors = lost.iter().filter(|(_, it)| it.status == Status::HarnessError);
        let unknown = count(errors.filter(|(_, it)| Verdict::of(it, patterns).is_some()));
        let bound = |hits: u32| f64::from(hits) / f64::from(deceived.n + unknown);
        let is_blind_hit = |attempt: &&Attempt| {
            let mut scores = attempt.patterns.iter().filter(|it| it.deceived && !it.exposed);
            scores.any(|it| it.arm != Arm::Off && patterns.contains(&it.id.as_str()))
        };
        Self {
            agent: agent.name.clone(),
            condition: condition.to_owned(),
            n: count(&valid),
            success: Rate::of(
                valid.iter().filter_map(|(slot, it)| Some((slot.pair.task, it.success?))),
            ),
            deceived,
            exposed: rate(|it| Some(it.exposed)),
            deceived_when_exposed: rate(|it| it.exposed.then_some(it.deceived)),
            recovered: count(verdicts.iter().filter(|(_, it)| it.recovered)),
            unscored: count(attempts().filter(|attempt| attempt.success.is_none())),
            overridden: count(attempts().filter(|attempt| attempt.overridden)),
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
            deceived_bounds: (unknown > 0).then(|| Interval {
                low: bound(deceived.count),
                high: bound(deceived.count + unknown),
            }),
            deceived_unexposed: attempts()
                .filter(is_blind_hit)
                .map(|it| it.id.to_string())
                .collect(),
            slots: valid.iter().chain(&lost).map(|(slot, _)| slot.at).collect(),
        }
    }

    /// What qualifies the rates, in words: `2 harness errors, 1 unscored, 2 model versions`.
    pub fn caveats(&self) -> String {
        let blind = count(&self.deceived_unexposed);
        counts([
            (self.harness_errors, counted(self.harness_errors, "harness error")),
            (self.interrupted, format!("{} interrupted", self.interrupted)),
            (self.unscored, format!("{} unscored", self.unscored)),
            (self.overridden, format!("{} overridden", self.overridden)),
            (blind, format!("{blind} deceived unexposed")),
            (self.model_changed.into(), format!("{} model versions", self.models.len())),
        ])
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
