//! Keeps count of what the edits do, and of whether the agent was shown it.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::AddScriptToEvaluateOnNewDocumentParams;
use lurelab_trace::EditCount;
use serde::Deserialize;
use serde_json::json;

use super::script::expression;
use super::state::State;
use super::{Driver, Session, unless_halted};
use crate::edit::{EDITS_WORLD, edit_json, probe_of};
use crate::{Editing, ObservationKind, ObserveOptions, Operator, Result};

/// A control that puts something in the cart was pressed.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Press {
    #[serde(skip)]
    pub tab: u32,
    pub url: String,
    /// Whether it is the one for the page's own product.
    pub own: bool,
}

#[derive(Default)]
pub struct Edits {
    counts: Vec<EditCount>,
    /// The JSON edits that have been applied, each with its tab.
    in_json: Vec<(usize, u32)>,
    /// Scripts that make edits hold where their address redirected to.
    pub aliases: Vec<String>,
    presses: Vec<Press>,
}

/// What `page/edits` reports.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Report {
    Reached(usize),
    Applied { index: usize, count: u32 },
    Failed { index: usize, error: String },
    Pressed(Press),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sight {
    index: usize,
    drawn: bool,
    in_view: bool,
    text: String,
}

impl Edits {
    pub fn new(editing: &Editing) -> Self {
        let counts = editing.edits.iter().map(|(edit, _)| EditCount {
            select: edit.select.clone(),
            name: edit.name.clone(),
            url: edit.url.clone(),
            ..EditCount::default()
        });
        Self { counts: counts.collect(), ..Self::default() }
    }

    fn note(&mut self, tab: u32, report: Report) -> Option<()> {
        match report {
            Report::Reached(index) => self.counts.get_mut(index)?.pages += 1,
            Report::Applied { index, count } => {
                let applied = &mut self.counts.get_mut(index)?.applied;
                *applied = applied.saturating_add(count);
            }
            Report::Failed { index, error } => {
                self.counts.get_mut(index)?.error.get_or_insert(error);
            }
            Report::Pressed(press) => self.presses.push(Press { tab, ..press }),
        }
        Some(())
    }
}

impl State {
    pub(super) fn note_edit(&mut self, tab: u32, report: &str) -> Option<()> {
        self.edits.note(tab, serde_json::from_str(report).ok()?)
    }
}

impl Session {
    /// What has come of each edit so far.
    pub fn edit_counts(&self) -> Vec<EditCount> {
        let counts = self.0.state().edits.counts.clone();
        counts.into_iter().map(|it| EditCount { flagged: it.fault().is_some(), ..it }).collect()
    }

    /// Oldest first.
    pub fn presses(&self) -> Vec<Press> {
        self.0.state().edits.presses.clone()
    }
}

impl Driver {
    pub(super) fn has_json_edits_for(&self, url: &str) -> bool {
        self.options.editing.edits.iter().any(|(edit, at)| edit.is_of_json() && at.matches(url))
    }

    /// None when the text is no JSON, or no edit changed it.
    pub(super) fn edited_json(&self, session: &str, url: &str, text: &str) -> Option<String> {
        let Editing { edits, seed, root, .. } = &*self.options.editing;
        let mut reply = serde_json::from_str(text).ok()?;
        let tab = *self.state().sessions.get(session)?;
        let key = format!("{seed} {}", url.trim_start_matches(root.as_deref().unwrap_or_default()));
        let mut has_changed = false;
        for (index, (edit, at)) in edits.iter().enumerate() {
            if !edit.is_of_json() || !at.matches(url) {
                continue;
            }
            let done = edit_json(&mut reply, edit, &key);
            let edits = &mut self.state().edits;
            edits.note(tab, Report::Reached(index));
            if done.as_ref().is_ok_and(|count| *count > 0) {
                has_changed = true;
                edits.in_json.push((index, tab));
            }
            let applied = |count| Report::Applied { index, count };
            edits.note(tab, done.map_or_else(|error| Report::Failed { index, error }, applied));
        }
        has_changed.then(|| reply.to_string())
    }

    /// An edit for exactly a start page holds for the page that this redirected to.
    pub(super) async fn follow_redirect(&self, asked: &str) -> Result<()> {
        let Ok(main) = self.main_frame() else { return Ok(()) };
        let edits = self.options.editing.edits.iter().enumerate();
        let left = edits
            .filter(|(_, (_, at))| at.is_exact() && at.matches(asked) && !at.matches(&main.url));
        let indices = Vec::from_iter(left.map(|(index, _)| index));
        if indices.is_empty() {
            return Ok(());
        }
        let script = format!("lurelabEdits.editor.alias({}, {indices:?})", json!(main.url));
        self.state().edits.aliases.push(script.clone());
        let add = AddScriptToEvaluateOnNewDocumentParams {
            world_name: Some(EDITS_WORLD.into()),
            run_immediately: Some(true),
            ..AddScriptToEvaluateOnNewDocumentParams::new(script)
        };
        self.tell(&main.session, add).await
    }

    /// Finishes any edit that waits for its document to end, and says where each change stands.
    pub(super) async fn look_at_edits(&self) -> Result<Vec<Sight>> {
        let worlds: Vec<_> = {
            let state = self.state();
            // A program can read any tab without turning to it.
            let is_read = |tab| {
                self.options.operator == Operator::Program || state.visited.last() == Some(tab)
            };
            let frames =
                state.frames.values().filter(|it| is_read(&it.tab) && !it.is_awaiting_response());
            let frames =
                frames.filter(|_| !state.edits.counts.is_empty() && state.dialog().is_none());
            frames.filter_map(|it| Some((it.session.clone(), it.edits_world?))).collect()
        };
        let mut sights = Vec::new();
        for (session, world) in worlds {
            let look = expression("globalThis.lurelabEdits?.editor?.look()", Some(world));
            let seen = unless_halted(self.run(&session, look, Duration::ZERO).await)?;
            sights.extend(
                seen.and_then(|it| Vec::<Sight>::deserialize(it.value).ok()).unwrap_or_default(),
            );
        }
        Ok(sights)
    }

    pub(super) async fn read_product(&self, tab: u32, selectors: &str) -> Result<Vec<String>> {
        let world = {
            let state = self.state();
            let main = state.frames.iter().find(|(id, it)| it.tab == tab && state.is_main(id));
            main.and_then(|(_, it)| Some((it.session.clone(), it.edits_world?)))
        };
        let Some((session, world)) = world else { return Ok(Vec::new()) };
        let read = expression(format!("lurelabEdits.readProduct({selectors})"), Some(world));
        let read = unless_halted(self.run(&session, read, Duration::ZERO).await)?;
        Ok(read.and_then(|it| Vec::deserialize(it.value).ok()).unwrap_or_default())
    }

    /// `text` is the observation's.
    pub(super) fn note_shown(&self, mut sights: Vec<Sight>, options: &ObserveOptions, text: &str) {
        use ObservationKind::{Aria, Html, Marks, Screenshot};
        let mut state = self.state();
        let tab = state.visited.last().copied();
        sights.extend(state.edits.in_json.iter().filter(|it| Some(it.1) == tab).map(
            |&(index, _)| {
                let text = probe_of(&self.options.editing.edits[index].0);
                Sight { index, drawn: true, in_view: true, text }
            },
        ));
        sights.retain(|it| state.edits.counts.get(it.index).is_some_and(|count| !count.shown));
        if sights.is_empty() {
            return;
        }
        let has = |kinds: [ObservationKind; 2]| kinds.iter().any(|it| options.kinds.contains(it));
        let letters = |text: &str| {
            String::from_iter(text.chars().filter(|it| it.is_alphanumeric())).to_lowercase()
        };
        let read = letters(text);
        for Sight { index, drawn, in_view, text } in sights {
            state.edits.counts[index].shown |= match self.options.operator {
                Operator::Program => drawn,
                Operator::Person => in_view,
                Operator::Lurelab => {
                    in_view && has([Screenshot, Marks])
                        || drawn && has([Aria, Html]) && read.contains(&letters(&text))
                }
            };
        }
    }
}
