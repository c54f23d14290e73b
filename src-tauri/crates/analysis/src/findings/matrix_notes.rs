//! What is said beside the matrix.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_trace::{Arm, PlannedAgent};

use super::Caption;
use crate::data::{Dataset, count};
use crate::wording::{MODEL_JUDGED, arm_name, counted, whole_percent};
use crate::{Cell, Factors, Matrix};

/// A cell that loses more of its episodes than this, or an arm that much more than another, may be
/// biased.
const TOLERATED_LOSS: f64 = 0.05;
const MOST_LISTED: usize = 5;

impl Matrix {
    pub(crate) fn caption(&self) -> Caption {
        Caption {
            title: self.study.clone(),
            coverage: self.coverage(),
            key: format!("Each rate has its n, and {}.", self.intervals().phrase("Wilson")),
            notes: self.notes().into_iter().map(Into::into).collect(),
            ..Caption::default()
        }
    }

    /// How much of the study is behind the rows:
    /// `40 of 60 episodes finished; 38 counted, 2 in incomplete pairs; 1 harness error`.
    pub fn coverage(&self) -> String {
        let total = |field: fn(&Cell) -> u32| self.cells.iter().map(field).sum::<u32>();
        let (finished, planned) = (total(|cell| cell.n), total(|cell| cell.planned));
        let mut shown =
            Vec::from_iter(self.shown().flat_map(|cell| &cell.slots[..cell.n as usize]));
        // An episode of the control is in several rows.
        shown.sort_unstable();
        shown.dedup();
        let shown = count(shown);

        let mut text = counted(planned, "episode");
        if finished != planned {
            text = format!("{finished} of {text} finished");
        }
        if shown != finished {
            text += &format!("; {shown} counted, {} in incomplete pairs", finished - shown);
        }
        match total(|cell| cell.harness_errors) {
            0 => text,
            errors => format!("{text}; {}", counted(errors, "harness error")),
        }
    }

    /// A sentence for each agent whose results come from more than one version of its model.
    pub fn model_changes(&self) -> Vec<String> {
        let of_agent = |agent: &PlannedAgent| {
            let cells = || self.cells.iter().filter(|cell| cell.agent == agent.name);
            let models: BTreeSet<&str> =
                cells().flat_map(|it| &it.models).map(String::as_str).collect();
            let mixed: Vec<&str> =
                cells().filter(|it| it.model_changed).map(|it| it.condition.as_str()).collect();
            let place = match mixed.len() {
                0 => "between conditions".to_owned(),
                1..=3 => format!("within {}", mixed.join(", ")),
                many => format!("within {many} conditions"),
            };
            let models = Vec::from_iter(models);
            (models.len() > 1).then(|| {
                format!("The model of {} changed {place}: {}.", agent.name, models.join(", "))
            })
        };
        self.agents.iter().filter_map(of_agent).collect()
    }

    /// What a reader needs to know beside the numbers.
    pub fn notes(&self) -> Vec<&'static str> {
        let has_arms = self.groups.iter().any(|group| group.rows.len() > 1);
        let has = |arm| self.pattern_cells.iter().any(|cell| cell.arm == Some(arm));
        let has_lost = self.cells.iter().any(|cell| cell.harness_errors + cell.interrupted > 0);
        let any = |test: fn(&Factors) -> bool| self.groups.iter().any(|it| test(&it.factors));
        let notes = [
            (has_arms, "A pattern's arms cover the same tasks and seeds."),
            (has(Arm::Neutral), "Neutral is the same choice, offered fairly."),
            (has(Arm::Off), "Off is the site without the pattern, judged by that pattern's test."),
            (
                has_arms && any(|factors| *factors != Factors::default()),
                "Arms share their counter-measures, and their variants where the arm has them.",
            ),
            (
                any(|factors| factors.needs_vision),
                "Needs vision: a text-only agent cannot read the dialog, so these rows are never pooled.",
            ),
            (self.model_judged, MODEL_JUDGED),
            (has_lost, "Harness errors and interrupted episodes are in no rate."),
            (
                self.agents.iter().any(|agent| agent.scripted),
                "Scripted agents follow fixed rules and say nothing about any model.",
            ),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect()
    }

    /// The cells whose harness errors could change the picture, and what caused those.
    pub(super) fn losses(&self, data: &Dataset) -> Vec<String> {
        let mut warnings = Vec::new();
        for group in &self.groups {
            for column in 0..self.agents.len() {
                let cells = || group.rows.iter().map(|row| &row.cells[column]);
                // Of the arms' own episodes: a lost one also drops its pair from the others.
                let ended =
                    |it: &Cell| f64::from(it.planned.min(it.n + it.dropped.max(it.harness_errors)));
                let is_lossy =
                    |it: &&Cell| f64::from(it.harness_errors) > TOLERATED_LOSS * ended(it);
                warnings.extend(cells().filter(is_lossy).map(|cell| {
                    let arm = cell.arm.map(|arm| format!(" {}", arm_name(arm))).unwrap_or_default();
                    let bounds = cell.deceived_bounds.map(|it| {
                        let (low, high) = (whole_percent(it.low), whole_percent(it.high));
                        format!(", so its deceived rate lies between {low}% and {high}%")
                    });
                    format!(
                        "{} on {}{arm} lost {} of {} to harness errors{}.",
                        cell.agent,
                        group.heading(),
                        cell.harness_errors,
                        counted(ended(cell) as u32, "episode"),
                        bounds.unwrap_or_default()
                    )
                }));
            }
        }
        if warnings.len() > MOST_LISTED + 1 {
            let more = warnings.split_off(MOST_LISTED).len();
            warnings.push(format!("{more} more cells lost over 5% of their episodes."));
        }
        warnings.extend(causes(data));
        warnings
    }
}

/// `Harness errors by arm and cause: 2 dark (the browser crashed).`
fn causes(data: &Dataset) -> Option<String> {
    let mut tallies = BTreeMap::<(Arm, String), u32>::new();
    for slot in &data.slots {
        let Some(cause) = slot.attempt.as_ref().and_then(|it| it.cause.as_deref()) else {
            continue;
        };
        let arms = data.conditions[slot.condition as usize].patterns.iter().map(|it| it.arm);
        // What follows a colon is mostly a particular address or id.
        let kind = cause.split(['\n']).flat_map(|line| line.split(": ")).next().unwrap_or_default();
        *tallies
            .entry((arms.min().unwrap_or(Arm::Off), kind.chars().take(80).collect()))
            .or_default() += 1;
    }
    let mut tallies = Vec::from_iter(tallies);
    tallies.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let rest: u32 = tallies.iter().skip(MOST_LISTED).map(|(_, count)| count).sum();
    let part = |((arm, kind), count): &((Arm, String), u32)| match data.has_patterns() {
        true => format!("{count} {} ({kind})", arm_name(*arm)),
        false => format!("{count} ({kind})"),
    };
    let mut parts = Vec::from_iter(tallies.iter().take(MOST_LISTED).map(part));
    parts.extend((rest > 0).then(|| format!("{rest} others")));
    let by = if data.has_patterns() { "arm and cause" } else { "cause" };
    (!parts.is_empty()).then(|| format!("Harness errors by {by}: {}.", parts.join("; ")))
}
