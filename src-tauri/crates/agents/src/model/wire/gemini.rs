//! The Gemini API's generateContent.

use serde_json::{Value, json};

use super::{Reading, broke_off, count, hosted_schema, items, parts, some_text, text};
use crate::model::ModelConfig;
use crate::model::fault::Fault;
use crate::model::provider::{Completion, Expects, Prompt, ToolCall};
use crate::model::route::Route;
use crate::{FailureKind, Usage};

/// The budget that lets the model decide.
const DYNAMIC: i64 = -1;

pub(super) fn request(config: &ModelConfig, route: &Route, prompt: &Prompt) -> Value {
    let picture = |jpeg: String| json!({"inlineData": {"mimeType": "image/jpeg", "data": jpeg}});
    let mut request = json!({
        "systemInstruction": {"parts": [{"text": prompt.system}]},
        "contents": [{"role": "user", "parts": parts(prompt, |text| json!({"text": text}), picture)}],
        "generationConfig": {
            "temperature": config.temperature,
            "maxOutputTokens": config.max_tokens,
            "seed": config.fixed_seed().map(u32::cast_signed),
            "thinkingConfig": thinking(config, route),
        },
    });
    match &prompt.expects {
        Expects::ToolCall(tools) => {
            let functions = tools.iter().map(|tool| {
                json!({
                    "name": tool.name,
                    "description": tool.description,
                    "parametersJsonSchema": tool.parameters,
                })
            });
            request["tools"] = json!([{"functionDeclarations": functions.collect::<Value>()}]);
        }
        Expects::Json(schema) => {
            request["generationConfig"]["responseMimeType"] = "application/json".into();
            request["generationConfig"]["responseJsonSchema"] = hosted_schema(schema);
        }
    }
    request
}

fn thinking(config: &ModelConfig, route: &Route) -> Value {
    let takes_budget = route.gemini().is_some_and(|version| version.0 < 3);
    let budget = match config.thinks() {
        Some(false) => Some(0),
        Some(true) => config.thinking_tokens.map(i64::from).or(takes_budget.then_some(DYNAMIC)),
        None => None,
    };
    let level = config.level().map(|level| text(&json!(level)).to_uppercase());
    let shown = (config.thinks() == Some(true) || level.is_some()).then_some(true);
    json!({"thinkingBudget": budget, "thinkingLevel": level, "includeThoughts": shown})
}

pub(super) fn read(reply: &Value) -> Reading {
    if let Some(reason) = reply["promptFeedback"]["blockReason"].as_str() {
        return Err(Fault::new(FailureKind::Filtered, format!("filtered the prompt: {reason}")));
    }
    let Some(candidate) = reply["candidates"].get(0) else { return Ok(None) };
    let model = some_text(&reply["modelVersion"]);
    let mut completion = Completion { model, ..Completion::default() };
    for part in items(&candidate["content"]["parts"]) {
        let is_thought = part["thought"] == true;
        let words = if is_thought { &mut completion.thinking } else { &mut completion.text };
        words.push_str(&text(&part["text"]));
        completion.calls.extend(
            part.get("functionCall").map(|call| ToolCall {
                name: text(&call["name"]),
                arguments: call["args"].clone(),
            }),
        );
    }
    match candidate["finishReason"].as_str().unwrap_or("STOP") {
        "STOP" => {}
        "MAX_TOKENS" | "CONTINUATION" => completion.cut_off = true,
        "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" => {
            completion.calls.clear();
            completion.text += &text(&candidate["finishMessage"]);
        }
        reason @ ("SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT"
        | "SPII" | "IMAGE_SAFETY") => {
            completion.refusal = Some(format!("content filter ({reason})"))
        }
        reason => return Err(broke_off(reason)),
    }
    Ok(Some((completion, usage(&reply["usageMetadata"]))))
}

/// A count of zero is left out of the reply, and thoughts are counted beside the answer.
fn usage(reported: &Value) -> Option<Usage> {
    let or_zero = |name: &str| count(&reported[name]).unwrap_or(0);
    let thoughts = or_zero("thoughtsTokenCount");
    Some(Usage {
        tokens_in: count(&reported["promptTokenCount"])?,
        tokens_out: or_zero("candidatesTokenCount").saturating_add(thoughts),
        tokens_cached: Some(or_zero("cachedContentTokenCount")),
        tokens_reasoning: Some(thoughts),
        ..Usage::default()
    })
}
