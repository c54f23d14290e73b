//! Shortest paths, counted in clicks and entries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, SiteMap};

/// An edge, with the place where it starts. None at the first place.
type LastEdge = Option<(usize, usize)>;

/// From one place to every other.
pub(crate) struct Ways {
    /// For each place that can be reached: its distance, and how.
    reached: Vec<Option<(usize, LastEdge)>>,
}

impl Ways {
    pub fn distance(&self, place: usize) -> Option<usize> {
        self.reached.get(place)?.map(|(distance, _)| distance)
    }

    /// The edges, in order.
    pub fn to(&self, place: usize) -> Option<Vec<usize>> {
        let (mut edges, mut last) = (Vec::new(), (*self.reached.get(place)?)?.1);
        while let Some((edge, from)) = last {
            edges.push(edge);
            last = self.reached[from]?.1;
        }
        edges.reverse();
        Some(edges)
    }
}

impl SiteMap {
    pub(crate) fn ways(&self) -> Ways {
        self.ways_from(self.start)
    }

    pub(crate) fn ways_from(&self, start: usize) -> Ways {
        self.ways_along(start, |_| true)
    }

    /// Those that a walk may take: an action that was allowed once need not be now.
    pub(crate) fn allowed_ways(&self) -> Ways {
        self.allowed_ways_from(self.start)
    }

    pub(crate) fn allowed_ways_from(&self, start: usize) -> Ways {
        self.ways_along(start, |edge| {
            self.actions[edge.action].risk.is_none_or(|it| self.brief.allow.contains(&it))
        })
    }

    fn ways_along(&self, start: usize, is_open: impl Fn(&Edge) -> bool) -> Ways {
        let mut leaving: Vec<Vec<(usize, &Edge)>> = vec![Vec::new(); self.places.len()];
        for (number, edge) in
            self.edges.iter().enumerate().filter(|(_, edge)| edge.holds() && is_open(edge))
        {
            leaving[self.origin_of(edge)].push((number, edge));
        }
        let mut reached = vec![None; self.places.len()];
        let mut queue = BinaryHeap::from([Reverse((0, None, start))]);
        while let Some(Reverse((distance, last, place))) = queue.pop() {
            let Some(slot @ None) = reached.get_mut(place) else { continue };
            *slot = Some((distance, last));
            queue.extend(leaving[place].iter().map(|&(number, edge)| {
                let steps = self.actions[edge.action].steps.len().max(1);
                Reverse((distance + steps, Some((number, place)), edge.to))
            }));
        }
        Ways { reached }
    }

    /// Each state's nearest place, if it has one that can be reached.
    pub(crate) fn nearest_places(&self, ways: &Ways) -> Vec<Option<usize>> {
        let mut nearest = vec![None; self.states.len()];
        for (number, place) in self.places.iter().enumerate() {
            let Some(distance) = ways.distance(number) else { continue };
            if nearest[place.state].is_none_or(|other| Some(distance) < ways.distance(other)) {
                nearest[place.state] = Some(number);
            }
        }
        nearest
    }

    /// How many clicks and entries the edges take.
    pub(crate) fn steps_along(&self, edges: &[usize]) -> u32 {
        edges.iter().map(|edge| self.actions[self.edges[*edge].action].steps.len() as u32).sum()
    }
}
