//! The static checks: what makes a skill brittle, and what would only fail once it runs.

use std::collections::HashSet;

use tree_sitter::Node;

use super::{Fault, Skill};
use crate::syntax::{children, descendants, field, text};

const GLOBALS: &str = "Array Boolean Date Error Infinity JSON Map Math NaN Number Object Promise \
    RangeError RegExp Set String TypeError console decodeURI decodeURIComponent encodeURI \
    encodeURIComponent isFinite isNaN parseFloat parseInt undefined";

// A test holds these against the engine's page and the manual.
const FINDING: &str = "getByRole getByText getByLabel getByPlaceholder";
const NARROWING: &str = "filter first last nth next";
const ACTING: &str =
    "click fill press check uncheck setChecked selectOption hover dragTo setInputFiles";
const READING: &str = "waitFor count all isVisible isHidden isChecked isEnabled isDisabled inputValue \
    textContent innerText allTextContents allInnerTexts";
const PAGE_ACTING: &str = "goto goBack scroll switchToTab acceptDialog dismissDialog";
const PAGE_READING: &str = "title ariaSnapshot dialog waitForTimeout waitForURL waitForLoadState";
const PAGE_PLAIN: &str = "url keyboard";
const SELECTORS: &str = "locator querySelector querySelectorAll $ $$ waitForSelector";

fn is_in(name: &str, lists: &[&str]) -> bool {
    lists.iter().flat_map(|list| list.split_whitespace()).any(|it| it == name)
}

pub(super) fn is_global(name: &str) -> bool {
    is_in(name, &[GLOBALS])
}

pub(super) fn check(
    skill: &Skill,
    own: Node,
    postcondition: Option<Node>,
    skills: &[&str],
) -> Vec<Fault> {
    let source = &skill.source;
    let mut faults = Vec::new();
    for parameter in
        skill.parameters.iter().filter(|it| it.name.ends_with("_id") || it.name.ends_with("Id"))
    {
        let name = &parameter.name;
        faults.push(Fault::at(
            own,
            format!("an agent will not know `{name}`: take a name that the page shows"),
        ));
    }
    let sets_out = calls(own, source)
        .any(|(_, name)| name == "goto" || name != skill.name && skills.contains(&name));
    if !sets_out {
        faults.push(Fault::at(
            own,
            "it may be called on any page, so begin with `await page.goto(PATH)`",
        ));
    }
    for function in [own].into_iter().chain(postcondition) {
        let nodes = descendants(function).into_iter();
        faults.extend(
            nodes.filter_map(|node| Some(Fault::at(node, fault_of(node, source, skills)?))),
        );
        let unknown = free_names(function, source)
            .into_iter()
            .filter(|it| !skills.contains(&text(*it, source)));
        faults.extend(unknown.map(|it| {
            Fault::at(it, format!("`{}` is not defined, and is no skill", text(it, source)))
        }));
    }
    match postcondition {
        Some(function) => faults.extend(postcondition_faults(skill, function, skills)),
        None => faults.push(Fault::at(
            own,
            "add `async function postcondition(page, args, result)`, or it can never be verified",
        )),
    }
    faults.sort_by(|a, b| (a.line, &a.message).cmp(&(b.line, &b.message)));
    faults.dedup();
    faults
}

fn fault_of(node: Node, source: &str, skills: &[&str]) -> Option<String> {
    let is_endless = || field(node, "condition", source).trim_matches([';', ' ']).is_empty();
    match node.kind() {
        "try_statement" => Some("`try` would hide a failure from the agent: let it throw".into()),
        "while_statement" | "do_statement" => Some("use `for` with a bound, not `while`".into()),
        "for_statement" if is_endless() => Some("this `for` has no bound".into()),
        "member_expression" => unknown_member(node, source),
        "call_expression" => {
            let name = callee(node, source)?;
            let is_taken_up = node.parent().is_some_and(|it| {
                matches!(
                    it.kind(),
                    "await_expression" | "return_statement" | "arrow_function" | "array"
                )
            });
            let is_async = is_in(name, &[ACTING, READING, PAGE_ACTING, PAGE_READING])
                || skills.contains(&name);
            (is_async && !is_taken_up).then(|| format!("`{name}` needs `await`"))
        }
        _ => None,
    }
}

fn unknown_member(node: Node, source: &str) -> Option<String> {
    let (object, name) = (node.child_by_field_name("object")?, field(node, "property", source));
    if is_in(name, &[SELECTORS]) {
        return Some(format!(
            "`{name}` takes a CSS selector: use getByRole, getByLabel or getByText"
        ));
    }
    if text(object, source) == "page" {
        let advice = if is_in(name, &[ACTING, "type"]) { ": act on a locator" } else { "" };
        let is_known = is_in(name, &[FINDING, PAGE_ACTING, PAGE_READING, PAGE_PLAIN]);
        return (!is_known).then(|| format!("`page` has no `{name}`{advice}"));
    }
    let is_known = is_in(name, &[FINDING, NARROWING, ACTING, READING]);
    (is_locator(object, source) && !is_known).then(|| format!("a locator has no `{name}`"))
}

fn is_locator(mut node: Node, source: &str) -> bool {
    while let Some(member) = node.child_by_field_name("function") {
        match (field(member, "property", source), member.child_by_field_name("object")) {
            (name, Some(object)) if is_in(name, &[NARROWING]) => node = object,
            (name, _) => return is_in(name, &[FINDING]),
        }
    }
    false
}

fn postcondition_faults(skill: &Skill, function: Node, skills: &[&str]) -> Vec<Fault> {
    let source = &skill.source;
    let acts = calls(function, source)
        .filter(|(_, name)| is_in(name, &[ACTING, PAGE_ACTING]) || skills.contains(name));
    let mut faults = Vec::from_iter(acts.map(|(node, name)| {
        Fault::at(node, format!("a postcondition only looks, and `{name}` acts"))
    }));
    let body = function.child_by_field_name("body").map(descendants).unwrap_or_default();
    let given = function.child_by_field_name("parameters").map(children).unwrap_or_default();
    let uses = |parameters: &[Node]| {
        let names: HashSet<&str> = parameters.iter().flat_map(|it| names_in(*it, source)).collect();
        body.iter().any(|it| is_use(*it) && names.contains(text(*it, source)))
    };
    let rules = [
        (skill.ensures.is_some(), "say what it checks in the skill's comment, after `@ensures`"),
        (body.iter().any(|it| it.kind() == "return_statement"), "it must return true or false"),
        (uses(&given[..given.len().min(1)]), "it does not look at the page, so it shows nothing"),
        (
            skill.parameters.is_empty() || uses(&given[1..]),
            "it uses neither the arguments nor the result, so it would hold for the wrong ones too",
        ),
    ];
    faults.extend(
        rules.into_iter().filter(|(holds, _)| !holds).map(|(_, it)| Fault::at(function, it)),
    );
    faults
}

/// The function or method that is called, unless it is one of JavaScript's own, as `Promise.all` is.
fn callee<'a>(call: Node, source: &'a str) -> Option<&'a str> {
    let function = call.child_by_field_name("function")?;
    match function.child_by_field_name("object") {
        Some(it)
            if is_global(text(it, source)) || matches!(it.kind(), "new_expression" | "array") =>
        {
            None
        }
        Some(_) => Some(field(function, "property", source)),
        None => Some(text(function, source)),
    }
}

fn calls<'t>(function: Node<'t>, source: &'t str) -> impl Iterator<Item = (Node<'t>, &'t str)> {
    let all = descendants(function).into_iter().filter(|it| it.kind() == "call_expression");
    all.filter_map(move |call| Some((call, callee(call, source)?)))
}

pub(super) fn action_count(function: Node, source: &str) -> u32 {
    calls(function, source).filter(|(_, name)| is_in(name, &[ACTING])).count() as u32
}

fn is_use(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "shorthand_property_identifier")
}

fn names_in<'a>(pattern: Node, source: &'a str) -> Vec<&'a str> {
    let is_name =
        |it: &Node| matches!(it.kind(), "identifier" | "shorthand_property_identifier_pattern");
    descendants(pattern).into_iter().filter(is_name).map(|it| text(it, source)).collect()
}

/// Where the function uses a name that neither it nor the engine defines. Blocks are not told apart.
pub(super) fn free_names<'t>(function: Node<'t>, source: &str) -> Vec<Node<'t>> {
    let nodes = descendants(function);
    let binding = |node: &Node<'t>| match node.kind() {
        "formal_parameters" => Some(*node),
        "arrow_function" | "catch_clause" => node.child_by_field_name("parameter"),
        "for_in_statement" => node.child_by_field_name("left"),
        "variable_declarator"
        | "function_declaration"
        | "function_expression"
        | "class_declaration" => node.child_by_field_name("name"),
        _ => None,
    };
    let defined: HashSet<&str> =
        nodes.iter().filter_map(binding).flat_map(|it| names_in(it, source)).collect();
    let is_free = |it: &Node| {
        is_use(*it) && !defined.contains(text(*it, source)) && !is_global(text(*it, source))
    };
    nodes.into_iter().filter(is_free).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::evaluate_with_page;

    #[test]
    fn the_checks_and_the_manual_know_the_engines_methods() {
        let sorted = |lists: &[&'static str]| {
            let mut names = Vec::from_iter(lists.iter().flat_map(|it| it.split_whitespace()));
            names.sort_unstable();
            names
        };
        let of_page = sorted(&[FINDING, PAGE_ACTING, PAGE_READING, PAGE_PLAIN]);
        assert_eq!(evaluate_with_page("Object.keys(page).sort()"), serde_json::json!(of_page));
        let of_locator = sorted(&[FINDING, NARROWING, ACTING, READING]);
        let listing = "Object.getOwnPropertyNames(Object.getPrototypeOf(page.getByText('')))
            .filter((it) => !(it in {})).sort()";
        assert_eq!(evaluate_with_page(listing), serde_json::json!(of_locator));
        for name in of_page.into_iter().chain(of_locator) {
            assert!(crate::MANUAL.contains(name), "{name}");
        }
    }
}
