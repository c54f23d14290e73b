//! Where each state is drawn. The shortest paths from the start are laid out as a tree, from left
//! to right. The other edges are drawn over it.

use rust_sugiyama::configure::{Config, RankingType};

use crate::SiteMap;

pub(crate) const CARD: (f32, f32) = (176.0, 146.0);
/// From one card to the next. The room above a card holds the action that leads to it.
const PITCH: (f32, f32) = (232.0, 190.0);
const MARGIN: (f32, f32) = (16.0, 44.0);
/// Up to this many states that lead no further stand under each other. More go in rows.
const TALLEST_STACK: usize = 2;

pub(crate) struct Layout {
    /// Each card's top left corner.
    pub corners: Vec<(f32, f32)>,
    /// The edge of the tree that leads to each state, with its line's corners.
    pub branches: Vec<Option<(usize, Vec<(f32, f32)>)>>,
    pub size: (f32, f32),
}

impl SiteMap {
    pub(crate) fn layout(&self) -> Layout {
        let entries = self.entries();
        let parent = |state: usize| {
            entries[state].map(|edge| self.places[self.origin_of(&self.edges[edge])].state)
        };
        let mut children = vec![Vec::new(); self.states.len()];
        (0..self.states.len())
            .for_each(|state| parent(state).into_iter().for_each(|it| children[it].push(state)));

        // The card to the left of each, as the library is told: a leaf in a row follows its neighbour.
        let mut lefts = Vec::from_iter((0..self.states.len()).map(parent));
        for own in &children {
            let leaves = Vec::from_iter(own.iter().copied().filter(|it| children[*it].is_empty()));
            let per_row = if leaves.len() > TALLEST_STACK {
                (1.5 * leaves.len() as f32).sqrt().ceil()
            } else {
                1.0
            };
            for pair in leaves.chunks(per_row as usize).flat_map(|row| row.windows(2)) {
                lefts[pair[1]] = Some(pair[0]);
            }
        }
        let cards =
            Vec::from_iter((0..self.states.len() as u32).map(|it| (it, (PITCH.1.into(), 1.0))));
        let links = (0u32..).zip(&lefts).filter_map(|(state, left)| Some(((*left)? as u32, state)));
        let config = Config {
            vertex_spacing: 0.0,
            ranking_type: RankingType::Up,
            transpose: false,
            ..Config::default()
        };
        let trees = rust_sugiyama::from_vertices_and_edges(&cards, &Vec::from_iter(links), &config);

        let (mut corners, mut bottom) = (vec![(0.0, 0.0); self.states.len()], MARGIN.1);
        for (places, ..) in trees {
            let top = places.iter().map(|(_, (across, _))| *across as f32).fold(f32::MAX, f32::min)
                - bottom;
            for (state, (across, _)) in places {
                let column = std::iter::successors(lefts[state], |it| lefts[*it]).count();
                corners[state] = (MARGIN.0 + column as f32 * PITCH.0, across as f32 - top);
                bottom = bottom.max(corners[state].1 + PITCH.1);
            }
        }
        let branch = |state: usize| {
            let (from, to) = (corners[parent(state)?], corners[state]);
            let (gap, middle) = ((PITCH.0 - CARD.0) / 2.0, CARD.1 / 2.0);
            let (trunk, gutter) = (from.0 + CARD.0 + gap * 0.7, to.1 + CARD.1 - PITCH.1 + 8.0);
            let mut line = vec![(from.0 + CARD.0, from.1 + middle), (trunk, from.1 + middle)];
            match lefts[state] == parent(state) {
                true => line.push((trunk, to.1 + middle)),
                false => line.extend([
                    (trunk, gutter),
                    (to.0 - gap, gutter),
                    (to.0 - gap, to.1 + middle),
                ]),
            }
            line.push((to.0, to.1 + middle));
            Some((entries[state]?, line))
        };
        let branches = (0..self.states.len()).map(branch).collect();
        let right = corners.iter().map(|it| it.0).fold(0.0, f32::max) + CARD.0 + MARGIN.0;
        Layout { corners, branches, size: (right, bottom - PITCH.1 + CARD.1 + MARGIN.0) }
    }

    /// The edge by which each state is entered on its shortest path. They form no cycle.
    fn entries(&self) -> Vec<Option<usize>> {
        let ways = self.ways();
        let nearest = self.nearest_places(&ways);
        let from = |edge: usize| self.places[self.origin_of(&self.edges[edge])].state;
        let entry = |state: usize| match nearest[state] {
            Some(place) => ways.to(place)?.pop(),
            None => (0..self.edges.len()).find(|edge| {
                self.places[self.edges[*edge].to].state == state
                    && (from(*edge) < state || nearest[from(*edge)].is_some())
            }),
        };
        (0..self.states.len()).map(entry).collect()
    }
}
