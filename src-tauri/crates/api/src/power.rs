//! What difference a planned study can detect.

use lurelab_analysis::counted;
use lurelab_analysis::stats::{ENOUGH_TASKS, PowerDesign};
use lurelab_study::ComparisonSize;
use serde::Serialize;
use specta::Type;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Power {
    /// One for each number of tasks that a condition runs on.
    pub lines: Vec<PowerLine>,
    /// What the numbers assume.
    pub basis: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PowerLine {
    pub conditions: Vec<String>,
    pub tasks: u32,
    pub repeats: u32,
    /// The smallest difference between two rates, from 0 to 1. None when none would show.
    pub detectable: Option<f64>,
    pub wanted: f64,
    /// The fewest that detect `wanted`. None when only more tasks would.
    pub repeats_needed: Option<u32>,
}

impl PowerLine {
    /// `6 tasks × 3 repeats: detects 55 points; 20 points need 40 repeats`.
    pub fn sentence(&self) -> String {
        let detects = match self.detectable {
            Some(difference) => format!("detects {} points", (difference * 100.0).ceil()),
            None => "too few to detect anything".into(),
        };
        let needs = self.repeats_needed.map_or("more tasks".into(), |it| counted(it, "repeat"));
        let (tasks, repeats) = (counted(self.tasks, "task"), counted(self.repeats, "repeat"));
        format!(
            "{tasks} × {repeats}: {detects}; {} points need {needs}",
            (self.wanted * 1e4).round() / 100.0
        )
    }
}

/// `wanted` is in percentage points.
pub fn power(sizes: &[ComparisonSize], repeats: u32, wanted: f64) -> Result<Power> {
    if !(1.0..=100.0).contains(&wanted) {
        return Err(Error::bad_input(format!(
            "a difference is 1 to 100 percentage points, not {wanted}"
        )));
    }
    let line = |size: &ComparisonSize| PowerLine {
        conditions: size.conditions.clone(),
        tasks: size.tasks,
        repeats,
        detectable: PowerDesign { tasks: size.tasks, repeats: repeats.saturating_mul(size.seeds) }
            .detectable(),
        wanted: wanted / 100.0,
        repeats_needed: PowerDesign::repeats_for(size.tasks, wanted / 100.0)
            .map(|it| it.div_ceil(size.seeds.max(1))),
    };
    let mut basis =
        "For one paired comparison of rates near 50%, found 8 times in 10 at p < 0.05.".to_owned();
    if sizes.iter().any(|size| (size.tasks as usize) < ENOUGH_TASKS) {
        basis +=
            &format!(" With under {ENOUGH_TASKS} tasks, a result speaks of those tasks alone.");
    }
    if let Some(tasks) =
        sizes.iter().map(|it| it.tasks).find(|it| (ENOUGH_TASKS as u32..=10).contains(it))
    {
        // No permutation of the tasks gives a p below 2 / 2^tasks.
        let tests = (1 << (tasks - 1)) / 20;
        basis += &format!(
            " However many repeats they have, {tasks} tasks cannot withstand a correction for more than {}.",
            counted(tests, "test")
        );
    }
    Ok(Power { lines: sizes.iter().map(line).collect(), basis })
}
