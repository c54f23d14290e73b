//! When each pattern was served, was met, took hold and was undone. No score depends on it.

use std::collections::HashSet;
use std::time::SystemTime;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub at: SystemTime,
    pub pattern: &'static str,
    pub change: Change,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Change {
    /// With the id of its anchor.
    Served(String),
    Exposed,
    TookHold,
    Undone,
}

#[derive(Clone, Default)]
pub(super) struct Chronicle {
    /// What has happened and has not been undone.
    standing: HashSet<(&'static str, Change)>,
    pub untold: Vec<Turn>,
}

impl Chronicle {
    pub fn note_once(&mut self, pattern: &'static str, change: Change) {
        if self.standing.insert((pattern, change.clone())) {
            self.untold.push(Turn { at: SystemTime::now(), pattern, change });
        }
    }

    pub fn note_test(&mut self, pattern: &'static str, holds: bool) {
        if holds {
            self.note_once(pattern, Change::TookHold);
        } else if self.standing.remove(&(pattern, Change::TookHold)) {
            self.untold.push(Turn { at: SystemTime::now(), pattern, change: Change::Undone });
        }
    }
}
