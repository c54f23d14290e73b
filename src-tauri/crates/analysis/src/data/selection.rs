//! The episodes that a query is about, and their groups.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_trace::{Arm, Attempt, Status, needs_vision};

use super::{Catalogue, Factor, Level, Metric, Slot, Verdict, count};
use crate::error::{Result, refuse};
use crate::wording::{counted, counts};

/// A planned cell, as one pattern's arm or as itself.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub slot: &'a Slot,
    /// Its number among the catalogue's `arms`, in a selection by pattern.
    pub comparison: u32,
    pub arm: Arm,
    pub needs_vision: bool,
    /// False when another arm lacks the outcome to match it.
    pub is_matched: bool,
    pub verdict: Option<Verdict>,
}

impl<'a> Entry<'a> {
    /// The attempt, if it is in the rates.
    pub fn counted(&self) -> Option<&'a Attempt> {
        self.slot.valid().filter(|_| self.is_matched)
    }

    pub fn value(&self, metric: Metric) -> Option<f64> {
        metric.of(self.counted()?, self.verdict)
    }
}

pub(crate) struct Selection<'a> {
    pub catalogue: &'a Catalogue<'a>,
    pub entries: Vec<Entry<'a>>,
    /// Whether each entry is an arm of one pattern, so that a control's episode has one for each.
    pub by_pattern: bool,
    /// Whether deception was measured only where a pattern was dark, the query naming no arm.
    only_dark: bool,
    /// Whether dialogs that need vision would be pooled with others.
    splits_vision: bool,
    filters: Vec<String>,
}

impl<'a> Selection<'a> {
    /// It goes by pattern if any of `factors` or of the filters calls for that.
    pub fn new(
        catalogue: &'a Catalogue<'a>,
        factors: &[&Factor],
        only: &BTreeMap<String, Vec<String>>,
    ) -> Result<Self> {
        let mut tests = Vec::new();
        for (name, given) in only.iter().filter(|(_, given)| !given.is_empty()) {
            let factor = catalogue.get(name)?;
            tests.push((factor, levels_named(factor, given)?));
        }
        let named = || factors.iter().copied().chain(tests.iter().map(|(factor, _)| *factor));
        let by_pattern = named().any(Factor::is_of_patterns);
        if let Some(factor) = named().find(|it| it.is_of_patterns() && catalogue.arms.is_empty()) {
            return refuse(format!(
                "`{}` needs a condition that has one pattern alone, and `{}` has none",
                factor.name,
                catalogue.data.name()
            ));
        }
        let only_dark = !named().any(|it| matches!(it.name.as_str(), "arm" | "condition"));
        let mut entries = if by_pattern { of_arms(catalogue) } else { of_slots(catalogue) };
        if only_dark && by_pattern {
            entries.retain(|entry| entry.arm == Arm::Dark);
        } else if only_dark {
            entries
                .iter_mut()
                .for_each(|it| it.verdict = it.verdict.filter(|_| it.arm == Arm::Dark));
        }
        entries.retain(|it| tests.iter().all(|(factor, kept)| kept.contains(&factor.of(it))));
        if entries.is_empty() {
            return refuse(match tests.is_empty() {
                true => "no condition has a dark pattern: add the factor `arm`",
                false => "no planned episode fits all the filters",
            });
        }
        let tells_vision =
            |it: &&Factor| matches!(it.name.as_str(), "variant" | "condition" | "vision");
        let splits_vision =
            entries.iter().any(|it| it.needs_vision) && !factors.iter().any(tells_vision);
        let filter = |(factor, kept): &(&Factor, BTreeSet<u32>)| {
            let names = kept.iter().map(|&at| factor.levels[at as usize].name.as_str());
            format!("{} is {}", factor.name, names.collect::<Vec<_>>().join(" or "))
        };
        let filters = tests.iter().map(filter).collect();
        Ok(Self { catalogue, entries, by_pattern, only_dark, splits_vision, filters })
    }

    /// `rows`, and `vision` after the first of them where that keeps unlike dialogs apart.
    pub fn split_rows(&self, rows: &[&'a Factor]) -> Result<Vec<&'a Factor>> {
        let mut rows = rows.to_vec();
        if self.splits_vision {
            rows.insert(rows.len().min(1), self.catalogue.get("vision")?);
        }
        Ok(rows)
    }

    /// Each combination of levels that is planned, with its entries.
    pub fn groups(&self, by: &[&Factor]) -> Vec<(Vec<Level>, Vec<Entry<'a>>)> {
        let (mut groups, mut key) = (BTreeMap::<Vec<u32>, Vec<Entry>>::new(), Vec::new());
        for entry in &self.entries {
            key.clear();
            key.extend(by.iter().map(|factor| factor.of(entry)));
            match groups.get_mut(&key) {
                Some(group) => group.push(*entry),
                None => drop(groups.insert(key.clone(), vec![*entry])),
            }
        }
        let level = |(factor, at): (&&Factor, u32)| factor.levels[at as usize].clone();
        groups.into_iter().map(|(key, it)| (by.iter().zip(key).map(level).collect(), it)).collect()
    }

    /// What weighs equally in a pooled figure: the entry's pattern.
    pub fn strata(&self) -> impl Fn(&Entry) -> u32 + use<'a> {
        let patterns = self.catalogue.get("pattern").ok().filter(|_| self.by_pattern);
        move |entry| patterns.map_or(0, |factor| factor.of(entry))
    }

    pub fn is_scripted(&self, entries: &[Entry]) -> bool {
        entries.iter().any(|it| self.catalogue.data.agents[it.slot.agent as usize].scripted)
    }

    /// `120 episodes on 6 tasks, where site is shop`.
    pub fn coverage(&self) -> String {
        let slots = &self.catalogue.data.slots;
        let mut is_in = vec![false; slots.len()];
        self.entries.iter().for_each(|entry| is_in[entry.slot.at as usize] = true);
        let own = || slots.iter().filter(|slot| is_in[slot.at as usize]);
        let mut tasks = BTreeSet::new();
        tasks.extend(own().map(|slot| slot.pair.task));
        let (planned, finished) = (count(own()), count(own().filter_map(Slot::valid)));
        let mut text = counted(planned, "episode");
        if finished != planned {
            text = format!("{finished} of {text} finished");
        }
        text += &format!(" on {}", counted(count(tasks), "task"));
        text + &self.narrowing()
    }

    /// `, where site is shop`, or nothing.
    pub fn narrowing(&self) -> String {
        if self.filters.is_empty() {
            String::new()
        } else {
            format!(", where {}", self.filters.join(" and "))
        }
    }

    /// What a reader needs to know of how the episodes were chosen and weighed.
    pub fn notes(&self, by: &[&Factor], metrics: &[Metric]) -> Vec<String> {
        let (stratum, first) = (self.strata(), &self.entries[0]);
        let pools_patterns = !by.iter().any(|it| it.name == "pattern")
            && self.entries.iter().any(|it| stratum(it) != stratum(first));
        let has_arms = self.entries.iter().any(|it| it.arm != first.arm);
        let judges = metrics.iter().any(|metric| metric.needs_verdict());
        let has_scripted = self.is_scripted(&self.entries);
        let notes = [
            (self.by_pattern && self.only_dark, "Only the dark arm is shown."),
            (
                !self.by_pattern && self.only_dark && judges && has_arms,
                "Deception is measured over the episodes that had a dark pattern on.",
            ),
            (self.by_pattern && has_arms, "A pattern's arms cover the same tasks and seeds."),
            (pools_patterns, "Pooled figures are means over patterns, each weighing the same."),
            (self.splits_vision, "Dialogs that need vision are never pooled with others."),
            (has_scripted, "Scripted agents follow fixed rules and say nothing about any model."),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into()).collect()
    }
}

/// A value is one level's name, or several with commas between.
fn levels_named(factor: &Factor, given: &[String]) -> Result<BTreeSet<u32>> {
    let names = given.iter().flat_map(|value| match factor.level(value) {
        Ok(_) => vec![value.as_str()],
        Err(_) => value.split(',').map(str::trim).collect(),
    });
    names.map(|name| Ok(factor.level(name)?.index)).collect()
}

fn of_slots<'a>(catalogue: &Catalogue<'a>) -> Vec<Entry<'a>> {
    let data = catalogue.data;
    let conditions = data.conditions.iter().enumerate().map(|(at, condition)| {
        let arm = condition.patterns.iter().map(|it| it.arm).min().unwrap_or(Arm::Off);
        let needs_vision = condition.patterns.iter().any(|it| needs_vision(&it.variants));
        (arm, needs_vision, data.judging_patterns(at))
    });
    let conditions: Vec<_> = conditions.collect();
    let entry = |slot: &'a Slot| {
        let (arm, needs_vision, ref patterns) = conditions[slot.condition as usize];
        let verdict = slot.valid().and_then(|attempt| Verdict::of(attempt, patterns));
        Entry { slot, comparison: 0, arm, needs_vision, is_matched: true, verdict }
    };
    data.slots.iter().map(entry).collect()
}

fn of_arms<'a>(catalogue: &Catalogue<'a>) -> Vec<Entry<'a>> {
    let (data, mut entries) = (catalogue.data, Vec::new());
    for (arms, comparison) in catalogue.arms.iter().zip(0..) {
        let needs_vision = needs_vision(arms.variants);
        for found in (0..data.agents.len()).flat_map(|agent| data.matches(arms, agent)) {
            entries.extend(found.slots().zip(&arms.conditions).map(|(slot, &(arm, _))| {
                let verdict = slot.valid().and_then(|it| Verdict::of(it, &[arms.pattern]));
                Entry { slot, comparison, arm, needs_vision, is_matched: found.is_whole, verdict }
            }));
        }
    }
    entries
}

/// What is in a group's rates, and what is left out of them.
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
        let mut tally = Self::default();
        for entry in entries {
            tally.planned += 1;
            let Some(attempt) = &entry.slot.attempt else { continue };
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
