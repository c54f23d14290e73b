//! What to do next.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Walk;
use crate::map::{SiteMap, Ways};
use crate::propose::OBVIOUS;

#[derive(Clone, Copy)]
pub(super) enum Errand {
    Try {
        action: usize,
        place: usize,
    },
    /// List the actions of a place.
    Survey(usize),
    /// Play the shortest path to a place, from a fresh start.
    Check(usize),
}

impl Errand {
    pub fn place(self) -> usize {
        match self {
            Self::Try { place, .. } | Self::Survey(place) | Self::Check(place) => place,
        }
    }
}

impl Walk<'_, '_> {
    pub(super) fn choose(&mut self) -> Option<Errand> {
        let ways = self.explorer.map.allowed_ways();
        if let Some(errand) = self.choose_work(&ways) {
            return Some(errand);
        }
        let map = &mut self.explorer.map;
        // Where only links have been followed, nothing can have made a path unsound.
        if map.places.iter().all(|place| place.effects.is_empty()) {
            return None;
        }
        if !std::mem::replace(&mut self.explorer.is_checking, true) {
            self.explorer.watcher.tell("Checking each state's path from a fresh start");
            // A site that keeps what was done to it may no longer be as earlier walks found it.
            let keeps_data = !map.brief.is_served();
            map.places.iter_mut().filter(|_| keeps_data).for_each(|place| place.checked = None);
        }
        let nearest = map.nearest_places(&ways).into_iter().flatten();
        let unchecked = nearest
            .filter(|at| map.places[*at].look.is_seen && map.places[*at].checked != ways.to(*at));
        unchecked.max_by_key(|place| ways.distance(*place)).map(Errand::Check)
    }

    fn choose_work(&self, ways: &Ways) -> Option<Errand> {
        let map = &self.explorer.map;
        if map.limit.is_some_and(|limit| map.tried >= limit) {
            return None;
        }
        let onward = map.allowed_ways_from(self.here);
        let can_reach = |place| onward.distance(place).or(ways.distance(place)).is_some();
        let unsurveyed =
            (0..map.places.len()).filter(|at| !map.places[*at].is_surveyed && can_reach(*at));
        let unsurveyed =
            unsurveyed.min_by_key(|at| (onward.distance(*at).is_none(), ways.distance(*at)));
        let mut open = map.open_actions();
        open.retain(|action| can_reach(map.actions[*action].place));
        // How many steps it takes to get to each, where starting again counts as two.
        let cost = |action: usize| {
            let place = map.actions[action].place;
            let back = self.behind.iter().rev().position(|it| *it == place).map(|it| it + 1);
            let anew = ways.distance(place).map(|it| it + 2);
            onward.distance(place).or(back).or(anew).unwrap_or_default()
        };
        let action = match map.brief.agent {
            Some(_) => draw(map, &open, cost),
            None => {
                let barren = map.barren_tries();
                let worth = |at: usize| {
                    let action = &map.actions[at];
                    let tired = f64::from(barren.get(&*action.family).copied().unwrap_or(0));
                    let depth = ways.distance(action.place).unwrap_or_default() as f64;
                    action.priority - 2.0 * tired - 0.2 * depth - cost(at).min(3) as f64
                };
                open.iter().rev().copied().max_by(|a, b| worth(*a).total_cmp(&worth(*b)))
            }
        };
        let trying = action.map(|action| Errand::Try { action, place: map.actions[action].place });
        unsurveyed
            .map(Errand::Survey)
            .filter(|it| it.place() == self.here || map.brief.agent.is_none() || trying.is_none())
            .or(trying)
    }
}

/// Among a model's actions at the nearest place that has any: the first of the most obvious, else
/// one at random, in proportion to its priority.
fn draw(map: &SiteMap, open: &[usize], cost: impl Fn(usize) -> usize) -> Option<usize> {
    let place = map.actions[*open.iter().min_by_key(|action| cost(**action))?].place;
    let there = Vec::from_iter(open.iter().copied().filter(|it| map.actions[*it].place == place));
    let priority = |action: &usize| map.actions[*action].priority;
    let obvious = there.iter().rev().filter(|it| priority(it) >= OBVIOUS);
    let seed = u64::from(map.brief.seed.unwrap_or(1)) << 32 | u64::from(map.tried);
    let drawn = || {
        there.choose_weighted(&mut ChaCha8Rng::seed_from_u64(seed), |it| priority(it).max(0.1)).ok()
    };
    obvious.max_by(|a, b| priority(a).total_cmp(&priority(b))).or_else(drawn).copied()
}
