//! "Test connection": one small call, made as an episode would make it.

use lurelab_browser::{Node, Observation};
use lurelab_secrets::Keys;
use lurelab_trace::Action;
use serde::Serialize;
use specta::Type;

use super::gate::seconds;
use super::http::Server;
use super::prompt::Prompter;
use super::provider::{Completion, Provider};
use super::{AnswerFormat, ModelConfig, Templates, answer};
use crate::{Clock, FailureKind, HarnessFailure, Turn};

/// So that a model that cannot see fails here, and not in a study.
const PICTURE: &[u8] = include_bytes!("probe.jpg");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct ConnectionTest {
    /// Whether the agent is ready for a study.
    pub ok: bool,
    /// Whether the server answered, if only with an error.
    pub reached: bool,
    /// The version that answered.
    pub model: Option<String>,
    pub seconds: Option<f64>,
    /// Whether the answer was a well-formed action.
    pub action_worked: bool,
    pub dollars: Option<f64>,
    pub kind: Option<FailureKind>,
    /// What worked, or the cause and what to do.
    pub message: String,
}

/// Makes one call, without retries, about a page with one button.
pub async fn test_connection(config: &ModelConfig, keys: &Keys) -> ConnectionTest {
    // The prompt's options are left out: they say nothing about the connection.
    let (observe, answers) = (config.observe.clone(), config.answers);
    let prompter = Prompter::new(
        &ModelConfig { observe, answers, ..ModelConfig::new("") },
        Templates::default(),
    );
    let server = match Server::new(&config.for_episode(0), keys) {
        Ok(server) => server.without_retries(),
        Err(error) => {
            let is_key = error.key == "api_key_env";
            let kind = if is_key { FailureKind::BadKey } else { FailureKind::BadSetting };
            return ConnectionTest {
                kind: Some(kind),
                message: error.message,
                ..Default::default()
            };
        }
    };
    let (observation, clock) = (&page(config), &Clock::start());
    let turn =
        Turn { goal: "Press the Continue button.", files: &[], history: &[], observation, clock };
    let call = async {
        let prompt =
            prompter.prompt(&turn).map_err(|error| HarnessFailure::new(error.to_string()))?;
        server.complete(&prompt, clock).await
    };
    match call.await {
        Ok((completion, _)) => {
            let action = answer::read(&completion, prompter.tools(), &[]).action;
            answered(config, completion, action, seconds(clock.working_time()))
        }
        Err(failure) => failed(failure),
    }
}

fn page(config: &ModelConfig) -> Observation {
    let (role, name, element) = ("button".into(), "Continue".into(), Some("e1".into()));
    Observation {
        text: "- button \"Continue\" [ref=e1]".into(),
        nodes: vec![Node { role, name, element, ..Node::default() }],
        screenshot: config.sees_pictures().then(|| PICTURE.into()),
        ..Observation::default()
    }
}

fn answered(
    config: &ModelConfig,
    completion: Completion,
    action: Result<Action, String>,
    seconds: f64,
) -> ConnectionTest {
    let Completion { model, usage, calls, cut_off, .. } = completion;
    let verdict = match (&action, config.answers) {
        (Ok(_), AnswerFormat::Tools) if calls.is_empty() => {
            "with an action in its text, not a tool call; `answers: json` may suit it better".into()
        }
        (Ok(_), AnswerFormat::Tools) => "with a valid tool call".into(),
        (Ok(_), AnswerFormat::Json) => "with a valid action".into(),
        (Err(_), _) if cut_off => "but was cut off before its action: raise `max_tokens`".into(),
        (Err(why), AnswerFormat::Tools) => {
            format!("but gave no usable action ({why}): try `answers: json`")
        }
        (Err(why), AnswerFormat::Json) => format!("but gave no usable action ({why})"),
    };
    let cost = match usage.dollars {
        Some(_) => "",
        None if usage.tokens_in == 0 => " It reports no usage, so its cost will be unknown.",
        None => " Its price is unknown: set `price` to count dollars.",
    };
    let name = model.as_ref().unwrap_or(&config.model);
    ConnectionTest {
        message: format!("{name} answered in {seconds} s {verdict}.{cost}"),
        ok: action.is_ok(),
        reached: true,
        seconds: Some(seconds),
        action_worked: action.is_ok(),
        dollars: usage.dollars,
        kind: None,
        model,
    }
}

fn failed(HarnessFailure { kind, message, exchange }: HarnessFailure) -> ConnectionTest {
    let reached = exchange.is_some_and(|exchange| exchange.reply.is_some());
    let advice = match kind {
        FailureKind::Unavailable if !reached => " Check the address, and that the server is up.",
        FailureKind::RateLimit | FailureKind::Unavailable => " A study would wait and try again.",
        FailureKind::ErrorInReply => " Check `provider` and `base_url`.",
        FailureKind::NoCredit => " Add credit, or wait until the quota is renewed.",
        _ => "",
    };
    let message = format!("{}.{advice}", message.trim_end_matches('.'));
    ConnectionTest { reached, kind: Some(kind), message, ..ConnectionTest::default() }
}
