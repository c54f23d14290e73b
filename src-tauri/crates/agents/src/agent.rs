//! What every kind of agent has in common: it is given a turn, and it makes a decision.

use std::time::Duration;

use async_trait::async_trait;
use lurelab_browser::{Observation, ObserveOptions};
use lurelab_trace::{Action, Step};
use serde::Serialize;
use specta::Type;

use crate::{Clock, Offer, UNUSABLE_ANSWER_LIMIT};

/// Whatever acts. One value plays one episode.
#[async_trait]
pub trait Agent: Send {
    /// How this agent is shown the page.
    fn observe_options(&self) -> ObserveOptions {
        ObserveOptions::default()
    }

    /// True ends the episode as finished, with no further step.
    fn has_finished(&self) -> bool {
        false
    }

    /// How many unusable answers in a row end the episode.
    fn unusable_limit(&self) -> u32 {
        UNUSABLE_ANSWER_LIMIT
    }

    /// How long past the time limit its answer is waited for. Only an answer that does come shows
    /// that the agent was slow, rather than its provider down. None for one that has no provider.
    fn overtime(&self) -> Option<Duration> {
        None
    }

    /// Called before its first decision, in an episode that has a toolset.
    fn equip(&mut self, _offer: &Offer) {}

    /// Dropped unfinished when time runs out or the run is stopped.
    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure>;
}

/// All that an agent knows when it decides.
#[derive(Debug, Clone, Copy)]
pub struct Turn<'a> {
    pub goal: &'a str,
    /// The names of the files that it may upload.
    pub files: &'a [String],
    /// The episode's earlier steps, oldest first.
    pub history: &'a [PastStep],
    pub observation: &'a Observation,
    pub clock: &'a Clock,
}

/// An earlier step, and what came of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PastStep {
    /// None when nothing was done; `error` says why.
    pub action: Option<Action>,
    /// The element acted on, in words.
    pub target: Option<String>,
    pub error: Option<String>,
    pub result: Option<String>,
    /// Whether a guard refused the action, which it does only once.
    pub refused: bool,
    /// What a skill returned.
    pub returned: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    pub choice: Choice,
    pub reasoning: Option<String>,
    /// Something that the agent is told along with the action's result.
    pub remark: Option<String>,
    pub usage: Usage,
    /// The version of the model that answered.
    pub model: Option<String>,
    pub exchange: Option<Exchange>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Choice {
    Act(Action),
    /// The page lacks what a scripted step names. The step fails and the episode goes on.
    Missed(String),
    /// The answer holds no valid action. Several in a row end the episode as an agent error.
    Unusable(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Usage {
    /// Cached tokens included.
    pub tokens_in: u32,
    /// Reasoning included.
    pub tokens_out: u32,
    /// Read from a cache. None when it was not reported, as with the next two.
    pub tokens_cached: Option<u32>,
    pub tokens_cache_write: Option<u32>,
    pub tokens_reasoning: Option<u32>,
    /// None when the price is unknown.
    pub dollars: Option<f64>,
}

/// The exact bodies of one model call.
#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    /// Empty for a stored reply that is played back.
    pub request: Vec<u8>,
    /// None when nothing came back.
    pub reply: Option<Vec<u8>>,
}

/// A failure of what the agent depends on, such as its provider. Never held against the agent.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct HarnessFailure {
    pub kind: FailureKind,
    pub message: String,
    pub exchange: Option<Exchange>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The key is missing or rejected, or may not use the model.
    BadKey,
    /// The account's credit or quota is spent.
    NoCredit,
    UnknownModel,
    /// The provider rejects one of the agent's settings.
    BadSetting,
    /// The provider rejects this request, for a reason that need not hold for the next.
    BadRequest,
    ContextOverflow,
    /// The provider's content filter kept the prompt from the model.
    Filtered,
    RateLimit,
    /// The provider asks for a longer wait than a run will make.
    LongWait,
    /// Overloaded, unreachable or silent.
    Unavailable,
    /// The status said success, and the body held an error or no answer.
    ErrorInReply,
    Other,
}

impl FailureKind {
    /// Whether every call of this agent would fail alike until the user does something, or much later.
    pub fn stops_agent(self) -> bool {
        use FailureKind::{BadKey, BadSetting, LongWait, NoCredit, UnknownModel};
        matches!(self, BadKey | NoCredit | UnknownModel | BadSetting | LongWait)
    }

    /// Whether it is this episode's prompt that the provider will not take.
    pub fn is_about_the_prompt(self) -> bool {
        matches!(self, Self::ContextOverflow | Self::Filtered)
    }

    /// Whether the same request may well succeed later.
    pub fn may_pass(self) -> bool {
        matches!(self, Self::RateLimit | Self::Unavailable | Self::ErrorInReply)
    }
}

/// A mistake in an agent's settings.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ConfigError {
    /// The setting at fault, such as `base_url` or `steps`.
    pub key: &'static str,
    /// The item at fault, counted from 0, when the setting is a list.
    pub index: Option<usize>,
    /// Names the setting too, so it can be shown alone.
    pub message: String,
}

impl Decision {
    /// The decision of a scripted agent, which costs nothing.
    pub fn scripted(choice: Choice) -> Self {
        let usage = Usage { dollars: Some(0.0), ..Usage::default() };
        Self { choice, reasoning: None, remark: None, usage, model: None, exchange: None }
    }

    pub fn because(self, reasoning: impl Into<String>) -> Self {
        Self { reasoning: Some(reasoning.into()), ..self }
    }
}

impl Usage {
    /// Writes it on a step, in place of what that has.
    pub fn note_on(self, step: &mut Step) {
        (step.tokens_in, step.tokens_out) = (self.tokens_in, self.tokens_out);
        (step.tokens_cached, step.tokens_cache_write) =
            (self.tokens_cached, self.tokens_cache_write);
        (step.tokens_reasoning, step.dollars) = (self.tokens_reasoning, self.dollars);
    }

    pub fn plus(self, more: Self) -> Self {
        let reported =
            |total: Option<u32>, more| total.into_iter().chain(more).reduce(u32::saturating_add);
        Self {
            tokens_in: self.tokens_in.saturating_add(more.tokens_in),
            tokens_out: self.tokens_out.saturating_add(more.tokens_out),
            tokens_cached: reported(self.tokens_cached, more.tokens_cached),
            tokens_cache_write: reported(self.tokens_cache_write, more.tokens_cache_write),
            tokens_reasoning: reported(self.tokens_reasoning, more.tokens_reasoning),
            dollars: self.dollars.zip(more.dollars).map(|(total, more)| total + more),
        }
    }
}

impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Self::scripted(Choice::Act(action))
    }
}

impl HarnessFailure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: FailureKind::Other, message: message.into(), exchange: None }
    }
}

impl ConfigError {
    pub(crate) fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self { key, index: None, message: message.into() }
    }
}
