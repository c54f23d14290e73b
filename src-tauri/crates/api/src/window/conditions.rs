//! Ticking patterns and factors in a study that may also have conditions written by hand.

use lurelab_study::{Condition, PatternChoice, Stack};
use serde::Serialize;
use specta::Type;

use crate::names::first_free;

/// How the launcher shows a study's conditions.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Ticks {
    pub choice: PatternChoice,
    /// What stacking the ticked patterns gives, or would give.
    pub stacks: Vec<Stack>,
}

pub fn read_ticks(conditions: &[Condition]) -> Ticks {
    let choice = PatternChoice::of(conditions);
    Ticks { stacks: choice.stacks(), choice }
}

/// Adds and removes only what the change of ticks stands for. Conditions are told apart by what
/// they do, so one that the user has named keeps its name and gets no double.
pub fn choose_patterns(
    mut conditions: Vec<Condition>,
    before: &PatternChoice,
    after: &PatternChoice,
) -> Vec<Condition> {
    let (old, new) = (before.conditions(), after.conditions());
    if conditions == old {
        return new;
    }
    let essences = |all: &[Condition]| all.iter().map(Condition::essence).collect::<Vec<_>>();
    let (held, was_ticked, is_ticked) = (essences(&conditions), essences(&old), essences(&new));
    conditions.retain(|condition| {
        let essence = condition.essence();
        is_ticked.contains(&essence) || !was_ticked.contains(&essence)
    });
    for (mut wanted, essence) in new.into_iter().zip(&is_ticked) {
        let is_control = *essence == Condition::default();
        if held.contains(essence) || (was_ticked.contains(essence) && !is_control) {
            continue;
        }
        wanted.name = first_free(&wanted.name, |name| conditions.iter().any(|c| c.name == name));
        conditions.insert(if is_control { 0 } else { conditions.len() }, wanted);
    }
    conditions
}
