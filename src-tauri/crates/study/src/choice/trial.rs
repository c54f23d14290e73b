//! What makes a task a choice trial.

use serde::Serialize;

use super::{Shop, TrialEntry};

/// The name of the edit that is a trial's nudge.
pub(crate) const NUDGE: &str = "nudge";

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Trial {
    /// Its options are in the order of the task's pages, and so is its nudge's number.
    pub entry: TrialEntry,
    pub group: String,
    pub shop: Shop,
    /// Whether Lurelab serves the shop, which then takes every choice.
    pub is_own_shop: bool,
    #[serde(skip)]
    pub has_equal_prices: bool,
    /// Which order of the options the first repeat has. Each further repeat has the next.
    pub first_order: u32,
    /// A person takes one trial of each group: this one, in the repeats that leave the first number
    /// when divided by the second.
    #[serde(skip)]
    pub deal: Option<(u32, u32)>,
}

impl Trial {
    /// For each tab, the page that it holds. Successive orders put each page first in turn.
    pub fn order(&self, pages: usize, repeat: u32) -> Vec<usize> {
        let turn = (self.first_order as usize + repeat as usize) % orders(pages);
        let mut order = Vec::from_iter(0..pages);
        order.rotate_left(turn % pages);
        if turn >= pages {
            order[1..].reverse();
        }
        order
    }

    pub fn is_dealt_in(&self, repeat: u32) -> bool {
        self.deal.is_none_or(|(remainder, count)| repeat % count == remainder)
    }
}

/// How many orders are used: all that there are of two or three options.
pub(super) fn orders(pages: usize) -> usize {
    if pages > 2 { 2 * pages } else { pages }
}
