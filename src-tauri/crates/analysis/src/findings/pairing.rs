//! Finds the pairs behind one effect.

use super::effects::Effect;
use super::{Estimate, Point};
use crate::data::{Entry, Factor, Level, Metric, Pair, Scope, Selection, Tally, Verdict, by_study};
use crate::error::Result;

pub(super) struct Pairing<'a> {
    selection: &'a Selection<'a>,
    between: &'a Factor,
    held: Vec<&'a Factor>,
    metric: Metric,
}

impl<'a> Pairing<'a> {
    pub fn new(selection: &'a Selection<'a>, between: &'a Factor, metric: Metric) -> Result<Self> {
        Ok(Self { selection, between, held: held(selection, between)?, metric })
    }

    /// Entries with the same one differ only in the level of `between`.
    pub fn key(&self, entry: &Entry) -> (Pair, u128) {
        let rest = self.held.iter().fold(0u128, |key, factor| {
            key.wrapping_mul(factor.levels.len() as u128).wrapping_add(factor.of(entry).into())
        });
        (entry.slot.pair, rest)
    }

    /// None if the levels are never planned together.
    pub fn effect(&self, sets: &[&[Entry<'a>]], levels: [&Level; 2]) -> Option<Effect> {
        let (judges, stratum) = (self.judges(levels), self.selection.strata(self.metric));
        let (mut seen, mut pairs) = (Vec::new(), Vec::new());
        let sides_of = |set: &&[Entry<'a>]| {
            let sides = levels.map(|level| {
                let own = set.iter().filter(|entry| self.between.of(entry) == level.index);
                let judged = |entry: &Entry<'_>| match &judges {
                    Some(patterns) => entry.slot.valid().and_then(|it| Verdict::of(it, patterns)),
                    None => entry.verdict,
                };
                Vec::from_iter(own.map(|it| Entry { is_matched: true, verdict: judged(it), ..*it }))
            });
            by_study(sides.into(), |entry| entry.slot.study)
        };
        for mut sides in sets.iter().flat_map(sides_of) {
            let is_whole = sides.iter().all(|side| side.iter().any(|it| it.counted().is_some()));
            sides.iter_mut().flatten().for_each(|entry| entry.is_matched = is_whole);
            if let [Some(first), Some(second)] = [0, 1].map(|at| self.mean(&sides[at])) {
                let (first_entry, Pair { task, seed }) = (&sides[0][0], sides[0][0].slot.pair);
                let is_across_patterns = matches!(self.between.name.as_str(), "pattern" | "class");
                let stratum = if is_across_patterns { 0 } else { stratum(first_entry) };
                let unit = u64::from(seed) << 32 | u64::from(first_entry.slot.study);
                let slots = Vec::from_iter(sides.iter().flatten().map(|entry| entry.slot.at));
                pairs.push((
                    Point { task, unit, stratum, value: first - second },
                    [first, second],
                    slots,
                ));
            }
            seen.extend(sides.into_iter().flatten());
        }
        seen.first()?;
        let unit = self.metric.unit();
        let mean = |side: usize| {
            let points =
                pairs.iter().map(|(point, values, _)| Point { value: values[side], ..*point });
            Estimate::mean(points.collect(), unit).value
        };
        let means = [mean(0), mean(1)];
        let (difference, test) = Estimate::difference(pairs.iter().map(|it| it.0).collect(), unit);
        pairs.sort_by_key(|(point, ..)| point.value == 0.0);
        Some(Effect {
            row: Vec::new(),
            column: Vec::new(),
            levels: levels.map(Level::clone),
            means,
            difference,
            test,
            adjusted: None,
            is_powerless: false,
            scripted: self.selection.is_scripted(&seen),
            tally: Tally::of(&seen),
            slots: pairs.into_iter().flat_map(|(.., slots)| slots).collect(),
        })
    }

    /// Two conditions are judged by the same tests: those of the patterns that either has.
    fn judges(&self, levels: [&Level; 2]) -> Option<Vec<&str>> {
        let conditions = &self.selection.catalogue.data.conditions;
        let patterns = |level: &&Level| &conditions[level.index as usize].patterns;
        (self.between.name == "condition" && !self.selection.by_pattern)
            .then(|| levels.iter().flat_map(patterns).map(|it| it.id.as_str()).collect())
    }

    /// A side has several entries when, say, two agents share the model that is compared.
    fn mean(&self, side: &[Entry]) -> Option<f64> {
        let values = side.iter().filter_map(|entry| entry.value(self.metric));
        let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
        (count > 0.0).then(|| sum / count)
    }
}

/// The factors on which the two sides of a pair agree, besides task and seed.
fn held<'a>(selection: &Selection<'a>, between: &Factor) -> Result<Vec<&'a Factor>> {
    let catalogue = selection.catalogue;
    let mut held = match (between.scope, between.name.as_str()) {
        (_, "agent") => Vec::new(),
        (Scope::Agent, _) => catalogue
            .factors
            .iter()
            .filter(|it| it.scope == Scope::Agent && it.name != "agent")
            .collect(),
        _ => vec![catalogue.get("agent")?],
    };
    let settings: &[&str] = match (selection.by_pattern, between.name.as_str()) {
        (true, "condition") => &["pattern"],
        (true, "class") => &["arm", "variant", "measure"],
        (true, "vision") => &["pattern", "arm", "measure"],
        (true, "measure") => &["pattern", "arm", "variant"],
        (true, _) => &["pattern", "arm", "variant", "warning", "interest", "guard"],
        (false, "condition" | "measure" | "vision") => &[],
        (false, _) if between.is_a_measure() => &["warning", "interest", "guard"],
        (false, _) => &["condition"],
    };
    held.extend(catalogue.all(settings)?);
    held.retain(|factor| factor.name != between.name);
    Ok(held)
}
