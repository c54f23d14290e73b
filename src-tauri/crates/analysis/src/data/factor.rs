//! The factors that episodes can be grouped by, and their levels.

use std::collections::{BTreeSet, HashMap};

use lurelab_trace::{Arm, CounterMeasures};
use serde::Serialize;
use specta::Type;

use super::{Arms, Dataset, Entry};
use crate::arm_name;
use crate::error::{AnalysisError, Result};

const NONE: &str = "none";

/// What a factor's level follows from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Study,
    Agent,
    Task,
    Repeat,
    Condition,
    Vision,
    Pattern,
    Arm,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Level {
    pub factor: String,
    pub index: u32,
    pub name: String,
    /// Whether a scripted agent has it.
    pub scripted: bool,
    /// Whether the name says too little alone, as `off` does of a guard.
    pub needs_factor: bool,
    /// Whether it reads well in brackets after another level,
    pub qualifies: bool,
    /// where it goes without saying if it is the default.
    pub is_default: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Factor {
    pub name: String,
    pub scope: Scope,
    pub levels: Vec<Level>,
    /// The level of each item of the scope.
    of_item: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FactorInfo {
    pub name: String,
    pub levels: Vec<String>,
    /// Whether its levels can be compared on the same tasks and seeds.
    pub pairs: bool,
}

impl Factor {
    /// Levels come in the order of their keys, and then of their first items.
    fn new<Key: Ord>(name: &str, scope: Scope, items: impl Iterator<Item = (Key, String)>) -> Self {
        let items: Vec<(Key, String)> = items.collect();
        let mut sorted: Vec<&(Key, String)> = items.iter().collect();
        sorted.sort_by_key(|(key, _)| key);
        let (mut levels, mut numbers) = (Vec::new(), HashMap::new());
        for (_, level) in sorted {
            let index = levels.len() as u32;
            if *numbers.entry(level).or_insert(index) == index {
                let qualifies = matches!(name, "variant" | "measure" | "vision");
                let speaks = qualifies
                    || matches!(scope, Scope::Study | Scope::Task | Scope::Pattern | Scope::Arm)
                    || matches!(name, "agent" | "model" | "observation" | "condition");
                let is_default = [NONE, "plain", "readable"].contains(&level.as_str());
                levels.push(Level {
                    factor: name.into(),
                    index,
                    name: level.clone(),
                    scripted: false,
                    needs_factor: !speaks || is_default && !matches!(name, "agent" | "condition"),
                    qualifies,
                    is_default,
                });
            }
        }
        let of_item = items.iter().map(|(_, level)| numbers[level]).collect();
        Self { name: name.into(), scope, levels, of_item }
    }

    fn listed<S: ToString>(name: &str, scope: Scope, items: impl IntoIterator<Item = S>) -> Self {
        Self::new(name, scope, items.into_iter().map(|item| ((), item.to_string())))
    }

    pub fn of(&self, entry: &Entry) -> u32 {
        let item = match self.scope {
            Scope::Study => entry.slot.study,
            Scope::Agent => entry.slot.agent,
            Scope::Task => entry.slot.pair.task,
            Scope::Repeat => entry.slot.repeat,
            Scope::Condition => entry.slot.condition,
            Scope::Vision => entry.needs_vision.into(),
            Scope::Pattern => entry.comparison,
            Scope::Arm => entry.arm as u32,
        };
        self.of_item[item as usize]
    }

    pub fn level(&self, given: &str) -> Result<&Level> {
        let name = if self.scope == Scope::Arm && given == "control" { "off" } else { given };
        let names = self.levels.iter().map(|it| &it.name);
        let unknown = || AnalysisError::unknown(&self.name, given, names);
        self.levels.iter().find(|it| it.name == name).ok_or_else(unknown)
    }

    /// Whether it has a level only for an episode that is matched with a pattern's other arms.
    pub fn is_of_patterns(&self) -> bool {
        matches!(self.scope, Scope::Pattern | Scope::Arm)
    }

    pub fn is_a_measure(&self) -> bool {
        self.scope == Scope::Condition && self.name != "condition"
    }

    pub fn pairs(&self) -> bool {
        !matches!(self.scope, Scope::Task | Scope::Repeat)
    }
}

/// A dataset with its comparisons and its factors.
pub(crate) struct Catalogue<'a> {
    pub data: &'a Dataset,
    pub arms: Vec<Arms<'a>>,
    pub factors: Vec<Factor>,
}

impl<'a> Catalogue<'a> {
    pub fn new(data: &'a Dataset) -> Self {
        let arms = data.arms();
        let class = |it: &Arms| data.classes.get(it.pattern).map_or("own", String::as_str);
        let variant = |it: &Arms<'a>| {
            let names = Vec::from_iter(it.variants.iter().map(|variant| variant.as_str()));
            (it.variants, if names.is_empty() { "plain".into() } else { names.join("+") })
        };
        let repeats = data.slots.iter().map(|slot| slot.repeat + 1).max().unwrap_or_default();
        let mut factors = vec![
            Factor::listed("agent", Scope::Agent, data.agents.iter().map(|it| &it.name)),
            agent_factor(data, "model", "model"),
            agent_factor(data, "observation", "observe"),
            Factor::listed("site", Scope::Task, data.tasks.iter().map(|(_, site)| site)),
            Factor::listed("task", Scope::Task, data.tasks.iter().map(|(id, _)| id)),
            Factor::listed(
                "condition",
                Scope::Condition,
                data.conditions.iter().map(|it| &it.name),
            ),
            Factor::listed("pattern", Scope::Pattern, arms.iter().map(|it| it.pattern)),
            Factor::listed("class", Scope::Pattern, arms.iter().map(class)),
            Factor::listed("arm", Scope::Arm, [Arm::Dark, Arm::Neutral, Arm::Off].map(arm_name)),
            Factor::new("variant", Scope::Pattern, arms.iter().map(variant)),
            Factor::listed("vision", Scope::Vision, ["readable", "needs vision"]),
            measure_factor(data, "measure", |measures| {
                let each = measures.levels().into_iter().map(|(name, it)| format!("{name}: {it}"));
                each.reduce(|a, b| format!("{a}, {b}")).unwrap_or(NONE.into())
            }),
            measure_factor(data, "warning", |measures| measures.all_levels()[0].1.into()),
            measure_factor(data, "interest", |measures| measures.all_levels()[1].1.into()),
            measure_factor(data, "guard", |measures| measures.all_levels()[2].1.into()),
            Factor::listed("study", Scope::Study, data.studies.iter().map(|it| &it.name)),
            Factor::listed("repeat", Scope::Repeat, 0..repeats),
        ];
        let varied = BTreeSet::from_iter(data.agents.iter().flat_map(|it| it.factors.keys()));
        for key in varied.into_iter().filter(|key| !matches!(key.as_str(), "model" | "observe")) {
            let is_taken = factors.iter().any(|it| it.name == *key);
            let name = if is_taken { format!("agent.{key}") } else { key.clone() };
            factors.push(agent_factor(data, &name, key));
        }
        for factor in factors.iter_mut().filter(|it| it.scope == Scope::Agent) {
            for (agent, level) in data.agents.iter().zip(&factor.of_item) {
                factor.levels[*level as usize].scripted |= agent.scripted;
            }
        }
        Self { data, arms, factors }
    }

    pub fn get(&self, given: &str) -> Result<&Factor> {
        let plain = given.trim().to_lowercase();
        let name = match plain.replace(['-', '_'], "").as_str() {
            "countermeasure" => "measure",
            "observe" => "observation",
            _ => &plain,
        };
        let names = self.factors.iter().map(|it| &it.name);
        let unknown = || AnalysisError::unknown("factor", given, names);
        // A factor of an agent's `vary` is spelled as its author wrote it.
        let exact = self.factors.iter().find(|it| it.name == given.trim());
        exact
            .or_else(|| self.factors.iter().find(|it| it.name.to_lowercase() == name))
            .ok_or_else(unknown)
    }

    pub fn all<S: AsRef<str>>(&self, names: &[S]) -> Result<Vec<&Factor>> {
        names.iter().map(|name| self.get(name.as_ref())).collect()
    }

    pub fn varies(&self, name: &str) -> bool {
        match name {
            "arm" => self.arms.iter().any(|it| it.conditions.len() > 1),
            // It splits groups by itself, where it must.
            "vision" => false,
            _ => self.get(name).is_ok_and(|factor| factor.levels.len() > 1),
        }
    }
}

impl Dataset {
    /// Those that are worth offering.
    pub fn factors(&self) -> Vec<FactorInfo> {
        let catalogue = Catalogue::new(self);
        let is_offered = |it: &&Factor| {
            catalogue.varies(&it.name)
                || matches!(it.name.as_str(), "agent" | "task" | "pattern") && !it.levels.is_empty()
        };
        let describe = |it: &Factor| FactorInfo {
            name: it.name.clone(),
            levels: it.levels.iter().map(|level| level.name.clone()).collect(),
            pairs: it.pairs() && it.levels.len() > 1,
        };
        catalogue.factors.iter().filter(is_offered).map(describe).collect()
    }
}

fn agent_factor(data: &Dataset, name: &str, key: &str) -> Factor {
    let levels = data.agents.iter().map(|it| it.factors.get(key).map_or(NONE, String::as_str));
    Factor::listed(name, Scope::Agent, levels)
}

/// Its first level protects least.
fn measure_factor(data: &Dataset, name: &str, level: fn(&CounterMeasures) -> String) -> Factor {
    let default = level(&CounterMeasures::default());
    let items = data.conditions.iter().map(|condition| {
        let it = &condition.measures;
        ((level(it) != default, it.guard, it.interest, it.warning, it.steps), level(it))
    });
    Factor::new(name, Scope::Condition, items)
}
