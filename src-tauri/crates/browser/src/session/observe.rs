//! Puts together what the agent is shown.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chromiumoxide::cdp::browser_protocol::page::{
    CaptureScreenshotFormat, CaptureScreenshotParams,
};
use serde::Deserialize;

use super::snapshot::{Line, Snapshot, Wanted};
use super::state::State;
use super::{Driver, Halt, unless_halted};
use crate::budget;
use crate::observation::quote;
use crate::{
    BrowserError, Node, Observation, ObservationKind, ObserveOptions, Result, Structure, marks,
};

/// JPEG quality of a picture that an agent is shown.
const SHOWN_QUALITY: i64 = 75;
/// Lower for one that is only kept: it is most of an episode's bytes, and the replay is exact.
pub(super) const KEPT_QUALITY: i64 = 50;
/// A page that replaces itself this often while it is read is shown as still loading.
const MAX_LOOKS: usize = 4;
/// The most bytes shown of an address, a title or a dialog's message.
const LONGEST_HEADING: usize = 2000;
/// Under a budget, longer texts are shown and left out in pieces of this many bytes.
const LONGEST_PIECE: usize = 1000;

impl Driver {
    pub(super) async fn observe(&self, options: &ObserveOptions) -> Result<Observation> {
        if self.options.editing.edits.is_empty() {
            return self.describe_page(options).await;
        }
        self.await_main_document().await?;
        let sights = self.look_at_edits().await?;
        let observation = self.describe_page(options).await?;
        self.note_shown(sights, options, &observation.text);
        Ok(observation)
    }

    async fn describe_page(&self, options: &ObserveOptions) -> Result<Observation> {
        let wants = |kind| options.kinds.contains(&kind);
        let reach = wants(ObservationKind::Marks);
        let boxes = reach || options.max_tokens.is_some();
        let (html, survey) = (wants(ObservationKind::Html), options.survey);
        let snapshot = self.look(Wanted { boxes, reach, html, survey }).await?;
        let mut bytes = options.max_tokens.map(budget::bytes_for);

        let mut observation = {
            let mut state = self.state();
            let tab = state.tab().map_or(0, |tab| tab.number);
            if let Some((snapshot, tab)) = snapshot.as_ref().zip(state.tab_mut(tab)) {
                tab.title.clone_from(&snapshot.title);
            }
            Observation {
                url: state.url().to_owned(),
                title: state.tab().map(|tab| tab.title.clone()).unwrap_or_default(),
                tab,
                text: heading(&state, snapshot.is_some(), bytes),
                dialog: state.dialog().cloned(),
                ..Observation::default()
            }
        };
        let Some(Snapshot { mut tree, mut html, structure, .. }) = snapshot else {
            return Ok(observation);
        };
        if let Some(structure) = structure {
            let status = self.state().tab().map_or(0, |tab| tab.status);
            let located = self.locate(options.locate.as_deref()).await?;
            observation.structure = Some(Structure { status, located, ..structure });
        }

        if reach || wants(ObservationKind::Screenshot) {
            let screenshot = self.screenshot(SHOWN_QUALITY).await?;
            if let Some(jpeg) = screenshot.clone().filter(|_| reach) {
                observation.marks = Some(mark(jpeg, &tree).await?);
            }
            observation.screenshot = screenshot.filter(|_| wants(ObservationKind::Screenshot));
        }

        let parts =
            usize::from(wants(ObservationKind::Aria)) + usize::from(wants(ObservationKind::Html));
        bytes =
            bytes.map(|bytes| bytes.saturating_sub(observation.text.len() + parts) / parts.max(1));
        if let Some(bytes) = bytes {
            let piece = (bytes / 4).min(LONGEST_PIECE);
            tree = tree.into_iter().flat_map(|line| in_pieces(line, piece)).collect();
            html = html.into_iter().flat_map(|line| in_pieces(line, piece)).collect();
        }
        let height = self.options.environment.viewport.height as i32;
        let distances: Vec<_> = tree.iter().map(|line| distance(line, height)).collect();
        observation.nodes = tree.into_iter().map(|line| into_node(line, bytes)).collect();
        if wants(ObservationKind::Aria) {
            let lines = observation.nodes.iter().zip(distances).map(|(node, distance)| {
                budget::Line { depth: node.depth as usize, text: node.to_string(), distance }
            });
            let cut = budget::fit(&lines.collect::<Vec<_>>(), bytes);
            let mut kept = cut.kept.into_iter();
            observation.nodes.retain(|_| kept.next() == Some(true));
            observation.text.extend(["\n", &cut.text]);
        }
        if wants(ObservationKind::Html) {
            let lines = html.into_iter().map(|line| {
                let (depth, distance) = (line.depth as usize, distance(&line, height));
                budget::Line { depth, text: within_share(line.name, bytes), distance }
            });
            observation.text.extend(["\n", &budget::fit(&lines.collect::<Vec<_>>(), bytes).text]);
        }
        observation.text.truncate(observation.text.trim_end().len());
        Ok(observation)
    }

    async fn locate(&self, selector: Option<&str>) -> Result<Option<String>> {
        let Some(selector) = selector else { return Ok(None) };
        let finding =
            async { self.command(&self.main_frame()?.id, "refOfSelected", [selector]).await };
        Ok(unless_halted::<Option<u32>>(finding.await)?.flatten().map(|it| format!("e{it}")))
    }

    /// The current tab's snapshot; none while a dialog blocks it or it keeps navigating.
    pub(super) async fn look(&self, wanted: Wanted) -> Result<Option<Snapshot>> {
        for _ in 0..MAX_LOOKS {
            self.await_main_document().await?;
            if self.state().dialog().is_some() {
                break;
            }
            let look = async { self.snapshot(&self.main_frame()?.id, wanted).await };
            match look.await {
                Err(Halt::Gone) => self.settle().await?,
                looked => return unless_halted(looked),
            }
        }
        Ok(None)
    }

    pub(super) async fn screenshot(&self, quality: i64) -> Result<Option<Vec<u8>>> {
        #[derive(Deserialize)]
        struct Captured {
            data: String,
        }
        let session = {
            let state = self.state();
            state.healthy()?;
            state.tab().filter(|tab| tab.dialog.is_none()).map(|tab| tab.session.clone())
        };
        let Some(session) = session else { return Ok(None) };
        let capture = CaptureScreenshotParams {
            format: Some(CaptureScreenshotFormat::Jpeg),
            quality: Some(quality),
            optimize_for_speed: Some(true),
            ..Default::default()
        };
        let captured = unless_halted(self.ask_page::<Captured>(&session, capture).await)?;
        Ok(captured.and_then(|captured| BASE64_STANDARD.decode(captured.data).ok()))
    }
}

async fn mark(screenshot: Vec<u8>, tree: &[Line]) -> Result<Vec<u8>> {
    let reachable = tree.iter().filter(|line| line.reachable && line.role != "iframe");
    let boxes: Vec<_> = reachable.filter_map(|line| line.element.zip(line.rect)).collect();
    let drawn = tokio::task::spawn_blocking(move || marks::draw(&screenshot, &boxes)).await;
    drawn
        .map_err(|error| error.to_string())
        .and_then(|drawn| drawn.map_err(|error| error.to_string()))
        .map_err(|message| BrowserError::Protocol { method: "a screenshot".into(), message })
}

fn distance(line: &Line, viewport_height: i32) -> i32 {
    match line.rect {
        Some([_, top, _, _]) if top > viewport_height => top - viewport_height,
        Some([_, top, _, height]) => top.saturating_add(height).min(0),
        None => 0,
    }
}

/// Splits a long run of prose into lines, each placed where its share of the text is drawn.
fn in_pieces(mut line: Line, bytes: usize) -> Vec<Line> {
    let is_bare = matches!(&*line.role, "text" | "");
    let text = if is_bare { &line.name } else { line.value.as_deref().unwrap_or_default() };
    if text.len() <= bytes || line.element.is_some() {
        return vec![line];
    }
    let (pieces, whole) = (budget::split(text, bytes), text.len() as f64);
    let template =
        Line { role: "text".into(), depth: line.depth + u32::from(!is_bare), ..Line::default() };
    let mut before = 0.0;
    let placed = |piece: &str| {
        let (start, share) = (before, piece.len() as f64 / whole);
        before += share;
        let rect = line.rect.map(|[left, top, width, height]| {
            let part = |fraction: f64| (f64::from(height) * fraction) as i32;
            [left, top + part(start), width, part(share)]
        });
        Line { name: piece.trim().into(), rect, ..template.clone() }
    };
    let pieces: Vec<_> = pieces.into_iter().map(placed).collect();
    line.value = None;
    (!is_bare).then_some(line).into_iter().chain(pieces).collect()
}

/// No single text may take more than a quarter of the budget.
fn within_share(mut text: String, budget: Option<usize>) -> String {
    budget::shorten(&mut text, budget.map_or(usize::MAX, |bytes| bytes / 4));
    text
}

fn into_node(line: Line, budget: Option<usize>) -> Node {
    Node {
        depth: line.depth,
        role: line.role,
        name: within_share(line.name, budget),
        states: line.states,
        value: line.value.map(|value| within_share(value, budget)),
        element: line.element.map(|number| format!("e{number}")),
        control: line.control,
    }
}

/// The lines above the page: where the agent is, its tabs, and what holds the page up.
fn heading(state: &State, has_page: bool, budget: Option<usize>) -> String {
    let short = |text: &str| {
        let mut text = text.to_owned();
        budget::shorten(
            &mut text,
            budget.map_or(LONGEST_HEADING, |bytes| bytes / 8).min(LONGEST_HEADING),
        );
        text
    };
    let mut text = format!("URL: {}\n", short(state.url()));
    let Some(current) = state.tab() else { return text };
    if !current.title.is_empty() {
        let _ = writeln!(text, "Title: {}", short(&current.title));
    }
    for (index, tab) in state.tabs.iter().enumerate().filter(|_| state.tabs.len() > 1) {
        let url = state.frames.get(&tab.target).map_or("", |frame| &frame.url);
        let mark = if tab.number == current.number { " (current)" } else { "" };
        let _ = writeln!(text, "Tab {index}{mark}: {} {}", quote(&short(&tab.title)), short(url));
    }
    if let Some(dialog) = &current.dialog {
        let mut dialog = dialog.clone();
        (dialog.message, dialog.default_text) =
            (short(&dialog.message), short(&dialog.default_text));
        let _ =
            write!(text, "{dialog} The page waits until it is answered with the `dialog` action.");
    } else if current.loading || !has_page {
        text.push_str("The page is still loading.\n");
    }
    text
}
