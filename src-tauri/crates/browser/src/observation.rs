//! What the driver reports: the page before an action, and what came of the action.

use std::fmt;

use crate::{Control, Structure};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observation {
    pub url: String,
    pub title: String,
    /// The recording's number for the current tab.
    pub tab: u32,
    /// All the text that the agent is shown: address, tabs, any dialog, then the page.
    pub text: String,
    /// The accessibility tree in document order, as far as the budget let it through.
    pub nodes: Vec<Node>,
    /// The open JavaScript dialog, which waits for a `dialog` action.
    pub dialog: Option<Dialog>,
    /// A JPEG, when the `screenshot` kind was asked for.
    pub screenshot: Option<Vec<u8>>,
    /// A JPEG with a numbered box on each element, when the `marks` kind was asked for.
    pub marks: Option<Vec<u8>>,
    /// When a survey was asked for, and the page could be read.
    pub structure: Option<Structure>,
}

/// One line of the accessibility tree: `- checkbox "Add a warranty" [checked] [ref=e7]`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    /// 0 at the top; a node's children follow it, one level deeper.
    pub depth: u32,
    /// An ARIA role; `text` for plain text; `generic` for a clickable element without a role.
    pub role: String,
    /// The accessible name; for `text`, the text.
    pub name: String,
    /// Such as `checked`, `disabled` and `level=1`.
    pub states: Vec<String>,
    /// A field's content, or the text of an element that holds nothing else: `- paragraph: Hello`.
    pub value: Option<String>,
    /// The ref, on what can be acted on.
    pub element: Option<String>,
    /// On what has a ref, when a survey was asked for.
    pub control: Option<Box<Control>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    /// A prompt's suggested answer.
    pub default_text: String,
}

/// What came of an action.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outcome {
    /// Why the action was refused or failed, in words for the agent.
    pub error: Option<String>,
    /// What else the agent should know: a new tab, a download, a dialog.
    pub result: Option<String>,
}

/// In double quotes and on one line, so that a page's text cannot pass for structure.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Node {
    /// Reads a line of an observation back. None for one that is no node.
    pub fn read(line: &str) -> Option<Self> {
        let unindented = line.trim_start_matches(' ');
        let mut rest = unindented.strip_prefix("- ")?;
        let role;
        (role, rest) = rest.split_at(rest.find([' ', ':']).unwrap_or(rest.len()));
        let depth = (line.len() - unindented.len()) as u32 / 2;
        let mut node = Self { depth, role: role.into(), ..Self::default() };
        if rest.starts_with(" \"") {
            let mut strings =
                serde_json::Deserializer::from_str(rest).into_iter::<serde_json::Value>();
            node.name = strings.next()?.ok()?.as_str()?.into();
            rest = &rest[strings.byte_offset()..];
        }
        while let Some((state, after)) = rest.strip_prefix(" [").and_then(|it| it.split_once(']')) {
            match state.strip_prefix("ref=") {
                Some(element) => node.element = Some(element.into()),
                None => node.states.push(state.into()),
            }
            rest = after;
        }
        let unquoted =
            |text: &str| serde_json::from_str::<String>(text).ok().filter(|it| needs_quotes(it));
        node.value =
            rest.strip_prefix(": ").map(|text| unquoted(text).unwrap_or_else(|| text.into()));
        if role == "text" {
            node.name = node.value.take().unwrap_or_default();
        }
        Some(node)
    }
}

fn needs_quotes(text: &str) -> bool {
    text.contains(char::is_control) || text.contains("[ref=") || text.trim() != text
}

/// The line without its indentation.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "- {}", self.role)?;
        let is_text = self.role == "text";
        if !self.name.is_empty() && !is_text {
            write!(out, " {}", quote(&self.name))?;
        }
        self.states.iter().try_for_each(|state| write!(out, " [{state}]"))?;
        if let Some(element) = &self.element {
            write!(out, " [ref={element}]")?;
        }
        match if is_text { Some(&self.name) } else { self.value.as_ref() } {
            Some(text) if needs_quotes(text) => write!(out, ": {}", quote(text)),
            Some(text) => write!(out, ": {text}"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "A JavaScript {} dialog is open: ", self.kind)?;
        match self.kind.as_str() {
            "beforeunload" => write!(out, "leave this page?"),
            "prompt" => {
                write!(out, "{} (default {}).", quote(&self.message), quote(&self.default_text))
            }
            _ => write!(out, "{}.", quote(&self.message)),
        }
    }
}
