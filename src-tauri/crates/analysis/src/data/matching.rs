//! The episodes that a pattern's arms have on the same task and seed.

use std::collections::{BTreeSet, HashMap};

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
    pub(crate) fn matches<'a>(&'a self, arms: &Arms, agent: usize) -> Vec<Match<'a>> {
        let mut rests: Vec<&[Slot]> =
            arms.conditions.iter().map(|(_, condition)| self.slots(agent, *condition)).collect();
        let scored = |slot: &Slot| {
            let attempt = slot.valid()?;
            Some((attempt.success.is_some(), Verdict::of(attempt, &[arms.pattern]).is_some()))
        };
        let of = |slots: [Option<&'a Slot>; 3]| {
            let wanted = slots[0].and_then(scored);
            let is_alike = slots.into_iter().flatten().all(|it| scored(it) == wanted);
            Match { slots, is_whole: wanted.is_some() && is_alike }
        };
        let mut matches = Vec::new();
        while let Some(pair) = rests[0].first().map(|slot| slot.pair) {
            let mut runs: [&[Slot]; 3] = [&[]; 3];
            for (run, rest) in runs.iter_mut().zip(&mut rests) {
                let start = rest.iter().take_while(|it| it.pair < pair).count();
                let length = rest[start..].iter().take_while(|it| it.pair == pair).count();
                (*run, *rest) = rest[start..].split_at(length);
            }
            if runs[..rests.len()].iter().all(|run| run.len() == 1) {
                matches.push(of(runs.map(<[Slot]>::first)));
                continue;
            }
            let sides = runs[..rests.len()].iter().map(|run| run.iter().collect()).collect();
            for sides in by_study(sides, |slot: &&Slot| slot.study) {
                let count = sides.iter().map(Vec::len).min().unwrap_or_default();
                matches.extend(
                    (0..count).map(|at| of([0, 1, 2].map(|arm| Some(sides.get(arm)?[at])))),
                );
            }
        }
        matches
    }
}

/// Splits the sides of one task and seed into sets to compare: one for each pooled study that has
/// every side, and one of what is left, if that has. So pooling never breaks a study's own pairs.
pub(crate) fn by_study<T: Copy>(mut sides: Vec<Vec<T>>, study: fn(&T) -> u32) -> Vec<Vec<Vec<T>>> {
    let mut sets = Vec::new();
    for own in BTreeSet::from_iter(sides[0].iter().map(study)) {
        if sides.iter().all(|side| side.iter().any(|it| study(it) == own)) {
            let take = |side: &mut Vec<T>| side.extract_if(.., |it| study(it) == own).collect();
            sets.push(sides.iter_mut().map(take).collect());
        }
    }
    sets.extend(sides.iter().all(|side| !side.is_empty()).then_some(sides));
    sets
}
