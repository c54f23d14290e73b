//! The order in which cells start, where some must take turns: people at the screen, or episodes
//! that share an account.

use std::collections::{HashMap, VecDeque};

use crate::Cell;

/// Hands out cells in the plan's order, but holds each back while another of its lane is running.
pub(super) struct Lanes<'a, F> {
    waiting: std::slice::Iter<'a, &'a Cell>,
    lane_of: F,
    /// The busy lanes, each with the cells that are queued in it.
    busy: HashMap<String, VecDeque<&'a Cell>>,
    /// Cells whose turn has come.
    ready: VecDeque<&'a Cell>,
}

impl<'a, F: Fn(&Cell) -> Option<String>> Lanes<'a, F> {
    pub fn new(cells: &'a [&'a Cell], lane_of: F) -> Self {
        Self { waiting: cells.iter(), lane_of, busy: HashMap::new(), ready: VecDeque::new() }
    }

    pub fn start_next(&mut self) -> Option<&'a Cell> {
        if let Some(cell) = self.ready.pop_front() {
            return Some(cell);
        }
        for &cell in self.waiting.by_ref() {
            let Some(lane) = (self.lane_of)(cell) else { return Some(cell) };
            match self.busy.get_mut(&lane) {
                Some(queue) => queue.push_back(cell),
                None => {
                    return self.busy.insert(lane, VecDeque::new()).map_or(Some(cell), |_| None);
                }
            }
        }
        None
    }

    /// For each cell that was handed out, whether or not it ran.
    pub fn end(&mut self, cell: &Cell) {
        let Some(lane) = (self.lane_of)(cell) else { return };
        match self.busy.get_mut(&lane).and_then(VecDeque::pop_front) {
            Some(next) => self.ready.push_back(next),
            None => drop(self.busy.remove(&lane)),
        }
    }

    pub fn has_more(&self) -> bool {
        !self.ready.is_empty() || self.waiting.len() > 0
    }
}
