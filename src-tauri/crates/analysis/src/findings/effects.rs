//! Differences between the levels of one factor, paired on all else.

use lurelab_trace::Arm;

use super::{Caption, Estimate, HAS_SCRIPTED, Point};
use crate::Intervals;
use crate::data::{
    Catalogue, Entry, Factor, Level, Metric, Pair, Scope, Selection, Tally, Unit, Verdict,
};
use crate::defaults::Resolved;
use crate::error::{Result, refuse};
use crate::stats::{Correction, ENOUGH_TASKS, Test, TestKind};
use crate::wording::{counted, listed, p_value, plainly};

pub(crate) struct Effects {
    pub metric: Metric,
    pub correction: Correction,
    pub effects: Vec<Effect>,
    pub intervals: Intervals,
    pub caption: Caption,
    pub warnings: Vec<String>,
}

pub(crate) struct Effect {
    pub row: Vec<Level>,
    pub column: Vec<Level>,
    /// The level of interest, then the one that it is compared with,
    pub levels: [Level; 2],
    /// and the metric in each, over the pairs.
    pub means: [Option<f64>; 2],
    pub difference: Estimate,
    pub test: Option<Test>,
    pub adjusted: Option<f64>,
    pub scripted: bool,
    pub tally: Tally,
    /// Pair by pair, those that disagree first.
    pub slots: Vec<u32>,
}

impl Effect {
    pub fn id(&self) -> String {
        let levels = self.row.iter().chain(&self.column).chain(&self.levels);
        levels.fold("e".into(), |id, level| format!("{id}-{}", level.index))
    }

    pub fn name(&self) -> String {
        let labels = plainly(|it| {
            [it.levels(&self.row), it.levels(&self.column), vec![it.contrast(&self.levels)]]
        });
        labels.concat().join(", ")
    }
}

impl Effects {
    pub fn new(catalogue: &Catalogue, query: &Resolved) -> Result<Self> {
        let (between, metric) = (catalogue.get(&query.between)?, query.metrics[0]);
        let (rows, columns) = (catalogue.all(&query.by)?, catalogue.all(&query.across)?);
        let name = &between.name;
        if !between.pairs() {
            return refuse(format!(
                "an effect is paired by task and seed, so it cannot be between levels of `{name}`: \
                 a regression can compare those"
            ));
        }
        let mut named = [&rows[..], &columns, &[between]].concat();
        named.extend(query.by_pattern.then(|| catalogue.get("pattern")).transpose()?);
        let selection = Selection::new(catalogue, &named, &query.only)?;
        let against = query.against.as_ref().map(|level| between.level(level)).transpose()?;
        let rows = selection.split_rows(&rows)?;
        let by = [&rows[..], &columns].concat();
        let pairing =
            Pairing { selection: &selection, between, held: held(&selection, between)?, metric };

        let mut effects = Vec::new();
        for (mut row, mut entries) in selection.groups(&by) {
            let column = row.split_off(rows.len());
            entries.sort_by_cached_key(|entry| pairing.key(entry));
            let sets = Vec::from_iter(entries.chunk_by(|a, b| pairing.key(a) == pairing.key(b)));
            let each = contrasts(between, against, &entries).into_iter();
            let found = each.filter_map(|levels| pairing.effect(&sets, levels));
            effects.extend(found.map(|it| Effect {
                row: row.clone(),
                column: column.clone(),
                ..it
            }));
        }
        if effects.is_empty() {
            return refuse(format!(
                "there is nothing to compare: no two levels of `{name}` are planned on the same \
                 task and seed with all else alike"
            ));
        }
        let p_values = Vec::from_iter(effects.iter().filter_map(|it| Some(it.test?.p)));
        let tested = effects.iter_mut().filter(|it| it.test.is_some());
        tested.zip(query.correction.adjust(&p_values)).for_each(|(it, p)| it.adjusted = Some(p));

        let mut all = Self {
            metric,
            correction: query.correction,
            intervals: Estimate::kinds(effects.iter().map(|it| &it.difference)),
            effects,
            caption: Caption::default(),
            warnings: Vec::new(),
        };
        all.caption = all.caption(&selection, &by, between);
        all.warnings.extend(all.lack_of_power());
        Ok(all)
    }

    /// The two levels, if every effect is between the same ones.
    pub fn shared_levels(&self) -> Option<&[Level; 2]> {
        let first = &self.effects[0].levels;
        self.effects.iter().all(|it| it.levels == *first).then_some(first)
    }

    fn tests(&self) -> impl Iterator<Item = Test> {
        self.effects.iter().filter_map(|it| it.test)
    }

    fn caption(&self, selection: &Selection, by: &[&Factor], between: &Factor) -> Caption {
        let tests = [
            (self.tests().any(|it| it.kind == TestKind::Mcnemar), "McNemar's exact test"),
            (self.tests().any(|it| it.kind != TestKind::Mcnemar), "a cluster permutation test"),
        ];
        let tests = Vec::from_iter(tests.into_iter().filter(|it| it.0).map(|it| it.1));
        let mut notes = Vec::from_iter((!tests.is_empty()).then(|| {
            let (family, count) = (self.correction.name(), self.tests().count() as u32);
            let tests = tests.join(" or ");
            format!(
                "p is from {tests}, with the {family} correction over {}. The intervals are not corrected.",
                counted(count, "test")
            )
        }));
        notes.extend(selection.notes(&[by, &[between]].concat(), &[self.metric]));
        let is_share = self.metric.unit() == Unit::Share;
        let phrase = self.intervals.phrase(if is_share { "Agresti–Min" } else { "Student" });
        let hides_scripted = selection.is_scripted(&selection.entries)
            && by.iter().chain([&between]).all(|it| it.scope != Scope::Agent);
        let names = Vec::from_iter(by.iter().map(|it| &it.name).filter(|it| *it != "vision"));
        let title = format!("{}: effect of the {}", self.metric.title(), between.name);
        Caption {
            title: if names.is_empty() { title } else { format!("{title}, by {}", listed(&names)) },
            coverage: selection.coverage(),
            key: format!("Each difference is over n pairs of one task and seed, and has {phrase}."),
            notes,
            musts: Vec::from_iter(hides_scripted.then(|| HAS_SCRIPTED.into())),
        }
    }

    /// A large p means little if no result at all could have given a small one.
    fn lack_of_power(&self) -> Option<String> {
        let clusters = |it: &Estimate| if it.is_clustered { it.tasks } else { it.n };
        let tested = self.effects.iter().filter(|it| it.test.is_some());
        let best =
            Vec::from_iter(tested.map(|it| 0.5f64.powf(f64::from(clusters(&it.difference)) - 1.0)));
        let smallest = self.correction.adjust(&best).into_iter().reduce(f64::min)?;
        (smallest > 0.05).then(|| {
            format!(
                "These episodes are too few for any result to reach p < 0.05 (the least corrected p \
                 is {}), so a large p is no sign of no effect. Add tasks, or with under \
                 {ENOUGH_TASKS} tasks add repeats, or make fewer comparisons.",
                p_value(smallest)
            )
        })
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

/// Each level to compare, with the one that it is compared with.
fn contrasts<'a>(
    between: &'a Factor,
    against: Option<&'a Level>,
    entries: &[Entry],
) -> Vec<[&'a Level; 2]> {
    let is_planned = |level: &&Level| entries.iter().any(|it| between.of(it) == level.index);
    let levels: Vec<&Level> = between.levels.iter().filter(is_planned).collect();
    let others =
        |base: &'a Level| levels.iter().filter(move |it| **it != base).map(move |it| [*it, base]);
    match (between.scope, against) {
        (Scope::Arm, None) => Vec::from_iter(levels.first_chunk().copied()),
        // What being asked does is neutral against off, never the other way round.
        (Scope::Arm, Some(base)) if base.index == Arm::Neutral as u32 => {
            others(base).filter(|[it, _]| it.index == Arm::Dark as u32).collect()
        }
        (_, Some(base)) => others(base).collect(),
        (_, None) => {
            let later = |base| others(base).filter(|[it, base]| it.index > base.index);
            levels.iter().copied().flat_map(later).collect()
        }
    }
}

struct Pairing<'a> {
    selection: &'a Selection<'a>,
    between: &'a Factor,
    held: Vec<&'a Factor>,
    metric: Metric,
}

impl Pairing<'_> {
    /// Entries with the same one differ only in the level of `between`.
    fn key(&self, entry: &Entry) -> (Pair, u128) {
        let pair = entry.slot.pair;
        let rest = self.held.iter().fold(0u128, |key, factor| {
            key.wrapping_mul(factor.levels.len() as u128).wrapping_add(factor.of(entry).into())
        });
        (if self.between.scope == Scope::Study { Pair { nth: 0, ..pair } } else { pair }, rest)
    }

    /// None if the levels are never planned together.
    fn effect(&self, sets: &[&[Entry]], levels: [&Level; 2]) -> Option<Effect> {
        let (judges, stratum) = (self.judges(levels), self.selection.strata());
        let (mut seen, mut pairs) = (Vec::new(), Vec::new());
        for set in sets {
            let mut sides = levels.map(|level| {
                let own = set.iter().filter(|entry| self.between.of(entry) == level.index);
                let judged = |entry: &Entry<'_>| match &judges {
                    Some(patterns) => entry.slot.valid().and_then(|it| Verdict::of(it, patterns)),
                    None => entry.verdict,
                };
                Vec::from_iter(own.map(|it| Entry { is_matched: true, verdict: judged(it), ..*it }))
            });
            if sides.iter().any(Vec::is_empty) {
                continue;
            }
            let is_whole = sides.iter().all(|side| side.iter().any(|it| it.counted().is_some()));
            sides.iter_mut().flatten().for_each(|entry| entry.is_matched = is_whole);
            if let [Some(first), Some(second)] = sides.each_ref().map(|side| self.mean(side)) {
                let Pair { task, seed, nth } = self.key(&set[0]).0;
                let is_across_patterns = matches!(self.between.name.as_str(), "pattern" | "class");
                let stratum = if is_across_patterns { 0 } else { stratum(&set[0]) };
                let unit = u64::from(seed) << 32 | u64::from(nth);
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
