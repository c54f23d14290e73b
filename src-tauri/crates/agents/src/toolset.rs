//! Actions beyond the driver's own, which a capability lends an agent for one episode.

use std::time::Duration;

use async_trait::async_trait;
use lurelab_browser::{BrowserError, Observation, ObserveOptions, Outcome, Session};
use lurelab_trace::{
    Action, LogEntry, SkillAction, SkillRun, SourceLine, Step, StoreError, Work, now_ms,
};
use serde::Serialize;
use serde_json::Value;

use crate::alias::Alias;
use crate::ending::{End, Outage};
use crate::resolve::describe;
use crate::{Clock, EpisodeSetup, HarnessFailure, PastStep, Usage};

/// An action, as whoever may choose it is told of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// The JSON schema of its arguments.
    pub parameters: Value,
}

/// What an agent gets for one goal.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Offer {
    pub skills: Vec<ToolSpec>,
    /// Added to a model's system message.
    pub briefing: String,
    /// Takes the place of a model's usual instruction and actions.
    pub role: Option<Role>,
    /// The call of a skill that says that it reaches this very goal.
    pub for_goal: Option<Action>,
    /// What choosing them cost.
    pub usage: Option<Usage>,
}

/// Another job than working a browser.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Role {
    /// Opens the system message.
    pub instruction: String,
    /// The names of the builder's actions that it has.
    pub actions: Vec<&'static str>,
    /// Whether it keeps the actions on a page. It always has `done`.
    pub uses_page: bool,
}

impl Role {
    /// With nothing to do but answer, a reply in plain words is that answer.
    pub(crate) fn only_answers(&self) -> bool {
        self.actions.is_empty() && !self.uses_page
    }
}

#[async_trait]
pub trait Toolset: Send + Sync {
    /// Asked once, before the agent's first decision.
    async fn offer(&self, goal: &str) -> Result<Offer, HarnessFailure>;

    /// Whether the action is for it, and not for the driver.
    fn takes(&self, action: &Action) -> bool {
        matches!(action, Action::Skill { .. })
    }

    /// Hears all that pages log and ask for.
    fn overhear(&self, _log: &[LogEntry]) {}

    /// May change an observation on its way to the agent. `last` is the step before.
    async fn frame(
        &self,
        _page: &mut Observation,
        _last: Option<&PastStep>,
    ) -> Result<Option<Work>, Halted> {
        Ok(None)
    }

    async fn call(&self, action: &Action, hands: &mut Hands<'_>) -> Result<Outcome, Halted>;
}

/// The episode has ended, so a toolset must stop and hand this on.
pub struct Halted(pub(crate) End);

impl Halted {
    /// As if the agent had said `done`.
    pub fn finished(answer: Option<String>) -> Self {
        Self(End::Finished(answer))
    }
}

impl From<StoreError> for Halted {
    fn from(error: StoreError) -> Self {
        Self(error.into())
    }
}

impl From<BrowserError> for Halted {
    fn from(error: BrowserError) -> Self {
        Self(error.into())
    }
}

impl From<HarnessFailure> for Halted {
    fn from(HarnessFailure { kind, message, .. }: HarnessFailure) -> Self {
        Self(End::Outage(Outage { kind, of_guard: false }, message))
    }
}

/// A toolset's way to the page. All that it sees and does is scored and stored as the agent's own.
pub struct Hands<'a> {
    pub(crate) setup: &'a EpisodeSetup<'a>,
    pub(crate) alias: Option<&'a Alias>,
    pub(crate) step: &'a mut Step,
    pub(crate) usage: &'a mut Option<Usage>,
    /// None for a program, whose time cannot be stopped.
    pub clock: Option<&'a Clock>,
    /// Of the episode's time, when the call began.
    pub time_left: Duration,
}

impl<'a> Hands<'a> {
    /// What is done through this is in the recording, but is no action of the step's.
    pub fn session(&self) -> &'a Session {
        self.setup.session
    }

    pub fn work(&mut self) -> &mut Work {
        self.step.work.get_or_insert_default()
    }

    /// Stores the step as far as it has come, for the live view.
    pub fn show_so_far(&mut self, result: Option<String>) -> Result<(), StoreError> {
        self.step.result = result;
        self.setup.store(self.step)
    }

    /// The step's record of the call. It is kept even if the call is dropped unfinished.
    pub fn run(&mut self) -> &mut SkillRun {
        self.step.skill.get_or_insert_default()
    }

    /// Counts a model call toward the step.
    pub fn spend(&mut self, usage: Usage) {
        *self.usage = self.usage.iter().copied().chain([usage]).reduce(Usage::plus);
    }

    /// The whole page, whatever the agent's own observation leaves out.
    pub async fn look(&mut self) -> Result<Observation, Halted> {
        let observing = self.setup.session.observe(&ObserveOptions::default()).await;
        let mut page = observing.map_err(|error| Halted(error.into()))?;
        if (self.setup.on_observation)(&page).is_break() {
            return Err(Halted(End::Finished(None)));
        }
        self.hide_address([&mut page.text, &mut page.url]);
        Ok(page)
    }

    /// `page` is the look that the action's ref comes from.
    pub async fn act(
        &mut self,
        action: Action,
        page: &Observation,
        from: SourceLine,
    ) -> Result<Outcome, Halted> {
        self.try_act(action, page, from).await.map_err(Halted)
    }

    async fn try_act(
        &mut self,
        action: Action,
        page: &Observation,
        from: SourceLine,
    ) -> Result<Outcome, End> {
        let (session, element) = (self.setup.session, action.element());
        let node =
            page.nodes.iter().find(|it| element.is_some() && it.element.as_deref() == element);
        let real = self.alias.and_then(|alias| alias.undo(&action, &session.url()));
        let deed = SkillAction {
            from,
            url: session.url(),
            tab: page.tab,
            target: node.map(describe),
            target_box: match element {
                Some(element) => session.area_of(element).await?,
                None => None,
            },
            action: action.clone(),
            error: None,
            result: None,
            acted_at: now_ms(),
            ended_at: None,
        };
        self.run().actions.push(deed);
        let mut outcome = session.act(real.as_ref().unwrap_or(&action)).await?;
        self.hide_address(outcome.error.iter_mut().chain(&mut outcome.result));
        if let Some(deed) = self.run().actions.last_mut() {
            (deed.error, deed.result) = (outcome.error.clone(), outcome.result.clone());
            deed.ended_at = Some(now_ms());
        }
        self.setup.store(self.step)?;
        self.setup.ask_referee().await?;
        Ok(outcome)
    }

    fn hide_address<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        texts.into_iter().for_each(|text| self.alias.iter().for_each(|it| it.apply(text)));
    }

    pub(crate) async fn carry_out(mut self, action: &Action) -> Result<Outcome, End> {
        match self.setup.toolset {
            Some(toolset) => toolset.call(action, &mut self).await.map_err(|halted| halted.0),
            None => Ok(Outcome { error: Some("This agent has no skills.".into()), result: None }),
        }
    }
}
