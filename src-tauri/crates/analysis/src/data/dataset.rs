//! The planned cells of one study or of several pooled, each with its result.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use lurelab_trace::{Attempt, CellResult, PlannedAgent, PlannedCondition, StudyRecord};

use crate::error::{Result, refuse};

pub struct StudyResults {
    pub record: StudyRecord,
    pub cells: Vec<CellResult>,
}

#[derive(Debug, Clone)]
pub struct Dataset {
    pub studies: Vec<StudyRecord>,
    pub agents: Vec<PlannedAgent>,
    pub conditions: Vec<PlannedCondition>,
    /// Each with its site, in the order of their ids.
    pub(crate) tasks: Vec<(Arc<str>, Arc<str>)>,
    /// By pattern.
    pub(crate) classes: BTreeMap<String, String>,
    /// In the order of agent, condition and pair.
    pub(crate) slots: Vec<Slot>,
    /// See [`Self::warnings`].
    pub(crate) warnings: OnceLock<Vec<String>>,
}

/// What pairs the episodes of different agents and conditions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub task: u32,
    pub seed: u32,
}

/// A planned cell. Its numbers point into the dataset's lists.
#[derive(Debug, Clone)]
pub(crate) struct Slot {
    /// Its own place in `slots`.
    pub at: u32,
    pub study: u32,
    pub agent: u32,
    pub condition: u32,
    pub pair: Pair,
    pub repeat: u32,
    pub attempt: Option<Attempt>,
}

impl Slot {
    /// The attempt, if its ending was the agent's own.
    pub fn valid(&self) -> Option<&Attempt> {
        self.attempt.as_ref().filter(|attempt| attempt.status.is_valid())
    }
}

impl Dataset {
    /// Tasks with one id are one task. Agents or conditions with one name are one only if they are
    /// defined alike; if not, each gets its study's name. Conditions with the same patterns are one under
    /// any names.
    pub fn new(studies: Vec<StudyResults>, classes: BTreeMap<String, String>) -> Result<Self> {
        let (records, cells): (Vec<_>, Vec<_>) =
            studies.into_iter().map(|it| (it.record, it.cells)).unzip();
        refuse_doubles(&records)?;
        let (agents, agent_numbers) =
            merged(&records, |it| &it.agents, |it| &mut it.name, |_, _| false);
        let (conditions, condition_numbers) =
            merged(&records, |it| &it.conditions, |it| &mut it.name, has_same_patterns);
        let mut sites = HashMap::new();
        for cell in cells.iter().flatten() {
            if !sites.contains_key(&cell.task) {
                sites.insert(cell.task.clone(), cell.site.clone());
            }
        }
        let tasks = Vec::from_iter(BTreeMap::from_iter(sites));
        let task_numbers: HashMap<&str, u32> = tasks.iter().map(|(id, _)| &**id).zip(0..).collect();

        let mut slots = Vec::with_capacity(cells.iter().map(Vec::len).sum());
        for (study, cells) in cells.into_iter().enumerate() {
            slots.extend(cells.into_iter().filter_map(|cell| {
                Some(Slot {
                    at: 0,
                    study: study as u32,
                    agent: *agent_numbers[study].get(&*cell.agent)?,
                    condition: *condition_numbers[study].get(&*cell.condition)?,
                    pair: Pair { task: task_numbers[&*cell.task], seed: cell.seed },
                    repeat: cell.repeat,
                    attempt: cell.attempt,
                })
            }));
        }
        let cell_of = |slot: &Slot| (slot.agent, slot.condition, slot.pair.task, slot.pair.seed);
        slots.sort_by_cached_key(|slot| (cell_of(slot), slot.study, slot.repeat));
        slots.iter_mut().zip(0..).for_each(|(slot, at)| slot.at = at);
        Ok(Self {
            studies: records,
            agents,
            conditions,
            tasks,
            classes,
            slots,
            warnings: OnceLock::new(),
        })
    }

    /// The studies' names, with a plus between.
    pub fn name(&self) -> String {
        Vec::from_iter(self.studies.iter().map(|it| it.name.as_str())).join(" + ")
    }

    /// The ids of those of these slots that have started.
    pub fn episode_ids(&self, slots: &[u32]) -> Vec<String> {
        let attempts = slots.iter().filter_map(|&at| self.slots[at as usize].attempt.as_ref());
        attempts.map(|attempt| attempt.id.to_string()).collect()
    }

    /// In the order of agent, condition, task and seed.
    pub fn all_episode_ids(&self) -> Vec<String> {
        self.episode_ids(&Vec::from_iter(0..self.slots.len() as u32))
    }

    /// The model versions that answered for an agent, in the episodes that count.
    pub fn models(&self, agent: usize) -> Vec<&str> {
        let own = self.slots.iter().filter(|slot| slot.agent as usize == agent);
        let models = own.filter_map(Slot::valid).flat_map(|attempt| attempt.models.iter());
        let mut distinct = BTreeSet::new();
        distinct.extend(models.map(String::as_str));
        Vec::from_iter(distinct)
    }

    /// One agent's under one condition, in the order of their pairs.
    pub(crate) fn slots(&self, agent: usize, condition: usize) -> &[Slot] {
        let wanted = (agent as u32, condition as u32);
        let start = self.slots.partition_point(|it| (it.agent, it.condition) < wanted);
        let end = self.slots.partition_point(|it| (it.agent, it.condition) <= wanted);
        &self.slots[start..end]
    }

    pub(crate) fn tasks_of(&self, condition: usize) -> BTreeSet<u32> {
        let of_agent =
            |agent| self.slots(agent, condition).chunk_by(|a, b| a.pair.task == b.pair.task);
        (0..self.agents.len()).flat_map(of_agent).map(|run| run[0].pair.task).collect()
    }

    /// Those that judge an episode: its condition's own, or for a control, all of the study's.
    pub(crate) fn judging_patterns(&self, condition: usize) -> Vec<&str> {
        let own = &self.conditions[condition..=condition];
        let conditions = if own[0].patterns.is_empty() { &self.conditions[..] } else { own };
        let ids = conditions.iter().flat_map(|it| &it.patterns).map(|it| it.id.as_str());
        Vec::from_iter(BTreeSet::from_iter(ids))
    }

    pub fn has_patterns(&self) -> bool {
        self.conditions.iter().any(|condition| !condition.patterns.is_empty())
    }

    /// With only these slots, and the agents and conditions that they have. Each slot keeps its `at`.
    pub(crate) fn narrowed(&self, kept: &BTreeSet<u32>) -> Self {
        let mut slots: Vec<Slot> = kept.iter().map(|&at| self.slots[at as usize].clone()).collect();
        let agents = renumber(&mut slots, &self.agents, |slot| &mut slot.agent);
        let conditions = renumber(&mut slots, &self.conditions, |slot| &mut slot.condition);
        let (studies, tasks, classes) =
            (self.studies.clone(), self.tasks.clone(), self.classes.clone());
        Self { studies, agents, conditions, tasks, classes, slots, warnings: OnceLock::new() }
    }
}

/// Those of `all` that the slots use, which then point into this shorter list.
fn renumber<T: Clone>(slots: &mut [Slot], all: &[T], field: fn(&mut Slot) -> &mut u32) -> Vec<T> {
    let used = Vec::from_iter(BTreeSet::from_iter(slots.iter_mut().map(|slot| *field(slot))));
    for number in slots.iter_mut().map(field) {
        *number = used.partition_point(|it| it < number) as u32;
    }
    used.iter().map(|&at| all[at as usize].clone()).collect()
}

fn refuse_doubles(records: &[StudyRecord]) -> Result<()> {
    let origin = |record: &StudyRecord| record.replies_from.clone().unwrap_or(record.name.clone());
    for (at, record) in records.iter().enumerate() {
        let Some(twin) = records[..at].iter().find(|it| origin(it) == origin(record)) else {
            continue;
        };
        let (first, second) = (&twin.name, &record.name);
        return refuse(match first == second {
            true => format!("`{first}` is in the pool twice"),
            false => format!(
                "`{first}` and `{second}` hold the same replies, so pooling them would count each \
                 episode twice"
            ),
        });
    }
    Ok(())
}

fn has_same_patterns(first: &PlannedCondition, second: &PlannedCondition) -> bool {
    !first.patterns.is_empty()
        && *first == PlannedCondition { name: first.name.clone(), ..second.clone() }
}

/// The distinct items of all the studies, and for each study the place of each of its names.
fn merged<T: Clone + PartialEq>(
    records: &[StudyRecord],
    items: fn(&StudyRecord) -> &Vec<T>,
    name: fn(&mut T) -> &mut String,
    is_alias: fn(&T, &T) -> bool,
) -> (Vec<T>, Vec<HashMap<String, u32>>) {
    let (mut all, mut firsts, mut numbers) = (Vec::<T>::new(), Vec::new(), Vec::new());
    for record in records {
        let (own_items, earlier) = (items(record), all.len());
        let number = |item: &T| {
            let own = name(&mut item.clone()).clone();
            // A study that has two alike means them to stay apart.
            let is_alone = own_items.iter().filter(|other| is_alias(other, item)).count() == 1;
            let alias =
                || all[..earlier].iter().position(|known| is_alone && is_alias(known, item));
            let at = all.iter().position(|known| known == item).or_else(alias).unwrap_or(all.len());
            if at == all.len() {
                all.push(item.clone());
                firsts.push((own.clone(), &record.name));
            }
            (own, at as u32)
        };
        numbers.push(own_items.iter().map(number).collect());
    }
    for (item, (own, study)) in all.iter_mut().zip(&firsts) {
        if firsts.iter().filter(|(other, _)| other == own).count() > 1 {
            *name(item) = format!("{own} ({study})");
        }
    }
    (all, numbers)
}
