//! The seam between the model agent and whatever answers it.

use async_trait::async_trait;
use lurelab_secrets::Keys;
use serde_json::Value;

use super::ModelConfig;
use super::http::Server;
use crate::{Clock, ConfigError, Exchange, HarnessFailure, ToolSpec, Usage};

#[async_trait]
pub(super) trait Provider: Send + Sync {
    /// One model call, retries included.
    async fn complete(
        &self,
        prompt: &Prompt<'_>,
        clock: &Clock,
    ) -> Result<(Completion, Exchange), HarnessFailure>;
}

pub(super) fn connect(config: &ModelConfig, keys: &Keys) -> Result<Box<dyn Provider>, ConfigError> {
    Ok(Box::new(Server::new(config, keys)?))
}

/// What the model is sent, in this order: what changes least comes first, so that caches hit.
pub(super) struct Prompt<'a> {
    pub system: String,
    /// The goal and the earlier steps.
    pub lead: String,
    /// JPEGs.
    pub pictures: Vec<&'a [u8]>,
    pub observation: &'a str,
    pub expects: Expects,
}

pub(super) enum Expects {
    ToolCall(Vec<ToolSpec>),
    /// JSON that fits this schema.
    Json(Value),
}

/// What the model answered.
#[derive(Debug, Default)]
pub(super) struct Completion {
    pub text: String,
    /// Reasoning that the provider reports apart from the text.
    pub thinking: String,
    pub calls: Vec<ToolCall>,
    pub refusal: Option<String>,
    /// Whether the token limit ended the reply.
    pub cut_off: bool,
    pub usage: Usage,
    /// The version that answered.
    pub model: Option<String>,
}

#[derive(Debug)]
pub(super) struct ToolCall {
    pub name: String,
    /// An object, or a string that should hold one.
    pub arguments: Value,
}
