//! Stores what the browser saw an outside agent do, and what it reported, as steps.

use std::sync::Arc;

use lurelab_browser::{Look, Outcome};
use lurelab_trace::{Action, Step, StoreError, now_ms};

use super::report::{Report, ReportedUsage};
use crate::resolve::describe;
use crate::{EpisodeSetup, ModelConfig, Price, Usage};

/// How much reasoning or error text one step keeps. The program's output has the rest.
const LONGEST_TEXT: usize = 64 * 1024;

type Result<T = ()> = std::result::Result<T, StoreError>;

pub struct Journal<'a> {
    setup: &'a EpisodeSetup<'a>,
    price: Option<Price>,
    pub look: Arc<Look>,
    latest: Option<Step>,
    /// The step that is still to be taken, with all that was reported on the way to it.
    coming: Step,
    /// Whether `latest` and `coming` have changed since they were stored.
    unsaved: (bool, bool),
    /// None until some is reported.
    pub usage: Option<Usage>,
}

impl<'a> Journal<'a> {
    pub fn new(setup: &'a EpisodeSetup<'a>, price: Option<Price>) -> Self {
        let coming = Step { n: 1, observed_at: now_ms(), ..Step::default() };
        let (look, unsaved) = (Arc::default(), (false, false));
        Self { setup, price, look, latest: None, coming, unsaved, usage: None }
    }

    pub fn step_count(&self) -> u32 {
        self.latest.as_ref().map_or(0, |step| step.n)
    }

    fn has_step_left(&self) -> bool {
        self.coming.n <= self.setup.step_limit
    }

    pub fn see(&mut self, look: Arc<Look>) {
        self.unsaved.1 |= self.look.since != look.since;
        self.look = look;
    }

    /// A report belongs to the action that follows it, or to the last if none can.
    pub fn add_report(&mut self, report: Report) {
        let usage = report.usage.as_ref().map(|reported| self.priced(reported));
        self.usage = self.usage.into_iter().chain(usage).reduce(Usage::plus);
        let has_step_left = self.has_step_left();
        let (step, unsaved) = match &mut self.latest {
            Some(latest) if !has_step_left => (latest, &mut self.unsaved.0),
            _ => (&mut self.coming, &mut self.unsaved.1),
        };
        *unsaved = true;
        append(&mut step.reasoning, report.reasoning, "\n");
        append(&mut step.error, report.error, " ");
        if let Some(usage) = usage {
            let add =
                |sum: Option<u32>, more| sum.into_iter().chain(more).reduce(u32::saturating_add);
            step.tokens_in = step.tokens_in.saturating_add(usage.tokens_in);
            step.tokens_out = step.tokens_out.saturating_add(usage.tokens_out);
            step.tokens_cached = add(step.tokens_cached, usage.tokens_cached);
            step.tokens_reasoning = add(step.tokens_reasoning, usage.tokens_reasoning);
            step.model = report.usage.and_then(|reported| reported.model).or(step.model.take());
            step.dollars = step.dollars.into_iter().chain(usage.dollars).reduce(|a, b| a + b);
        }
    }

    fn priced(&self, reported: &ReportedUsage) -> Usage {
        let usage = Usage {
            tokens_in: reported.tokens_in.unwrap_or(0),
            tokens_out: reported.tokens_out.unwrap_or(0),
            tokens_cached: reported.tokens_cached,
            tokens_reasoning: reported.tokens_reasoning,
            ..Usage::default()
        };
        let listed = || ModelConfig::new(reported.model.as_ref()?).known_price().ok()?;
        let by_price = || Some(self.price.or_else(listed)?.of(usage));
        Usage { dollars: reported.dollars.or_else(by_price), ..usage }
    }

    pub fn add_step(
        &mut self,
        before: &Look,
        action: Action,
        target: Option<String>,
        at: f64,
    ) -> Result {
        let mut nodes = before.observation.nodes.iter();
        let listed =
            action.element().and_then(|it| nodes.find(|n| n.element.as_deref() == Some(it)));
        self.coming.target = listed.map(describe).or(target);
        self.coming.action = Some(action);
        self.coming.acted_at = Some(at);
        self.take_step(before, at)
    }

    fn take_step(&mut self, before: &Look, at: f64) -> Result {
        self.coming.screenshot = None;
        self.describe_coming(before)?;
        let next = Step { n: self.coming.n + 1, ..Step::default() };
        let mut step = std::mem::replace(&mut self.coming, next);
        step.observed_at = step.observed_at.min(at);
        step.ended_at = Some(at);
        if let Some(latest) = &mut self.latest {
            latest.ended_at = Some(step.observed_at);
            self.setup.workspace.put_step(self.setup.episode, latest)?;
        }
        self.latest = Some(step);
        self.unsaved = (true, false);
        Ok(())
    }

    /// A step that is waited for keeps its first picture, or each look would leave one behind.
    fn describe_coming(&mut self, look: &Look) -> Result {
        let (page, step) = (&look.observation, &mut self.coming);
        (step.url, step.observation, step.tab) = (page.url.clone(), page.text.clone(), page.tab);
        let earliest = self.latest.as_ref().and_then(|latest| latest.acted_at);
        step.observed_at = look.since.max(earliest.unwrap_or(step.observed_at));
        if let (None, Some(jpeg)) = (&step.screenshot, &page.screenshot) {
            step.screenshot = Some(self.setup.workspace.put_blob(jpeg)?);
        }
        Ok(())
    }

    /// The step that was added last, for a skill to be recorded on.
    pub fn latest(&mut self) -> &mut Step {
        self.unsaved.0 = true;
        self.latest.as_mut().unwrap_or(&mut self.coming)
    }

    pub fn amend(&mut self, action: Action) {
        if let Some(step) = &mut self.latest {
            step.action = Some(action);
            self.unsaved.0 = true;
        }
    }

    pub fn add_outcome(&mut self, Outcome { error, result }: Outcome) {
        let step = self.latest.as_mut().unwrap_or(&mut self.coming);
        append(&mut step.error, error, " ");
        append(&mut step.result, result, " ");
        self.unsaved.0 = true;
    }

    /// The recording goes first, so that whoever sees a step can replay up to it.
    pub fn save(&mut self) -> Result {
        let EpisodeSetup { workspace, episode, session, .. } = self.setup;
        let (latest, coming) = std::mem::take(&mut self.unsaved);
        if latest || coming {
            workspace.append_recording(episode, &session.take_recording())?;
        }
        if let Some(step) = self.latest.as_ref().filter(|_| latest) {
            workspace.put_step(episode, step)?;
        }
        if coming && self.has_step_left() {
            self.describe_coming(&self.look.clone())?;
            workspace.put_step(episode, &self.coming)?;
        }
        Ok(())
    }

    /// Ends the step that was waited for: with `done`, or with what cut it short.
    pub fn close(&mut self, done: Option<Action>, error: Option<String>) -> Result {
        if self.has_step_left() {
            let at = now_ms();
            self.coming.acted_at = done.is_some().then_some(at);
            self.coming.action = done;
            append(&mut self.coming.error, error, " ");
            self.take_step(&self.look.clone(), at)?;
        }
        self.unsaved.1 = false;
        self.save()
    }
}

fn append(text: &mut Option<String>, more: Option<String>, separator: &str) {
    match (text, more) {
        (Some(text), Some(more)) if text.len() < LONGEST_TEXT && !text.contains(&more) => {
            text.extend([separator, &more]);
        }
        (text @ None, more) => *text = more,
        _ => {}
    }
}
