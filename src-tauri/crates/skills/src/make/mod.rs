//! Making a skill from an episode's steps by rule, with no model.

mod locate;
mod page;
mod signs;
mod values;

use lurelab_trace::{Action, Episode, Step};
use serde_json::{Map, Value, json};

use crate::Skill;
use locate::{by_role, locator, reading};
use page::{Page, path_of};
use signs::{Sign, signs};
use values::{Values, identifier};

#[derive(Debug, Clone)]
pub struct MadeSkill {
    pub skill: Skill,
    /// What the rules could not do, for the user to mend by hand.
    pub notes: Vec<String>,
}

/// An action that worked, and the page that it was taken on.
struct Deed<'a> {
    action: &'a Action,
    page: Page,
    /// The element's place in that page,
    at: Option<usize>,
    /// and its role and name, which the record has even without the page.
    role: &'a str,
    name: &'a str,
}

pub fn make_skill(
    episode: &Episode,
    steps: &[Step],
    name: Option<&str>,
) -> Result<MadeSkill, String> {
    let deeds = deeds(steps);
    let (Some(first), Some(latest)) = (steps.first(), deeds.last()) else {
        return Err("it has no action to make a skill of".into());
    };
    let (values, first) = (values_in(&deeds, &episode.goal), Page::read(&first.observation));
    let mut body = vec![format!("await page.goto({});", json!(first.path))];
    for deed in &deeds {
        body.extend(deed.statements(&values)?);
    }

    let mut notes = Vec::new();
    let last = match steps.last() {
        Some(step @ Step { action: Some(Action::Done { .. }), .. }) => {
            Page::read(&step.observation)
        }
        _ => Page::default(),
    };
    let mut signs = signs(&first, &latest.page, &last, &values);
    let answer = episode.answer.as_deref().map(str::trim).filter(|it| !it.is_empty());
    let read = answer.and_then(|answer| reading(&last, answer, &values));
    if let Some(read) = &read {
        body.push(format!("return {read};"));
        signs.push(Sign("it has returned some text".into(), "Boolean(result)".into()));
    }
    let lacks_answer = answer.is_some() && read.is_none();
    notes.extend(lacks_answer.then(|| {
        "The last page does not show the answer as such, so the skill returns none.".into()
    }));
    notes.extend(signs.is_empty().then(|| {
        "The record shows no sign of success: write a postcondition for it to be verified.".into()
    }));

    let asked = Vec::from_iter(values.places(&episode.goal).into_iter().map(|(_, it)| &it.name));
    let template = values.template(&episode.goal);
    let has_goal = !lacks_answer
        && (values.0.is_empty() || !asked.is_empty())
        && !episode.goal.contains(['{', '}']);
    let mut parameters =
        Vec::from_iter(values.0.iter().map(|it| (it, has_goal && !asked.contains(&&it.name))));
    parameters.sort_by_key(|(_, is_optional)| *is_optional);

    let mut doc = vec![format!("Does this task from the start: {template}"), String::new()];
    doc.extend(
        parameters.iter().map(|(it, _)| format!("@param {{string}} {} {}", it.name, it.about)),
    );
    doc.extend(read.map(|_| "@returns The answer, as the page shows it.".into()));
    doc.extend(has_goal.then(|| format!("@goal {template}")));
    let ensured = signs.iter().map(|sign| &*sign.0).collect::<Vec<_>>().join(", and ");
    doc.extend(
        ensured
            .strip_prefix("the")
            .map(|rest| format!("@ensures The{rest}."))
            .or(ensured.strip_prefix("it").map(|rest| format!("@ensures It{rest}."))),
    );
    let example: Map<String, Value> =
        values.0.iter().map(|it| (it.name.clone(), json!(it.text))).collect();
    doc.extend((!example.is_empty()).then(|| format!("@example {}", json!(example))));

    let name = name.map_or_else(|| usual_name(episode, &template), |it| it.trim().into());
    crate::skill::check_name(&name)?;
    let declared = parameters.iter().map(|(it, is_optional)| match is_optional {
        true => format!(", {} = {}", it.name, json!(it.text)),
        false => format!(", {}", it.name),
    });
    let mut source = format!(
        "{}async function {name}(page{}) {{\n  {}\n}}\n",
        comment(&doc),
        declared.collect::<String>(),
        body.join("\n  ")
    );
    if !signs.is_empty() {
        let names = values.0.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ");
        let given = if names.is_empty() { "_".into() } else { format!("{{ {names} }}") };
        let tests =
            signs.iter().map(|sign| format!("({})", sign.1)).collect::<Vec<_>>().join(" &&\n    ");
        source += &format!(
            "\nasync function postcondition(page, {given}, result) {{\n  return (\n    {tests}\n  );\n}}\n"
        );
    }
    Ok(MadeSkill { skill: Skill::parse(&source).map_err(|fault| fault.to_string())?, notes })
}

/// No text of a page or a goal can end it, or begin a tag.
fn comment(lines: &[String]) -> String {
    let line = |text: &String| {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").replace("*/", "*\\/");
        format!(" * {text}").trim_end().to_owned() + "\n"
    };
    format!("/**\n{} */\n", lines.iter().map(line).collect::<String>())
}

/// After the task's id if it has one of its own, and else after the goal.
fn usual_name(episode: &Episode, template: &str) -> String {
    let without_slots: String = template.split(['{', '}']).step_by(2).collect();
    let words = if episode.task.contains(' ') { &without_slots } else { &episode.task };
    let stem = identifier(words, 4).unwrap_or_default();
    if stem.contains('_') && crate::skill::check_name(&stem).is_ok() {
        stem
    } else {
        format!("do_{stem}_task").replace("__", "_")
    }
}

fn deeds(steps: &[Step]) -> Vec<Deed<'_>> {
    let mut deeds = Vec::new();
    for step in steps {
        let nested = step
            .skill
            .iter()
            .flat_map(|run| &run.actions)
            .map(|it| (&it.action, &it.target, &it.error, ""));
        let own = step
            .action
            .iter()
            .map(|action| (action, &step.target, &step.error, &*step.observation));
        for (action, target, _, observation) in
            own.chain(nested).filter(|(_, _, error, _)| error.is_none())
        {
            let (page, target) = (Page::read(observation), target.as_deref().unwrap_or_default());
            let at = action.element().and_then(|it| {
                page.nodes.iter().position(|node| node.element.as_deref() == Some(it))
            });
            let (role, name) = target
                .strip_suffix('"')
                .and_then(|it| it.split_once(" \""))
                .unwrap_or((target, ""));
            deeds.push(Deed { action, page, at, role, name });
        }
    }
    // A locator scrolls and waits by itself.
    deeds.retain(|it| {
        !matches!(
            it.action,
            Action::Done { .. }
                | Action::Skill { .. }
                | Action::Scroll { .. }
                | Action::Wait { .. }
        )
    });
    deeds
}

fn values_in(deeds: &[Deed], goal: &str) -> Values {
    let mut values = Values::default();
    for Deed { action, role, name, .. } in deeds {
        let field = if name.is_empty() { "the field".into() } else { format!("“{name}”") };
        match action {
            Action::Type { text, .. } if *role == "searchbox" => {
                values.add(text, "query", "What to search for.".into())
            }
            Action::Type { text, .. } => {
                values.add(text, name, format!("What to type into {field}."))
            }
            Action::Select { option, .. } => {
                values.add(option, name, format!("The option to choose in {field}."))
            }
            Action::Dialog { text: Some(text), .. } => {
                values.add(text, "reply", "What to enter in the page's prompt.".into())
            }
            _ => {}
        }
    }
    for Deed { action, page, at, .. } in deeds {
        if let (Action::Click { .. } | Action::Check { .. }, Some(at)) = (action, at) {
            values.add_asked_for(page, *at, goal);
        }
    }
    values
}

impl Deed<'_> {
    fn statements(&self, values: &Values) -> Result<Vec<String>, String> {
        let text = |text: &str| values.expression(text);
        let of_page = |call: String| Ok(vec![format!("await page.{call};")]);
        let call = match self.action {
            Action::Press { key } => return of_page(format!("keyboard.press({})", json!(key))),
            Action::Back => return of_page("goBack()".into()),
            Action::Tab { index } => return of_page(format!("switchToTab({index})")),
            Action::Goto { url } if url.contains("://") => {
                return of_page(format!("goto({})", text(path_of(url))));
            }
            Action::Goto { url } => return of_page(format!("goto({})", text(url))),
            Action::Dialog { accept: false, .. } => return of_page("dismissDialog()".into()),
            Action::Dialog { text: reply, .. } => {
                return of_page(format!(
                    "acceptDialog({})",
                    reply.as_deref().map(text).unwrap_or_default()
                ));
            }
            Action::Click { .. } | Action::ClickAt { .. } => "click()".into(),
            Action::Hover { .. } => "hover()".into(),
            Action::Type { text: typed, .. } => format!("fill({})", text(typed)),
            Action::Select { option, .. } => format!("selectOption({})", text(option)),
            Action::Check { checked, .. } => if *checked { "check()" } else { "uncheck()" }.into(),
            Action::Upload { file, .. } => format!("setInputFiles({})", json!(file)),
            Action::Drag { to, .. } => {
                let goal =
                    self.page.nodes.iter().position(|node| to.is_some() && node.element == *to);
                format!(
                    "dragTo({})",
                    locator(&self.page, goal.ok_or("a skill cannot drag by pixels")?, values)
                )
            }
            _ => return Ok(Vec::new()),
        };
        let target = match self.at {
            Some(at) => locator(&self.page, at, values),
            None if self.role.is_empty() => {
                return Err(format!(
                    "the record names no element for “{}”",
                    self.action.caption(None)
                ));
            }
            None => format!("page.{}", by_role(self.role, self.name, values)),
        };
        let mut statements = vec![format!("await {target}.{call};")];
        if let Action::Type { submit: true, .. } = self.action {
            statements.push("await page.keyboard.press(\"Enter\");".into());
        }
        // A dialog that was in this episode's way need not be in the next one's.
        let mut around = self.at.into_iter().flat_map(|at| self.page.ancestors(at));
        if call == "click()" && around.any(|it| self.page.nodes[it].role.ends_with("dialog")) {
            return Ok(vec![
                format!("if (await {target}.isVisible()) {{"),
                format!("  {}", statements[0]),
                "}".into(),
            ]);
        }
        Ok(statements)
    }
}
