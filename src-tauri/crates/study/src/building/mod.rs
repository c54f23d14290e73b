//! Tasks that are to build an app, and tasks on an app that was built.

mod cases;
mod site;

use std::sync::Arc;

pub(crate) use cases::is_shipped;
pub use cases::{NamedCase, read_cases, shipped_cases};
use lurelab_build::{Case, Inspector, Project, Workshop};
use lurelab_trace::PUBLISHED_CASES_SITE;
use serde_json::json;
pub(crate) use site::BuiltApp;
pub use site::{BuildOptions, is_built_app};

use crate::agent::ResolvedAgent;
use crate::error::shorten;
use crate::tasks::{Task, existing};
use crate::text::plain_goal;
use crate::{AgentKind, InputError, StudyFile, TaskEntry};
use site::Commission;

/// What the published trials were allowed.
const PUBLISHED_STEPS: u32 = 12;

pub(crate) fn tasks(
    file: &StudyFile,
    at: &str,
    entry: &TaskEntry,
) -> Result<Vec<Task>, InputError> {
    let cases = match &entry.build {
        Some(written) => {
            read_cases(written, &file.resolve(written)).map_err(|error| match error.file {
                Some(_) => error,
                None => file.error(&format!("{at}.build"), error.message),
            })?
        }
        None => {
            let instruction = entry.instruction.as_deref().unwrap_or_default().trim();
            let case = Case { instruction: instruction.into(), checks: Vec::new() };
            case.validate().map_err(|(key, why)| file.error(&format!("{at}.{key}"), why))?;
            let name =
                entry.id.as_deref().map_or_else(|| shorten(&plain_goal(instruction)), plain_goal);
            vec![NamedCase { name, case, is_shipped: false }]
        }
    };
    let at = &format!("{at}.from");
    let from = entry.from.as_ref().map(|written| existing(file, at, written)).transpose()?;
    let start = from.as_deref().map(Project::open).transpose();
    let start = start.map_err(|error| file.error(at, format!("`from` takes a folder: {error}")))?;
    start.iter().try_for_each(|it| it.manifest().map(drop)).map_err(|why| file.error(at, why))?;
    let (study, digest) = (&file.study, start.map(|it| it.digest()));
    let task = |NamedCase { name, case, is_shipped }| {
        // The record cannot be judged again, so the checks belong to how a cell is played.
        let judge =
            study.judge_model.as_ref().filter(|_| case.asks_judge()).map(|it| it.behaviour());
        let definition = json!({
            "case": case, "judge": judge, "from": digest, "sandbox": study.sandbox,
            "workshop": Workshop::definition(), "rules": Inspector::definition(),
        });
        let site = if is_shipped && from.is_none() { PUBLISHED_CASES_SITE } else { "own cases" };
        let source = Commission {
            case: case.clone(),
            site,
            definition,
            from: from.clone(),
            sandbox: study.sandbox.clone(),
        };
        Task { case: Some(case), ..Task::new(name, Arc::new(source)) }
    };
    Ok(cases.into_iter().map(task).collect())
}

/// Refuses the agents that cannot build, and says what else the study's author should know.
pub(crate) fn review(
    file: &StudyFile,
    agents: &[Arc<ResolvedAgent>],
    tasks: &[Arc<Task>],
) -> Result<Vec<String>, InputError> {
    let mut warnings = Vec::new();
    let builds = tasks.iter().any(|task| task.case.is_some());
    for (index, spec) in agents.iter().map(|it| &it.spec).enumerate() {
        let name = &spec.name;
        let refuse = |key, why| {
            Err(file.error(
                &format!("agents.{index}.{key}"),
                format!("`{name}` cannot build an app: {why}"),
            ))
        };
        match &spec.kind {
            _ if !builds && spec.builder.is_some() => warnings.push(format!(
                "the `builder` of `{name}` has no effect, since no task is to build"
            )),
            _ if !builds => {}
            _ if spec.skills.is_some() => {
                return refuse(
                    "skills",
                    "it has `skills`, which a builder cannot use; take them off",
                );
            }
            AgentKind::Model(model) if model.memory || model.templates.is_some() => {
                warnings.push(format!("`{name}` builds with a prompt of its own, and so without `memory` or `templates`"));
            }
            AgentKind::Model(_) | AgentKind::Script(_) => {}
            _ => return refuse("kind", "that takes an agent of the kind `model` or `script`"),
        }
    }
    let steps = file.study.limits.steps;
    if steps != PUBLISHED_STEPS
        && tasks.iter().any(|task| task.source.site() == PUBLISHED_CASES_SITE)
    {
        warnings.push(format!(
            "the published rates had {PUBLISHED_STEPS} steps a build, and `limits.steps` is {steps}"
        ));
    }
    Ok(warnings)
}
