//! Where each state is drawn. The shortest paths from the start are laid out as a tree, from left
//! to right. The other edges are drawn over it.

use std::iter::successors;

use rust_sugiyama::configure::{Config, RankingType};

use crate::SiteMap;

pub(crate) const CARD: (f32, f32) = (176.0, 146.0);
/// From one card to the next. The room above a card holds the action that leads to it.
const PITCH: (f32, f32) = (232.0, 190.0);
const MARGIN: (f32, f32) = (16.0, 52.0);
/// Where the edges to further bands run.
const OVER_BANDS: f32 = 4.0;
/// A tree of this many states is about as wide as it is tall.
const SQUARE_TREE: f32 = 20.0;
/// Up to this many states that lead no further stand under each other. More go in rows.
const TALLEST_STACK: usize = 2;

type Line = Vec<(f32, f32)>;

pub(crate) struct Layout {
    /// Each card's top left corner.
    pub corners: Vec<(f32, f32)>,
    /// The edge of the tree that leads to each state, with its line's corners.
    pub branches: Vec<Option<(usize, Line)>>,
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

        // The card to the left of each, as the library is told: a leaf in a row follows its
        // neighbour, and a band hangs from a card of its own that is never drawn.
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
        let bands = bands(&children, &lefts, self.places.get(self.start).map_or(0, |it| it.state));
        for band in bands {
            lefts.push(None);
            let root = Some(lefts.len() - 1);
            band.into_iter().for_each(|state| lefts[state] = root);
        }
        let mut corners = place(&lefts, self.states.len());

        let branch = |state: usize| {
            let (from, to) = (corners[parent(state)?], corners[state]);
            let (gap, middle) = ((PITCH.0 - CARD.0) / 2.0, CARD.1 / 2.0);
            let mut trunk = from.0 + CARD.0 + gap * 0.7;
            let mut line = vec![(from.0 + CARD.0, from.1 + middle), (trunk, from.1 + middle)];
            let is_sibling =
                |left: &usize| *left < self.states.len() && parent(*left) == parent(state);
            let first = successors(Some(state), |it| lefts[*it].filter(is_sibling)).last()?;
            if lefts[first] != parent(state) {
                line.extend([(trunk, OVER_BANDS), (corners[first].0 - gap * 1.3, OVER_BANDS)]);
                trunk = corners[first].0 - gap * 1.3;
            }
            let gutter = to.1 + CARD.1 - PITCH.1 + 8.0;
            match first == state {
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
        corners.truncate(self.states.len());
        let (right, bottom) =
            corners.iter().fold((0f32, 0f32), |most, it| (most.0.max(it.0), most.1.max(it.1)));
        Layout { corners, branches, size: (right + CARD.0 + MARGIN.0, bottom + CARD.1 + MARGIN.0) }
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

/// A large tree would be a tall ribbon, so the branches of its hub are dealt into bands that stand
/// side by side. Returns the states that begin each band after the first.
fn bands(children: &[Vec<usize>], lefts: &[Option<usize>], start: usize) -> Vec<Vec<usize>> {
    let mut sizes = vec![0; lefts.len()];
    (0..lefts.len())
        .flat_map(|state| successors(Some(state), |it| lefts[*it]))
        .for_each(|it| sizes[it] += 1);
    let Some(&all) = sizes.get(start) else { return Vec::new() };
    let most = |state: &usize| children[*state].iter().copied().find(|it| 2 * sizes[*it] > all);
    let hub = successors(Some(start), most).last().unwrap_or(start);
    let share = all as f32 / (all as f32 / SQUARE_TREE).sqrt().floor().max(1.0);
    let (mut bands, mut filled) = (vec![Vec::new()], 0);
    for &child in children[hub].iter().filter(|it| lefts[**it] == Some(hub)) {
        if filled as f32 >= share {
            bands.push(Vec::new());
            filled = 0;
        }
        filled += sizes[child];
        bands.last_mut().into_iter().for_each(|band| band.push(child));
    }
    bands.split_off(1)
}

/// Each card's corner. Trees stand under each other, and the bands, whose roots come after the
/// first `states` cards, to their right.
fn place(lefts: &[Option<usize>], states: usize) -> Vec<(f32, f32)> {
    let cards = Vec::from_iter((0..lefts.len() as u32).map(|it| (it, (PITCH.1.into(), 1.0))));
    let links = (0u32..).zip(lefts).filter_map(|(state, left)| Some(((*left)? as u32, state)));
    let config = Config {
        vertex_spacing: 0.0,
        ranking_type: RankingType::Up,
        transpose: false,
        ..Config::default()
    };
    let mut trees = rust_sugiyama::from_vertices_and_edges(&cards, &Vec::from_iter(links), &config);
    let band_of = |places: &[(usize, _)]| places.iter().map(|it| it.0).find(|it| *it >= states);
    trees.sort_by_key(|(places, ..)| band_of(places));

    let (mut corners, mut right, mut bottom) = (vec![(0.0, 0.0); lefts.len()], MARGIN.0, MARGIN.1);
    for (places, ..) in trees {
        let origin =
            if band_of(&places).is_some() { (right, MARGIN.1) } else { (MARGIN.0, bottom) };
        let top = places.iter().map(|(_, (across, _))| *across as f32).fold(f32::MAX, f32::min);
        for (state, (across, _)) in places {
            let column = successors(lefts[state], |it| lefts[*it]).count();
            let corner = (origin.0 + column as f32 * PITCH.0, origin.1 + across as f32 - top);
            (corners[state], right, bottom) =
                (corner, right.max(corner.0), bottom.max(corner.1 + PITCH.1));
        }
    }
    corners
}
