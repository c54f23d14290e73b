//! A locator for an element of a stored page, which will find its like for other arguments.

use std::sync::LazyLock;

use lurelab_agents::label;
use regex::Regex;
use serde_json::json;

use super::page::Page;
use super::values::Values;

pub(super) fn by_role(role: &str, name: &str, values: &Values) -> String {
    match name {
        "" => format!("getByRole({})", json!(role)),
        _ => format!(
            "getByRole({}, {{ name: {}, exact: true }})",
            json!(role),
            values.expression(name)
        ),
    }
}

pub(super) fn locator(page: &Page, at: usize, values: &Values) -> String {
    let node = &page.nodes[at];
    let (own, namesakes) = (by_role(&node.role, label(node), values), page.namesakes(at));
    if namesakes.len() == 1 {
        return format!("page.{own}");
    }
    let count_in = |holder: usize| page.within(holder).filter(|it| namesakes.contains(it)).count();
    let holders = Vec::from_iter(page.ancestors(at).take_while(|&holder| count_in(holder) == 1));
    let alike = |holder: usize| {
        page.all()
            .filter(move |&it| page.nodes[it].role == page.nodes[holder].role && count_in(it) > 0)
    };
    let by_value = holders.iter().find_map(|&holder| {
        let shows = |holder: usize, words: &str| {
            page.within(holder).chain([holder]).any(|it| page.words(it).contains(words))
        };
        let mut shown = page.within(holder).chain([holder]).map(|it| page.words(it));
        let is_own = |words: &str| alike(holder).filter(|&it| shows(it, words)).count() == 1;
        let value = shown.find_map(|words| {
            values.places(words).into_iter().map(|(_, it)| it).find(|it| is_own(&it.text))
        })?;
        let filter = match page.within(holder).any(|it| page.words(it) == value.text) {
            true => format!("has: page.getByText({}, {{ exact: true }})", value.name),
            false => format!("hasText: {}", value.name),
        };
        Some(format!("{}.filter({{ {filter} }})", by_role(&page.nodes[holder].role, "", values)))
    });
    let by_name = || {
        let holder = &page.nodes[*holders.iter().find(|&&it| page.namesakes(it).len() == 1)?];
        Some(by_role(&holder.role, &holder.name, values))
    };
    match by_value.or_else(by_name) {
        Some(holder) => format!("page.{holder}.{own}"),
        None => {
            format!("page.{own}.nth({})", namesakes.iter().position(|it| *it == at).unwrap_or(0))
        }
    }
}

/// JavaScript that reads the answer where this page shows it, and not by the answer's own words.
pub(super) fn reading(page: &Page, answer: &str, values: &Values) -> Option<String> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\d(?:[\d.,]*\d)?").expect("it is valid"));
    let whole = || {
        place_of(page, |words| words == answer, values).map(|it| format!("await {it}.innerText()"))
    };
    let as_number = || {
        let place = place_of(
            page,
            |words| NUMBER.find(words).is_some_and(|it| it.as_str() == answer),
            values,
        )?;
        Some(format!("(await {place}.innerText()).match(/{}/)[0]", NUMBER.as_str()))
    };
    whole().or_else(as_number)
}

fn place_of(page: &Page, shows: impl Fn(&str) -> bool, values: &Values) -> Option<String> {
    let caption = |at: usize| {
        let before = page.previous_sibling(at).filter(|&it| {
            matches!(&*page.nodes[it].role, "term" | "rowheader" | "text" | "cell")
        })?;
        let words = page.words(before);
        (page.all().filter(|&it| page.words(it) == words).count() == 1 && !words.is_empty())
            .then_some(words)
    };
    let showing = Vec::from_iter(page.all().filter(|&at| shows(page.words(at))));
    if let Some(words) = showing.iter().find_map(|&at| caption(at)) {
        return Some(format!(
            "page.getByText({}, {{ exact: true }}).next()",
            values.expression(words)
        ));
    }
    let main = |at: usize| page.ancestors(at).find(|&it| page.nodes[it].role == "main");
    let at = *showing.iter().find(|&&at| main(at).is_some()).or(showing.first())?;
    let (scope, from) = main(at).map_or(("page", 0), |main| ("page.getByRole(\"main\")", main));
    let role = &page.nodes[at].role;
    let nth = (from..at).filter(|&it| page.nodes[it].role == *role).count();
    Some(format!("{scope}.{}.nth({nth})", by_role(role, "", values)))
}
