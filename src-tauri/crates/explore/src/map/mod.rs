//! A site's map.
//!
//! A [`State`] is what a person would call one screen. A [`Place`] is one concrete page of a state:
//! an address, after certain changes to the site. Edges join places, so every path along them can
//! be played again, though a cart is full at one place and empty at another.

mod editing;
mod naming;
mod pending;
mod ways;

use lurelab_trace::Workspace;
pub(crate) use naming::title_of;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;
pub(crate) use ways::Ways;

use crate::error::{ExploreError, Result, bad_input};
use crate::identity::{Look, Sections};
use crate::step::Step;
use crate::{Brief, Goal, Risk};

/// An edge that has led elsewhere this often is on no path.
const MOST_MISSES: u8 = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SiteMap {
    pub brief: Brief,
    pub(crate) states: Vec<State>,
    pub(crate) places: Vec<Place>,
    pub(crate) actions: Vec<Action>,
    pub(crate) edges: Vec<Edge>,
    /// The place at which the latest walk began.
    pub(crate) start: usize,
    /// What it took to clear the start page of a banner.
    pub(crate) opening: Vec<Step>,
    pub(crate) sections: Sections,
    /// The wording of errors that only showed themselves by following a refused form.
    pub(crate) error_lines: Vec<String>,
    /// The user name, if it is too plain a word to be masked.
    pub(crate) plain_user: Option<String>,
    pub(crate) tried: u32,
    /// The count of tries at which to stop.
    pub(crate) limit: Option<u32>,
    /// How many more were asked for when that was set.
    pub asked: Option<u32>,
    /// None while it is being explored, or after a crash.
    pub(crate) ending: Option<MapEnding>,
    /// The model that the titles' vectors come from.
    pub(crate) embedded_by: Option<String>,
    pub(crate) notes: Vec<String>,
    pub cases: Vec<TestCase>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub id: String,
    pub title: String,
    /// Whether a model or the user gave the title, which then stays.
    pub is_named: bool,
    /// One object for each part of the page.
    pub description: Vec<Value>,
    pub embedding: Vec<f32>,
    /// Whether a model has been asked for its actions.
    pub is_advised: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Place {
    pub state: usize,
    pub look: Look,
    /// A hash of each action on the way here that may have changed something.
    pub effects: Vec<u32>,
    pub is_signed_in: bool,
    /// The first line that the action which led here added to its page.
    pub news: Option<String>,
    pub seen: Option<Moment>,
    /// Whether its actions have been listed.
    pub is_surveyed: bool,
    /// The edges by which it was last reached from a fresh start.
    pub checked: Option<Vec<usize>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Action {
    pub place: usize,
    pub description: String,
    pub part: f64,
    pub priority: f64,
    pub status: ActionStatus,
    /// Empty for a model's action that has not been tried.
    pub steps: Vec<Step>,
    /// The same wherever the same thing can be done.
    pub key: String,
    /// Shared by the actions that probably lead to one state, such as a list's links.
    pub family: String,
    /// How many of its family may find nothing new in a row. 0 for any number.
    pub patience: u8,
    pub risk: Option<Risk>,
    /// When it was tried, counted from 1, and whether it found a new state.
    pub turn: u32,
    pub has_found: bool,
    /// Why it failed.
    pub note: Option<String>,
    #[serde(skip)]
    pub breaks: u8,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ActionStatus {
    #[default]
    None,
    Success,
    Failure,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Edge {
    pub action: usize,
    /// The place that it leads to, from its action's.
    pub to: usize,
    /// What the site said had worked.
    pub notice: Option<String>,
    /// The action's first step.
    pub seen: Option<Moment>,
    pub misses: u8,
}

/// A step of an episode.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Moment {
    pub episode: String,
    pub step: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum MapEnding {
    /// Nothing is left to try.
    Exhausted,
    Limit,
    Budget,
    Stopped,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TestCase {
    pub title: String,
    /// What should be so at the end, in the model's words.
    pub expects: String,
    pub goal: Goal,
    /// The model that suggested it.
    pub by: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct MapSummary {
    pub site: String,
    pub condition: Option<String>,
    /// None when no model explored it.
    pub agent: Option<String>,
    pub signs_in: bool,
    pub states: u32,
    pub edges: u32,
    pub tried: u32,
    pub limit: Option<u32>,
    pub untried: u32,
    /// Left untried because they look destructive.
    pub skipped: u32,
    pub ending: Option<MapEnding>,
}

impl MapEnding {
    /// Whether the run did all that it was asked to.
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Limit | Self::Exhausted)
    }
}

impl Edge {
    pub fn holds(&self) -> bool {
        self.misses < MOST_MISSES
    }
}

impl SiteMap {
    pub fn new(brief: Brief) -> Self {
        Self { brief, ..Self::default() }
    }

    /// Takes new settings for further walks, unless they would have it see another site.
    pub fn go_on_with(&mut self, brief: Brief) -> Result<()> {
        let sight = |it: &Brief| (it.task().ok(), it.patterns.clone(), it.edits.clone(), it.seed);
        if sight(&brief) != sight(&self.brief) {
            let condition =
                self.brief.condition().map(|it| format!(" with {it}")).unwrap_or_default();
            return bad_input(format!(
                "that map is of {}{condition}; another site, pattern, edit or seed needs a map of its own",
                self.brief.site
            ));
        }
        if brief.signs_in != self.brief.signs_in
            || brief.agent.is_some() != self.brief.agent.is_some()
            || brief.allow != self.brief.allow
        {
            let mut states = std::collections::HashSet::new();
            let firsts = self.places.iter_mut().filter(|place| states.insert(place.state));
            firsts.for_each(|place| place.is_surveyed = false);
        }
        self.brief = brief;
        Ok(())
    }

    pub fn load(workspace: &Workspace, name: &str) -> Result<Option<Self>> {
        let damaged = |cause| ExploreError::Failed(format!("the map `{name}` is damaged: {cause}"));
        workspace.map(name)?.map(|json| serde_json::from_slice(&json).map_err(damaged)).transpose()
    }

    pub fn save(&self, workspace: &Workspace, name: &str) -> Result<()> {
        let unwritable = |cause: serde_json::Error| ExploreError::Failed(cause.to_string());
        let summary = serde_json::to_string(&self.summary()).map_err(unwritable)?;
        Ok(workspace.put_map(name, &summary, &serde_json::to_vec(self).map_err(unwritable)?)?)
    }

    pub fn summary(&self) -> MapSummary {
        MapSummary {
            site: self.brief.site.clone(),
            condition: self.brief.condition(),
            agent: self.brief.agent.as_ref().map(|it| it.name.clone()),
            signs_in: self.brief.signs_in,
            states: self.states.len() as u32,
            edges: self.edges.len() as u32,
            tried: self.tried,
            limit: self.limit,
            untried: self.open_actions().len() as u32,
            skipped: self.actions.iter().filter(|it| self.is_skipped(it)).count() as u32,
            ending: self.ending,
        }
    }

    pub(crate) fn state_at(&self, place: usize) -> &State {
        &self.states[self.places[place].state]
    }

    pub(crate) fn places_of(&self, state: usize) -> impl Iterator<Item = (usize, &Place)> {
        self.places.iter().enumerate().filter(move |(_, place)| place.state == state)
    }

    /// In the order in which they were first seen.
    pub(crate) fn addresses_of(&self, state: usize) -> Vec<String> {
        let mut addresses: Vec<String> = Vec::new();
        for (_, Place { look, .. }) in self.places_of(state) {
            if !addresses.contains(&look.address) {
                addresses.push(look.address.clone());
            }
        }
        addresses
    }

    pub(crate) fn origin_of(&self, edge: &Edge) -> usize {
        self.actions[edge.action].place
    }

    /// The state of the place that is most like it.
    pub(crate) fn identify(&self, look: &Look, sections: &Sections) -> Option<usize> {
        let is_other_step = |state| {
            let at_address =
                || self.places_of(state).filter(|it| it.1.look.address == look.address);
            at_address().next().is_some()
                && at_address().all(|it| it.1.look.is_other_step_than(look))
        };
        let likeness = |place: &Place| Some((place.look.likeness(look, sections)?, place.state));
        let mut alike = Vec::from_iter(self.places.iter().filter_map(likeness));
        alike.sort_by(|a, b| b.0.total_cmp(&a.0));
        alike.into_iter().map(|(_, state)| state).find(|state| !is_other_step(*state))
    }

    pub(crate) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
