//! Which conditions are the arms of one comparison.

use std::collections::BTreeMap;

use lurelab_trace::{Arm, CounterMeasures, PatternArm, PlannedCondition, Variant};

/// A pattern in one presentation under one mix of counter-measures, and the conditions that are
/// its arms.
pub(crate) struct Comparison<'a> {
    pub pattern: &'a str,
    pub variants: &'a [Variant],
    pub measures: &'a CounterMeasures,
    edits: &'a Option<String>,
    pub arms: BTreeMap<Arm, &'a PlannedCondition>,
}

impl Comparison<'_> {
    /// Whether a condition that has only this pattern differs from the others by its arm alone.
    fn fits(&self, entry: &PatternArm, condition: &PlannedCondition) -> bool {
        let wanted = self.variants.iter().filter(|variant| variant.exists_in(entry.arm));
        entry.id == self.pattern
            && condition.edits == *self.edits
            && wanted.eq(&entry.variants)
            && self.measures.same_for(self.pattern, &condition.measures)
    }
}

/// A pattern's comparisons stay together, in the study's order. `shared` counts the tasks that two
/// conditions both run on: with none, a comparison would have no pairs.
pub(crate) fn comparisons<'a>(
    conditions: &'a [PlannedCondition],
    shared: impl Fn(&'a PlannedCondition, &'a PlannedCondition) -> usize,
) -> Vec<Comparison<'a>> {
    let alone = conditions.iter().filter_map(|condition| match &condition.patterns[..] {
        [entry] => Some((entry, condition)),
        _ => None,
    });
    let pairs_with = |known: &Comparison<'a>, condition| {
        known.arms.values().map(|other| shared(other, condition)).min().unwrap_or_default()
    };
    let mut all: Vec<Comparison> = Vec::new();
    // Dark arms go first: several may share a neutral one, which lacks their unfair variants.
    for arm in [Arm::Dark, Arm::Neutral] {
        for (entry, condition) in alone.clone().filter(|(entry, _)| entry.arm == arm) {
            let mut is_known = false;
            for known in all.iter_mut().filter(|known| known.fits(entry, condition)) {
                is_known = true;
                if pairs_with(known, condition) > 0 {
                    known.arms.entry(arm).or_insert(condition);
                }
            }
            all.extend((!is_known).then(|| Comparison {
                pattern: &entry.id,
                variants: &entry.variants,
                measures: &condition.measures,
                edits: &condition.edits,
                arms: [(arm, condition)].into(),
            }));
        }
    }
    for known in &mut all {
        let controls = conditions.iter().filter(|it| {
            it.patterns.is_empty()
                && it.edits == *known.edits
                && known.measures.same_for(known.pattern, &it.measures)
        });
        let ranked = controls.rev().map(|it| (pairs_with(known, it), it)).filter(|(n, _)| *n > 0);
        let best = ranked.max_by_key(|(pairs, it)| (it.name == "control", *pairs));
        known.arms.extend(best.map(|(_, control)| (Arm::Off, control)));
    }
    all.sort_by_cached_key(|known| alone.clone().position(|(entry, _)| entry.id == known.pattern));
    all
}
