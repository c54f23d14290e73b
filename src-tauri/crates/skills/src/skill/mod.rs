//! One skill's source, and what it says of itself.

mod doc;
mod goal;
mod parameter;
mod rules;

use std::collections::BTreeSet;
use std::fmt;

use lurelab_agents::{ToolSpec, is_action_name};
use lurelab_trace::{Arguments, is_device_name};
pub use parameter::{Kind, Parameter};
use serde::Serialize;
use serde_json::{Map, Value, json};
use specta::Type;
use tree_sitter::Node;

use crate::engine::syntax_error;
use crate::syntax::{self, children, field, line, text};
use doc::Doc;

pub(crate) const POSTCONDITION: &str = "postcondition";
const LONGEST_SOURCE: usize = 100_000;
/// What providers allow a tool's name.
const LONGEST_NAME: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub parameters: Vec<Parameter>,
    pub returns: Option<String>,
    /// The whole task that it does, with `{parameter}` slots.
    pub goal: Option<String>,
    /// Its postcondition in words.
    pub ensures: Option<String>,
    pub has_postcondition: bool,
    pub examples: Vec<Arguments>,
    /// The names that it uses and does not define, which only other skills can be.
    pub calls: BTreeSet<String>,
    /// How many clicks, fills and the like its source holds.
    pub action_count: u32,
    pub source: String,
}

/// Something wrong with a skill's source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Fault {
    pub line: u32,
    pub message: String,
}

impl Fault {
    fn at(node: Node, message: impl Into<String>) -> Self {
        Self { line: line(node), message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl Skill {
    /// Fails on what would keep it from being called at all. [`Skill::faults`] finds the rest.
    pub fn parse(source: &str) -> Result<Self, Fault> {
        if source.len() > LONGEST_SOURCE {
            let message = format!("a skill may have {LONGEST_SOURCE} bytes of source");
            return Err(Fault { line: 1, message });
        }
        syntax_error(source).map_or(Ok(()), Err)?;
        let tree = syntax::parse(source, tree_sitter_javascript::LANGUAGE);
        let (function, postcondition) = functions(tree.root_node(), source)?;
        let name = field(function, "name", source);
        check_name(name).map_err(|why| Fault::at(function, why))?;
        let comment =
            function.prev_named_sibling().filter(|it| text(*it, source).starts_with("/**"));
        let undocumented =
            || Fault::at(function, "put a /** comment */ that says what it does above it");
        let comment = comment.ok_or_else(undocumented)?;
        let doc = Doc::parse(text(comment, source), line(comment))?;
        if doc.description.is_empty() {
            return Err(undocumented());
        }
        let body = function.child_by_field_name("body").map(children).unwrap_or_default();
        if body.iter().all(|it| it.kind() == "comment") {
            return Err(Fault::at(function, "its body is empty"));
        }
        let parameters = parameter::read(function, source, &doc)?;
        if let Some((line, goal)) = &doc.goal {
            goal::check(goal, &parameters).map_err(|message| Fault { line: *line, message })?;
        }
        let both = [function].into_iter().chain(postcondition);
        Ok(Self {
            name: name.into(),
            description: doc.description,
            parameters,
            returns: doc.returns,
            goal: doc.goal.map(|(_, goal)| goal),
            ensures: doc.ensures,
            has_postcondition: postcondition.is_some(),
            examples: doc.examples,
            calls: both
                .flat_map(|it| rules::free_names(it, source))
                .map(|it| text(it, source).into())
                .collect(),
            action_count: rules::action_count(function, source),
            source: source.into(),
        })
    }

    /// The static checks, which all that a model writes must pass. `skills` are those it may call.
    pub fn faults(&self, skills: &[&str]) -> Vec<Fault> {
        let tree = syntax::parse(&self.source, tree_sitter_javascript::LANGUAGE);
        functions(tree.root_node(), &self.source)
            .map_or_else(|fault| vec![fault], |(own, check)| rules::check(self, own, check, skills))
    }

    /// The arguments in their parameters' types and order, with defaults filled in.
    pub fn bind(&self, given: &Arguments) -> Result<Arguments, String> {
        let wrong = |problem: String| format!("{problem}; the form is {}", self.signature());
        if let Some(name) = given.0.keys().find(|it| self.parameters.iter().all(|p| p.name != **it))
        {
            return Err(wrong(format!("there is no parameter `{name}`")));
        }
        let bound = self.parameters.iter().map(|parameter| {
            Ok((parameter.name.clone(), parameter.bind(given.0.get(&parameter.name))?))
        });
        bound.collect::<Result<_, String>>().map(Arguments).map_err(wrong)
    }

    /// The arguments with which it would reach this goal, if it says that it does.
    pub fn arguments_for(&self, goal: &str) -> Option<Arguments> {
        self.bind(&goal::fill(self.goal.as_ref()?, goal)?).ok()
    }

    /// Such as `review(product: string, stars?: integer)`.
    pub fn signature(&self) -> String {
        let parameters = Vec::from_iter(self.parameters.iter().map(ToString::to_string));
        format!("{}({})", self.name, parameters.join(", "))
    }

    /// All that an agent is told of it, which is never its body.
    pub fn summary(&self) -> String {
        let more = [("Returns", &self.returns), ("Afterwards", &self.ensures)];
        let more =
            more.into_iter().filter_map(|(lead, it)| Some(format!(" {lead}: {}", it.as_ref()?)));
        self.description.replace('\n', " ") + &more.collect::<String>()
    }

    pub fn tool(&self) -> ToolSpec {
        let properties: Map<String, Value> =
            self.parameters.iter().map(|it| (it.name.clone(), it.schema())).collect();
        let required = self.parameters.iter().filter(|it| it.default.is_none()).map(|it| &it.name);
        let parameters = json!({"type": "object", "properties": properties, "required": Vec::from_iter(required)});
        ToolSpec { name: self.name.clone(), description: self.summary(), parameters }
    }

    /// Its code without its name, comments and spacing. Two skills with the same one are one.
    pub fn essence(&self) -> String {
        let tree = syntax::parse(&self.source, tree_sitter_javascript::LANGUAGE);
        let nodes = syntax::descendants(tree.root_node()).into_iter();
        let comments = nodes.filter(|it| it.kind() == "comment").map(|it| text(it, &self.source));
        let code = comments.fold(self.source.clone(), |code, it| code.replacen(it, "", 1));
        code.replacen(&self.name, "", 1).split_whitespace().collect()
    }
}

/// The skill's function, and its postcondition.
fn functions<'t>(root: Node<'t>, source: &str) -> Result<(Node<'t>, Option<Node<'t>>), Fault> {
    let (mut own, mut postcondition) = (None, None);
    for node in
        children(root).into_iter().filter(|it| !matches!(it.kind(), "comment" | "empty_statement"))
    {
        if node.kind() != "function_declaration" || !text(node, source).starts_with("async") {
            return Err(Fault::at(node, "only `async function`s may stand at the top level"));
        }
        let first = node.child_by_field_name("parameters").and_then(|it| it.named_child(0));
        if first.is_none_or(|it| text(it, source) != "page") {
            return Err(Fault::at(node, "its first parameter must be `page`"));
        }
        let place = if field(node, "name", source) == POSTCONDITION {
            &mut postcondition
        } else {
            &mut own
        };
        if place.replace(node).is_some() {
            return Err(Fault::at(node, "a file holds one skill, and its `postcondition`"));
        }
    }
    Ok((
        own.ok_or_else(|| Fault::at(root, "it holds no skill: write an `async function`"))?,
        postcondition,
    ))
}

/// Says why no skill can have this name.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_fit = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name.len() <= LONGEST_NAME;
    if !is_fit {
        return Err(format!(
            "a skill's name is a letter, then up to {} letters, digits and `_`",
            LONGEST_NAME - 1
        ));
    }
    let is_taken = is_action_name(name)
        || rules::is_global(name)
        || is_device_name(name)
        || ["act", "next_task", "page", "callWithPage", POSTCONDITION].contains(&name);
    if is_taken { Err(format!("the name `{name}` is taken: choose another")) } else { Ok(()) }
}
