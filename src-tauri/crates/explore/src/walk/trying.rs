//! Trying one action, and getting past what pops up after it.

use std::collections::HashSet;
use std::sync::LazyLock;

use lurelab_agents::Decision;
use lurelab_trace::Action as Deed;

use regex::Regex;

use super::Walk;
use crate::Cookies;
use crate::error::Result;
use crate::guide::Outcome;
use crate::map::ActionStatus;
use crate::propose::consent_button;
use crate::risk::regex;
use crate::step::{Step, wording};

const LOADING_CHECKS: usize = 3;
const LOADING_SECONDS: f64 = 1.0;
const MOST_DIALOGS: usize = 6;

impl Walk<'_, '_> {
    /// Says whether the walk can go on from where this leaves it.
    pub(super) async fn try_action(&mut self, action: usize) -> Result<bool> {
        let (seen, tab) = (self.hand.moment(), self.hand.page.tab);
        let (address, text) = (self.hand.page.look.address.clone(), self.hand.page.text.clone());
        let lines = HashSet::<String>::from_iter(self.hand.page.lines().map(Into::into));
        self.explorer.map.actions[action].breaks += 1;
        let outcome = match &self.explorer.guide {
            Some(guide) if self.explorer.map.actions[action].steps.is_empty() => {
                guide.carry_out(&mut self.hand, &self.explorer.map, action).await?
            }
            _ => self.play_steps(action, &text).await,
        };
        let failure = match outcome {
            Outcome::Done(mut steps) => {
                self.await_loading().await;
                steps.extend(self.answer_banner().await?);
                if self.hand.page.look.address != address || self.is_interrupted() {
                    steps.extend(self.answer_known_dialogs().await);
                }
                self.explorer.map.actions[action].steps = steps;
                let now = url::Url::parse(&self.hand.page.look.address);
                if now.is_ok_and(|it| self.hand.page.is_on_site(&it)) {
                    let news =
                        self.hand.page.lines().find(|it| !lines.contains(*it)).map(String::from);
                    self.learn_error(action, news.as_deref());
                    self.arrive_by(action, seen, tab, news).await?;
                    return Ok(true);
                }
                "It led off the site.".into()
            }
            Outcome::Refused(risk) => {
                self.explorer.map.actions[action].risk = Some(risk);
                self.explorer.tell_of(action, "skipped, as it looks destructive");
                return self.explorer.save().map(|()| self.hand.page.text == text);
            }
            Outcome::Failed(why) => why,
        };
        self.explorer.count_try(action, ActionStatus::Failure);
        self.explorer.tell_of(action, &format!("failed: {failure}"));
        self.explorer.map.actions[action].note = Some(failure);
        self.explorer.save().map(|()| self.hand.page.text == text)
    }

    /// A line that appears beside a form which is still there is its error, if the values were
    /// meant to be wrong or the line sounds so.
    fn learn_error(&mut self, action: usize, news: Option<&str>) {
        static MEANT: LazyLock<Regex> =
            LazyLock::new(|| regex(r"\b(wrong|invalid|incorrect|bad)\b"));
        static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"\b(please|must|unknown|missing|required|cannot|not|taken|too \w+|error)\b")
        });
        static THANKS: LazyLock<Regex> =
            LazyLock::new(|| regex(r"\b(thank|success|saved|added|updated|welcome)"));
        let (map, page) = (&mut self.explorer.map, &mut self.hand.page);
        let (taken, before) = (&map.actions[action], &map.places[self.here].look);
        let is_posted =
            taken.steps.iter().any(|it| !it.is_pure) || before.address == page.look.address;
        let is_still_there = !before.keys.is_empty()
            && before.keys == page.look.keys
            && page.look.is_in_condition_of(before);
        let Some(line) = news.filter(|it| is_posted && is_still_there && !THANKS.is_match(it))
        else {
            return;
        };
        let has_typed = taken.steps.iter().any(|it| matches!(it.action, Deed::Type { .. }));
        if page.notice.is_none()
            && (MEANT.is_match(&taken.description) || has_typed && REFUSAL.is_match(line))
        {
            map.error_lines.push(wording(line));
            self.hand.manner.error_lines.clone_from(&map.error_lines);
            page.heed_errors(&map.error_lines);
        }
    }

    /// A field that cannot be filled is left out. `before` is the page's text.
    async fn play_steps(&mut self, action: usize, before: &str) -> Outcome {
        let action = self.explorer.map.actions[action].clone();
        let mut played = Vec::new();
        for (at, step) in action.steps.iter().enumerate() {
            match self.hand.play(step, &action.description).await {
                Ok(step) => played.push(step),
                Err(why) if at + 1 == action.steps.len() => return Outcome::Failed(why),
                Err(_) => {}
            }
        }
        let page = &self.hand.page;
        let mut states = page.nodes.iter().flat_map(|node| &node.states);
        let complaint = states.find_map(|it| it.strip_prefix("error="));
        let is_silent = wording(&action.description).starts_with("press add");
        match complaint.filter(|_| page.look.error.is_none()) {
            Some(why) => Outcome::Failed(format!("The browser held the form back: {why}")),
            None if page.text == before && !is_silent => {
                Outcome::Failed(self.hand.last.result.clone().unwrap_or("Nothing changed.".into()))
            }
            None => Outcome::Done(played),
        }
    }

    pub(super) async fn await_loading(&mut self) {
        for _ in 0..LOADING_CHECKS {
            if self.hand.page.is_busy {
                let wait = Decision::from(Deed::Wait { seconds: LOADING_SECONDS });
                let _ = self.hand.decide(wait.because("The page is still loading.")).await;
            }
        }
    }

    /// One that blocks the page is a dialog like any other.
    pub(super) async fn answer_banner(&mut self) -> Result<Option<Step>> {
        let (page, cookies) = (&self.hand.page, self.explorer.map.brief.cookies);
        if cookies == Cookies::Keep || !page.is_about_cookies() || page.look.is_blocked {
            return Ok(None);
        }
        let known = self.explorer.map.opening.first().filter(|it| it.resolve(&page.nodes).is_ok());
        let worded = consent_button(page, cookies).map(|node| Step::click(node, &page.nodes));
        let step = match (worded.or(known.cloned()), &self.explorer.guide) {
            (None, Some(guide)) if !self.explorer.has_asked_about_banner => {
                self.explorer.has_asked_about_banner = true;
                guide.consent_step(&mut self.hand, cookies).await?
            }
            (step, _) => step,
        };
        let Some(step) = step else { return Ok(None) };
        Ok(self.hand.play(&step.optional(), "Answer the banner about cookies.").await.ok())
    }

    /// Whether the page has a dialog that is known to come up over whichever page is loaded.
    fn is_interrupted(&self) -> bool {
        let map = &self.explorer.map;
        let dialog = map.identify(&self.hand.page.look, &map.sections);
        let mut arrivals =
            map.edges.iter().filter(|edge| Some(map.places[edge.to].state) == dialog);
        arrivals.any(|edge| {
            map.actions[edge.action].steps.first().is_some_and(|it| it.href().is_some())
        })
    }

    /// A dialog that interrupts is mapped once. From then on it gets the answer that closed it.
    pub(super) async fn answer_known_dialogs(&mut self) -> Vec<Step> {
        let mut played = Vec::new();
        for _ in 0..MOST_DIALOGS {
            let (map, look) = (&self.explorer.map, &self.hand.page.look);
            let Some(dialog) = map.identify(look, &map.sections).filter(|_| look.is_blocked) else {
                break;
            };
            let exits = map.edges.iter().filter(|edge| {
                map.places[map.origin_of(edge)].state == dialog
                    && map.places[edge.to].state != dialog
            });
            let exit = exits.map(|edge| &map.actions[edge.action]).find(|it| it.risk.is_none());
            let Some(steps) = exit.map(|it| it.steps.clone()) else { break };
            for step in steps.into_iter().filter(|it| !it.is_optional) {
                played.extend(
                    self.hand
                        .play(&step.optional(), "Close a dialog that is mapped already.")
                        .await,
                );
            }
        }
        played
    }
}
