//! A model that is asked single questions outside any episode, and answers in JSON.

use lurelab_secrets::Keys;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ModelConfig;
use super::answer::first_json;
use super::provider::{Expects, Prompt, Provider, connect};
use crate::{Clock, ConfigError, HarnessFailure, UNUSABLE_ANSWER_LIMIT, Usage};

pub struct Adviser {
    model: String,
    provider: Box<dyn Provider>,
    usage: Mutex<Option<Usage>>,
}

impl Adviser {
    pub fn new(config: &ModelConfig, keys: &Keys) -> Result<Self, ConfigError> {
        config.check_access(keys)?;
        Ok(Self {
            model: config.model.clone(),
            provider: connect(config, keys)?,
            usage: Mutex::default(),
        })
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    /// What its answers have cost so far. None when the price is unknown.
    pub fn dollars(&self) -> Option<f64> {
        self.usage.lock().map_or(Some(0.0), |usage| usage.dollars)
    }

    /// `properties` are the JSON schemas of the answer's keys, all of which it must have.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        system: &str,
        lead: String,
        subject: &str,
        properties: Value,
    ) -> Result<T, HarnessFailure> {
        let required = Vec::from_iter(properties.as_object().into_iter().flat_map(|it| it.keys()));
        let system =
            format!("{system} Answer with one JSON object that has the keys {}.", json!(required));
        let schema = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        let prompt = Prompt {
            system,
            lead,
            pictures: Vec::new(),
            observation: subject,
            expects: Expects::Json(schema),
        };
        for _ in 0..UNUSABLE_ANSWER_LIMIT {
            let (completion, _) = self.provider.complete(&prompt, &Clock::start()).await?;
            let mut usage = self.usage.lock();
            *usage = usage.iter().copied().chain([completion.usage]).reduce(Usage::plus);
            if let Some(answer) = first_json(&completion.text) {
                return Ok(answer);
            }
        }
        Err(HarnessFailure::new(format!(
            "{UNUSABLE_ANSWER_LIMIT} replies in a row held no usable answer"
        )))
    }
}
