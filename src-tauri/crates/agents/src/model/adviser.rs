//! A model that is asked single questions, and answers in JSON.

use lurelab_secrets::Keys;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ModelConfig;
use super::answer::first_json;
use super::provider::{Expects, Prompt, Provider, connect};
use crate::{Clock, ConfigError, Exchange, HarnessFailure, UNUSABLE_ANSWER_LIMIT, Usage};

pub struct Adviser {
    model: String,
    provider: Box<dyn Provider>,
    usage: Mutex<Option<Usage>>,
}

pub struct Question<'a> {
    pub system: &'a str,
    pub lead: String,
    pub subject: &'a str,
    /// JPEGs.
    pub pictures: Vec<&'a [u8]>,
    /// The JSON schemas of the answer's keys, all of which it must have.
    pub properties: Value,
}

/// One call's outcome.
pub struct Advice<T> {
    /// None when the reply held no usable one.
    pub answer: Option<T>,
    /// The reply as the model wrote it.
    pub text: String,
    pub usage: Usage,
    /// The version of the model that answered.
    pub model: Option<String>,
    pub exchange: Exchange,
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
        let question = Question { system, lead, subject, pictures: Vec::new(), properties };
        for _ in 0..UNUSABLE_ANSWER_LIMIT {
            if let Some(answer) = self.ask_once(&question).await?.answer {
                return Ok(answer);
            }
        }
        Err(HarnessFailure::new(format!(
            "{UNUSABLE_ANSWER_LIMIT} replies in a row held no usable answer"
        )))
    }

    pub async fn ask_once<T: DeserializeOwned>(
        &self,
        Question { system, lead, subject, pictures, properties }: &Question<'_>,
    ) -> Result<Advice<T>, HarnessFailure> {
        let required = Vec::from_iter(properties.as_object().into_iter().flat_map(|it| it.keys()));
        let system =
            format!("{system} Answer with one JSON object that has the keys {}.", json!(required));
        let schema = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        let prompt = Prompt {
            system,
            lead: lead.clone(),
            pictures: pictures.clone(),
            observation: subject,
            expects: Expects::Json(schema),
        };
        let (completion, exchange) = self.provider.complete(&prompt, &Clock::start()).await?;
        let (usage, mut total) = (completion.usage, self.usage.lock());
        *total = total.iter().copied().chain([usage]).reduce(Usage::plus);
        Ok(Advice {
            answer: first_json(&completion.text),
            text: completion.text,
            usage,
            model: completion.model,
            exchange,
        })
    }
}
