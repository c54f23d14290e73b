//! OpenAI's Chat Completions, unstreamed, as Azure, OpenRouter, DeepSeek and local servers speak it.

use serde_json::{Value, json};

use super::{
    Reading, broke_off, count, data_url, hosted_schema, items, parts, some_text, text, whole_text,
    with_cached,
};
use crate::Usage;
use crate::model::provider::{Completion, Expects, Prompt, ToolCall};
use crate::model::route::Route;
use crate::model::{Effort, ModelConfig, ProviderKind};

pub(super) fn request(config: &ModelConfig, route: &Route, prompt: &Prompt) -> Value {
    let mut request = json!({
        "model": route.model,
        "messages": [
            {"role": "system", "content": system_content(route, prompt)},
            {"role": "user", "content": user_content(prompt)},
        ],
        "tools": functions(prompt),
        "response_format": response_format(route, prompt),
        "temperature": config.temperature,
        "seed": config.fixed_seed(),
    });
    // OpenAI's reasoning models refuse the old name; many other servers know no other.
    let takes_new_name = match route.provider {
        ProviderKind::Openai => route.at_home,
        ProviderKind::Azure => route.gpt().is_none_or(|version| version.0 >= 5),
        _ => false,
    };
    let limit = if takes_new_name { "max_completion_tokens" } else { "max_tokens" };
    request[limit] = json!(config.max_tokens);
    match route.provider {
        ProviderKind::Openrouter => {
            request["reasoning"] = json!({
                "enabled": config.thinks(),
                "effort": config.level(),
                "max_tokens": config.thinking_tokens,
            });
            // Otherwise it may pick a host that ignores the tools, the temperature or the seed.
            request["provider"] = json!({"require_parameters": true});
        }
        ProviderKind::Deepseek => {
            let mode = config.thinks().map(|on| if on { "enabled" } else { "disabled" });
            request["thinking"] = json!({"type": mode});
            request["reasoning_effort"] = json!(config.level());
        }
        _ if route.is_compatible_server() => {
            request["chat_template_kwargs"] = json!({"enable_thinking": config.thinking});
            request["reasoning_effort"] = json!(config.reasoning_effort);
        }
        _ => request["reasoning_effort"] = json!(openai_effort(config, route)),
    }
    request
}

/// OpenAI has no switch for thinking but the effort.
pub(super) fn openai_effort(config: &ModelConfig, route: &Route) -> Option<Effort> {
    let by_switch = config.thinking.map(|on| if on { Effort::Medium } else { Effort::None });
    let never_thinks = route.gpt().is_some_and(|version| version.0 < 5);
    config.reasoning_effort.or(by_switch).filter(|_| !never_thinks)
}

pub(super) fn functions(prompt: &Prompt) -> Option<Value> {
    let Expects::ToolCall(tools) = &prompt.expects else { return None };
    let functions = tools.iter().map(|tool| {
        let function =
            json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
        json!({"type": "function", "function": function})
    });
    Some(functions.collect())
}

fn response_format(route: &Route, prompt: &Prompt) -> Option<Value> {
    let Expects::Json(schema) = &prompt.expects else { return None };
    if route.provider == ProviderKind::Deepseek {
        return Some(json!({"type": "json_object"}));
    }
    let schema = if route.is_compatible_server() { schema.clone() } else { hosted_schema(schema) };
    Some(json!({
        "type": "json_schema",
        "json_schema": {"name": "step", "strict": true, "schema": schema},
    }))
}

/// Claude caches only up to a mark, behind OpenRouter too.
fn system_content(route: &Route, prompt: &Prompt) -> Value {
    if route.provider == ProviderKind::Openrouter && route.model.contains("claude") {
        return super::anthropic::cached_system(prompt);
    }
    json!(prompt.system)
}

/// A plain string where that will do, since text-only servers may refuse a list of parts.
fn user_content(prompt: &Prompt) -> Value {
    if prompt.pictures.is_empty() {
        return whole_text(prompt).into();
    }
    let picture =
        |jpeg: String| json!({"type": "image_url", "image_url": {"url": data_url(&jpeg)}});
    parts(prompt, |text| json!({"type": "text", "text": text}), picture).into()
}

pub(super) fn read(route: &Route, reply: &Value) -> Reading {
    let choice = &reply["choices"][0];
    let (message, ending) = (&choice["message"], text(&choice["finish_reason"]));
    if matches!(ending.as_str(), "error" | "abort" | "insufficient_system_resource") {
        return Err(broke_off(&ending));
    }
    let filtered = (ending == "content_filter").then(|| "content filter".into());
    if !message.is_object() && filtered.is_none() {
        return Ok(None);
    }
    let thinking = some_text(&message["reasoning_content"]).or(some_text(&message["reasoning"]));
    let completion = Completion {
        text: text(&message["content"]),
        thinking: thinking.unwrap_or_default(),
        calls: calls(message),
        refusal: some_text(&message["refusal"]).or(filtered),
        cut_off: ending == "length",
        model: some_text(&reply["model"]),
        ..Completion::default()
    };
    Ok(Some((completion, usage(route, &reply["usage"]))))
}

pub(super) fn calls(message: &Value) -> Vec<ToolCall> {
    let call = |call: &Value| ToolCall {
        name: text(&call["function"]["name"]),
        arguments: call["function"]["arguments"].clone(),
    };
    items(&message["tool_calls"]).map(call).collect()
}

fn usage(route: &Route, reported: &Value) -> Option<Usage> {
    let first = |paths: &[&str]| paths.iter().find_map(|path| count(reported.pointer(path)?));
    let included = first(&["/prompt_tokens_details/cached_tokens", "/prompt_cache_hit_tokens"]);
    let mut usage = Usage {
        tokens_in: first(&["/prompt_tokens"])?,
        tokens_out: first(&["/completion_tokens"])?,
        tokens_cached: included.or(first(&["/cache_read_input_tokens"])),
        tokens_cache_write: first(&[
            "/prompt_tokens_details/cache_write_tokens",
            "/cache_creation_input_tokens",
        ]),
        tokens_reasoning: first(&["/completion_tokens_details/reasoning_tokens"]),
        dollars: stated_cost(reported).filter(|_| route.provider == ProviderKind::Openrouter),
    };
    // Some servers count the reasoning beside the completion, which their total gives away.
    let all_out = usage.tokens_out.saturating_add(usage.tokens_reasoning.unwrap_or(0));
    if first(&["/total_tokens"]) == usage.tokens_in.checked_add(all_out) {
        usage.tokens_out = all_out;
    }
    // A proxy that passes on only Anthropic's names for the cache keeps its way of counting too.
    let passed_on = first(&["/cache_read_input_tokens", "/cache_creation_input_tokens"]);
    Some(if included.is_none() && passed_on.is_some() { with_cached(usage) } else { usage })
}

/// With the user's own key for the model's host, `cost` is only OpenRouter's fee.
fn stated_cost(usage: &Value) -> Option<f64> {
    let upstream = usage["cost_details"]["upstream_inference_cost"].as_f64();
    let cost =
        usage["cost"].as_f64()? + upstream.filter(|_| usage["is_byok"] == true).unwrap_or(0.0);
    (cost >= 0.0).then_some(cost)
}
