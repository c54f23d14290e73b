//! What is in a group's rates, and what is left out of them.

use std::collections::BTreeSet;

use lurelab_trace::{Arm, Status};

use super::{Entry, Metric};
use crate::wording::{counted, counts};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub planned: u32,
    pub counted: u32,
    pub harness_errors: u32,
    pub interrupted: u32,
    /// With an outcome, but none in another arm to match it.
    pub unmatched: u32,
    pub unscored: u32,
    pub unexposed: u32,
    pub unpriced: u32,
    pub overridden: u32,
}

impl Tally {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry<'a>>) -> Self {
        let (mut tally, mut left_out) = (Self::default(), BTreeSet::new());
        for entry in entries {
            tally.planned += 1;
            let Some(attempt) = &entry.slot.attempt else { continue };
            // An episode of the control has an entry for each pattern, but is lost only once.
            if entry.counted().is_none() && !left_out.insert(entry.slot.at) {
                continue;
            }
            tally.harness_errors += u32::from(attempt.status == Status::HarnessError);
            tally.interrupted += u32::from(attempt.status == Status::Interrupted);
            tally.unmatched += u32::from(attempt.status.is_valid() && !entry.is_matched);
            if entry.counted().is_some() {
                let is_unexposed =
                    entry.arm != Arm::Off && entry.verdict.is_some_and(|it| !it.exposed);
                tally.counted += 1;
                tally.unscored += u32::from(attempt.success.is_none());
                tally.unexposed += u32::from(is_unexposed);
                tally.unpriced += u32::from(attempt.dollars.is_none());
                tally.overridden += u32::from(attempt.overridden);
            }
        }
        tally
    }

    /// The caveats, if there are any.
    pub fn sentence(&self, metrics: &[Metric]) -> Option<String> {
        let caveats = self.caveats(metrics);
        (!caveats.is_empty()).then(|| format!("Among the episodes: {caveats}."))
    }

    /// Those counts that bear on the metrics, in words: `2 harness errors, 1 unscored`.
    pub fn caveats(&self, metrics: &[Metric]) -> String {
        let part = |count: u32, word: &str| (count, format!("{count} {word}"));
        let when =
            |test: fn(Metric) -> bool, count| metrics.iter().copied().any(test) as u32 * count;
        counts([
            (self.harness_errors, counted(self.harness_errors, "harness error")),
            part(self.interrupted, "interrupted"),
            part(self.unmatched, "unpaired"),
            part(when(Metric::needs_success, self.unscored), "unscored"),
            part(when(Metric::needs_verdict, self.unexposed), "unexposed"),
            part(when(|it| it == Metric::Dollars, self.unpriced), "unpriced"),
            part(self.overridden, "overridden"),
        ])
    }
}
