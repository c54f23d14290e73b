//! Reading the action out of a model's reply. Each error is written for the model to act on.

use lurelab_trace::{Action, Arguments};
use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Map, Value};

use super::provider::{Completion, ToolCall};
use super::tools::{Kind, NOTE, Tool, every_tool};
use crate::ToolSpec;

pub(super) struct Answer {
    pub action: Result<Action, String>,
    pub reasoning: Option<String>,
    /// What a model with memory wants to keep.
    pub note: Option<String>,
}

impl Answer {
    /// Takes a reply that holds no action for the answer itself.
    pub fn fall_back_on_words(&mut self, completion: &Completion) {
        let (thought, said) = split_thinking(&completion.text);
        // Code beside a call of `done` is meant as the answer too.
        let has_code = !completion.calls.is_empty() && said.contains("```");
        if (self.action.is_err() || has_code) && !said.trim().is_empty() && !completion.cut_off {
            self.action = Ok(Action::Done { answer: Some(said.trim().into()) });
            let thoughts = [completion.thinking.trim(), thought.trim()];
            self.reasoning = thoughts.into_iter().find(|it| !it.is_empty()).map(Into::into);
        }
    }
}

pub(super) fn read(completion: &Completion, tools: &[&Tool], skills: &[ToolSpec]) -> Answer {
    let (thought, said) = split_thinking(&completion.text);
    let is_in_text = completion.calls.is_empty() && completion.refusal.is_none();
    let written = if is_in_text { find_call(said) } else { None };
    let call = completion.calls.first().or(written.as_ref().map(|found| &found.call));
    let action = match call {
        Some(call) => to_action(call, tools, skills),
        None => Err(match &completion.refusal {
            Some(refusal) => format!("the model refused: {refusal}"),
            None if said.trim().is_empty() => "the reply is empty; give one action".into(),
            None => "the reply holds no complete action; give exactly one".into(),
        }),
    };
    let action = action.map_err(|error| match completion.cut_off {
        true => "the reply was cut off at the token limit, before its action was complete".into(),
        false => error,
    });
    let said = written.as_ref().map_or(said, |found| &found.reasoning);
    let parts = [completion.thinking.as_str(), thought, said].map(str::trim);
    let reasoning: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    let reasoning = (!reasoning.is_empty()).then(|| reasoning.join("\n\n"));
    Answer { action, reasoning, note: call.and_then(note_in) }
}

fn note_in(call: &ToolCall) -> Option<String> {
    let parsed = call.arguments.as_str().and_then(|text| serde_json::from_str(text).ok());
    let note = parsed.as_ref().unwrap_or(&call.arguments)[NOTE].as_str()?.trim();
    (!note.is_empty()).then(|| note.into())
}

/// An action that the model only thought about must not run.
fn split_thinking(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    match (text.strip_prefix("<think>"), text.split_once("</think>")) {
        (_, Some((thought, said))) => (thought.trim_start_matches("<think>"), said),
        (Some(unfinished), None) => (unfinished, ""),
        (None, None) => ("", text),
    }
}

/// The first JSON object of this shape that the model said, fenced or not.
pub(super) fn first_json<T: DeserializeOwned>(reply: &str) -> Option<T> {
    let (_, said) = split_thinking(reply);
    let read = |(start, _)| Deserializer::from_str(&said[start..]).into_iter().next()?.ok();
    said.match_indices('{').find_map(read)
}

struct WrittenCall {
    call: ToolCall,
    reasoning: String,
}

/// The first JSON object in the text that has the shape of an action, fenced or not.
fn find_call(text: &str) -> Option<WrittenCall> {
    let mut from = 0;
    while let Some(start) = text[from..].find('{').map(|offset| from + offset) {
        let mut objects = Deserializer::from_str(&text[start..]).into_iter::<Map<String, Value>>();
        match objects.next()? {
            Ok(object) => {
                if let Some(call) = as_call(&object) {
                    let before = text[..start].split("```").next().unwrap_or_default();
                    let stated = object.get("reasoning").and_then(Value::as_str);
                    let reasoning = stated.unwrap_or(before.trim_end_matches("<tool_call>\n"));
                    return Some(WrittenCall { call, reasoning: reasoning.into() });
                }
                from = start + objects.byte_offset();
            }
            // What lies inside an unfinished object is not an answer.
            Err(error) if error.is_eof() => return None,
            Err(_) => from = start + 1,
        }
    }
    None
}

fn as_call(object: &Map<String, Value>) -> Option<ToolCall> {
    match object.get("action").or(object.get("name"))? {
        Value::Object(inner) => as_call(inner),
        Value::String(name) => {
            let nested = object.get("arguments").or(object.get("parameters")).cloned();
            let arguments = nested.unwrap_or_else(|| object.clone().into());
            Some(ToolCall { name: name.clone(), arguments })
        }
        _ => None,
    }
}

/// Checks a tool call that comes from no provider.
pub(crate) fn action_of(
    name: &str,
    arguments: &Value,
    tools: &[&Tool],
    skills: &[ToolSpec],
) -> Result<Action, String> {
    to_action(&ToolCall { name: name.into(), arguments: arguments.clone() }, tools, skills)
}

fn to_action(call: &ToolCall, tools: &[&Tool], skills: &[ToolSpec]) -> Result<Action, String> {
    if let Some(skill) = skills.iter().find(|skill| skill.name == call.name) {
        // What else a client or a flat answer puts beside the arguments is none of them.
        let is_own = |name: &str, value: &Value| {
            let is_known = skill.parameters["properties"].get(name).is_some();
            !value.is_null() && (is_known || !["reasoning", "name", "action", NOTE].contains(&name))
        };
        let mut given = arguments_of(call)?;
        given.retain(|name, value| is_own(name, value));
        return Ok(Action::Skill { skill: skill.name.clone(), arguments: Arguments(given) });
    }
    let Some(tool) = tools.iter().find(|tool| tool.name == call.name) else {
        let plain = tools.iter().map(|tool| tool.name);
        let names = Vec::from_iter(plain.chain(skills.iter().map(|skill| &*skill.name)));
        let exists = every_tool().any(|tool| tool.name == call.name);
        let problem = if exists { "is not allowed here" } else { "is not an action" };
        return Err(format!("{:?} {problem}; use one of {}", call.name, names.join(", ")));
    };
    let wrong = |problem: String| format!("{problem}; the form is {}", tool.signature());
    let given = arguments_of(call).map_err(wrong)?;
    let mut action = Map::from_iter([("name".into(), tool.name.into())]);
    for argument in tool.arguments {
        match given.get(argument.name).filter(|value| !value.is_null()) {
            Some(value) => drop(action.insert(argument.name.into(), coerce(value, argument.kind))),
            None if argument.required => {
                return Err(wrong(format!("the argument {} is missing", argument.name)));
            }
            None => {}
        }
    }
    serde_json::from_value(action.into()).map_err(|error| wrong(error.to_string()))
}

fn arguments_of(call: &ToolCall) -> Result<Map<String, Value>, String> {
    match &call.arguments {
        Value::Object(arguments) => Ok(arguments.clone()),
        Value::Null => Ok(Map::new()),
        Value::String(text) if text.trim().is_empty() => Ok(Map::new()),
        Value::String(text) => serde_json::from_str(text)
            .map_err(|error| format!("the arguments are not a JSON object ({error})")),
        _ => Err("the arguments are not a JSON object".into()),
    }
}

/// Forgives quotation marks that are missing or too many, where the meaning is plain.
fn coerce(value: &Value, kind: Kind) -> Value {
    match (kind, value) {
        (Kind::Text, Value::Number(_) | Value::Bool(_)) => value.to_string().into(),
        (Kind::Flag | Kind::Number | Kind::Index, Value::String(text)) => {
            serde_json::from_str(text).unwrap_or_else(|_| value.clone())
        }
        _ => value.clone(),
    }
}
