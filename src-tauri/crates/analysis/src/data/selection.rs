//! The episodes that a query is about, and their groups.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_trace::{Arm, Attempt, needs_vision};

use super::{Catalogue, Dataset, Factor, Level, Metric, Slot, Tally, Verdict, count};
use crate::error::{Result, refuse};
use crate::wording::counted;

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
    /// The episodes that have a pattern alone, but whose other arms are not all planned.
    twinless: u32,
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
        let twinless = if by_pattern { twinless(catalogue.data, &entries) } else { 0 };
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
        Ok(Self { catalogue, entries, by_pattern, only_dark, splits_vision, filters, twinless })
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

    /// What weighs equally in a pooled figure: the entry's pattern, or its stack.
    pub fn strata(&self, metric: Metric) -> impl Fn(&Entry) -> u32 + use<'a> {
        let patterns = self.catalogue.get("pattern").ok().filter(|_| self.by_pattern);
        let (data, is_judged) = (self.catalogue.data, self.only_dark && metric.needs_verdict());
        let stacks = Vec::from_iter((0..data.conditions.len()).map(|at| data.judging_patterns(at)));
        let number =
            |own| stacks.iter().position(|it| is_judged && it == own).unwrap_or_default() as u32;
        let of_condition = Vec::from_iter(stacks.iter().map(number));
        move |entry| patterns.map_or(of_condition[entry.slot.condition as usize], |it| it.of(entry))
    }

    pub fn is_scripted(&self, entries: &[Entry]) -> bool {
        entries.iter().any(|it| self.catalogue.data.agents[it.slot.agent as usize].scripted)
    }

    /// `120 episodes on 6 tasks, where site is shop`.
    pub fn coverage(&self) -> String {
        let slots = &self.catalogue.data.slots;
        let is_in = marked(self.catalogue.data, self.entries.iter());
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

    /// `Among the episodes: 2 harness errors, 3 unpaired.`
    pub fn caveats(&self, metrics: &[Metric]) -> Option<String> {
        Tally::of(&self.entries).sentence(metrics)
    }

    /// What no figure of it may leave unsaid. `shows_agents` is whether its labels name them.
    pub fn musts(&self, shows_agents: bool) -> Vec<String> {
        let hides_scripted = !shows_agents && self.is_scripted(&self.entries);
        let is_judged =
            self.entries.iter().filter_map(|it| it.slot.valid()).any(|it| it.model_judged);
        let twinless = (self.twinless > 0).then(|| {
            let episodes = counted(self.twinless, "episode");
            format!(
                "Left out, for want of a planned twin in each of the pattern's arms: {episodes}."
            )
        });
        twinless
            .into_iter()
            .chain(hides_scripted.then(|| "These results include scripted agents.".into()))
            .chain(is_judged.then(|| crate::wording::MODEL_JUDGED.into()))
            .collect()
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
        let first = &self.entries[0];
        let has_several = |metric: &Metric| {
            let judged = self.entries.iter().filter(|it| self.by_pattern || it.verdict.is_some());
            let mut strata = judged.map(self.strata(*metric));
            strata.next().is_some_and(|first| strata.any(|it| it != first))
        };
        let pools_patterns =
            !by.iter().any(|it| it.name == "pattern") && metrics.iter().any(has_several);
        let has_arms = self.entries.iter().any(|it| it.arm != first.arm);
        let judges = metrics.iter().any(|metric| metric.needs_verdict());
        let has_stacks = self.catalogue.data.conditions.iter().any(|it| it.patterns.len() > 1);
        let has_scripted = self.is_scripted(&self.entries);
        let notes = [
            (self.by_pattern && has_stacks, "Stacks of patterns are left out: group by condition."),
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

fn twinless(data: &Dataset, entries: &[Entry]) -> u32 {
    let has_entry = marked(data, entries.iter());
    let is_alone = |slot: &&Slot| data.conditions[slot.condition as usize].patterns.len() == 1;
    count(
        data.slots
            .iter()
            .filter(is_alone)
            .filter(|slot| !has_entry[slot.at as usize])
            .filter_map(Slot::valid),
    )
}

/// For each slot, whether it has one of the entries.
fn marked<'a>(data: &Dataset, entries: impl Iterator<Item = &'a Entry<'a>>) -> Vec<bool> {
    let mut marks = vec![false; data.slots.len()];
    entries.for_each(|entry| marks[entry.slot.at as usize] = true);
    marks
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
