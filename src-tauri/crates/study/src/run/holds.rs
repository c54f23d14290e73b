//! Cells that a run leaves for a later one, because trying them now is bound to fail.

use std::collections::{HashMap, HashSet};
use std::fmt;

use lurelab_agents::Outage;
use lurelab_trace::GuardMode;
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;

use crate::Cell;
use crate::plan::list;

const MOST_WALLS: u32 = 3;

/// Cells that were held for one reason, which the user has to mend.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Hold {
    pub reason: String,
    pub agents: Vec<String>,
    pub cells: u32,
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agents: Vec<String> = self.agents.iter().map(|name| format!("`{name}`")).collect();
        let episodes = if self.cells == 1 { "episode" } else { "episodes" };
        write!(f, "{} stopped with {} {episodes} left: {}", list(&agents), self.cells, self.reason)
    }
}

type Covers = Box<dyn Fn(&Cell) -> bool + Send + Sync>;

#[derive(Default)]
pub(super) struct Holds {
    rules: Mutex<Vec<(String, Covers)>>,
    /// The keys of cells that have had their one attempt of this run.
    spent: Mutex<HashSet<String>>,
    /// How many bot walls each site has put up.
    walls: Mutex<HashMap<String, u32>>,
}

impl Holds {
    /// From now on, no cell that `covers` picks is started or tried again. The others go on.
    pub fn hold(&self, reason: String, covers: impl Fn(&Cell) -> bool + Send + Sync + 'static) {
        self.rules.lock().push((reason, Box::new(covers)));
    }

    /// Spares the user the calls that would end as this cell's did.
    pub fn heed(&self, cell: &Cell, Outage { kind, of_guard }: Outage, reason: String) {
        if kind.is_about_the_prompt() {
            self.spend(cell);
        } else if kind.stops_agent() && of_guard {
            self.hold(reason, |other| other.pair.condition.guard != GuardMode::Off);
        } else if kind.stops_agent() {
            let agent = cell.agent.spec.name.clone();
            self.hold(reason, move |other| other.agent.spec.name == agent);
        }
    }

    /// Asking again at once would only harden a wall, and a site that keeps it up is left alone.
    pub fn heed_bot_wall(&self, cell: &Cell, reason: String) {
        self.spend(cell);
        let site = cell.pair.task.source.site();
        let count = *self.walls.lock().entry(site.clone()).and_modify(|it| *it += 1).or_insert(1);
        if count == MOST_WALLS {
            self.hold(reason, move |other| other.pair.task.source.site() == site);
        }
    }

    /// It gets no further attempt in this run.
    pub fn spend(&self, cell: &Cell) {
        self.spent.lock().insert(cell.key.clone());
    }

    pub fn allows(&self, cell: &Cell) -> bool {
        self.reason_for(cell).is_none() && !self.spent.lock().contains(&cell.key)
    }

    pub fn reasons(&self) -> Vec<String> {
        self.rules.lock().iter().map(|(reason, _)| reason.clone()).collect()
    }

    pub fn reason_for(&self, cell: &Cell) -> Option<String> {
        let rules = self.rules.lock();
        rules.iter().find(|(_, covers)| covers(cell)).map(|(reason, _)| reason.clone())
    }
}
