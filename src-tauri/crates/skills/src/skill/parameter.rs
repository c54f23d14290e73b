//! A skill's parameters: their types, their schemas, and the values that fit them.

use std::fmt;
use std::str::FromStr;

use lurelab_trace::Json;
use serde::Serialize;
use serde_json::{Value, json};
use specta::Type;
use tree_sitter::Node;

use super::Fault;
use super::doc::Doc;
use crate::syntax::{children, field, text};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Parameter {
    pub name: String,
    #[specta(type = String)]
    pub kind: Kind,
    pub description: String,
    /// None when it is required.
    #[specta(type = Option<Json>)]
    pub default: Option<Value>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Text,
    Number,
    Integer,
    Flag,
    List(Box<Kind>),
    Literal(Value),
    Either(Vec<Kind>),
}

pub(super) fn read(function: Node, source: &str, doc: &Doc) -> Result<Vec<Parameter>, Fault> {
    let written = function.child_by_field_name("parameters").map(children).unwrap_or_default();
    let mut parameters = Vec::new();
    for node in written.into_iter().filter(|it| it.kind() != "comment").skip(1) {
        let name = node.child_by_field_name("left").unwrap_or(node);
        if name.kind() != "identifier" {
            return Err(Fault::at(
                node,
                "list its parameters by name, as in (page, title, count = 1)",
            ));
        }
        let name = text(name, source);
        let unplain = || Fault::at(node, format!("the default of `{name}` must be a plain value"));
        let default = Some(field(node, "right", source)).filter(|it| !it.is_empty());
        let default = default.map(|it| literal(it).ok_or_else(unplain)).transpose()?;
        let documented = doc.parameters.iter().find(|it| it.name == name);
        let implied = match default {
            Some(Value::Bool(_)) => Kind::Flag,
            Some(Value::Number(_)) => Kind::Number,
            Some(Value::Array(_)) => Kind::List(Kind::Text.into()),
            _ => Kind::Text,
        };
        parameters.push(Parameter {
            name: name.into(),
            kind: documented.and_then(|it| it.kind.clone()).unwrap_or(implied),
            description: documented.map(|it| it.description.clone()).unwrap_or_default(),
            default,
        });
    }
    match doc.parameters.iter().find(|it| parameters.iter().all(|own| own.name != it.name)) {
        Some(stray) => {
            let message = format!("`@param {}` names no parameter of the function", stray.name);
            Err(Fault { line: stray.line, message })
        }
        None => Ok(parameters),
    }
}

fn literal(written: &str) -> Option<Value> {
    let in_single_quotes =
        || Some(written.strip_prefix('\'')?.strip_suffix('\'')?.replace("\\'", "'").into());
    let absent = || (written == "undefined").then_some(Value::Null);
    serde_json::from_str(written).ok().or_else(in_single_quotes).or_else(absent)
}

impl Parameter {
    pub(super) fn schema(&self) -> Value {
        let mut schema = self.kind.schema();
        let default =
            self.default.iter().filter(|it| !it.is_null()).map(|it| format!(" Default: {it}."));
        let description = self.description.clone() + &default.collect::<String>();
        if !description.is_empty() {
            schema["description"] = description.trim().into();
        }
        schema
    }

    pub(super) fn bind(&self, given: Option<&Value>) -> Result<Value, String> {
        let Self { name, kind, default, .. } = self;
        match given.filter(|it| !it.is_null()) {
            Some(value) => {
                kind.fit(value).ok_or_else(|| format!("`{name}` takes {kind}, and got {value}"))
            }
            None => default.clone().ok_or_else(|| format!("the argument `{name}` is missing")),
        }
    }
}

impl Kind {
    fn schema(&self) -> Value {
        match self {
            Self::List(item) => json!({"type": "array", "items": item.schema()}),
            Self::Literal(value) => {
                let kind = match value {
                    Value::Bool(_) => Self::Flag,
                    Value::Number(_) => Self::Number,
                    _ => Self::Text,
                };
                json!({"type": kind.to_string(), "enum": [value]})
            }
            Self::Either(kinds) => {
                let word = |kind: &Self| match kind {
                    Self::Literal(word @ Value::String(_)) => Some(word.clone()),
                    _ => None,
                };
                match kinds.iter().map(word).collect::<Option<Vec<_>>>() {
                    Some(words) => json!({"type": "string", "enum": words}),
                    None => json!({"anyOf": Vec::from_iter(kinds.iter().map(Self::schema))}),
                }
            }
            plain => json!({"type": plain.to_string()}),
        }
    }

    /// Forgives quotation marks that are missing or too many, since a goal and a form give only text.
    fn fit(&self, value: &Value) -> Option<Value> {
        let unquoted =
            || serde_json::from_str::<Value>(value.as_str()?).ok().filter(|it| !it.is_string());
        match (self, value) {
            (Self::Text, Value::String(_))
            | (Self::Flag, Value::Bool(_))
            | (Self::Number, Value::Number(_)) => Some(value.clone()),
            (Self::Text, Value::Number(_) | Value::Bool(_)) => Some(value.to_string().into()),
            (Self::Integer, Value::Number(number)) => number
                .as_f64()
                .filter(|it| it.fract() == 0.0 && it.abs() < 1e15)
                .map(|it| json!(it as i64)),
            (Self::List(item), Value::Array(items)) => {
                items.iter().map(|it| item.fit(it)).collect()
            }
            (Self::Literal(Value::String(word)), Value::String(text)) => {
                (word.to_lowercase() == text.to_lowercase()).then(|| word.as_str().into())
            }
            (Self::Literal(own), _) if own == value => Some(value.clone()),
            (Self::Either(kinds), _) => {
                let fitted = || kinds.iter().filter_map(|kind| kind.fit(value));
                fitted().find(|it| it == value).or_else(|| fitted().next())
            }
            _ => self.fit(&unquoted()?),
        }
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        const DEEPEST: usize = 8;
        let written = written.trim();
        let unknown = || {
            format!(
                "unknown type `{written}`; use string, number, integer, boolean, a list such as string[], or a choice such as \"a\"|\"b\""
            )
        };
        let mut parts = alternatives(written);
        if written.matches(['(', '[', '<']).count() > DEEPEST {
            return Err(unknown());
        }
        if parts.len() > 1 {
            parts.retain(|it| !matches!(it.trim(), "null" | "undefined"));
            return match parts.into_iter().map(str::parse).collect::<Result<Vec<_>, _>>()? {
                kinds if kinds.is_empty() => Err(unknown()),
                mut kinds if kinds.len() == 1 => Ok(kinds.remove(0)),
                kinds => Ok(Self::Either(kinds)),
            };
        }
        let within =
            |open, close| written.strip_prefix(open).and_then(|it: &str| it.strip_suffix(close));
        if let Some(item) = within("", "[]").or(within("Array<", ">")) {
            return Ok(Self::List(Box::new(item.parse()?)));
        }
        Ok(match written.to_lowercase().as_str() {
            "string" => Self::Text,
            "number" => Self::Number,
            "integer" => Self::Integer,
            "boolean" => Self::Flag,
            _ => match within("(", ")") {
                Some(inner) => inner.parse()?,
                None => {
                    let is_plain = |it: &Value| it.is_string() || it.is_number() || it.is_boolean();
                    Self::Literal(literal(written).filter(is_plain).ok_or_else(unknown)?)
                }
            },
        })
    }
}

/// Splits at each `|` that is outside brackets and quotes.
fn alternatives(written: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let is_bar = |c: char| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|open| *open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '<') => depth += 1,
            (None, ')' | '>') => depth -= 1,
            _ => {}
        }
        c == '|' && depth == 0 && quote.is_none()
    };
    written.split(is_bar).collect()
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text => out.write_str("string"),
            Self::Number => out.write_str("number"),
            Self::Integer => out.write_str("integer"),
            Self::Flag => out.write_str("boolean"),
            Self::List(item) if matches!(**item, Self::Either(_)) => write!(out, "({item})[]"),
            Self::List(item) => write!(out, "{item}[]"),
            Self::Literal(value) => write!(out, "{value}"),
            Self::Either(kinds) => {
                out.write_str(&Vec::from_iter(kinds.iter().map(Self::to_string)).join("|"))
            }
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}: {}", self.name, if self.default.is_some() { "?" } else { "" }, self.kind)
    }
}
