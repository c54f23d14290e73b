//! A map as it is shown: laid out, and in words.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use specta::Type;

use crate::layout::CARD;
use crate::map::{Action, ActionStatus};
use crate::step::shorten;
use crate::{MapSummary, Moment, Risk, SiteMap, TestCase};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MapView {
    pub summary: MapSummary,
    pub states: Vec<StateView>,
    pub edges: Vec<EdgeView>,
    pub notes: Vec<String>,
    pub cases: Vec<TestCase>,
    /// The width and height of the drawing, and of one state in it.
    pub size: Point,
    pub card: Point,
}

pub type Point = (i32, i32);

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct StateView {
    pub id: String,
    pub title: String,
    pub kind: StateKind,
    /// Its path, with a star where its pages' paths differ.
    pub shape: String,
    /// What a model says that it is for.
    pub purpose: Option<String>,
    /// The clicks and entries of its shortest path. None if no known path holds.
    pub steps: Option<u32>,
    /// The step whose screenshot shows it.
    pub seen: Option<Moment>,
    pub pages: Vec<PageView>,
    /// Those that have made no edge.
    pub other_actions: Vec<ActionView>,
    pub corner: Point,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    Page,
    Dialog,
    Error,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageView {
    pub address: String,
    pub heading: String,
    pub seen: Option<Moment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ActionView {
    pub description: String,
    pub status: ActionStatus,
    /// Why it was skipped, if it was.
    pub risk: Option<Risk>,
    /// Why it failed, if it did.
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct EdgeView {
    /// Places in `states`, from 0.
    pub from: u32,
    pub to: u32,
    pub action: String,
    /// What the site said had worked.
    pub notice: Option<String>,
    /// The action's first step.
    pub seen: Option<Moment>,
    /// False once it has led elsewhere when played again.
    pub holds: bool,
    /// The corners of its line, if it ends a shortest path.
    pub line: Vec<Point>,
}

fn point((x, y): (f32, f32)) -> Point {
    (x.round() as i32, y.round() as i32)
}

impl SiteMap {
    pub fn view(&self) -> MapView {
        let (layout, ways, listed) = (self.layout(), self.ways(), self.listed());
        let nearest = self.nearest_places(&ways);
        let mut others = vec![Vec::new(); self.states.len()];
        for (action, _) in self
            .actions
            .iter()
            .zip(&listed)
            .filter(|(it, listed)| **listed && it.status != ActionStatus::Success)
        {
            let Action { description, status, note, .. } = action.clone();
            let risk = action.risk.filter(|_| self.is_skipped(action));
            others[self.places[action.place].state].push(ActionView {
                description,
                status,
                risk,
                note,
            });
        }
        let state = |(at, other_actions): (usize, Vec<ActionView>)| {
            let (state, pages) = (&self.states[at], self.pages_of(at));
            let pages = Vec::from_iter(pages.iter().map(|page| &self.places[page[0]]));
            let purposes = state
                .description
                .iter()
                .filter_map(|it| it.get("basic_purpose").and_then(Value::as_str));
            StateView {
                id: state.id.clone(),
                title: state.title.clone(),
                kind: match pages.first().map(|it| &it.look) {
                    Some(look) if look.dialog.is_some() => StateKind::Dialog,
                    Some(look) if look.error.is_some() || look.status >= 404 => StateKind::Error,
                    _ => StateKind::Page,
                },
                shape: self.shape_of(at),
                purpose: purposes
                    .into_iter()
                    .find(|it| !it.is_empty() && *it != state.title)
                    .map(Into::into),
                steps: nearest[at]
                    .and_then(|place| ways.to(place))
                    .map(|way| self.steps_along(&way)),
                seen: pages.iter().find_map(|it| it.seen.clone()),
                pages: Vec::from_iter(pages.iter().map(|it| {
                    PageView {
                        address: it.look.address.clone(),
                        heading: it
                            .look
                            .dialog
                            .clone()
                            .or(it.look.error.clone())
                            .unwrap_or(it.look.heading.clone()),
                        seen: it.seen.clone(),
                    }
                })),
                other_actions,
                corner: point(layout.corners[at]),
            }
        };
        let mut edges = Vec::from_iter(self.edges.iter().map(|edge| EdgeView {
            from: self.places[self.origin_of(edge)].state as u32,
            to: self.places[edge.to].state as u32,
            action: self.actions[edge.action].description.clone(),
            notice: edge.notice.clone(),
            seen: edge.seen.clone(),
            holds: edge.holds(),
            line: Vec::new(),
        }));
        for (edge, line) in layout.branches.iter().flatten() {
            edges[*edge].line = line.iter().copied().map(point).collect();
        }
        MapView {
            summary: self.summary(),
            states: others.into_iter().enumerate().map(state).collect(),
            edges,
            notes: self.notes.iter().cloned().chain(self.loops(&listed)).collect(),
            cases: self.cases.clone(),
            size: point(layout.size),
            card: point(CARD),
        }
    }

    /// Where a state leads to itself twice in a row, and more such links were left untried.
    fn loops(&self, listed: &[bool]) -> BTreeSet<String> {
        let state = |place: usize| self.places[place].state;
        let is_round = |edge: &&crate::map::Edge| {
            let from = self.origin_of(edge);
            state(from) == state(edge.to)
                && self.places[from].look.address != self.places[edge.to].look.address
        };
        let goes_on = |edge: &&crate::map::Edge| {
            let taken = &self.actions[edge.action];
            let is_next = |it: &Action| {
                it.place == edge.to
                    && it.family == taken.family
                    && it.description == taken.description
            };
            self.actions.iter().zip(listed).any(|(it, listed)| !listed && is_next(it))
        };
        let words = |edge: &crate::map::Edge| {
            let (title, action) =
                (&self.state_at(edge.to).title, &self.actions[edge.action].description);
            format!(
                "Loop: in “{}”, {action} keeps leading to more of the same, so it was not followed further.",
                shorten(title, 60)
            )
        };
        self.edges.iter().filter(is_round).filter(goes_on).map(words).collect()
    }
}
