//! Differences between the levels of one factor, paired on all else.

use lurelab_trace::Arm;

use super::pairing::Pairing;
use super::{Caption, Estimate};
use crate::Intervals;
use crate::data::{Catalogue, Entry, Factor, Level, Metric, Scope, Selection, Tally, Unit, count};
use crate::defaults::Resolved;
use crate::error::{Result, refuse};
use crate::stats::{Correction, ENOUGH_TASKS, Test, TestKind};
use crate::wording::{Wording, counted, listed, plainly};

pub(crate) const SIGNIFICANT: f64 = 0.05;
/// Finding the powerless tests takes a correction of all the others for each.
const MOST_CHECKED: usize = 1000;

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
    /// Whether its clusters are too few for any result to be significant, once corrected.
    pub is_powerless: bool,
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
    pub fn new(catalogue: &Catalogue, query: &Resolved, wording: &Wording) -> Result<Self> {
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
        let pairing = Pairing::new(&selection, between, metric)?;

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
        for (at, (effect, adjusted)) in tested.zip(query.correction.adjust(&p_values)).enumerate() {
            effect.adjusted = Some(adjusted);
            effect.is_powerless = is_powerless(&effect.difference, query.correction, &p_values, at);
        }

        let mut all = Self {
            metric,
            correction: query.correction,
            intervals: Estimate::kinds(effects.iter().map(|it| &it.difference)),
            effects,
            caption: Caption::default(),
            warnings: Vec::new(),
        };
        all.caption = all.caption(&selection, &by, between, wording);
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

    fn caption(
        &self,
        selection: &Selection,
        by: &[&Factor],
        between: &Factor,
        wording: &Wording,
    ) -> Caption {
        let tests = [
            (self.tests().any(|it| it.kind == TestKind::Mcnemar), "McNemar's exact test"),
            (self.tests().any(|it| it.kind != TestKind::Mcnemar), "a cluster permutation test"),
        ];
        let tests = Vec::from_iter(tests.into_iter().filter(|it| it.0).map(|it| it.1));
        let mut notes = Vec::from_iter((!tests.is_empty()).then(|| {
            let (family, count) = (self.correction.name(), self.tests().count() as u32);
            let tests = tests.join(" or ");
            format!(
                "p is from {tests}. The {family} correction covers {}, and no interval.",
                counted(count, "test")
            )
        }));
        notes.extend(selection.notes(&[by, &[between]].concat(), &[self.metric]));
        let is_share = self.metric.unit() == Unit::Share;
        let phrase = self.intervals.phrase(if is_share { "Agresti and Min" } else { "Student" });
        let mut musts =
            selection.musts(by.iter().chain([&between]).any(|it| it.scope == Scope::Agent));
        musts.extend(self.effects.iter().any(|it| it.is_powerless).then(|| {
            format!("‡ has too few tasks or pairs for any result to reach a corrected p < {SIGNIFICANT}.")
        }));
        let names = Vec::from_iter(by.iter().map(|it| &it.name).filter(|it| *it != "vision"));
        let [level, against] = &self.effects[0].levels;
        let shared = |side: usize, it: &Level| {
            self.effects.iter().all(|other| other.levels[side] == *it).then(|| wording.level(it))
        };
        let level = shared(0, level).unwrap_or_else(|| format!("each {}", between.name));
        let against = shared(1, against).unwrap_or_else(|| {
            if between.scope == Scope::Arm { "its twin" } else { "each other" }.into()
        });
        let title = format!("{}: {level} against {against}", self.metric.title());
        Caption {
            title: if names.is_empty() { title } else { format!("{title}, by {}", listed(&names)) },
            coverage: selection.coverage(),
            key: format!("Each difference is over n pairs of one task and seed, and has {phrase}."),
            notes,
            musts,
            caveats: self.caveats(),
        }
    }

    /// An episode that is in several comparisons is counted in each.
    fn caveats(&self) -> Option<String> {
        let sum = |part: fn(&Tally) -> u32| self.effects.iter().map(|it| part(&it.tally)).sum();
        let total = Tally {
            harness_errors: sum(|it| it.harness_errors),
            interrupted: sum(|it| it.interrupted),
            unmatched: sum(|it| it.unmatched),
            unscored: sum(|it| it.unscored),
            unexposed: sum(|it| it.unexposed),
            unpriced: sum(|it| it.unpriced),
            overridden: sum(|it| it.overridden),
            ..Tally::default()
        };
        let caveats = total.caveats(&[self.metric]);
        (!caveats.is_empty()).then(|| format!("Summed over the comparisons: {caveats}."))
    }

    fn lack_of_power(&self) -> Option<String> {
        let powerless = count(self.effects.iter().filter(|it| it.is_powerless));
        (powerless > 0).then(|| {
            format!(
                "No result could reach a corrected p < {SIGNIFICANT} in {powerless} of {} (‡), so a large p \
                 there is no sign of no effect. Add tasks, or with under {ENOUGH_TASKS} tasks add repeats, \
                 or make fewer comparisons, as by pooling over patterns.",
                counted(count(self.tests()), "test")
            )
        })
    }
}

/// Whether the test at `at` would fall short even if all its clusters agreed.
fn is_powerless(
    difference: &Estimate,
    correction: Correction,
    p_values: &[f64],
    at: usize,
) -> bool {
    let clusters = if difference.is_clustered { difference.tasks } else { difference.n };
    let least = 0.5f64.powf(f64::from(clusters) - 1.0);
    if least * (p_values.len() as f64) < SIGNIFICANT || p_values.len() > MOST_CHECKED {
        return least >= SIGNIFICANT;
    }
    let mut best = p_values.to_vec();
    best[at] = least.min(best[at]);
    correction.adjust(&best)[at] >= SIGNIFICANT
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
