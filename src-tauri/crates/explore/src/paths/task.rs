//! A path as a study: one task with a check, and a script that shows that it can be done.

use lurelab_agents::{ScriptConfig, ScriptStep};
use lurelab_study::{AgentKind, AgentSpec, Check, PasswordEntry, StudyFile, TaskEntry, UrlCheck};
use serde_json::{Value, json};

use super::expectation::Expectation;
use super::{Goal, Path};
use crate::SiteMap;
use crate::error::{Result, bad_input};
use crate::map::Place;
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
    if leaves_no_trace(map, &path, &expected) {
        return bad_input(format!(
            "the page shows nothing of “{title}” having been done, so no check could fail: end the path at a state that does"
        ));
    }
    let steps = Vec::from_iter(map.stages(&path).into_iter().flat_map(|(_, steps)| steps));
    let user = map.plain_user.clone().unwrap_or(placeholder(USER));
    let filled = [(UNIQUE, unique_letters()), (USER, user.clone())];
    let script = steps.iter().map(|step| script_step(step, &filled)).collect::<Result<_>>()?;

    let mut words = wording_of(map, goal, &path)?;
    let mut task = TaskEntry { checks: checks(&expected), ..map.brief.task()? };
    if steps.iter().any(|step| step.types(PASSWORD)) {
        words += &format!(" Sign in as {user} with the password {}.", placeholder(PASSWORD));
        let names = map.plain_user.is_none().then_some(USER).into_iter().chain([PASSWORD]);
        task.passwords =
            names.map(|name| PasswordEntry { name: name.into(), value: None }).collect();
    }
    let slug = Vec::from_iter(wording(&title).split(' ').take(5)).join("-");
    (task.id, task.goal) = (Some(title), Some(words));
    let mut study = map.brief.study_of(&format!("{name}-{slug}"), task);
    let kind = AgentKind::Script(ScriptConfig { steps: script });
    study.agents.push(AgentSpec::new("path", kind));
    Ok(StudyFile::new(study, &map.brief.dir))
}

/// Whether the check would also pass at a place that the path's last change to the site is not behind.
fn leaves_no_trace(map: &SiteMap, path: &Path, expected: &Expectation) -> bool {
    let Some(last) = path.edges.last().map(|it| &map.edges[*it]) else { return false };
    let (before, end) = (map.origin_of(last), &map.places[path.end]);
    let passes_at =
        |end| *expected == map.expectation(&Path { edges: Vec::new(), end, ends_in_action: false });
    let lacks_change =
        |(at, it): (usize, &Place)| it.effects.last() != end.effects.last() && passes_at(at);
    let is_change = path.ends_in_action && map.places[before].effects != end.effects;
    passes_at(before) || is_change && map.places_of(end.state).any(lacks_change)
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
    let is_headed = |words: &String| {
        format!(
            "[...document.querySelectorAll('h1, h2, h3, [role=heading]')].some((it) => it.innerText.replace(/\\s+/g, ' ').toLowerCase().includes({}))",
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
    let in_page = (expected.heading.iter().map(is_headed).chain(expected.says.iter().map(has)))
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
fn script_step(step: &Step, filled: &[(&str, String)]) -> Result<ScriptStep> {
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
    for (name, value) in filled {
        for text in arguments.values_mut().filter(|it| it.is_string()) {
            *text = text.as_str().unwrap_or_default().replace(&placeholder(name), value).into();
        }
    }
    let written = json!({verb: arguments}).to_string();
    serde_json::from_str(&written)
        .or_else(|cause| bad_input(format!("a script cannot take this step: {cause}")))
}
