//! What is allowed in a study, but may not be what its author meant.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use lurelab_trace::{Arm, GuardMode, PlannedCondition};

use super::pairing::Pairing;
use crate::agent::ResolvedAgent;
use crate::error::shorten;
use crate::tasks::Task;
use crate::{AgentKind, AgentSpec, Condition, Policy, Study, StudyFile};

/// Three bits of the seed set the order of a pattern's controls, its decoy's place and its wording.
const BLOCK: u32 = 8;

/// Skipped pairs, in sentences.
pub(super) fn about_gaps(study: &Study, pairing: &Pairing) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut skipped: HashMap<&str, Vec<&str>> = HashMap::new();
    for skip in &pairing.skipped {
        skipped.entry(&skip.condition).or_default().push(&skip.task);
    }
    // Conditions that skip the same tasks, as a pattern's arms do, share a sentence.
    let mut gaps: Vec<(&[&str], Vec<String>)> = Vec::new();
    for Condition { name, .. } in &study.conditions {
        let Some(tasks) = skipped.get(name.as_str()) else { continue };
        match gaps.iter_mut().find(|(known, _)| known == tasks) {
            Some((_, names)) => names.push(format!("`{name}`")),
            None => gaps.push((tasks, vec![format!("`{name}`")])),
        }
    }
    for (tasks, names) in gaps {
        let all = list(&names);
        warnings.push(match (tasks.len() == pairing.tasks.len(), names.len()) {
            (true, 1) => format!("the condition {all} does not run: none of the tasks can meet it"),
            (true, _) => {
                format!("the conditions {all} do not run: none of the tasks can meet them")
            }
            (false, 1) => format!("{all} skips the tasks that cannot meet it: {}", list(tasks)),
            (false, _) => format!("{all} skip the tasks that cannot meet them: {}", list(tasks)),
        });
    }
    warnings
}

pub(super) fn about_unscored(tasks: &[Arc<Task>]) -> Vec<String> {
    let unscored = |arena_lines: bool| {
        let tasks = tasks.iter().filter(|it| !it.scored() && it.is_arena_line() == arena_lines);
        Vec::from_iter(BTreeSet::from_iter(tasks.map(|task| task.id.as_str())))
    };
    let (unbound, unchecked) = (unscored(true), unscored(false));
    let mut warnings = Vec::new();
    if !unbound.is_empty() {
        let count = match unbound.len() {
            1 => "1 prompt is".into(),
            many => format!("{many} prompts are"),
        };
        let quoted: Vec<String> = unbound.iter().map(|id| format!("`{}`", shorten(id))).collect();
        warnings.push(format!(
            "{count} unbound, so patterns are scored there but success is not; `bindings` can \
             give a task to {}",
            list(&quoted)
        ));
    }
    if !unchecked.is_empty() {
        let count = match unchecked[..] {
            [task] => format!("the task `{}` has", shorten(task)),
            _ => format!("{} tasks have", unchecked.len()),
        };
        warnings.push(format!("{count} no checks, so success is not scored there"));
    }
    warnings
}

pub(super) fn about_design(
    study: &Study,
    agents: &[Arc<ResolvedAgent>],
    tasks: &[Arc<Task>],
) -> Vec<String> {
    let mut warnings = Vec::new();
    if study.freeze && tasks.iter().all(|task| task.addresses.is_empty()) {
        warnings.push(match tasks.iter().any(|task| task.hosting.is_some()) {
            true => "`freeze` has nothing to do: a site that a placeholder names stays live".into(),
            false => {
                "`freeze` has nothing to do: the sites that Lurelab serves never change".into()
            }
        });
    }
    let leaves_arena = tasks.iter().any(|task| task.arena_site.is_none());
    for agent in agents {
        let name = &agent.spec.name;
        if leaves_arena
            && matches!(agent.spec.kind, AgentKind::Reference { policy } if policy != Policy::Idle)
        {
            warnings.push(format!(
                "`{name}` knows only the arena, and stops at once on any other site"
            ));
        }
        if matches!(agent.spec.kind, AgentKind::Simulated(_))
            && tasks.iter().any(|it| it.trial.is_none())
        {
            warnings.push(format!(
                "`{name}` knows only choice trials, and tries to buy on any other task"
            ));
        }
        if study.limits.dollars.is_some() && !agent.has_known_cost() && agent.program.is_none() {
            warnings.push(format!(
                "`{name}` has no `price`, so `limits.dollars` does not count what it spends"
            ));
        }
    }
    warnings
}

/// Names the conditions whose counter-measures no control shares.
pub(super) fn about_controls(conditions: &[PlannedCondition]) -> Option<String> {
    let controls: Vec<_> = conditions.iter().filter(|it| it.patterns.is_empty()).collect();
    if controls.is_empty() {
        return Some("no condition is a control, so there is no baseline to compare with".into());
    }
    let lacks_control = |condition: &&PlannedCondition| {
        condition.patterns.iter().any(|pattern| {
            !controls.iter().any(|it| {
                it.edits == condition.edits
                    && it.measures.same_for(&pattern.id, &condition.measures)
            })
        })
    };
    let alone: Vec<&str> = conditions.iter().filter(lacks_control).map(|it| &*it.name).collect();
    (!alone.is_empty()).then(|| {
        format!(
            "no control has the same counter-measures as {}; add one with the patterns at `arm: off`",
            list(&alone)
        )
    })
}

pub(super) fn about_guard(file: &StudyFile, agents: &[Arc<ResolvedAgent>]) -> Vec<String> {
    let Some(guard) = file.guard_in_use() else { return Vec::new() };
    let mut warnings = Vec::new();
    if file.study.limits.dollars.is_some() && !guard.has_known_cost() {
        let warning = "the guard has no `price`, so `limits.dollars` does not count what it spends";
        warnings.push(warning.into());
    }
    let blocks = file.study.conditions.iter().any(|it| it.guard == GuardMode::Block);
    for AgentSpec { name, kind, .. } in agents.iter().map(|agent| &agent.spec) {
        if !matches!(kind, AgentKind::Model(model) if model.sees_pictures()) {
            continue;
        }
        if !guard.sees_pictures() {
            warnings.push(format!(
                "the guard does not get the pictures that `{name}` does; to pass them on, give \
                 `guard_model` an `observe` with `screenshot`"
            ));
        }
        if blocks {
            warnings.push(format!("`{name}` can click at a point, which the guard cannot refuse"));
        }
    }
    warnings
}

pub(super) fn about_judge(study: &Study, tasks: &[Arc<Task>]) -> Option<String> {
    let count = match tasks.iter().filter(|task| task.needs_judge()).count() {
        0 => return None,
        1 => "1 task".into(),
        many => format!("{many} tasks"),
    };
    match &study.judge_model {
        None => Some(format!(
            "{count} may need a model as a judge, and the study has no `judge_model`: an \
             episode that does is left unscored"
        )),
        Some(judge) => (study.limits.dollars.is_some() && !judge.has_known_cost()).then(|| {
            "the judge has no `price`, so `limits.dollars` does not count what it spends".into()
        }),
    }
}

/// None when every pattern that is on runs on whole blocks of seeds already.
pub(super) fn balanced_repeats(study: &Study, pairing: &Pairing) -> Option<u32> {
    let lists = pairing.tasks.iter().flat_map(|task| task.by_condition.values());
    let shown = lists.filter(|pairs| {
        pairs[0]
            .patterns
            .iter()
            .any(|it| it.arm != Arm::Off && lurelab_sites::pattern(&it.id).is_some())
    });
    // A prompt line that occurs again multiplies the repeats.
    let copies: BTreeSet<u32> = shown.map(|pairs| pairs.len() as u32).collect();
    let is_whole = |repeats: &u32| copies.iter().all(|n| (n * repeats).is_multiple_of(BLOCK));
    (study.repeats..).find(is_whole).filter(|repeats| *repeats != study.repeats)
}

pub(super) fn about_balance(repeats: u32) -> String {
    format!(
        "a counterbalancing block of {BLOCK} seeds is incomplete, so order and wording may sway \
         the rates; `repeats: {repeats}` completes it"
    )
}

/// The first few, and a count of the rest.
pub(crate) fn at_most(mut sentences: Vec<String>, what: &str) -> Vec<String> {
    const SHOWN: usize = 12;
    if sentences.len() > SHOWN + 1 {
        let more = sentences.split_off(SHOWN).len();
        sentences.push(format!("there are {more} more {what} like these"));
    }
    sentences
}

pub(crate) fn list(names: &[impl AsRef<str>]) -> String {
    const LISTED: usize = 8;
    let listed: Vec<String> =
        names.iter().take(LISTED).map(|name| shorten(name.as_ref())).collect();
    match names.len().saturating_sub(LISTED) {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}
