//! Paths through a map, and what they are turned into: tasks, tests and test cases.

mod cases;
mod expectation;
mod playwright;
mod task;

pub use cases::suggest_tests;
pub use playwright::playwright_tests;
use serde::{Deserialize, Serialize};
use specta::Type;
pub use task::task_study;

use crate::SiteMap;
use crate::error::{ExploreError, Result, bad_input};
use crate::step::Step;

/// Where a path goes from the start: through these states in order, then along this edge.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Goal {
    /// Each by its id, its number from 1 or its title.
    pub through: Vec<String>,
    /// Counted from 0.
    pub edge: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PathView {
    /// Counted from 0.
    pub edges: Vec<u32>,
    /// Its clicks and entries.
    pub steps: u32,
}

pub(crate) struct Path {
    edges: Vec<usize>,
    /// The place where it ends.
    end: usize,
    /// Whether its point is the last action, and not only where that leads.
    ends_in_action: bool,
}

impl SiteMap {
    pub fn path_view(&self, goal: &Goal) -> Result<PathView> {
        let Path { edges, .. } = self.path(goal)?;
        Ok(PathView {
            steps: self.steps_along(&edges),
            edges: edges.iter().map(|it| *it as u32).collect(),
        })
    }

    /// The shortest that is known.
    pub(crate) fn path(&self, goal: &Goal) -> Result<Path> {
        // Every place that the path may have come to so far, with the shortest way there.
        let mut ends = vec![(self.start, Vec::new())];
        let onward = |ends: &[(usize, Vec<usize>)], places: Vec<usize>, title: &str| {
            let ways =
                Vec::from_iter(ends.iter().map(|(place, edges)| (self.ways_from(*place), edges)));
            let shortest = |place: usize| {
                let whole = ways
                    .iter()
                    .filter_map(|(ways, edges)| Some([&edges[..], &ways.to(place)?].concat()));
                Some((place, whole.min_by_key(Vec::len)?))
            };
            let reached = Vec::from_iter(places.into_iter().filter_map(shortest));
            let from =
                if goal.through.len() + goal.edge.iter().count() > 1 { " that way" } else { "" };
            if reached.is_empty() {
                bad_input(format!("no known path leads to “{title}”{from}"))
            } else {
                Ok(reached)
            }
        };
        for name in &goal.through {
            let state = self.find_state(name)?;
            ends = onward(
                &ends,
                self.places_of(state).map(|it| it.0).collect(),
                &self.states[state].title,
            )?;
        }
        if let Some(number) = goal.edge.map(|it| it as usize) {
            let unknown = || {
                ExploreError::BadInput(format!(
                    "the map has edges 1 to {}, and no {}",
                    self.edges.len(),
                    number + 1
                ))
            };
            let edge = self.edges.get(number).ok_or_else(unknown)?;
            if !edge.holds() {
                return bad_input("that action led elsewhere when it was played again");
            }
            let from = self.origin_of(edge);
            let (_, way) = onward(&ends, vec![from], &self.state_at(from).title)?.remove(0);
            ends = vec![(edge.to, [way, vec![number]].concat())];
        }
        let (end, edges) = ends.into_iter().min_by_key(|it| it.1.len()).unwrap_or_default();
        if self.places.is_empty() {
            return bad_input("the map has no states yet");
        }
        Ok(Path { edges, end, ends_in_action: goal.edge.is_some() })
    }

    /// Each action's words with its steps, those that open the start page first.
    fn stages(&self, path: &Path) -> Vec<(&str, &[Step])> {
        let opening = (!self.opening.is_empty())
            .then_some(("Answer the banner about cookies", &self.opening[..]));
        let actions = path.edges.iter().map(|edge| &self.actions[self.edges[*edge].action]);
        opening.into_iter().chain(actions.map(|it| (&*it.description, &it.steps[..]))).collect()
    }

    fn name_of(&self, path: &Path) -> String {
        match path.edges.last().map(|it| &self.edges[*it]).filter(|_| path.ends_in_action) {
            Some(edge) => format!(
                "{}: {}",
                self.state_at(self.origin_of(edge)).title,
                self.actions[edge.action].description
            ),
            None => self.state_at(path.end).title.clone(),
        }
    }
}
