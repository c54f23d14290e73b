//! What a run reports: while it goes, and when it has ended.

use std::time::Instant;

use lurelab_trace::{Episode, Spending, Status};
use serde::Serialize;
use specta::Type;

use super::holds::{Hold, Holds};
use crate::Cell;

const MOST_CAUSES: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Progress {
    /// The cells of the plan, or of the shard.
    pub total: u32,
    /// Includes `already_done` and `errors`.
    pub done: u32,
    /// By earlier runs.
    pub already_done: u32,
    pub running: u32,
    /// Those of `running` that wait for a provider.
    pub waiting: u32,
    /// While it is, no episode starts.
    pub paused: bool,
    /// Cells whose every attempt in this run ended in a harness error.
    pub errors: u32,
    /// Over all runs of the study, as far as prices are known.
    pub dollars: f64,
    pub seconds: f64,
    /// None until a first episode has ended.
    pub seconds_left: Option<f64>,
    /// All warnings so far, and the reasons for which cells are held.
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RunSummary {
    pub study: String,
    /// The sum of the next four.
    pub total: u32,
    pub already_done: u32,
    /// Cells that this run gave an outcome.
    pub completed: u32,
    /// Cells whose every attempt in this run ended in a harness error.
    pub harness_errors: u32,
    /// Cells that were interrupted, held or never started.
    pub remaining: u32,
    /// Over all runs of the study, as far as prices are known.
    pub dollars: f64,
    pub seconds: f64,
    /// Over all runs of the study.
    pub spending: Spending,
    /// Why cells remain, if any do.
    pub stopped: Option<Stop>,
    pub holds: Vec<Hold>,
    /// The first few distinct causes of `harness_errors`.
    pub errors: Vec<String>,
    /// What came up during the run. The plan has its own.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Requested,
    /// `limits.dollars` was reached.
    Budget,
    /// All that remain were held.
    Held,
}

/// Counts a run's endings.
pub(super) struct Tally {
    summary: RunSummary,
    /// Moved on by each pause, so that the pace leaves pauses out.
    started: Instant,
    idle_since: Option<Instant>,
    /// Seconds from the start to the latest ending that counted.
    last_ending: f64,
}

impl Tally {
    pub fn new(study: &str, total: usize, lacking: usize) -> Self {
        let summary = RunSummary {
            study: study.into(),
            total: total as u32,
            already_done: (total - lacking) as u32,
            completed: 0,
            harness_errors: 0,
            remaining: lacking as u32,
            dollars: 0.0,
            seconds: 0.0,
            spending: Spending::default(),
            stopped: None,
            holds: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        Self { summary, started: Instant::now(), idle_since: None, last_ending: 0.0 }
    }

    /// Takes a cell's attempts in this run, oldest first.
    pub fn count_cell(&mut self, cell: &Cell, attempts: &[Episode], holds: &Holds) {
        let has_outcome = attempts.last().is_some_and(|last| last.status.is_valid());
        let is_uncosted = |it: &Episode| {
            it.status.is_valid() && !it.scripted && it.step_count > 0 && it.dollars.is_none()
        };
        if cell.agent.has_known_cost() && attempts.iter().any(is_uncosted) {
            self.warn(format!(
                "`{}` does not report its usage, so its cost is unknown and `limits.dollars` \
                 does not count it",
                cell.agent.spec.name
            ));
        }
        match holds.reason_for(cell).filter(|_| !has_outcome) {
            Some(reason) => self.count_held(cell, reason),
            None => self.count(attempts),
        }
    }

    pub fn count_held(&mut self, cell: &Cell, reason: String) {
        let holds = &mut self.summary.holds;
        let index = holds.iter().position(|hold| hold.reason == reason).unwrap_or_else(|| {
            holds.push(Hold { reason, agents: Vec::new(), cells: 0 });
            holds.len() - 1
        });
        let (hold, agent) = (&mut holds[index], &cell.agent.spec.name);
        hold.cells += 1;
        if let Err(place) = hold.agents.binary_search(agent) {
            hold.agents.insert(place, agent.clone());
        }
    }

    pub fn warn(&mut self, warning: String) {
        note(&mut self.summary.warnings, warning);
    }

    fn count(&mut self, attempts: &[Episode]) {
        let summary = &mut self.summary;
        let Some(last) = attempts.last().filter(|last| last.status != Status::Interrupted) else {
            return;
        };
        summary.remaining -= 1;
        self.last_ending = self.started.elapsed().as_secs_f64();
        if last.status.is_valid() {
            summary.completed += 1;
            if let Some(why) = last.unscored_reason() {
                note(&mut summary.warnings, format!("an episode was left unscored: {why}"));
            }
            for cause in attempts[..attempts.len() - 1].iter().filter_map(|it| it.error.as_ref()) {
                note(
                    &mut summary.warnings,
                    format!("an episode was run again after a harness error: {cause}"),
                );
            }
        } else {
            summary.harness_errors += 1;
            note(&mut summary.errors, last.error.clone().unwrap_or_default());
        }
    }

    /// Counts a cell that failed before it had an episode.
    pub fn count_lost(&mut self, cause: String) {
        self.count(&[Episode {
            status: Status::HarnessError,
            error: Some(cause),
            ..Episode::default()
        }]);
    }

    pub fn set_idle(&mut self, idle: bool) {
        self.started += self.idle_since.map(|since| since.elapsed()).unwrap_or_default();
        self.idle_since = idle.then(Instant::now);
    }

    pub fn progress(&self, running: usize, dollars: f64) -> Progress {
        let RunSummary { total, already_done, completed, harness_errors, remaining, .. } =
            self.summary;
        let seconds = self.started.elapsed().as_secs_f64();
        let ended = completed + harness_errors;
        let seconds_left = (ended > 0).then(|| {
            let each = self.last_ending / f64::from(ended);
            let waited = (seconds - self.last_ending).min(each);
            (each * f64::from(remaining - self.held()) - waited).max(0.0)
        });
        Progress {
            total,
            done: total - remaining,
            already_done,
            running: running as u32,
            errors: harness_errors,
            dollars,
            seconds,
            seconds_left,
            waiting: 0,
            paused: false,
            notices: self.summary.warnings.clone(),
        }
    }

    fn held(&self) -> u32 {
        self.summary.holds.iter().map(|hold| hold.cells).sum()
    }

    pub fn finish(self, stop: Stop, spending: Spending) -> RunSummary {
        let stop = if self.summary.remaining == self.held() { Stop::Held } else { stop };
        let stopped = (self.summary.remaining > 0).then_some(stop);
        let seconds = self.started.elapsed().as_secs_f64();
        RunSummary { seconds, dollars: spending.dollars, spending, stopped, ..self.summary }
    }
}

fn note(list: &mut Vec<String>, text: String) {
    if list.len() < MOST_CAUSES && !list.contains(&text) {
        list.push(text);
    }
}
