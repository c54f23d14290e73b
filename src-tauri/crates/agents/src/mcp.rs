//! The `mcp` agent: each turn is handed to an MCP client, and its tool call is the decision.

use async_trait::async_trait;
use lurelab_browser::{ObservationKind, ObserveOptions};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specta::Type;
use tokio::sync::{mpsc, oneshot};

use crate::model::answer::action_of;
use crate::model::tools::{CLICK_AT, TOOLS, Tool};
use crate::{
    Agent, Choice, ConfigError, Decision, HarnessFailure, Offer, PastStep, ToolSpec, Turn, Usage,
};

/// The argument that every action takes besides its own.
const REASONING: &str = "reasoning";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct McpConfig {
    pub observe: Vec<ObservationKind>,
    /// The page's text is cut around the viewport to fit this many tokens.
    pub observation_tokens: Option<u32>,
}

/// Where an episode's turns go, to be answered by a client.
pub type Seat = mpsc::UnboundedSender<McpTurn>;

/// All that a client may know of a turn.
#[derive(Debug)]
pub struct McpTurn {
    pub goal: String,
    pub files: Vec<String>,
    /// None at an episode's first turn.
    pub previous: Option<PastStep>,
    pub page: String,
    /// JPEGs.
    pub pictures: Vec<Vec<u8>>,
    /// Closed once the episode has ended.
    pub answer: oneshot::Sender<McpCall>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct McpCall {
    pub tool: String,
    pub arguments: Value,
    /// The name and version that the client gives itself.
    pub client: Option<String>,
}

impl Default for McpConfig {
    fn default() -> Self {
        Self { observe: vec![ObservationKind::Aria], observation_tokens: None }
    }
}

impl McpConfig {
    pub fn validate(&self) -> Result<(), ConfigError> {
        if self.observe.is_empty() {
            let message = "`observe` needs one of aria, html, screenshot and marks";
            return Err(ConfigError::new("observe", message));
        }
        if self.observation_tokens == Some(0) {
            let message = "`observation_tokens` must be at least 1";
            return Err(ConfigError::new("observation_tokens", message));
        }
        Ok(())
    }

    /// The actions that a model agent with the same observation has, then the skills.
    pub fn tools(&self, skills: Vec<ToolSpec>) -> Vec<ToolSpec> {
        let offer = |mut tool: ToolSpec| {
            tool.parameters["properties"][REASONING] =
                json!({"type": "string", "description": "Why you do this, in a sentence."});
            tool
        };
        self.actions().into_iter().map(Tool::spec).chain(skills).map(offer).collect()
    }

    fn actions(&self) -> Vec<&'static Tool> {
        use ObservationKind::{Marks, Screenshot};
        let sees_pictures = self.observe.iter().any(|kind| matches!(kind, Screenshot | Marks));
        TOOLS.iter().chain(sees_pictures.then_some(CLICK_AT)).collect()
    }
}

pub struct McpAgent {
    config: McpConfig,
    seat: Seat,
    skills: Vec<ToolSpec>,
}

impl McpAgent {
    pub fn new(config: &McpConfig, seat: Option<&Seat>) -> Result<Self, ConfigError> {
        let unseated = || ConfigError::new("kind", "an `mcp` agent plays through `lurelab mcp`");
        Ok(Self {
            config: config.clone(),
            seat: seat.ok_or_else(unseated)?.clone(),
            skills: Vec::new(),
        })
    }
}

#[async_trait]
impl Agent for McpAgent {
    fn observe_options(&self) -> ObserveOptions {
        let McpConfig { observe, observation_tokens } = &self.config;
        ObserveOptions::new(observe.clone(), *observation_tokens)
    }

    fn equip(&mut self, offer: &Offer) {
        self.skills.clone_from(&offer.skills);
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        let gone = || HarnessFailure::new("the MCP client has gone");
        let (answer, answered) = oneshot::channel();
        let page = turn.observation;
        let handed = self.seat.send(McpTurn {
            goal: turn.goal.into(),
            files: turn.files.to_vec(),
            previous: turn.history.last().cloned(),
            page: page.text.clone(),
            pictures: page.screenshot.iter().chain(&page.marks).cloned().collect(),
            answer,
        });
        handed.map_err(|_| gone())?;
        let call = answered.await.map_err(|_| gone())?;
        let reasoning = call.arguments[REASONING].as_str().map(str::trim);
        let action = action_of(&call.tool, &call.arguments, &self.config.actions(), &self.skills);
        Ok(Decision {
            reasoning: reasoning.filter(|text| !text.is_empty()).map(String::from),
            // What the client's model costs is not known here.
            usage: Usage::default(),
            model: call.client,
            ..Decision::scripted(action.map_or_else(Choice::Unusable, Choice::Act))
        })
    }
}
