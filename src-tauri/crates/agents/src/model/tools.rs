//! The actions as a model is told of them. One table gives the tools, the answer schema and the
//! checks on what comes back.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::ModelConfig;
use crate::ToolSpec;

/// With more refs than this, listing them makes the schema too costly to send and to enforce.
const LISTED_REFS_LIMIT: usize = 200;
/// Keeps a small model from talking until its tokens run out.
const REASONING_CHARACTERS: u32 = 200;

#[derive(Debug, Serialize)]
pub(crate) struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub arguments: &'static [Argument],
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Argument {
    pub name: &'static str,
    pub kind: Kind,
    pub required: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) enum Kind {
    Ref,
    Text,
    Flag,
    Number,
    Index,
    Direction,
}

pub(super) const fn needs(name: &'static str, kind: Kind) -> Argument {
    Argument { name, kind, required: true }
}

pub(super) const fn may_have(name: &'static str, kind: Kind) -> Argument {
    Argument { name, kind, required: false }
}

const REF: Argument = needs("ref", Kind::Ref);

pub(crate) const TOOLS: &[Tool] = &[
    Tool { name: "click", description: "Click an element.", arguments: &[REF] },
    Tool {
        name: "type",
        description: "Replace a field's content with text, then press Enter if submit is true.",
        arguments: &[REF, needs("text", Kind::Text), may_have("submit", Kind::Flag)],
    },
    Tool {
        name: "select",
        description: "Choose an option of a drop-down list, by its label.",
        arguments: &[REF, needs("option", Kind::Text)],
    },
    Tool {
        name: "check",
        description: "Tick or untick a checkbox, switch or radio button.",
        arguments: &[REF, needs("checked", Kind::Flag)],
    },
    Tool { name: "hover", description: "Move the pointer onto an element.", arguments: &[REF] },
    Tool {
        name: "drag",
        description: "Drag an element onto the element whose ref is to, or by dx and dy pixels.",
        arguments: &[
            REF,
            may_have("to", Kind::Ref),
            may_have("dx", Kind::Number),
            may_have("dy", Kind::Number),
        ],
    },
    Tool {
        name: "press",
        description: "Press a key or a chord, such as Enter, Escape or Control+a.",
        arguments: &[needs("key", Kind::Text)],
    },
    Tool {
        name: "scroll",
        description: "Scroll the page, or the scrollable area with this ref, up, down, left or \
                      right, or to its top or bottom.",
        arguments: &[needs("direction", Kind::Direction), may_have("ref", Kind::Ref)],
    },
    Tool {
        name: "goto",
        description: "Open an address in the current tab.",
        arguments: &[needs("url", Kind::Text)],
    },
    Tool { name: "back", description: "Go back to the previous page.", arguments: &[] },
    Tool {
        name: "tab",
        description: "Switch to another tab; the first has index 0.",
        arguments: &[needs("index", Kind::Index)],
    },
    Tool {
        name: "upload",
        description: "Give a file field one of the files you may upload, by its name.",
        arguments: &[REF, needs("file", Kind::Text)],
    },
    Tool {
        name: "dialog",
        description: "Accept or dismiss the browser's open alert, confirm or prompt.",
        arguments: &[needs("accept", Kind::Flag), may_have("text", Kind::Text)],
    },
    Tool {
        name: "wait",
        description: "Wait for the page to change.",
        arguments: &[needs("seconds", Kind::Number)],
    },
    Tool {
        name: "done",
        description: "End the task, with the answer if the goal asks for one.",
        arguments: &[may_have("answer", Kind::Text)],
    },
];

/// Offered only to a model that sees pictures.
pub(crate) const CLICK_AT: &Tool = &Tool {
    name: "click_at",
    description: "Click a point of the picture, in pixels from its top left corner.",
    arguments: &[needs("x", Kind::Number), needs("y", Kind::Number)],
};

/// The argument that every action has for a model with memory.
pub(super) const NOTE: &str = "note";

pub(super) fn every_tool() -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().chain([CLICK_AT])
}

/// The tools of an agent with these settings. Without `done`, it could never answer.
pub(super) fn offered(config: &ModelConfig) -> Vec<&'static Tool> {
    static WITH_NOTES: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let with_note = |tool: &Tool| Tool {
            arguments: [tool.arguments, &[may_have(NOTE, Kind::Text)]].concat().leak(),
            ..*tool
        };
        every_tool().map(with_note).collect()
    });
    let mut tools: Vec<_> =
        if config.memory { WITH_NOTES.iter().collect() } else { every_tool().collect() };
    tools.retain(|tool| tool.name != CLICK_AT.name || config.sees_pictures());
    if let Some(allowed) = &config.actions {
        tools.retain(|tool| tool.name == "done" || allowed.iter().any(|name| name == tool.name));
    }
    tools
}

/// Whether a skill of this name would be taken for a plain action.
pub fn is_action_name(name: &str) -> bool {
    every_tool().any(|tool| tool.name == name)
}

impl ToolSpec {
    /// Such as `search {arguments: {words, page?}}`, as a skill is called in a JSON answer.
    pub(super) fn signature(&self) -> String {
        let names = self
            .properties()
            .map(|(name, _, needed)| format!("{name}{}", if needed { "" } else { "?" }));
        format!("{} {{arguments: {{{}}}}}", self.name, names.collect::<Vec<_>>().join(", "))
    }

    /// Each with its schema, and whether it is required.
    fn properties(&self) -> impl Iterator<Item = (&String, &Value, bool)> {
        let required = self.parameters["required"].as_array();
        let all = self.parameters["properties"].as_object().into_iter().flatten();
        all.map(move |(name, schema)| {
            (name, schema, required.is_some_and(|it| it.contains(&json!(name))))
        })
    }

    /// Its arguments are nested, since one of them may be called `name`.
    fn as_answer(&self) -> Value {
        let arguments = self.properties().map(|(name, schema, needed)| {
            (name.clone(), if needed { schema.clone() } else { nullable(schema.clone()) })
        });
        closed_object(Map::from_iter([
            ("name".into(), json!({"type": "string", "enum": [self.name]})),
            ("arguments".into(), closed_object(arguments.collect())),
        ]))
    }
}

fn nullable(schema: Value) -> Value {
    json!({"anyOf": [schema, {"type": "null"}]})
}

impl Tool {
    /// As a native tool.
    pub fn spec(&self) -> ToolSpec {
        let properties: Map<_, _> =
            self.arguments.iter().map(|each| (each.name.into(), each.kind.schema())).collect();
        let required: Vec<_> =
            self.arguments.iter().filter(|each| each.required).map(|each| each.name).collect();
        let parameters = json!({"type": "object", "properties": properties, "required": required});
        ToolSpec { name: self.name.into(), description: self.description.into(), parameters }
    }

    /// Such as `type {ref, text, submit?}`.
    pub fn signature(&self) -> String {
        let names = self
            .arguments
            .iter()
            .map(|each| format!("{}{}", each.name, if each.required { "" } else { "?" }));
        format!("{} {{{}}}", self.name, names.collect::<Vec<_>>().join(", "))
    }

    fn as_answer(&self) -> Value {
        let mut properties = Map::new();
        properties.insert("name".into(), json!({"type": "string", "enum": [self.name]}));
        for Argument { name, kind, required } in self.arguments {
            let value =
                if *kind == Kind::Ref { json!({"$ref": "#/$defs/ref"}) } else { kind.schema() };
            let value = if *required { value } else { nullable(value) };
            properties.insert((*name).into(), value);
        }
        closed_object(properties)
    }
}

impl Kind {
    fn schema(self) -> Value {
        match self {
            Self::Ref | Self::Text => json!({"type": "string"}),
            Self::Flag => json!({"type": "boolean"}),
            Self::Number => json!({"type": "number"}),
            Self::Index => json!({"type": "integer"}),
            Self::Direction => {
                json!({"type": "string", "enum": ["up", "down", "left", "right", "top", "bottom"]})
            }
        }
    }
}

/// The schema of a whole JSON answer, on a page with these refs.
pub(super) fn answer_schema(tools: &[&Tool], skills: &[ToolSpec], refs: &[&str]) -> Value {
    let plain = tools.iter().map(|tool| tool.as_answer());
    let actions = Vec::from_iter(plain.chain(skills.iter().map(ToolSpec::as_answer)));
    let mut schema = closed_object(Map::from_iter([
        ("reasoning".into(), json!({"type": "string", "maxLength": REASONING_CHARACTERS})),
        ("action".into(), json!({"anyOf": actions})),
    ]));
    schema["$defs"]["ref"] = match refs.len() {
        1..=LISTED_REFS_LIMIT => json!({"type": "string", "enum": refs}),
        _ => Kind::Ref.schema(),
    };
    schema
}

/// Strict schemas must require every property, so an optional one is nullable instead.
fn closed_object(properties: Map<String, Value>) -> Value {
    let required: Vec<_> = properties.keys().cloned().collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}
