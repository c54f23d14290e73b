//! One step's action, from the agent's words to what the agent is told came of it.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use lurelab_trace::Action;
use tokio::time::Instant;
use url::Url;

use super::pointer::{AimOptions, Element, Entry, Point};
use super::state::State;
use super::{Attempt, Driver, Halt};
use crate::hosts::is_web;
use crate::{Outcome, Result};

const LONGEST_WAIT_SECONDS: f64 = 60.0;

impl Driver {
    pub(super) async fn act(&self, action: &Action) -> Result<Outcome> {
        if let Action::Done { .. } = action {
            return Ok(Outcome::default());
        }
        self.await_main_document().await?;
        let (tabs, current, dialog) = {
            let state = self.state();
            let tabs: Vec<_> = state.tabs.iter().map(|tab| tab.number).collect();
            (tabs, state.visited.last().copied(), state.dialog().cloned())
        };
        let done = match (&dialog, action) {
            (Some(_), Action::Dialog { accept, text }) => {
                self.answer_dialog(*accept, text.clone()).await
            }
            (Some(dialog), _) => {
                Err(Halt::Refused(format!("{dialog} Answer it with `dialog` first.")))
            }
            (None, _) => {
                self.begin_step();
                self.perform(action).await
            }
        };
        let refusal = match done {
            Ok(()) | Err(Halt::Dialog) => None,
            Err(Halt::Refused(why)) => Some(why),
            Err(Halt::Gone) => Some(match action.element() {
                Some(element) => {
                    format!("{element} is stale: that element is no longer in the page.")
                }
                None => "The page changed before the action could be done.".into(),
            }),
            Err(Halt::Failed(error)) => return Err(error),
        };
        self.settle().await?;
        if self.state().visited.last().copied() != current {
            self.bring_to_front();
        }
        Ok(self.take_outcome(&tabs, refusal))
    }

    /// What has happened since the agent last heard, when these `tabs` were open.
    pub(super) fn take_outcome(&self, tabs: &[u32], refusal: Option<String>) -> Outcome {
        let mut state = self.state();
        let mut notes = tab_changes(&state, tabs);
        notes.append(&mut state.step.notes);
        if state.step.file_chooser.take().is_some() {
            notes.push("That asks for a file: use `upload` on it.".into());
        }
        if refusal.is_none() {
            notes.extend(state.dialog().map(ToString::to_string));
        }
        let mut errors: Vec<_> = refusal.into_iter().chain(state.step.errors.drain(..)).collect();
        errors.dedup();
        state.step.awaited_tabs.clear();
        state.step.awaited_download = None;
        let joined = |parts: Vec<String>| (!parts.is_empty()).then(|| parts.join(" "));
        Outcome { error: joined(errors), result: joined(notes) }
    }

    async fn perform(&self, action: &Action) -> Attempt {
        let optional =
            |reference: &Option<String>| reference.as_ref().map(|r| self.element(r)).transpose();
        match action {
            Action::Skill { .. } => Err(Halt::Refused("There are no skills here.".into())),
            Action::Write { .. }
            | Action::Read { .. }
            | Action::Patch { .. }
            | Action::Run { .. }
            | Action::Serve { .. }
            | Action::Stop
            | Action::See { .. } => Err(Halt::Refused("This task has no project to build.".into())),
            Action::Click { element } => self.click_element(&self.element(element)?).await,
            Action::ClickAt { x, y } => self.click_at(Point { x: *x, y: *y }).await,
            Action::Type { element, text, submit } => {
                self.type_text(&self.element(element)?, text, *submit).await
            }
            Action::Select { element, option } => {
                self.select(&self.element(element)?, option).await
            }
            Action::Check { element, checked } => {
                self.check(&self.element(element)?, *checked).await
            }
            Action::Hover { element } => self.hover(&self.element(element)?).await,
            Action::Drag { to: None, dx: None, dy: None, .. } => {
                Err(Halt::Refused("`drag` needs `to`, or `dx` and `dy`.".into()))
            }
            Action::Drag { element, to, dx, dy } => {
                let offset = Point { x: dx.unwrap_or(0.0), y: dy.unwrap_or(0.0) };
                self.drag(&self.element(element)?, optional(to)?.as_ref(), offset).await
            }
            Action::Press { key } => self.press(key).await,
            Action::Scroll { direction, element } => {
                self.scroll(*direction, optional(element)?.as_ref()).await
            }
            Action::Goto { url } => self.goto(url),
            Action::Back => self.back().await,
            Action::Tab { index } => self.switch_tab(*index),
            Action::Upload { element, file } => self.upload(&self.element(element)?, file).await,
            Action::Dialog { .. } => Err(Halt::Refused("No JavaScript dialog is open.".into())),
            Action::Wait { seconds } => self.wait(*seconds).await,
            Action::Done { .. } => Ok(()),
        }
    }

    async fn click_element(&self, element: &Element) -> Attempt {
        let aim = self.aim(element, AimOptions::default()).await?;
        if aim.traits.entry == Entry::List {
            // Its menu would open outside the page, where no observation shows it.
            return Err(Halt::Refused(format!("{} is a list: use `select`.", aim.label)));
        }
        // Other hosts are refused at the request, as the page may handle the click itself.
        let link = aim.traits.link.as_deref().and_then(|link| Url::parse(link).ok());
        let stays_in_page = |url: &Url| matches!(url.scheme(), "javascript" | "blob" | "data");
        if let Some(url) = link.filter(|url| !is_web(url) && !stays_in_page(url) && !is_blank(url))
        {
            self.require_allowed(&url)?;
        }
        self.click(element, aim).await
    }

    async fn answer_dialog(&self, accept: bool, text: Option<String>) -> Attempt {
        let main = self.main_frame()?;
        let dialog =
            self.state().tab_mut(main.tab).and_then(|tab| tab.dialog.take()).ok_or(Halt::Gone)?;
        let answer = HandleJavaScriptDialogParams {
            accept,
            prompt_text: text.or(Some(dialog.default_text)),
        };
        if dialog.kind == "beforeunload" {
            // However long the agent took, the navigation goes on, or ends, only now.
            let mut state = self.state();
            let frame = state.frames.get_mut(&main.id).ok_or(Halt::Gone)?;
            frame.navigation = frame.navigation.filter(|_| accept).map(|mut navigation| {
                navigation.since = Instant::now();
                navigation
            });
        }
        Ok(self.tell(&main.session, answer).await?)
    }

    async fn wait(&self, seconds: f64) -> Attempt {
        if !(0.0..=LONGEST_WAIT_SECONDS).contains(&seconds) {
            return Err(Halt::Refused(format!(
                "`wait` takes 0 to {LONGEST_WAIT_SECONDS} seconds."
            )));
        }
        let until = Instant::now() + Duration::from_secs_f64(seconds);
        self.wait_until(until, |state| state.dialog().is_some()).await?;
        Ok(())
    }
}

/// Links such as `#top` resolve to these in a frame that a script wrote.
fn is_blank(url: &Url) -> bool {
    url.scheme() == "about" && matches!(url.path(), "blank" | "srcdoc")
}

fn tab_changes(state: &State, before: &[u32]) -> Vec<String> {
    let mut notes = Vec::new();
    if before.iter().any(|number| state.tabs.iter().all(|tab| tab.number != *number)) {
        notes.push("A tab closed.".to_owned());
    }
    for (index, tab) in
        state.tabs.iter().enumerate().filter(|(_, tab)| !before.contains(&tab.number))
    {
        let url = state.frames.get(&tab.target).map_or("", |frame| &frame.url);
        notes.push(format!("Tab {index} opened at {url}."));
    }
    let current = state.tabs.iter().position(|tab| Some(&tab.number) == state.visited.last());
    if let Some(index) = current.filter(|_| !notes.is_empty()) {
        notes.push(format!("The current tab is {index}."));
    }
    notes
}
