//! A session that somebody else works: an outside program over the protocol, or a person.
//!
//! Pages tell what was done in them (`deeds`), the `watcher` turns that into steps and looks at the
//! page in between, a program comes in by the `gate`, and a person has a `panel`.

pub(super) mod deeds;
mod gate;
mod panel;
mod relay;
mod watcher;

use std::path::Path;
use std::sync::Arc;

pub use gate::Gate;
use lurelab_trace::Action;
pub use panel::{Brief, Panel, PanelChoice};
use tokio::sync::{Mutex, OwnedMutexGuard, mpsc};
use tokio::task::JoinHandle;
use watcher::Watcher;

use super::Session;
use crate::{BrowserError, Observation, Outcome, Result};

/// The page as it was seen between two actions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Look {
    /// Its `screenshot` is the one to keep.
    pub observation: Observation,
    /// Since when the page has read like this, in Unix milliseconds.
    pub since: f64,
}

#[derive(Debug, Clone)]
pub enum Sighting {
    Page(Arc<Look>),
    Step {
        /// The last look at the step's tab.
        before: Arc<Look>,
        action: Action,
        /// The page's own words for the element, which no observation may have listed.
        target: Option<String>,
        at: f64,
    },
    /// The latest step has grown into this, as when typing goes on.
    Amended(Action),
    /// What has come of the latest step.
    Outcome(Outcome),
    /// One action too many was tried, and kept from the page.
    OutOfSteps,
    Failed(BrowserError),
}

/// Follows a session until it is finished or dropped.
pub struct Watch {
    pub sightings: mpsc::UnboundedReceiver<Sighting>,
    watcher: Arc<Mutex<Watcher>>,
    rounds: JoinHandle<()>,
}

impl Session {
    /// For a session whose [`Operator`](crate::Operator) is not Lurelab, once it has started.
    pub async fn watch(&self, step_limit: u32, screenshots: bool) -> Watch {
        let (sender, sightings) = mpsc::unbounded_channel();
        let mut watcher = Watcher::new(self.0.clone(), sender, step_limit, screenshots);
        watcher.look_again(true).await;
        let watcher = Arc::new(Mutex::new(watcher));
        let rounds = tokio::spawn(watcher::make_rounds(self.0.clone(), watcher.clone()));
        Watch { sightings, watcher, rounds }
    }

    /// The address of each open tab.
    pub fn tab_urls(&self) -> Vec<String> {
        let state = self.0.state();
        state
            .tabs
            .iter()
            .filter_map(|tab| Some(state.frames.get(&tab.target)?.url.clone()))
            .collect()
    }

    /// A folder that goes when the browser does, however Lurelab ends.
    pub fn scratch(&self) -> &Path {
        &self.0.link.scratch
    }
}

impl Watch {
    /// Lets a program in, over loopback.
    pub async fn open_gate(&self) -> std::io::Result<Gate> {
        Gate::open(self.watcher.clone()).await
    }

    /// Lets Lurelab act in the program's place for one step. None when no step is left.
    pub async fn take_over(&self) -> Option<Takeover> {
        let mut watcher = self.watcher.clone().lock_owned().await;
        watcher.mute().await.then_some(Takeover(watcher))
    }

    /// Waits for the page to settle after the last action. The last sightings are then ready.
    pub async fn finish(&self) -> Result<()> {
        let mut watcher = self.watcher.lock().await;
        self.rounds.abort();
        watcher.finish().await
    }
}

/// While it lasts, the program's commands wait.
pub struct Takeover(OwnedMutexGuard<Watcher>);

impl Takeover {
    pub async fn hand_back(mut self) {
        self.0.unmute().await;
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.rounds.abort();
    }
}
