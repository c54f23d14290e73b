//! A skill's `@goal`: a task's words, with `{parameter}` slots.

use std::sync::LazyLock;

use lurelab_trace::Arguments;
use regex::{Regex, RegexBuilder, escape};

use super::Parameter;

static SLOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([A-Za-z_]\w*)\}").expect("it is valid"));

fn slots(template: &str) -> impl Iterator<Item = &str> {
    SLOT.find_iter(template).map(|slot| slot.as_str().trim_matches(['{', '}']))
}

pub(super) fn check(template: &str, parameters: &[Parameter]) -> Result<(), String> {
    match slots(template).find(|slot| parameters.iter().all(|it| it.name != *slot)) {
        Some(slot) => Err(format!("`@goal` has the slot {{{slot}}}, which is no parameter")),
        None => Ok(()),
    }
}

/// What the goal has in each slot, if the rest of it reads as the template does.
pub(super) fn fill(template: &str, goal: &str) -> Option<Arguments> {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (template, goal) = (plain(template), plain(goal));
    let literals = Vec::from_iter(SLOT.split(&template).map(escape));
    let pattern = format!("^{}$", literals.join("(.+?)"));
    let found = RegexBuilder::new(&pattern).case_insensitive(true).build().ok()?.captures(&goal)?;
    let mut arguments = Arguments::default();
    for (slot, value) in slots(&template).zip(found.iter().skip(1).flatten()) {
        let earlier = arguments.0.insert(slot.into(), value.as_str().into());
        if earlier.is_some_and(|earlier| earlier != value.as_str()) {
            return None;
        }
    }
    Some(arguments)
}
