//! AWS Bedrock's Converse API.

use serde_json::{Value, json};

use super::{
    Reading, anthropic, count, hosted_schema, items, overflow, parts, some_text, text, with_cached,
};
use crate::Usage;
use crate::model::ModelConfig;
use crate::model::provider::{Completion, Expects, Prompt, ToolCall};
use crate::model::route::Route;

pub(super) fn request(config: &ModelConfig, route: &Route, prompt: &Prompt) -> Value {
    let picture = |jpeg: String| json!({"image": {"format": "jpeg", "source": {"bytes": jpeg}}});
    let mut system = vec![json!({"text": prompt.system})];
    // A model without a cache rejects the mark.
    if route.claude().is_some_and(|it| it >= (3, 7)) || route.model.contains("amazon.nova") {
        system.push(json!({"cachePoint": {"type": "default"}}));
    }
    // Without a limit, Bedrock holds the model's largest reply against the account's quota.
    let is_claude = route.claude().is_some() || config.thinks().is_some();
    let limit =
        if is_claude { Some(anthropic::max_tokens(config, route)) } else { config.max_tokens };
    let mut request = json!({
        "system": system,
        "messages": [{"role": "user", "content": parts(prompt, |text| json!({"text": text}), picture)}],
        "inferenceConfig": {"maxTokens": limit, "temperature": config.temperature},
        "additionalModelRequestFields": {"thinking": anthropic::thinking(config)},
        "outputConfig": {"effort": config.level()},
    });
    match &prompt.expects {
        Expects::ToolCall(tools) => {
            let tools = tools.iter().map(|tool| {
                json!({"toolSpec": {
                    "name": tool.name,
                    "description": tool.description,
                    "inputSchema": {"json": tool.parameters},
                }})
            });
            request["toolConfig"]["tools"] = tools.collect();
        }
        Expects::Json(schema) => {
            let schema = json!({"name": "step", "schema": hosted_schema(schema).to_string()});
            request["outputConfig"]["textFormat"] =
                json!({"type": "json_schema", "structure": {"jsonSchema": schema}});
        }
    }
    request
}

pub(super) fn read(route: &Route, reply: &Value) -> Reading {
    let Some(ending) = reply["stopReason"].as_str() else { return Ok(None) };
    // A reply names no model unless a router chose it, but a Bedrock id is of one version.
    let routed = some_text(&reply["trace"]["promptRouter"]["invokedModelId"]);
    let model = routed.or(Some(route.model.clone()));
    let mut completion = Completion { model, ..Completion::default() };
    for block in items(&reply["output"]["message"]["content"]) {
        completion.text += &text(&block["text"]);
        completion.thinking += &text(&block["reasoningContent"]["reasoningText"]["text"]);
        completion.calls.extend(
            block.get("toolUse").map(|call| ToolCall {
                name: text(&call["name"]),
                arguments: call["input"].clone(),
            }),
        );
    }
    match ending {
        "max_tokens" => completion.cut_off = true,
        "guardrail_intervened" | "content_filtered" | "refusal" => {
            completion.refusal = Some(ending.replace('_', " "));
        }
        "malformed_tool_use" | "malformed_model_output" => completion.calls.clear(),
        "model_context_window_exceeded" => return Err(overflow()),
        _ => {}
    }
    Ok(Some((completion, usage(&reply["usage"]))))
}

fn usage(reported: &Value) -> Option<Usage> {
    Some(with_cached(Usage {
        tokens_in: count(&reported["inputTokens"])?,
        tokens_out: count(&reported["outputTokens"])?,
        tokens_cached: count(&reported["cacheReadInputTokens"]),
        tokens_cache_write: count(&reported["cacheWriteInputTokens"]),
        ..Usage::default()
    }))
}
