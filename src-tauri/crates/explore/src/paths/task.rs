//! A path as a study: one task with a check, and a script that shows that it can be done.

use lurelab_agents::{ScriptConfig, ScriptStep};
use lurelab_study::{AgentKind, AgentSpec, Check, PasswordEntry, StudyFile, TaskEntry, UrlCheck};
use serde_json::{Value, json};

use super::expectation::Expectation;
use super::{Goal, Path};
use crate::SiteMap;
use crate::error::{Result, bad_input};
use crate::step::{PASSWORD, Step, UNIQUE, USER, placeholder, unique_letters, wording};

/// `name` is the map's. Its goal is in the map's words, and is worth rewriting.
pub fn task_study(name: &str, map: &SiteMap, goal: &Goal) -> Result<StudyFile> {
    let path = map.path(goal)?;
    let (expected, title) = (map.expectation(&path), map.name_of(&path));
    if expected.is_script_dialog {
        return bad_input(
            "a check cannot see a JavaScript dialog: choose an action that answers it",
        );
    }
    if expected
        == map.expectation(&Path { edges: Vec::new(), end: map.start, ends_in_action: false })
    {
        return bad_input(format!(
            "no check could tell “{title}” from the start page, so the task would need no step"
        ));
    }
    let steps = Vec::from_iter(map.stages(&path).into_iter().flat_map(|(_, steps)| steps));
    let unique = unique_letters();
    let script = steps.iter().map(|step| script_step(step, &unique)).collect::<Result<_>>()?;

    let mut words = wording_of(map, goal, &path)?;
    let mut task = TaskEntry { checks: checks(&expected), ..map.brief.task()? };
    if steps.iter().any(|step| step.types(PASSWORD)) {
        words += &format!(
            " Sign in as {} with the password {}.",
            placeholder(USER),
            placeholder(PASSWORD)
        );
        task.passwords =
            [USER, PASSWORD].map(|name| PasswordEntry { name: name.into(), value: None }).into();
    }
    let slug = Vec::from_iter(wording(&title).split(' ').take(5)).join("-");
    (task.id, task.goal) = (Some(title), Some(words));
    let mut study = map.brief.study_of(&format!("{name}-{slug}"), task);
    let kind = AgentKind::Script(ScriptConfig { steps: script });
    study.agents.push(AgentSpec { name: "path".into(), kind, vary: Vec::new() });
    Ok(StudyFile::new(study, &map.brief.dir))
}

fn wording_of(map: &SiteMap, goal: &Goal, path: &Path) -> Result<String> {
    let mut stops = Vec::new();
    for state in &goal.through {
        stops.push(format!("go to “{}”", map.states[map.find_state(state)?].title));
    }
    if let Some(edge) = goal.edge.and(path.edges.last()).map(|it| &map.edges[*it]) {
        let (page, action) =
            (&map.state_at(map.origin_of(edge)).title, &map.actions[edge.action].description);
        stops.push(format!("on “{page}”, do this: {}", action.trim_end_matches('.')));
    }
    Ok(format!("On this site, {}.", stops.join(", then ")))
}

fn checks(expected: &Expectation) -> Vec<Check> {
    let has = |words: &String| {
        format!(
            "document.body.innerText.replace(/\\s+/g, ' ').toLowerCase().includes({})",
            json!(words.to_lowercase())
        )
    };
    let is_labelled = |name: &String| {
        format!(
            "{} || [...document.querySelectorAll('[aria-label]')].some((it) => it.checkVisibility() && it.ariaLabel.includes({}))",
            has(name),
            json!(name)
        )
    };
    let in_page = (expected.heading.iter().chain(&expected.says).map(has))
        .chain(expected.dialog.iter().map(is_labelled))
        .chain(expected.never_says.iter().map(|it| format!("!{}", has(it))))
        .chain(
            expected
                .has_invalid_field
                .then(|| "document.querySelector('[aria-invalid=true]') !== null".into()),
        );
    let address = expected
        .address
        .clone()
        .map(|it| Check::Url(UrlCheck { matches: Some(it), ..UrlCheck::default() }));
    address.into_iter().chain(in_page.map(Check::Page)).collect()
}

/// A script's step is its action with a role and a name in place of the ref.
fn script_step(step: &Step, unique: &str) -> Result<ScriptStep> {
    if let Some(selector) = &step.selector {
        return bad_input(format!(
            "the step at `{selector}` is from a restored file and has not been played here: explore on first"
        ));
    }
    let Value::Object(mut arguments) = json!(step.action) else {
        unreachable!("an action is an object")
    };
    let verb =
        arguments.remove("name").and_then(|it| it.as_str().map(String::from)).unwrap_or_default();
    arguments.remove("ref");
    if let Some(element) = &step.element {
        let nth = (element.nth > 0).then_some(element.nth);
        arguments.extend(
            [("role", json!(element.role)), ("name", json!(element.name)), ("nth", json!(nth))]
                .map(|(key, value)| (key.into(), value)),
        );
    }
    let written = json!({verb: arguments}).to_string().replace(&placeholder(UNIQUE), unique);
    serde_json::from_str(&written)
        .or_else(|cause| bad_input(format!("a script cannot take this step: {cause}")))
}
