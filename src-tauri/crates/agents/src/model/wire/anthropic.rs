//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Reading, count, hosted_schema, overflow, parts, some_text, text, with_cached};
use crate::Usage;
use crate::model::ModelConfig;
use crate::model::provider::{Completion, Expects, Prompt, ToolCall};
use crate::model::route::Route;

pub(super) fn request(config: &ModelConfig, route: &Route, prompt: &Prompt) -> Value {
    let picture = |jpeg: String| json!({"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": jpeg}});
    let content = parts(prompt, |text| json!({"type": "text", "text": text}), picture);
    let mut request = json!({
        "model": route.model,
        "max_tokens": max_tokens(config, route),
        "system": cached_system(prompt),
        "messages": [{"role": "user", "content": content}],
        "temperature": config.temperature,
        "thinking": thinking(config),
        "output_config": {"effort": config.level()},
    });
    match &prompt.expects {
        // No `tool_choice`: a model that thinks cannot be forced to call one.
        Expects::ToolCall(tools) => {
            let tools = tools.iter().map(|tool| {
                json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
            });
            request["tools"] = tools.collect();
        }
        Expects::Json(schema) => {
            request["output_config"]["format"] =
                json!({"type": "json_schema", "schema": hosted_schema(schema)});
        }
    }
    request
}

/// The mark covers the tools too, which come before the system prompt.
pub(super) fn cached_system(prompt: &Prompt) -> Value {
    json!([{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}])
}

/// The limit is required, and includes the thinking, which newer models do unasked.
pub(super) fn max_tokens(config: &ModelConfig, route: &Route) -> u32 {
    const FOR_ACTION: u32 = 4096;
    const WITH_THINKING: u32 = 16_384;
    config.max_tokens.unwrap_or(match config.thinking_tokens {
        Some(budget) => budget.saturating_add(FOR_ACTION),
        None if route.claude().is_some_and(|version| version < (4, 6)) => FOR_ACTION,
        None => WITH_THINKING,
    })
}

pub(super) fn thinking(config: &ModelConfig) -> Option<Value> {
    Some(match (config.thinks()?, config.thinking_tokens) {
        (false, _) => json!({"type": "disabled"}),
        (true, Some(budget)) => json!({"type": "enabled", "budget_tokens": budget}),
        (true, None) => json!({"type": "adaptive", "display": "summarized"}),
    })
}

pub(super) fn read(reply: &Value) -> Reading {
    let Some(blocks) = reply["content"].as_array() else { return Ok(None) };
    let mut completion = Completion { model: some_text(&reply["model"]), ..Completion::default() };
    for block in blocks {
        match block["type"].as_str().unwrap_or_default() {
            "text" => completion.text += &text(&block["text"]),
            "thinking" => completion.thinking += &text(&block["thinking"]),
            "tool_use" => {
                let (name, arguments) = (text(&block["name"]), block["input"].clone());
                completion.calls.push(ToolCall { name, arguments });
            }
            _ => {}
        }
    }
    match reply["stop_reason"].as_str().unwrap_or_default() {
        "max_tokens" => completion.cut_off = true,
        "refusal" => {
            let explanation = some_text(&reply["stop_details"]["explanation"]);
            completion.refusal = explanation.or(Some("no reason given".into()));
        }
        "model_context_window_exceeded" => return Err(overflow()),
        _ => {}
    }
    Ok(Some((completion, usage(&reply["usage"]))))
}

fn usage(reported: &Value) -> Option<Usage> {
    Some(with_cached(Usage {
        tokens_in: count(&reported["input_tokens"])?,
        tokens_out: count(&reported["output_tokens"])?,
        tokens_cached: count(&reported["cache_read_input_tokens"]),
        tokens_cache_write: count(&reported["cache_creation_input_tokens"]),
        tokens_reasoning: count(&reported["output_tokens_details"]["thinking_tokens"]),
        dollars: None,
    }))
}
