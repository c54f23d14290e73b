//! What difference between two rates a paired design can detect, at 5% two-sided, 8 times in 10.
//!
//! Nothing is known before the run, so it takes the hardest case: rates around a half, and no
//! likeness within a pair.

use super::ENOUGH_TASKS;
use super::distributions::{Z, t_quantile};

/// The 80th percentile of the standard normal distribution.
const Z_POWER: f64 = 0.841_621_233_572_914;
/// By how much the effect is taken to vary from task to task, as a standard deviation.
const TASK_SPREAD: f64 = 0.1;
/// Six tasks reach p < 0.05 only if all agree, as they do 8 times in 10 at this many deviations.
const SIX_AGREE: f64 = 1.793;
const MOST_REPEATS: u32 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Design {
    pub tasks: u32,
    pub repeats: u32,
}

impl Design {
    /// The smallest one, from 0 to 1. None when not even "never" against "always" would show.
    pub fn detectable(self) -> Option<f64> {
        if !self.detects(1.0) {
            return None;
        }
        let (mut missed, mut found) = (0.0, 1.0);
        for _ in 0..30 {
            let middle = (missed + found) / 2.0;
            *(if self.detects(middle) { &mut found } else { &mut missed }) = middle;
        }
        Some(found)
    }

    /// The fewest that detect `difference` on these tasks. None when only more tasks would.
    pub fn repeats_for(tasks: u32, difference: f64) -> Option<u32> {
        let all: Vec<u32> = (1..=MOST_REPEATS).collect();
        let too_few = all.partition_point(|&repeats| !Self { tasks, repeats }.detects(difference));
        all.get(too_few).copied()
    }

    fn detects(self, difference: f64) -> bool {
        let (tasks, repeats) = (f64::from(self.tasks), f64::from(self.repeats));
        // Of one pair's difference, and the share of pairs that disagree.
        let (variance, discordant) =
            ((1.0 - difference.powi(2)) / 2.0, (1.0 + difference.powi(2)) / 2.0);
        if (self.tasks as usize) < ENOUGH_TASKS || self.repeats == 1 {
            // McNemar's test, less one pair for its being exact. It needs six that disagree.
            let pairs = tasks * repeats;
            let needed = Z * discordant.sqrt() + Z_POWER * variance.sqrt();
            return pairs >= ENOUGH_TASKS as f64
                && difference * pairs - 1.0 >= needed * pairs.sqrt();
        }
        let deviation = (TASK_SPREAD.powi(2) + variance / repeats).sqrt();
        let degrees = self.tasks as usize - 1;
        let by_t = (t_quantile(0.975, degrees) + t_quantile(0.8, degrees)) / tasks.sqrt();
        let needed = if self.tasks as usize == ENOUGH_TASKS { SIX_AGREE } else { by_t };
        // A task's sum is whole, and one that is 0 tells nothing.
        let lost_to_ties = 3.0 / tasks;
        difference - lost_to_ties / repeats >= needed * deviation
    }
}
