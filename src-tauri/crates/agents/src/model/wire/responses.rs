//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::chat::openai_effort;
use super::{Reading, broke_off, count, data_url, hosted_schema, items, parts, some_text, text};
use crate::Usage;
use crate::model::provider::{Completion, Expects, Prompt, ToolCall};
use crate::model::route::Route;
use crate::model::{ModelConfig, ProviderKind};

pub(super) fn request(config: &ModelConfig, route: &Route, prompt: &Prompt) -> Value {
    let words = |text: &str| json!({"type": "input_text", "text": text});
    let picture = |jpeg: String| json!({"type": "input_image", "image_url": data_url(&jpeg), "detail": "auto"});
    let mut request = json!({
        "model": route.model,
        "input": [
            {"role": "developer", "content": [words(&prompt.system)]},
            {"role": "user", "content": parts(prompt, words, picture)},
        ],
        "temperature": config.temperature,
        "max_output_tokens": config.max_tokens,
        "reasoning": {
            "effort": openai_effort(config, route),
            // Only on request, since an organisation that is not verified is refused it.
            "summary": (config.thinking == Some(true)).then_some("auto"),
        },
        "store": false,
    });
    // These models charge for writing to the cache, and would write every page, never to be read.
    if route.provider == ProviderKind::Openai && route.gpt().is_some_and(|it| it >= (5, 6)) {
        request["prompt_cache_options"] = json!({"mode": "explicit"});
        request["input"][0]["content"][0]["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
    }
    match &prompt.expects {
        Expects::ToolCall(tools) => {
            // Strict tools could have no optional arguments.
            let functions = tools.iter().map(|tool| {
                json!({
                    "type": "function",
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.parameters,
                    "strict": false,
                })
            });
            request["tools"] = functions.collect();
        }
        Expects::Json(schema) => {
            let schema = hosted_schema(schema);
            request["text"]["format"] =
                json!({"type": "json_schema", "name": "step", "strict": true, "schema": schema});
        }
    }
    request
}

pub(super) fn read(reply: &Value) -> Reading {
    let Some(output) = reply["output"].as_array() else { return Ok(None) };
    let mut completion = Completion { model: some_text(&reply["model"]), ..Completion::default() };
    for item in output {
        match item["type"].as_str().unwrap_or_default() {
            "message" => {
                completion.text += &text(&item["content"]);
                let refusal = items(&item["content"]).find_map(|part| some_text(&part["refusal"]));
                completion.refusal = completion.refusal.or(refusal);
            }
            "reasoning" => {
                completion.thinking.extend([text(&item["summary"]), text(&item["content"])])
            }
            "function_call" => {
                let (name, arguments) = (text(&item["name"]), item["arguments"].clone());
                completion.calls.push(ToolCall { name, arguments });
            }
            _ => {}
        }
    }
    match (reply["status"].as_str(), reply["incomplete_details"]["reason"].as_str()) {
        (None | Some("completed"), _) => {}
        (_, Some("max_output_tokens")) => completion.cut_off = true,
        (_, Some("content_filter")) => completion.refusal = Some("content filter".into()),
        (Some(status), reason) => return Err(broke_off(reason.unwrap_or(status))),
    }
    Ok(Some((completion, usage(&reply["usage"]))))
}

fn usage(reported: &Value) -> Option<Usage> {
    Some(Usage {
        tokens_in: count(&reported["input_tokens"])?,
        tokens_out: count(&reported["output_tokens"])?,
        tokens_cached: count(&reported["input_tokens_details"]["cached_tokens"]),
        tokens_cache_write: count(&reported["input_tokens_details"]["cache_write_tokens"]),
        tokens_reasoning: count(&reported["output_tokens_details"]["reasoning_tokens"]),
        dollars: None,
    })
}
