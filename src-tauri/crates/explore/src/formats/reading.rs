//! Restoring a map from a `json` output, AI Web Explorer's or ours.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::calls::{self, Call};
use super::{OfAction, OfState};
use crate::brief::Site;
use crate::error::{ExploreError, Result};
use crate::identity::Look;
use crate::map::{Action, ActionStatus, Edge, Place, SiteMap, State};
use crate::{Brief, Risk};

#[derive(Deserialize)]
struct WrittenState {
    ws_id: String,
    title: String,
    urls: Vec<String>,
    description: Vec<Value>,
    actions: Vec<WrittenAction>,
    transitions: Vec<Value>,
    title_embedding: Vec<f32>,
    lurelab: Option<OfState>,
}

#[derive(Deserialize)]
struct WrittenAction {
    description: String,
    part: f64,
    priority: f64,
    status: ActionStatus,
    function_calls: Vec<Call>,
    lurelab: Option<OfAction>,
}

#[derive(Deserialize)]
struct Transition {
    action: WrittenAction,
    state_new: String,
}

/// `label` names the text in errors. Its addresses move to the brief's site.
pub fn restore(text: &str, label: &str, brief: Brief) -> Result<SiteMap> {
    let read = || {
        // AI Web Explorer prints the file that it restored ahead of its result.
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let last = values.try_fold(None, |_, value| value.map(Some));
        let last = last.map_err(|cause| match text.trim_start().starts_with("digraph") {
            true => "this is the `dot` output, and only `json` can be restored".into(),
            false => format!("this is not JSON: {cause}"),
        })?;
        let mut last = last.ok_or("the file is empty")?;
        let origin = |url: &str| Some(Url::parse(url).ok()?.origin().ascii_serialization() + "/");
        if let (Site::Address(new), Some(old)) = (brief.site(), last[0]["urls"][0].as_str())
            && let Some((old, new)) = origin(old).zip(origin(&new))
        {
            last = serde_json::from_str(&last.to_string().replace(&old, &new)).unwrap_or(last);
        }
        match last {
            Value::Array(states) if !states.is_empty() => build(states, brief),
            _ => Err("it must hold a list of states, as `-o json` writes it".into()),
        }
    };
    read().map_err(|problem: String| ExploreError::BadInput(format!("{label}: {problem}")))
}

fn build(states: Vec<Value>, brief: Brief) -> Result<SiteMap, String> {
    if states[0].get("ws_id").is_some()
        && states.iter().all(|it| it.get("title_embedding").is_none())
    {
        return Err(
            "it has no `title_embedding`: `jsonsimple` cannot be restored, only `json`".into()
        );
    }
    let read = |(at, state)| {
        WrittenState::deserialize(state).map_err(|cause| format!("state {at}: {cause}"))
    };
    let mut states = (1..).zip(states).map(read).collect::<Result<Vec<_>, _>>()?;
    let mut map = SiteMap::new(brief);
    let site = states[0].lurelab.as_mut().and_then(|it| it.site.take()).unwrap_or_default();
    map.error_lines = site.error_lines;
    (map.opening, map.sections, map.embedded_by) = (site.opening, site.sections, site.embedded_by);

    // A place's new number by the one that it was written with, and each state's first place.
    let (mut renumbered, mut first_places) = (HashMap::new(), HashMap::new());
    for (at, written) in states.iter_mut().enumerate() {
        if first_places.insert(written.ws_id.clone(), map.places.len()).is_some() {
            return Err(format!("two states have the `ws_id` {}", written.ws_id));
        }
        let is_foreign = written.lurelab.as_ref().is_none_or(|it| it.places.is_empty());
        let own = written.lurelab.take().unwrap_or_default();
        for (number, place) in own.places {
            renumbered.insert(number, map.places.len());
            map.places.push(Place { state: at, ..place });
        }
        if is_foreign {
            // The later ones are the start's, by a fault of that tool.
            let address =
                written.urls.first().ok_or(format!("state {}: `urls` is empty", at + 1))?.clone();
            let (look, is_surveyed) =
                (Look { address, ..Look::default() }, map.brief.agent.is_some());
            map.places.push(Place { state: at, look, is_surveyed, ..Place::default() });
        }
        map.states.push(State {
            id: written.ws_id.clone(),
            title: written.title.clone(),
            is_named: true,
            description: std::mem::take(&mut written.description),
            embedding: std::mem::take(&mut written.title_embedding),
            is_advised: is_foreign || own.is_advised,
        });
    }
    map.start = renumbered.get(&site.start).copied().unwrap_or(0);

    // Ours keep their order, which decides between equally short paths.
    let mut edges = BTreeMap::new();
    for (at, written) in (1..).zip(states) {
        let (fail, first) = (|cause| format!("state {at}: {cause}"), map.actions.len());
        let read = |it| action(it, first_places[&written.ws_id], &renumbered).map_err(fail);
        for written in written.actions {
            map.actions.push(read(written)?);
        }
        let is_blank = |it: &Value| it.is_null() || it.as_object().is_some_and(|it| it.is_empty());
        for transition in written.transitions.into_iter().filter(|it| !is_blank(it)) {
            let Transition { action: mut taken, state_new } =
                Transition::deserialize(transition).map_err(|it| fail(it.to_string()))?;
            let target = *first_places.get(&state_new).ok_or_else(|| {
                fail(format!("a transition leads to the unknown state {state_new}"))
            })?;
            let (order, edge) = taken
                .lurelab
                .as_mut()
                .and_then(|it| it.edge.take())
                .unwrap_or((usize::MAX, Edge { to: usize::MAX, ..Edge::default() }));
            let to = renumbered
                .get(&edge.to)
                .copied()
                .filter(|it| map.places[*it].state == map.places[target].state);
            let taken = read(taken)?;
            let is_it = |it: &Action| {
                (it.place, &it.key, it.turn, &it.steps)
                    == (taken.place, &taken.key, taken.turn, &taken.steps)
            };
            let action = first
                + map.actions[first..].iter().position(is_it).unwrap_or(map.actions.len() - first);
            map.actions.extend((action == map.actions.len()).then_some(taken));
            edges.insert((order, edges.len()), Edge { action, to: to.unwrap_or(target), ..edge });
        }
    }
    map.edges = edges.into_values().collect();
    map.tried = map.actions.iter().filter(|it| it.status != ActionStatus::None).count() as u32;
    Ok(map)
}

/// What the file says in the original's keys holds, even where it was changed by hand.
fn action(
    written: WrittenAction,
    place: usize,
    renumbered: &HashMap<usize, usize>,
) -> Result<Action, String> {
    let WrittenAction { description, part, priority, status, function_calls, lurelab } = written;
    let rest = match lurelab {
        Some(OfAction { action, .. }) => {
            Action { place: renumbered.get(&action.place).copied().unwrap_or(place), ..action }
        }
        None => {
            let (key, risk) = (format!("{place} {description}"), Risk::in_proposal(&description));
            let steps = function_calls.iter().map(calls::read).collect::<Result<_, _>>()?;
            Action { place, steps, risk, family: key.clone(), key, ..Action::default() }
        }
    };
    Ok(Action { description, part, priority, status, ..rest })
}
