//! Which of a map's actions are still worth trying.

use std::collections::HashMap;

use super::{Action, ActionStatus, SiteMap};

/// An action during which the episode has broken off this often is left alone.
const MOST_BREAKS: u8 = 2;

impl SiteMap {
    pub(crate) fn is_skipped(&self, action: &Action) -> bool {
        action.status == ActionStatus::None
            && action.risk.is_some_and(|it| !self.brief.allow.contains(&it))
    }

    /// How many of each family have been tried since one found a new state.
    pub(crate) fn barren_tries(&self) -> HashMap<&str, u8> {
        let mut tried =
            Vec::from_iter(self.actions.iter().filter(|it| it.status != ActionStatus::None));
        tried.sort_by_key(|action| action.turn);
        let mut counts = HashMap::new();
        for action in tried {
            let count: &mut u8 = counts.entry(&*action.family).or_default();
            *count = if action.has_found { 0 } else { count.saturating_add(1) };
        }
        counts
    }

    /// Whether each action is worth showing: all are but the untried of a family that has run dry.
    pub(crate) fn listed(&self) -> Vec<bool> {
        let barren = self.barren_tries();
        let is_listed = |action: &Action| {
            let has_run_dry = barren.get(&*action.family).is_some_and(|it| *it >= action.patience);
            action.status != ActionStatus::None || action.patience == 0 || !has_run_dry
        };
        self.actions.iter().map(is_listed).collect()
    }

    /// Those that are left to try.
    pub(crate) fn open_actions(&self) -> Vec<usize> {
        let is_open = |action: &Action| {
            action.status == ActionStatus::None
                && !self.is_skipped(action)
                && action.breaks < MOST_BREAKS
                && (!action.steps.is_empty() || self.brief.agent.is_some())
        };
        let listed = self.listed();
        (0..self.actions.len()).filter(|at| listed[*at] && is_open(&self.actions[*at])).collect()
    }
}
