//! Follows each frame's documents and script worlds, and what its page asks of the browser.

use chromiumoxide::cdp::browser_protocol::input::DragData;
use lurelab_trace::RecordedEvent;
use serde::Deserialize;
use tokio::time::Instant;
use url::Url;

use super::Driver;
use super::script::ISOLATED_WORLD;
use super::state::{AwaitedTab, FileChooser, Navigation, State};
use crate::Dialog;
use crate::cdp::Event;
use crate::edit::{EDITS_BINDING, EDITS_WORLD};
use crate::hosts::is_web;

/// The fields of the events that matter here.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    frame_id: String,
    url: String,
    reason: String,
    disposition: String,
    frame: Arrived,
    context: World,
    execution_context_id: i64,
    name: String,
    payload: String,
    r#type: String,
    message: String,
    default_prompt: String,
    backend_node_id: i64,
    mode: String,
    data: Option<DragData>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Arrived {
    id: String,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct World {
    id: i64,
    name: String,
    aux_data: WorldPlace,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct WorldPlace {
    frame_id: String,
    is_default: bool,
}

type Handler = fn(&mut State, &str, Params) -> Option<()>;

impl Driver {
    pub(super) fn on_frame_event(&self, event: &Event) -> Option<()> {
        let handler: Handler = match event.method {
            "Runtime.bindingCalled" => on_recorded,
            "Runtime.executionContextCreated" => on_world_created,
            "Runtime.executionContextDestroyed" => |state, session, params| {
                forget_worlds(state, session, Some(params.execution_context_id))
            },
            "Runtime.executionContextsCleared" => {
                |state, session, _| forget_worlds(state, session, None)
            }
            "Page.frameAttached" => |state, session, params| {
                let known = state.frames.contains_key(&params.frame_id);
                (!known).then(|| state.frame_in(session, &params.frame_id).map(drop))?
            },
            "Page.frameDetached" => |state, _, params| {
                // A swapped frame lives on in another process.
                (params.reason != "swap")
                    .then(|| state.frames.remove(&params.frame_id).map(drop))?
            },
            "Page.frameRequestedNavigation" => on_navigation_requested,
            "Page.frameNavigated" => on_arrived,
            "Page.navigatedWithinDocument" => |state, _, params| {
                let frame = state.frames.get_mut(&params.frame_id)?;
                frame.url = params.url;
                frame.navigation.take_if(|navigation| !navigation.requested);
                Some(())
            },
            "Page.windowOpen" => |state, _, params| {
                let has_address = Url::parse(&params.url).is_ok_and(|url| is_web(&url));
                state.step.awaited_tabs.push(AwaitedTab { since: Instant::now(), has_address });
                Some(())
            },
            "Page.javascriptDialogOpening" => on_dialog,
            "Page.javascriptDialogClosed" => |state, session, _| {
                state.tab_of(session)?.dialog = None;
                Some(())
            },
            "Page.fileChooserOpened" => |state, session, params| {
                let (node, multiple) = (params.backend_node_id, params.mode == "selectMultiple");
                state.step.file_chooser =
                    Some(FileChooser { session: session.into(), node, multiple });
                Some(())
            },
            "Input.dragIntercepted" => |state, _, params| {
                state.step.drag = params.data.map(super::direct::never_empty);
                Some(())
            },
            _ => return None,
        };
        let params = event.params()?;
        handler(&mut self.state(), event.session, params)
    }
}

/// Nothing waits on recorded events, so this wakes nobody unless it ends the episode.
fn on_recorded(state: &mut State, session: &str, params: Params) -> Option<()> {
    let tab = *state.sessions.get(session)?;
    if params.name == EDITS_BINDING {
        return state.note_edit(tab, &params.payload).and(None);
    }
    if !state.has_room_for(params.payload.len()) {
        return Some(());
    }
    state.recording.events.push(RecordedEvent { tab, json: params.payload });
    None
}

fn on_world_created(
    state: &mut State,
    session: &str,
    Params { context, .. }: Params,
) -> Option<()> {
    if context.aux_data.is_default {
        state.frame_in(session, &context.aux_data.frame_id)?.main_world = Some(context.id);
    } else if context.name == ISOLATED_WORLD {
        state.frame_in(session, &context.aux_data.frame_id)?.isolated_world = Some(context.id);
    } else if context.name == EDITS_WORLD {
        state.frame_in(session, &context.aux_data.frame_id)?.edits_world = Some(context.id);
    }
    Some(())
}

fn forget_worlds(state: &mut State, session: &str, only: Option<i64>) -> Option<()> {
    for frame in state.frames.values_mut().filter(|frame| frame.session == session) {
        for world in [&mut frame.main_world, &mut frame.isolated_world, &mut frame.edits_world] {
            world.take_if(|id| only.is_none_or(|only| only == *id));
        }
    }
    Some(())
}

fn on_navigation_requested(state: &mut State, _: &str, params: Params) -> Option<()> {
    let url = Url::parse(&params.url).ok()?;
    let since = Instant::now();
    if params.disposition != "currentTab" || !(is_web(&url) || url.scheme() == "blob") {
        return None;
    }
    let followed = params.reason == "anchorClick" || params.reason.starts_with("formSubmission");
    let navigation = Navigation { since, requested: false, followed };
    state.frames.get_mut(&params.frame_id)?.navigation = Some(navigation);
    Some(())
}

fn on_arrived(
    state: &mut State,
    session: &str,
    Params { frame: arrived, .. }: Params,
) -> Option<()> {
    let frame = state.frame_in(session, &arrived.id)?;
    frame.url = arrived.unreachable_url.unwrap_or(arrived.url + &arrived.url_fragment);
    frame.navigation = None;
    frame.searched = false;
    let tab = frame.tab;
    state.step.arrivals += 1;
    if state.is_main(&arrived.id) {
        state.starting = false;
        // The old document's frames and requests end without a word.
        state.frames.retain(|id, frame| frame.tab != tab || *id == arrived.id);
    }
    state.requests.retain(|_, request| request.frame != arrived.id || request.kind == "Document");
    Some(())
}

/// A dialog holds up every tab that shares its process, so its tab comes to the front.
fn on_dialog(state: &mut State, session: &str, params: Params) -> Option<()> {
    let Params { r#type: kind, message, default_prompt: default_text, .. } = params;
    let tab = state.tab_of(session)?;
    tab.dialog = Some(Dialog { kind, message, default_text });
    let number = tab.number;
    state.switch_to(number);
    Some(())
}
