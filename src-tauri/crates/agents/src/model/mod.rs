//! The `model` agent: a language model that is shown the page and answers with an action.

mod access;
mod adviser;
pub(crate) mod answer;
mod aws;
pub(crate) mod building;
mod config;
mod embeddings;
mod fault;
mod gate;
pub(crate) mod guard;
mod http;
mod options;
mod preview;
mod price;
mod probe;
mod prompt;
mod provider;
mod route;
mod support;
mod templates;
pub(crate) mod tools;
mod wire;

use std::time::Duration;

use async_trait::async_trait;
use lurelab_browser::ObserveOptions;
use lurelab_secrets::Keys;

pub use adviser::{Advice, Adviser, Question};
pub use config::{AnswerFormat, Effort, ModelConfig, OpenaiApi, Seed, SeedSource};
pub use embeddings::{Embedder, LOCAL_EMBEDDINGS};
pub use guard::{Guard, guard_definition};
pub use options::refuse_prompt_settings;
pub use preview::PromptPreview;
pub use price::{Price, PriceQuote};
pub use probe::{ConnectionTest, test_connection};
pub use prompt::prompt_definition;
pub use route::{ProviderInfo, ProviderKind, providers};
pub use templates::{Template, TemplateError, Templates};

use crate::{
    Agent, Choice, ConfigError, Decision, HarnessFailure, Offer, Role, Turn, UNUSABLE_ANSWER_LIMIT,
};
use prompt::Prompter;
use provider::{Provider, connect};

pub struct ModelAgent {
    observe: ObserveOptions,
    prompter: Prompter,
    unusable_limit: u32,
    overtime: Duration,
    provider: Box<dyn Provider>,
}

impl ModelAgent {
    pub fn new(config: &ModelConfig, keys: &Keys) -> Result<Self, ConfigError> {
        let provider = connect(config, keys)?;
        let observe = ObserveOptions::new(config.observe.clone(), config.observation_tokens);
        let prompter = Prompter::new(config, Templates::default());
        let unusable_limit = config.unusable_answers.unwrap_or(UNUSABLE_ANSWER_LIMIT);
        // A second more, so that a call's own limit comes first and it is tried again.
        let overtime = u64::from(config.reply_seconds.unwrap_or(http::REPLY_SECONDS)) + 1;
        let overtime = Duration::from_secs(overtime);
        Ok(Self { observe, prompter, unusable_limit, overtime, provider })
    }

    /// In place of the shipped ones. Reading the folder that `templates` names is up to the caller.
    pub fn with_templates(mut self, templates: Templates) -> Self {
        self.prompter.templates = templates;
        self
    }

    /// A decision that leaves no note behind, so that one agent can serve many small goals.
    pub async fn answer(&self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        Ok(self.decision_and_note(turn).await?.0)
    }

    async fn decision_and_note(
        &self,
        turn: &Turn<'_>,
    ) -> Result<(Decision, Option<String>), HarnessFailure> {
        let prompt = self.prompter.prompt(turn).map_err(|error| {
            HarnessFailure::new(format!("the prompt template {} failed: {error}", error.file_name))
        })?;
        let (completion, exchange) = self.provider.complete(&prompt, turn.clock).await?;
        let Offer { skills, role, .. } = &self.prompter.offer;
        let mut answer = answer::read(&completion, self.prompter.tools(), skills);
        if role.as_ref().is_some_and(Role::only_answers) {
            answer.fall_back_on_words(&completion);
        }
        let calls = completion.calls.len();
        let decision = Decision {
            choice: answer.action.map_or_else(Choice::Unusable, Choice::Act),
            reasoning: answer.reasoning,
            remark: (calls > 1)
                .then(|| format!("Only the first of {calls} tool calls was carried out.")),
            usage: completion.usage,
            model: completion.model,
            exchange: Some(exchange),
        };
        Ok((decision, answer.note))
    }
}

#[async_trait]
impl Agent for ModelAgent {
    fn observe_options(&self) -> ObserveOptions {
        self.observe.clone()
    }

    fn unusable_limit(&self) -> u32 {
        self.unusable_limit
    }

    fn overtime(&self) -> Option<Duration> {
        Some(self.overtime)
    }

    fn equip(&mut self, offer: &Offer) {
        self.prompter.equip(offer);
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        let (mut decision, note) = self.decision_and_note(turn).await?;
        if let Some(note) = note.filter(|_| self.prompter.keeps_notes()) {
            let thought = decision.reasoning.map(|it| it + "\n\n").unwrap_or_default();
            decision.reasoning = Some(format!("{thought}Note: {note}"));
            self.prompter.keep_note(turn.history.len() + 1, note);
        }
        Ok(decision)
    }
}
