//! A postcondition, from what an episode's last page showed that its earlier ones did not.

use serde_json::json;

use super::locate::{by_role, locator};
use super::page::Page;
use super::values::{Value, Values, find_words};

/// In words, and in JavaScript.
pub(super) struct Sign(pub String, pub String);

pub(super) fn signs(first: &Page, before: &Page, last: &Page, values: &Values) -> Vec<Sign> {
    let mut signs = Vec::from_iter(news(first, before, last, values));
    signs.extend(values.0.iter().filter_map(|value| showing(last, value, values)));
    if signs.is_empty() && last.path != first.path && !last.path.is_empty() {
        let lasting =
            last.path.split(|c: char| c.is_ascii_digit() || c == '?').next().unwrap_or_default();
        signs.extend((lasting.len() > 1).then(|| {
            Sign(
                format!("the address has {lasting}"),
                format!("page.url().includes({})", json!(lasting)),
            )
        }));
    }
    signs
}

/// The message or the heading that the last action brought.
fn news(first: &Page, before: &Page, last: &Page, values: &Values) -> Option<Sign> {
    let is_new =
        |at: &usize| !first.has_words(last.words(*at)) && !before.has_words(last.words(*at));
    ["status", "alert", "heading"].into_iter().find_map(|role| {
        let is_of_role =
            |at: &usize| last.ancestors(*at).chain([*at]).any(|it| last.nodes[it].role == role);
        let words = last
            .all()
            .filter(is_of_role)
            .filter(is_new)
            .find_map(|at| lasting_start(last.words(at), values))?;
        let test = format!(
            "await page.{}.filter({{ hasText: {} }}).isVisible()",
            by_role(role, "", values),
            json!(words)
        );
        Some(Sign(format!("the page says “{words}”"), test))
    })
}

/// The words before any number or value, which will differ another time.
fn lasting_start<'a>(words: &'a str, values: &Values) -> Option<&'a str> {
    let value = values.places(words).first().map(|(place, _)| place.start);
    let number =
        words.find(|c: char| c.is_ascii_digit()).map(|at| words[..at].rfind(' ').unwrap_or(0));
    let start = &words[..value.into_iter().chain(number).min().unwrap_or(words.len())];
    Some(start.trim_end_matches(|c: char| !c.is_alphanumeric())).filter(|it| it.len() > 3)
}

fn showing(page: &Page, Value { name, text, .. }: &Value, values: &Values) -> Option<Sign> {
    let has_it = |at: &usize| {
        find_words(&page.words(*at).to_lowercase(), &text.to_lowercase()).next().is_some()
    };
    let is_within = |at: usize, roles: &[&str]| {
        page.ancestors(at).chain([at]).map(|it| &*page.nodes[it].role).find(|it| roles.contains(it))
    };
    let mut shown = Vec::from_iter(
        page.all().filter(has_it).filter(|&at| is_within(at, &["option", "navigation"]).is_none()),
    );
    // A message about it says more than a ticked box, and that more than a mention.
    let is_ticked = |at: usize| page.nodes[at].states.iter().any(|it| it == "checked");
    shown.sort_by_key(|&at| {
        (
            is_within(at, &["status", "alert"]).is_none(),
            !is_ticked(at),
            page.nodes[at].role != "heading",
        )
    });
    let field =
        page.all().find(|&at| page.is_field(at) && page.nodes[at].value.as_ref() == Some(text));
    let test = match (shown.first(), field) {
        (Some(&at), _) if is_ticked(at) => {
            format!("await {}.isChecked()", locator(page, at, values))
        }
        (Some(&at), _) => {
            let role = is_within(at, &["status", "alert"]).unwrap_or(&page.nodes[at].role);
            format!(
                "await page.{}.filter({{ hasText: {name} }}).isVisible()",
                by_role(role, "", values)
            )
        }
        (None, Some(at)) => {
            format!("(await {}.inputValue()) === {name}", locator(page, at, values))
        }
        (None, None) => return None,
    };
    Some(Sign(format!("the page shows the {}", name.replace('_', " ")), test))
}
