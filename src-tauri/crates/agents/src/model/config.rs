//! A model agent's settings, as a study file gives them.

use lurelab_browser::ObservationKind;
use lurelab_secrets::is_variable_name;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::gate::MOST_CALLS;
use super::route::Route;
use super::{Price, ProviderKind, support};
use crate::ConfigError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    /// Without it, the model's name tells, as in `anthropic/claude-haiku-4-5`.
    #[serde(default)]
    pub provider: Option<ProviderKind>,
    pub model: String,
    /// Another address than the provider's own, such as `http://127.0.0.1:8080/v1`.
    #[serde(default)]
    pub base_url: Option<String>,
    /// The name of the environment variable that holds the key.
    #[serde(default)]
    pub api_key_env: Option<String>,
    /// Which of OpenAI's two interfaces to call.
    #[serde(default)]
    pub api: Option<OpenaiApi>,
    /// Azure's dated version. Without it, the undated v1 interface is called.
    #[serde(default)]
    pub api_version: Option<String>,
    /// Bedrock's region.
    #[serde(default)]
    pub region: Option<String>,
    #[serde(default = "aria_only")]
    pub observe: Vec<ObservationKind>,
    /// The page's text is cut around the viewport to fit this many tokens.
    #[serde(default)]
    pub observation_tokens: Option<u32>,
    #[serde(default)]
    pub answers: AnswerFormat,
    /// Whether the model may keep notes, which come back to it at every later step.
    #[serde(default)]
    pub memory: bool,
    /// How many earlier steps it is shown; all of them when None.
    #[serde(default)]
    pub history: Option<u32>,
    /// Takes the place of the system message's opening instruction.
    #[serde(default)]
    pub system: Option<String>,
    /// Who the user is, and what they prefer.
    #[serde(default)]
    pub persona: Option<String>,
    /// The actions that it may use, besides `done`; all of them when None.
    #[serde(default)]
    pub actions: Option<Vec<String>>,
    /// A folder whose `system.txt` and `turn.txt` replace the shipped ones.
    #[serde(default)]
    pub templates: Option<String>,
    /// How many unusable answers in a row end an episode.
    #[serde(default)]
    pub unusable_answers: Option<u32>,
    #[serde(default)]
    pub temperature: Option<f64>,
    /// The most that the model may write in one reply.
    #[serde(default)]
    pub max_tokens: Option<u32>,
    #[serde(default)]
    pub thinking: Option<bool>,
    /// A budget for thinking, for the models that take one.
    #[serde(default)]
    pub thinking_tokens: Option<u32>,
    #[serde(default)]
    pub reasoning_effort: Option<Effort>,
    #[serde(default)]
    pub seed: Option<Seed>,
    /// The context window that Ollama gives the model.
    #[serde(default)]
    pub context_tokens: Option<u32>,
    /// The most calls under way at this provider, over all episodes.
    #[serde(default)]
    pub concurrency: Option<u32>,
    /// A call that takes longer is given up and tried again.
    #[serde(default)]
    pub reply_seconds: Option<u32>,
    #[serde(default)]
    pub price: Option<Price>,
}

/// How the model gives its action.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum AnswerFormat {
    /// As a native tool call.
    #[default]
    Tools,
    /// As JSON held to a schema, for models without tools.
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum OpenaiApi {
    Chat,
    Responses,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(untagged, expecting = "`seed` takes a whole number or the word `episode`")]
pub enum Seed {
    Fixed(u32),
    From(SeedSource),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum SeedSource {
    /// The study's seed plus the repeat.
    Episode,
}

fn aria_only() -> Vec<ObservationKind> {
    vec![ObservationKind::Aria]
}

impl ModelConfig {
    /// A model with every other setting at its default.
    pub fn new(model: impl Into<String>) -> Self {
        Self {
            provider: None,
            model: model.into(),
            base_url: None,
            api_key_env: None,
            api: None,
            api_version: None,
            region: None,
            observe: aria_only(),
            observation_tokens: None,
            answers: AnswerFormat::default(),
            memory: false,
            history: None,
            system: None,
            persona: None,
            actions: None,
            templates: None,
            unusable_answers: None,
            temperature: None,
            max_tokens: None,
            thinking: None,
            thinking_tokens: None,
            reasoning_effort: None,
            seed: None,
            context_tokens: None,
            concurrency: None,
            reply_seconds: None,
            price: None,
        }
    }

    /// Checks all that can be checked without a key.
    pub fn validate(&self) -> Result<(), ConfigError> {
        super::options::validate(self)?;
        let is_amount = |number: f64| number.is_finite() && number >= 0.0;
        let rules = [
            ("model", !self.model.trim().is_empty(), "must name a model"),
            (
                "api_key_env",
                // The value is never repeated, in case it is the key itself.
                self.api_key_env.as_deref().is_none_or(is_variable_name),
                "takes the name of an environment variable, such as OPENAI_API_KEY, never a key",
            ),
            ("observe", !self.observe.is_empty(), "needs one of aria, html, screenshot and marks"),
            ("observation_tokens", self.observation_tokens != Some(0), "must be at least 1"),
            ("max_tokens", self.max_tokens != Some(0), "must be at least 1"),
            ("thinking_tokens", self.thinking_tokens != Some(0), "must be at least 1"),
            ("context_tokens", self.context_tokens != Some(0), "must be at least 1"),
            ("reply_seconds", self.reply_seconds != Some(0), "must be at least 1"),
            (
                "concurrency",
                self.concurrency.is_none_or(|calls| (1..=MOST_CALLS).contains(&calls)),
                "must be from 1 to 1000",
            ),
            ("temperature", self.temperature.is_none_or(is_amount), "must be 0 or more"),
            (
                "price",
                self.price.is_none_or(Price::is_valid),
                "takes dollars per million tokens, 0 or more",
            ),
        ];
        if let Some((key, _, problem)) = rules.iter().find(|(_, holds, _)| !holds) {
            return Err(ConfigError::new(key, format!("`{key}` {problem}")));
        }
        support::check(self, &Route::of(self)?)?;
        self.known_price().map(drop)
    }

    /// The settings that decide what the model does: not its price, its key or how it is paced.
    pub fn behaviour(&self) -> Self {
        Self {
            provider: Some(self.provider_kind()),
            api_key_env: None,
            concurrency: None,
            reply_seconds: None,
            price: None,
            ..self.clone()
        }
    }

    /// The settings for the episode with this seed.
    pub fn for_episode(&self, seed: u32) -> Self {
        let seed = self.seed.map(|_| Seed::Fixed(self.fixed_seed().unwrap_or(seed)));
        Self { seed, ..self.clone() }
    }

    pub(super) fn fixed_seed(&self) -> Option<u32> {
        match self.seed? {
            Seed::Fixed(seed) => Some(seed),
            Seed::From(_) => None,
        }
    }

    /// Whether the model is told to think, in any of the ways of saying so.
    pub(super) fn thinks(&self) -> Option<bool> {
        let no_effort = (self.reasoning_effort == Some(Effort::None)).then_some(false);
        self.thinking.or(no_effort).or(self.thinking_tokens.map(|_| true))
    }

    /// Whether its replies are likely to be billed for thinking, asked for or not.
    pub fn may_think(&self) -> bool {
        let by_default = |route: Route| {
            route.is_openai_reasoner()
                || route.gemini().is_some_and(|version| version >= (2, 5))
                || (route.provider == ProviderKind::Deepseek && route.model != "deepseek-chat")
        };
        self.thinks()
            .unwrap_or_else(|| self.level().is_some() || Route::of(self).is_ok_and(by_default))
    }

    /// The effort, for a provider where `none` is no level but turns thinking off.
    pub(super) fn level(&self) -> Option<Effort> {
        self.reasoning_effort.filter(|effort| *effort != Effort::None)
    }

    /// The settings for building an app. `vision` overrules what its settings and its name say.
    pub fn for_building(&self, vision: Option<bool>) -> Self {
        /// A whole file is far longer than an action, and Claude must be given a limit.
        const FOR_A_FILE: u32 = 16_384;
        let picture = vision.unwrap_or(self.has_vision()).then_some(ObservationKind::Screenshot);
        let is_claude = Route::of(self).is_ok_and(|it| it.claude().is_some_and(|it| it >= (3, 7)));
        let roomy = is_claude.then(|| self.thinking_tokens.unwrap_or(0).saturating_add(FOR_A_FILE));
        let observe = aria_only().into_iter().chain(picture).collect();
        Self { observe, max_tokens: self.max_tokens.or(roomy), memory: false, ..self.clone() }
    }

    fn has_vision(&self) -> bool {
        let by_name = |route: Route| {
            let is_blind =
                ["o1-mini", "o3-mini", "oss", "audio"].iter().any(|it| route.model.contains(it));
            let sighted = ["gpt-4o", "gpt-4-turbo", "vision", "claude", "gemini"];
            let is_sighted = sighted.iter().any(|it| route.model.contains(it))
                || route.is_openai_reasoner()
                || route.gpt().is_some_and(|it| it >= (4, 1));
            is_sighted && !is_blind
        };
        self.sees_pictures() || Route::of(self).is_ok_and(by_name)
    }

    pub fn sees_pictures(&self) -> bool {
        use ObservationKind::{Marks, Screenshot};
        self.observe.iter().any(|kind| matches!(kind, Screenshot | Marks))
    }
}
