//! The episodes that a pattern's arms have on the same task and seed.

use std::collections::HashMap;

use lurelab_trace::{Arm, CounterMeasures, Variant};

use super::comparison::comparisons;
use super::{Dataset, Slot, Verdict};

/// A pattern in one presentation under one mix of counter-measures.
pub(crate) struct Arms<'a> {
    pub pattern: &'a str,
    pub variants: &'a [Variant],
    pub measures: &'a CounterMeasures,
    /// Those of dark, neutral and off that exist, each with its condition's number.
    pub conditions: Vec<(Arm, usize)>,
}

/// One agent's slot in each arm.
pub(crate) struct Match<'a> {
    slots: [Option<&'a Slot>; 3],
    /// Whether every arm has an outcome, and enters the same denominators with it.
    pub is_whole: bool,
}

impl<'a> Match<'a> {
    /// In the order of [`Arms::conditions`].
    pub fn slots(&self) -> impl Iterator<Item = &'a Slot> + use<'a> {
        self.slots.into_iter().flatten()
    }
}

impl Dataset {
    pub(crate) fn arms(&self) -> Vec<Arms<'_>> {
        let numbers: HashMap<&str, usize> =
            self.conditions.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let tasks: Vec<_> = (0..self.conditions.len()).map(|at| self.tasks_of(at)).collect();
        let number = |name: &String| numbers[name.as_str()];
        let compared = comparisons(&self.conditions, |a, b| {
            tasks[number(&a.name)].intersection(&tasks[number(&b.name)]).count()
        });
        let numbered = compared.into_iter().map(|it| Arms {
            pattern: it.pattern,
            variants: it.variants,
            measures: it.measures,
            conditions: it.arms.iter().map(|(arm, it)| (*arm, number(&it.name))).collect(),
        });
        numbered.collect()
    }

    /// Not every arm is planned on every task: the control's need not meet the pattern.
    pub(crate) fn matches(&self, arms: &Arms, agent: usize) -> Vec<Match<'_>> {
        let mut rests: Vec<&[Slot]> =
            arms.conditions.iter().map(|(_, condition)| self.slots(agent, *condition)).collect();
        let scored = |slot: &Slot| {
            let attempt = slot.valid()?;
            Some((attempt.success.is_some(), Verdict::of(attempt, &[arms.pattern]).is_some()))
        };
        let firsts = rests[0];
        let complete = |first: &Slot| {
            let mut slots = [None; 3];
            for (found, rest) in slots.iter_mut().zip(&mut rests) {
                *rest = &rest[rest.iter().take_while(|it| it.pair < first.pair).count()..];
                *found = Some(rest.first().filter(|it| it.pair == first.pair)?);
            }
            let wanted = scored(first);
            let is_alike = slots.into_iter().flatten().all(|it| scored(it) == wanted);
            Some(Match { slots, is_whole: wanted.is_some() && is_alike })
        };
        firsts.iter().filter_map(complete).collect()
    }
}
