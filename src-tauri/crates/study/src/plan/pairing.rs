//! Which task runs under which condition.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use lurelab_browser::PageEdit;
use lurelab_trace::{Arm, CounterMeasures, Warning};

use super::Skip;
use super::conditions::{cross, shows_dialog};
use crate::edits::{Edits, OwnPattern};
use crate::measures::Additions;
use crate::patterns::Patterns;
use crate::tasks::Task;
use crate::{Condition, InputError, PatternArm, StudyFile};

/// A task under a condition, once.
pub(crate) struct Pair {
    pub task: Arc<Task>,
    pub condition: Arc<Condition>,
    /// Each of the study's patterns that the task can meet, those that are off included.
    pub patterns: Vec<PatternArm>,
    pub additions: Additions,
    pub condition_edits: Arc<Edits>,
    /// Each of the user's own patterns in the study, in its arm here.
    pub own_patterns: Vec<OwnPattern>,
    /// The condition's name in the study, before the task's own was joined to it.
    pub declared_name: String,
}

impl Pair {
    /// In the order in which they are applied.
    pub fn edits(&self) -> impl Iterator<Item = &PageEdit> {
        self.task.edits.changes().chain(self.condition_edits.changes())
    }
}

/// One task's pairs, by condition. A prompt line that occurs again is in its list again.
pub(super) struct TaskPairs {
    pub id: String,
    pub by_condition: BTreeMap<String, Vec<Arc<Pair>>>,
}

#[derive(Default)]
pub(super) struct Pairing {
    pub tasks: Vec<TaskPairs>,
    /// Those in use: the study's own in its order, then the ones that prompt files bring.
    pub conditions: Vec<Condition>,
    /// By the condition's name.
    pub measures: HashMap<String, CounterMeasures>,
    pub edits: HashMap<String, Arc<Edits>>,
    pub skipped: Vec<Skip>,
}

pub(super) fn pair(
    file: &StudyFile,
    tasks: &[Arc<Task>],
    (declared, edits): (&[Condition], &[Arc<Edits>]),
    catalogue: &Patterns,
) -> Result<Pairing, InputError> {
    let brought = tasks.iter().flat_map(|task| &task.own).flat_map(|own| &own.patterns);
    let brought: Vec<&PatternArm> = brought.collect();
    let named: Vec<&PatternArm> =
        declared.iter().flat_map(|c| &c.patterns).chain(brought.iter().copied()).collect();
    let studied: Vec<&str> =
        catalogue.ids().filter(|id| named.iter().any(|p| p.id == *id)).collect();

    let measures: Vec<_> = declared.iter().map(|it| it.measures(&studied)).collect();
    for (index, condition) in declared.iter().enumerate() {
        check_reach(file, index, condition, &brought)?;
    }

    let own_patterns = own_patterns(file, edits)?;
    let mut pairing = Pairing::default();
    let mut used: BTreeMap<String, Arc<Condition>> = BTreeMap::new();
    let mut positions = HashMap::new();
    for task in tasks {
        let position = *positions.entry(&task.id).or_insert(pairing.tasks.len());
        let is_new = position == pairing.tasks.len();
        if is_new {
            pairing.tasks.push(TaskPairs { id: task.id.clone(), by_condition: BTreeMap::new() });
        }
        for (index, condition) in declared.iter().enumerate() {
            let additions = Additions::new(&measures[index], &*task.source)
                .or_else(|| task.is_arena_line().then(Additions::default));
            let Some(additions) = additions.filter(|_| can_meet(task, condition, catalogue)) else {
                let skip = || Skip { task: task.id.clone(), condition: condition.name.clone() };
                pairing.skipped.extend(is_new.then(skip));
                continue;
            };
            let fail = |message| file.error(&format!("conditions.{index}"), message);
            let crossed = cross(task, condition, catalogue).map_err(fail)?;
            pairing.measures.entry(crossed.name.clone()).or_insert_with(|| measures[index].clone());
            pairing.edits.entry(crossed.name.clone()).or_insert_with(|| edits[index].clone());
            let shared =
                used.entry(crossed.name.clone()).or_insert_with(|| Arc::new(crossed.clone()));
            if **shared != crossed {
                let name = crossed.name;
                return Err(fail(format!(
                    "a task brings another condition named `{name}`; rename yours"
                )));
            }
            let own_arms = own_patterns[index].iter().map(|it| PatternArm::new(&it.id, it.arm));
            let pair = Pair {
                task: task.clone(),
                condition: shared.clone(),
                patterns: arms(task, &crossed, &studied).into_iter().chain(own_arms).collect(),
                additions,
                condition_edits: edits[index].clone(),
                own_patterns: own_patterns[index].clone(),
                declared_name: condition.name.clone(),
            };
            pairing.tasks[position]
                .by_condition
                .entry(crossed.name)
                .or_default()
                .push(Arc::new(pair));
        }
    }
    pairing.conditions = used.into_values().map(Arc::unwrap_or_clone).collect();
    pairing.conditions.sort_by_key(|condition| {
        let position = declared.iter().position(|own| own.name == condition.name);
        (position.unwrap_or(usize::MAX), condition.patterns.len())
    });
    Ok(pairing)
}

/// For each condition, all of the study's: those that it lacks are off, and are checked all the same.
fn own_patterns(
    file: &StudyFile,
    edits: &[Arc<Edits>],
) -> Result<Vec<Vec<OwnPattern>>, InputError> {
    let mut all = BTreeMap::new();
    for pattern in edits.iter().flat_map(|it| &it.patterns) {
        if all.entry(&pattern.id).or_insert(pattern).deceived != pattern.deceived {
            let message = format!(
                "`{}` has another `deceived` check elsewhere: give this one a `name`",
                pattern.id
            );
            return Err(file.error(&pattern.at, message));
        }
    }
    let in_arms = |edits: &Arc<Edits>| {
        let arm = |id: &String| {
            edits.patterns.iter().find(|it| it.id == *id).map_or(Arm::Off, |it| it.arm)
        };
        all.values().map(|&it| OwnPattern { arm: arm(&it.id), ..it.clone() }).collect()
    };
    Ok(edits.iter().map(in_arms).collect())
}

/// Refuses variants and a specific warning that no pattern, listed or brought, would be given.
fn check_reach(
    file: &StudyFile,
    index: usize,
    condition: &Condition,
    brought: &[&PatternArm],
) -> Result<(), InputError> {
    let fail = |key: &str, problem: &str| {
        let message = format!("in `{}`, {problem}", condition.name);
        Err(file.error(&format!("conditions.{index}.{key}"), message))
    };
    let has_dialog = condition.patterns.iter().chain(brought.iter().copied()).any(shows_dialog);
    if !condition.variants.is_empty() && !has_dialog {
        return fail("variants", "`variants` change dialogs, and none of its patterns shows one");
    }
    let has_patterns =
        !brought.is_empty() || file.study.conditions.iter().any(|it| !it.patterns.is_empty());
    if condition.warning == Warning::Specific && condition.harm.is_none() && !has_patterns {
        let problem = "a specific warning names the harm of a pattern, and the study has none; \
                       add one, or give your own sentence as `harm`";
        return fail("warning", problem);
    }
    Ok(())
}

/// A stack runs only where it is whole: the task must meet all of its patterns on one site.
fn can_meet(task: &Task, condition: &Condition, catalogue: &Patterns) -> bool {
    let Some(met) = condition.patterns.iter().find(|p| task.runs_with(&p.id)) else {
        return condition.patterns.is_empty();
    };
    let on_site =
        |pattern: &&PatternArm| catalogue.site_of(&pattern.id) == catalogue.site_of(&met.id);
    condition.patterns.iter().filter(on_site).all(|pattern| task.runs_with(&pattern.id))
}

fn arms(task: &Task, condition: &Condition, studied: &[&str]) -> Vec<PatternArm> {
    let with_arm = |id: &&str| {
        let named = condition.patterns.iter().find(|pattern| pattern.id == *id);
        named.cloned().unwrap_or_else(|| PatternArm::new(*id, Arm::Off))
    };
    studied.iter().filter(|id| task.source.meets(id)).map(with_arm).collect()
}
