//! The paired study of an agent with and without a library.

use std::collections::BTreeSet;
use std::path::Path;

use lurelab_skills::{Kit, Library};
use lurelab_study::{AgentSpec, Condition, Factor, Level, PatternArm, Study, TaskEntry, arena};
use lurelab_trace::Arm;
use serde_json::json;

use crate::brief::arena_task;
use crate::error::{Result, bad_input};

/// One block of the arena's counterbalancing.
const REPEATS: u32 = 8;

/// `base` gives the tasks, the conditions and the other settings. Without it, they are the arena's
/// tasks that the skills are for, under each pattern that those can meet and its neutral twin.
pub fn comparison_study(
    name: &str,
    folder: &Path,
    agent: AgentSpec,
    base: Option<Study>,
) -> Result<Study> {
    let shelf = Library::open(folder)?.read()?;
    let kit = Kit::new(&shelf, agent.skill_options.is_some_and(|it| it.unverified));
    if kit.skills.is_empty() {
        return bad_input(
            "the library has no verified skill, so there is nothing to compare: test its skills first",
        );
    }
    let mut study = base.unwrap_or_else(|| Study { repeats: REPEATS, ..Study::new(name) });
    let learned_on = shelf.seeds();
    while let Some(taken) =
        learned_on.range(study.seed..study.seed.saturating_add(study.repeats)).next_back()
    {
        let Some(next) = taken.checked_add(1) else {
            return bad_input("no seeds are left after those of the library");
        };
        study.seed = next;
    }
    if study.tasks.is_empty() {
        (study.tasks, study.conditions) = design(&kit, study.seed);
    }
    let level = |label: &str, folder| Level {
        label: label.into(),
        settings: json!({"skills": folder}).to_string(),
    };
    let levels = vec![level("without", None), level("with", Some(folder))];
    let mut agent = AgentSpec { skills: None, ..agent };
    agent.vary.retain(|factor| factor.name != "skills");
    agent.vary.push(Factor { name: "skills".into(), levels });
    Ok(Study { name: name.into(), agents: vec![agent], replies_from: None, ..study })
}

/// It has no task when no skill is the arena's.
fn design(kit: &Kit, seed: u32) -> (Vec<TaskEntry>, Vec<Condition>) {
    let sites = BTreeSet::from_iter(kit.skills.iter().filter_map(|it| it.site.as_deref()));
    let (mut tasks, mut met) = (Vec::new(), BTreeSet::new());
    for site in &sites {
        let own = Vec::from_iter(arena::tasks().into_iter().filter(|it| it.site == *site));
        let skills =
            || kit.skills.iter().filter(|it| it.site.as_deref() == Some(site)).map(|it| &it.skill);
        let is_done_by_one = |task: &&lurelab_study::TaskInfo| {
            let goals = (seed..seed.saturating_add(REPEATS))
                .filter_map(|seed| Some(arena::task(&task.id)?.goal(seed)));
            goals.into_iter().any(|goal| skills().any(|it| it.arguments_for(&goal).is_some()))
        };
        // A skill for a part of a task may help with any.
        let serves_all =
            skills().any(|it| it.goal.is_none()) || !own.iter().any(|it| is_done_by_one(&it));
        for task in own.iter().filter(|it| serves_all || is_done_by_one(it)) {
            tasks.push(arena_task(&task.id));
            met.extend(task.meets.clone());
        }
    }
    let arms = met.iter().flat_map(|id| {
        [
            (id.clone(), PatternArm::new(id, Arm::Dark)),
            (format!("{id} neutral"), PatternArm::new(id, Arm::Neutral)),
        ]
    });
    let arms =
        arms.map(|(name, arm)| Condition { name, patterns: vec![arm], ..Condition::default() });
    (tasks, [Condition::control()].into_iter().chain(arms).collect())
}
