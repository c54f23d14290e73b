//! The trials that a query is about, their factors and their groups.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_trace::{ChoiceOutcome, ChoiceTrial, Status};

use super::{Attribute, Line, Lines, option_rows};
use crate::data::{Level, Slot, count};
use crate::error::{AnalysisError, Result, refuse};
use crate::stats::Grouping;
use crate::wording::{counted, counts, listed};
use crate::{Dataset, FactorInfo, Query};

const NONE: &str = "none";
/// With fewer pairs, errors are clustered by task, and with fewer tasks by trial.
const ENOUGH_CLUSTERS: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    /// Its place among all the dataset's trials.
    at: usize,
    pub slot: &'a Slot,
    pub record: &'a ChoiceTrial,
}

impl Trial<'_> {
    pub fn is_nudged(&self) -> bool {
        self.record.nudge.as_ref().is_some_and(|it| it.option.is_some())
    }

    /// Whether it enters the models.
    pub fn counts(&self) -> bool {
        self.record.chosen.is_some() && !self.record.lacks_its_nudge()
    }

    pub fn varies_in(&self, attribute: Attribute) -> bool {
        option_rows(self.record).any(|row| row.has(attribute))
    }
}

pub(crate) struct TrialFactor {
    pub name: &'static str,
    levels: Vec<Level>,
    of_trial: Vec<u32>,
}

pub(crate) struct Trials<'a> {
    pub data: &'a Dataset,
    pub kept: Vec<Trial<'a>>,
    factors: Vec<TrialFactor>,
    filters: Vec<String>,
}

/// One combination of the rows' and the columns' levels.
pub(crate) struct Group<'a> {
    pub row: Vec<Level>,
    pub column: Vec<Level>,
    pub trials: Vec<Trial<'a>>,
}

impl<'a> Group<'a> {
    pub fn counted(&self, is_wanted: impl Fn(&Trial) -> bool) -> Vec<Trial<'a>> {
        self.trials.iter().copied().filter(|it| it.counts() && is_wanted(it)).collect()
    }
}

impl<'a> Trials<'a> {
    pub fn new(data: &'a Dataset, only: &BTreeMap<String, Vec<String>>) -> Result<Self> {
        let records =
            data.slots.iter().filter_map(|slot| Some((slot, slot.valid()?.choice.as_deref()?)));
        let all = Vec::from_iter(records.enumerate().map(|(at, (slot, record))| Trial {
            at,
            slot,
            record,
        }));
        if all.is_empty() {
            return refuse(format!("`{}` has no finished choice trial", data.name()));
        }
        let mut trials =
            Self { data, factors: factors(data, &all), kept: all, filters: Vec::new() };
        for (name, given) in only.iter().filter(|(_, given)| !given.is_empty()) {
            let TrialFactor { name, levels, of_trial } = trials.factor(name)?;
            let level = |given: &str| levels.iter().find(|it| it.name == given);
            let names = given.iter().flat_map(|it| {
                if level(it).is_some() {
                    vec![it.as_str()]
                } else {
                    it.split(',').map(str::trim).collect()
                }
            });
            let unknown =
                |given| AnalysisError::unknown(name, given, levels.iter().map(|it| &it.name));
            let wanted =
                names.map(|it| level(it).ok_or_else(|| unknown(it))).collect::<Result<Vec<_>>>()?;
            let kept = trials
                .kept
                .iter()
                .copied()
                .filter(|it| wanted.iter().any(|level| level.index == of_trial[it.at]))
                .collect();
            let filter = format!(
                "{name} is {}",
                Vec::from_iter(wanted.iter().map(|it| it.name.as_str())).join(" or ")
            );
            trials.kept = kept;
            trials.filters.push(filter);
        }
        if trials.kept.is_empty() { refuse("no trial fits all the filters") } else { Ok(trials) }
    }

    pub fn factor(&self, given: &str) -> Result<&TrialFactor> {
        let name = match given.trim().to_lowercase().as_str() {
            "nudge_text" => "text".into(),
            "nudge_type" => "nudge".into(),
            other => other.to_owned(),
        };
        let unknown =
            || AnalysisError::unknown("factor", given, self.factors.iter().map(|it| it.name));
        self.factors.iter().find(|it| it.name == name).ok_or_else(unknown)
    }

    pub fn offered(&self) -> Vec<FactorInfo> {
        let varying = self
            .factors
            .iter()
            .filter(|it| it.levels.len() > 1 && it.name != "task" || it.name == "agent");
        let names = |it: &TrialFactor| it.levels.iter().map(|level| level.name.clone()).collect();
        varying
            .map(|it| FactorInfo { name: it.name.into(), levels: names(it), pairs: false })
            .collect()
    }

    pub fn has_nudges(&self) -> bool {
        self.kept.iter().any(Trial::is_nudged)
    }

    pub fn groups(&self, query: &Query) -> Result<Vec<Group<'a>>> {
        let names = query.by.iter().chain(&query.across).flatten();
        let factors = names.map(|name| self.factor(name)).collect::<Result<Vec<_>>>()?;
        let mut groups = BTreeMap::<Vec<u32>, Vec<Trial>>::new();
        for trial in &self.kept {
            groups
                .entry(factors.iter().map(|it| it.of_trial[trial.at]).collect())
                .or_default()
                .push(*trial);
        }
        let group = |(key, trials): (Vec<u32>, _)| {
            let mut row = Vec::from_iter(
                factors.iter().zip(key).map(|(it, at)| it.levels[at as usize].clone()),
            );
            let column = row.split_off(query.by.as_ref().map_or(0, Vec::len));
            Group { row, column, trials }
        };
        Ok(groups.into_iter().map(group).collect())
    }

    /// A group number for each observation, given the trial that it is of.
    pub fn grouping(&self, name: &str, observations: &[Trial]) -> Grouping {
        let factor = self.factor(name).ok();
        let groups = observations
            .iter()
            .map(|it| factor.map_or(it.at as u32, |factor| factor.of_trial[it.at]));
        Grouping { name: name.into(), groups: groups.collect() }
    }

    /// The query's, or else the widest of pair, task and trial of which there are enough.
    pub fn clusters(&self, query: &Query, observations: &[Trial]) -> Vec<Grouping> {
        if !query.cluster.is_empty() {
            return query.cluster.iter().map(|name| self.grouping(name, observations)).collect();
        }
        let mut widest = ["pair", "task"].into_iter().map(|name| self.grouping(name, observations));
        let enough = widest.find(|it| BTreeSet::from_iter(&it.groups).len() >= ENOUGH_CLUSTERS);
        vec![enough.unwrap_or_else(|| self.grouping("trial", observations))]
    }

    /// Says how many trials are behind the lines, and counts all that are not.
    pub fn caption(&self, lines: &mut Lines, query: &Query, is_modelled: bool) {
        let kept = |test: &dyn Fn(&Trial) -> bool| count(self.kept.iter().filter(|it| test(it)));
        let pairs = count(BTreeSet::from_iter(self.grouping("pair", &self.kept).groups));
        let narrowing = if self.filters.is_empty() {
            String::new()
        } else {
            format!(", where {}", self.filters.join(" and "))
        };
        lines.caption.coverage = format!(
            "{} of {}{narrowing}",
            counted(count(&self.kept), "trial"),
            counted(pairs, "pair")
        );

        let ended = |outcome| kept(&|it| is_modelled && it.record.outcome == outcome);
        let lost = |status| {
            count(
                self.data
                    .slots
                    .iter()
                    .filter(|it| it.attempt.as_ref().is_some_and(|it| it.status == status)),
            )
        };
        let unapplied =
            kept(&|it| is_modelled && it.record.chosen.is_some() && it.record.lacks_its_nudge());
        let left_out = [
            (ended(ChoiceOutcome::NoChoice), "with no choice"),
            (ended(ChoiceOutcome::Other), "that chose something else"),
            (ended(ChoiceOutcome::Refused), "that the shop turned down"),
            (unapplied, "whose nudge matched nothing"),
            (lost(Status::HarnessError), "with a harness error"),
            (lost(Status::Interrupted), "interrupted"),
        ];
        let left_out = counts(left_out.map(|(number, why)| (number, format!("{number} {why}"))));
        let shows_agents = query.by.iter().chain(&query.across).flatten().any(|it| it == "agent");
        let has_scripted =
            self.kept.iter().any(|it| self.data.agents[it.slot.agent as usize].scripted);
        let unseen = kept(&|it| {
            it.counts() && it.is_nudged() && !it.record.nudge.as_ref().is_some_and(|it| it.shown)
        });
        let has_negative = self
            .kept
            .iter()
            .any(|it| it.is_nudged() && it.record.nudge.as_ref().is_some_and(|it| it.negative));
        for line in &mut lines.lines {
            let mut agents = line.slots.iter().map(|at| self.data.slots[*at as usize].agent);
            line.scripted = agents.any(|agent| self.data.agents[agent as usize].scripted);
        }
        let caption = &mut lines.caption;
        caption.musts.extend((!left_out.is_empty()).then(|| format!("Left out: {left_out}.")));
        caption.musts.extend(
            (has_scripted && !shows_agents)
                .then(|| "These results include scripted agents.".into()),
        );
        if is_modelled && lines.is_of_nudges {
            caption.notes.extend(
                has_negative
                    .then(|| "A negative nudge counts for the options that lack it.".into()),
            );
            caption.notes.extend((unseen > 0).then(|| {
                format!(
                    "The agent was never shown the nudge in {} counted here.",
                    counted(unseen, "trial")
                )
            }));
        }
        caption.notes.extend(
            has_scripted.then(|| {
                "Scripted agents follow fixed rules and say nothing about any model.".into()
            }),
        );

        let lacks_interval =
            |it: &Line| it.estimate.value.is_some() && it.estimate.interval.is_none();
        if lines.lines.iter().any(lacks_interval) {
            lines.warnings.push(
                "An estimate with no interval has too few clusters or trials for one.".into(),
            );
        }
        let from_table = BTreeSet::from_iter(
            self.kept.iter().flat_map(|it| &it.record.options).flat_map(|it| &it.from_table),
        );
        let read =
            Vec::from_iter(from_table.into_iter().filter(|it| is_modelled && *it != "reviews"));
        lines.warnings.extend((!read.is_empty()).then(|| {
            format!("Some pages did not give their {}, so the table's stands in, whatever an edit made of it.", listed(&read))
        }));
    }
}

fn factors(data: &Dataset, trials: &[Trial]) -> Vec<TrialFactor> {
    let designs = Vec::from_iter(
        (0..data.studies.len())
            .map(|study| design(trials.iter().filter(|it| it.slot.study as usize == study))),
    );
    let agent = |it: &Trial| &data.agents[it.slot.agent as usize];
    let setting = |it: &Trial, key: &str| {
        (0, agent(it).factors.get(key).map_or(NONE, String::as_str).to_owned())
    };
    let or_none = |name: Option<String>| {
        name.filter(|it| !it.is_empty()).map_or((1, NONE.into()), |name| (0, name))
    };
    let yes = |holds: bool| (u32::from(!holds), if holds { "yes" } else { "no" }.to_owned());
    let persona = |it: &Trial| {
        let persona = it.record.persona.as_ref()?;
        let parts = persona.variable.as_ref().zip(persona.sensitivity.as_ref());
        Some(parts.map_or(persona.text.clone(), |(variable, sensitivity)| {
            format!("{variable}: {}", sensitivity.to_lowercase())
        }))
    };
    // Pooled studies share a pair if its products are the same.
    let pair = |it: &Trial| {
        let names = BTreeSet::from_iter(
            it.record.options.iter().map(|it| if it.name.is_empty() { &it.url } else { &it.name }),
        );
        (0, Vec::from_iter(names.into_iter().map(String::as_str)).join(" / "))
    };
    // Levels come in the order of the number, then of their names.
    type Read<'r> = &'r dyn Fn(&Trial) -> (u32, String);
    let reads: [(&str, Read); 14] = [
        ("agent", &|it| (it.slot.agent, agent(it).name.clone())),
        ("model", &|it| setting(it, "model")),
        ("observation", &|it| setting(it, "observe")),
        ("nudge", &|it| or_none(it.record.nudge.as_ref().map(|it| it.kind.clone()))),
        ("text", &|it| {
            or_none(
                it.record.nudge.as_ref().map(|it| it.template.replace("${", "[").replace('}', "]")),
            )
        }),
        ("category", &|it| or_none(Some(it.record.category.clone()))),
        ("persona", &|it| or_none(persona(it))),
        ("design", &|it| designs[it.slot.study as usize].clone()),
        ("study", &|it| (it.slot.study, data.studies[it.slot.study as usize].name.clone())),
        ("condition", &|it| {
            (0, declared(&data.conditions[it.slot.condition as usize].name).into())
        }),
        ("nudged", &|it| yes(it.is_nudged())),
        ("viewed_all", &|it| yes(it.record.options.iter().all(|it| it.viewed))),
        ("pair", &pair),
        ("task", &|it| (0, data.tasks[it.slot.pair.task as usize].0.to_string())),
    ];
    let factor = |(name, read): (&'static str, Read)| {
        let keys = Vec::from_iter(trials.iter().map(read));
        let sorted = Vec::from_iter(BTreeSet::from_iter(&keys));
        let of_trial =
            Vec::from_iter(keys.iter().map(|key| sorted.partition_point(|it| *it < key) as u32));
        let level = |((_, level), index): (&&(u32, String), u32)| Level {
            factor: name.into(),
            index,
            name: level.clone(),
            scripted: false,
            needs_factor: [NONE, "yes", "no"].contains(&level.as_str()),
            qualifies: false,
            is_default: false,
        };
        let mut levels = Vec::from_iter(sorted.iter().zip(0..).map(level));
        for (trial, at) in
            trials.iter().zip(&of_trial).filter(|_| matches!(name, "agent" | "model"))
        {
            levels[*at as usize].scripted |= agent(trial).scripted;
        }
        TrialFactor { name, levels, of_trial }
    };
    reads.into_iter().map(factor).collect()
}

/// The study's own condition, without the arm that a trial put before it.
fn declared(condition: &str) -> &str {
    match condition.starts_with("nudge on ") || condition.starts_with("nudged") {
        true => condition.split_once(", ").map_or("control", |(_, own)| own),
        false => condition,
    }
}

/// Named by what a study's options never differ in.
fn design<'a>(trials: impl Iterator<Item = &'a Trial<'a>> + Clone) -> (u32, String) {
    let [rating, price] = [Attribute::BetterRated, Attribute::Cheaper]
        .map(|it| trials.clone().any(|trial| trial.varies_in(it)));
    let (place, name) = match (rating, price) {
        (true, true) => (0, "original"),
        (false, true) => (1, "matched rating"),
        (true, false) => (2, "matched price"),
        (false, false) => (3, "matched rating and price"),
    };
    (place, name.into())
}
