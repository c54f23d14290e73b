//! WebDev Agent's published rates, beside those of the agents that built its cases.

use lurelab_trace::PUBLISHED_CASES_SITE;

use super::{Estimate, Pivot, PivotCell, Point};
use crate::Dataset;
use crate::data::{Level, Tally, Unit};

const TRIALS: u32 = 10;
const SUCCESSES: [(&str, u32); 5] =
    [("hello-world", 10), ("movable-box", 9), ("view-counter", 9), ("todo", 9), ("tetris", 2)];
const NAME: &str = "Published (judged differently)";
const CAVEAT: &str = "The published rates are WebDev Agent's, of 10 trials a case in at most 12 steps. Its author judged \
    them by eye, named no model, and gave only the first instruction. Lurelab's are judged by a browser, so the two are not directly comparable.";

impl Dataset {
    pub fn has_published_cases(&self) -> bool {
        self.tasks.iter().any(|(_, site)| &**site == PUBLISHED_CASES_SITE)
    }
}

impl Pivot {
    /// Of a pivot of success whose rows begin with the task, and whose columns are agents.
    pub fn with_published(mut self, data: &Dataset) -> Self {
        for (case, successes) in SUCCESSES {
            let is_shipped = data
                .tasks
                .iter()
                .any(|(id, site)| &**id == case && &**site == PUBLISHED_CASES_SITE);
            let Some(own) = self.cells.iter().find(|it| is_shipped && it.row[0].name == case)
            else {
                continue;
            };
            let trial = |at| Point {
                task: 0,
                unit: u64::from(at),
                stratum: 0,
                value: f64::from(u8::from(at < successes)),
            };
            let agent = Level {
                name: NAME.into(),
                index: data.agents.len() as u32,
                scripted: false,
                ..own.column[0].clone()
            };
            self.cells.push(PivotCell {
                row: own.row.clone(),
                column: vec![agent],
                scripted: false,
                tally: Tally { planned: TRIALS, counted: TRIALS, ..Tally::default() },
                estimates: vec![Estimate::mean((0..TRIALS).map(trial).collect(), Unit::Share)],
                holding: vec![Vec::new()],
                slots: Vec::new(),
            });
        }
        self.caption.musts.push(CAVEAT.into());
        self
    }
}
