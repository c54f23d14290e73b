//! Two maps of one site: what came, went and changed, and how many steps each goal takes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use specta::Type;

use crate::identity::{Look, reads_alike};
use crate::step::wording;
use crate::{MapEnding, SiteMap};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MapComparison {
    /// Titles of the states that only the second map has,
    pub added: Vec<String>,
    /// and that only the first has.
    pub removed: Vec<String>,
    pub changed: Vec<StateChange>,
    /// Those whose steps differ most come first.
    pub goals: Vec<GoalSteps>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct StateChange {
    pub title: String,
    /// Controls, at an address that both maps have seen.
    pub gained: Vec<String>,
    pub lost: Vec<String>,
    /// Whether it is built so differently that only its address or title matches.
    pub is_rebuilt: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct GoalSteps {
    /// A state's title, or what the site says when something has been done.
    pub goal: String,
    pub is_outcome: bool,
    /// The clicks and entries of the shortest known path in each map, if it has one.
    pub before: Option<u32>,
    pub after: Option<u32>,
}

pub fn compare(before: &SiteMap, after: &SiteMap) -> MapComparison {
    let pairs = pair_states(before, after);
    let [steps_before, steps_after] = [before, after].map(steps_to_states);
    let title = |map: &SiteMap, state: usize| map.states[state].title.clone();
    let removed = Vec::from_iter(
        (0..before.states.len()).filter(|it| !pairs.values().any(|pair| pair.0 == *it)),
    );
    let of_state = |goal, before, after| GoalSteps { goal, is_outcome: false, before, after };

    let mut goals = Vec::from_iter(outcomes(before).into_iter().map(|(goal, steps)| GoalSteps {
        goal,
        is_outcome: true,
        before: Some(steps),
        after: None,
    }));
    for (goal, steps) in outcomes(after) {
        let open = || (0..goals.len()).filter(|at| goals[*at].after.is_none());
        let same = open().find(|at| wording(&goals[*at].goal) == wording(&goal));
        match same.or_else(|| open().find(|at| opening(&goals[*at].goal) == opening(&goal))) {
            Some(at) => goals[at].after = Some(steps),
            None => {
                goals.push(GoalSteps { goal, is_outcome: true, before: None, after: Some(steps) })
            }
        }
    }
    let earlier = |state| pairs.get(&state).and_then(|it| steps_before[it.0]);
    goals.extend(
        (0..after.states.len()).map(|it| of_state(title(after, it), earlier(it), steps_after[it])),
    );
    goals.extend(removed.iter().map(|it| of_state(title(before, *it), steps_before[*it], None)));
    let gap =
        |it: &GoalSteps| it.before.zip(it.after).map(|(before, after)| before.abs_diff(after));
    goals.sort_by_key(|it| {
        (std::cmp::Reverse(gap(it)), !it.is_outcome, std::cmp::Reverse(it.after))
    });

    let change = |(&new, &(old, is_rebuilt)): (&usize, &(usize, bool))| {
        let (gained, lost) = changed_controls(&looks(before, old), &looks(after, new));
        StateChange { title: title(after, new), gained, lost, is_rebuilt }
    };
    let alike = pairs.values().filter(|(_, is_rebuilt)| !is_rebuilt).count();
    let are_strangers = 3 * alike < before.states.len().min(after.states.len());
    let strangers =
        are_strangers.then(|| "The maps have few states in common: are they of one site?".into());
    let unfinished = [("first", before), ("second", after)]
        .into_iter()
        .filter(|it| it.1.ending != Some(MapEnding::Exhausted));
    MapComparison {
        added: (0..after.states.len())
            .filter(|it| !pairs.contains_key(it))
            .map(|it| title(after, it))
            .collect(),
        removed: removed.iter().map(|it| title(before, *it)).collect(),
        changed: gather(pairs.iter().map(change).collect()),
        goals,
        warnings: Vec::from_iter(unfinished.map(|(which, _)| {
            format!(
                "The {which} map is unfinished, so what it lacks may only not have been found yet."
            )
        }).chain(strangers)),
    }
}

/// A change that many states share, as to a menu, is told once.
fn gather(mut changes: Vec<StateChange>) -> Vec<StateChange> {
    const MANY: usize = 3;
    let shared = |list: fn(&StateChange) -> &Vec<String>| {
        let is_shared = |it: &&String| {
            changes.iter().filter(|change| list(change).contains(it)).count() >= MANY
        };
        Vec::from_iter(BTreeSet::from_iter(
            changes.iter().flat_map(list).filter(is_shared).cloned(),
        ))
    };
    let (gained, lost) = (shared(|it| &it.gained), shared(|it| &it.lost));
    for change in &mut changes {
        change.gained.retain(|it| !gained.contains(it));
        change.lost.retain(|it| !lost.contains(it));
    }
    changes
        .insert(0, StateChange { title: "Several states".into(), gained, lost, is_rebuilt: false });
    changes.retain(|it| it.is_rebuilt || !it.gained.is_empty() || !it.lost.is_empty());
    changes
}

fn looks(map: &SiteMap, state: usize) -> Vec<Look> {
    // Two releases are seldom served at one address.
    let hostless = |look: &Look| Look { address: on_one_host(&look.address), ..look.clone() };
    map.places_of(state).map(|(_, place)| hostless(&place.look)).collect()
}

fn on_one_host(address: &str) -> String {
    let rest = url::Url::parse(address).map(|it| it[url::Position::BeforePath..].to_owned());
    rest.map_or_else(|_| address.into(), |rest| format!("http://site{rest}"))
}

/// For each state of `after` that `before` has too: that one, and whether it has been rebuilt.
fn pair_states(before: &SiteMap, after: &SiteMap) -> BTreeMap<usize, (usize, bool)> {
    let mut sections = before.sections.clone();
    sections.absorb(&after.sections);
    let [old, new] =
        [before, after].map(|map| Vec::from_iter((0..map.states.len()).map(|it| looks(map, it))));
    let mut candidates = Vec::new();
    for (new_state, new_looks) in new.iter().enumerate() {
        for (old_state, old_looks) in old.iter().enumerate() {
            let pairs = || {
                new_looks
                    .iter()
                    .take(6)
                    .flat_map(|one| old_looks.iter().take(6).map(move |other| (one, other)))
            };
            let is_in_its_place = |(one, other): (&Look, &Look)| {
                let dialogs = one.dialog.as_ref().zip(other.dialog.as_ref());
                one.address == other.address
                    && one.is_in_condition_of(other)
                    && dialogs.is_none_or(|(a, b)| reads_alike(a, b))
            };
            let has_its_title = before.states[old_state].title == after.states[new_state].title;
            let rebuilt = || {
                let in_place = pairs()
                    .find(|it| is_in_its_place(*it))
                    .map(|(one, other)| one.share_of_parts(other));
                (in_place.is_some() || has_its_title)
                    .then(|| in_place.unwrap_or(0.0) + f64::from(u8::from(has_its_title)) - 3.0)
            };
            let alike =
                pairs().filter_map(|(one, other)| one.likeness(other, &sections)).reduce(f64::max);
            candidates.extend(alike.or_else(rebuilt).map(|score| (score, new_state, old_state)));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut pairs = BTreeMap::<usize, (usize, bool)>::new();
    for (score, new_state, old_state) in candidates {
        if pairs.values().all(|it| it.0 != old_state) {
            let are_seen =
                [&old[old_state], &new[new_state]].iter().all(|it| it.iter().any(|it| it.is_seen));
            pairs.entry(new_state).or_insert((old_state, score < 0.0 && are_seen));
        }
    }
    pairs
}

fn changed_controls(before: &[Look], after: &[Look]) -> (Vec<String>, Vec<String>) {
    let at_one_address = after.iter().find_map(|new| {
        Some((
            before.iter().find(|old| old.is_seen && new.is_seen && old.address == new.address)?,
            new,
        ))
    });
    let Some((old, new)) = at_one_address else { return Default::default() };
    let only_in = |one: &Look, other: &Look| {
        let others = Vec::from_iter(other.controls.iter().map(|it| wording(it)));
        Vec::from_iter(one.controls.iter().filter(|it| !others.contains(&wording(it))).cloned())
    };
    (only_in(new, old), only_in(old, new))
}

fn steps_to_states(map: &SiteMap) -> Vec<Option<u32>> {
    let ways = map.ways();
    let steps = |place: Option<usize>| Some(map.steps_along(&ways.to(place?)?));
    map.nearest_places(&ways).into_iter().map(steps).collect()
}

/// A notice often goes on to name an item, a date or a price.
fn opening(notice: &str) -> String {
    wording(notice.split(['.', '“', '"', ':']).next().unwrap_or(notice))
}

/// What the site has said that an action did, with the fewest steps to each.
fn outcomes(map: &SiteMap) -> Vec<(String, u32)> {
    let (ways, mut outcomes) = (map.ways(), Vec::<(String, u32)>::new());
    for (number, edge) in map.edges.iter().enumerate().filter(|(_, edge)| edge.holds()) {
        let Some((notice, way)) = edge.notice.as_ref().zip(ways.to(map.origin_of(edge))) else {
            continue;
        };
        let steps = map.steps_along(&way) + map.steps_along(&[number]);
        match outcomes.iter_mut().find(|it| opening(&it.0) == opening(notice)) {
            Some(known) if steps < known.1 => *known = (notice.clone(), steps),
            Some(_) => {}
            None => outcomes.push((notice.clone(), steps)),
        }
    }
    outcomes
}
