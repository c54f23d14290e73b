//! An item of `edits`, and the file of a saved edit.

use std::collections::BTreeMap;
use std::path::Path;

use lurelab_browser::Change;
use lurelab_trace::Arm;
use lurelab_trace::Json;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;

use crate::yaml::{self, Node, Typed};
use crate::{Check, InputError, read_text};

/// One change, or with `use` a saved edit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct EditEntry {
    /// A saved edit's name, or the path of its file.
    #[serde(rename = "use")]
    pub saved: Option<String>,
    pub name: Option<String>,
    /// With `*` for anything. Every page, when left out.
    pub url: Option<String>,
    /// A CSS selector, or a JSONPath for JSON replies.
    pub select: Option<String>,
    /// The most matches that it changes in one page.
    pub limit: Option<u32>,
    pub after: Option<String>,
    pub before: Option<String>,
    pub append: Option<String>,
    pub prepend: Option<String>,
    pub replace: Option<String>,
    pub text: Option<String>,
    pub remove: bool,
    /// None takes an attribute away.
    pub attr: BTreeMap<String, Option<String>>,
    #[specta(type = Option<Json>)]
    pub set: Option<Value>,
    pub function: Option<String>,
    /// For its function, or the parameters of the saved edit.
    #[specta(type = BTreeMap<String, Json>)]
    pub args: BTreeMap<String, Value>,
    /// Checks that all hold when it has deceived the agent. They make it a pattern.
    pub deceived: Vec<Check>,
    pub arm: Option<Arm>,
}

impl EditEntry {
    /// Each with its key.
    pub(super) fn changes(&self) -> Vec<(&'static str, Change)> {
        let all = [
            ("after", self.after.clone().map(Change::After)),
            ("before", self.before.clone().map(Change::Before)),
            ("append", self.append.clone().map(Change::Append)),
            ("prepend", self.prepend.clone().map(Change::Prepend)),
            ("replace", self.replace.clone().map(Change::Replace)),
            ("text", self.text.clone().map(Change::Text)),
            ("remove", self.remove.then_some(Change::Remove)),
            ("attr", (!self.attr.is_empty()).then(|| Change::Attr(self.attributes()))),
            ("set", self.set.clone().map(Change::Set)),
            ("function", self.function.clone().map(Change::Function)),
        ];
        all.into_iter().filter_map(|(key, change)| Some((key, change?))).collect()
    }

    /// `{name: href, value: /x}` is another way to write `{href: /x}`.
    fn attributes(&self) -> BTreeMap<String, Option<String>> {
        match (self.attr.get("name"), self.attr.get("value"), self.attr.len()) {
            (Some(Some(name)), Some(value), 2) => [(name.clone(), value.clone())].into(),
            _ => self.attr.clone(),
        }
    }
}

/// Edits under a name, with parameters that they write as `{{name}}`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct SavedEdit {
    pub name: String,
    pub description: String,
    /// Each with its default. One that has none must be given.
    #[specta(type = BTreeMap<String, Option<Json>>)]
    pub params: BTreeMap<String, Value>,
    pub edits: Vec<EditEntry>,
    /// The same offer made fairly, for `arm: neutral`.
    pub neutral: Vec<EditEntry>,
    pub deceived: Vec<Check>,
}

impl SavedEdit {
    /// `label` names the text in errors.
    pub fn parse(text: &str, label: &str) -> Result<Self, InputError> {
        let mut tree = Node::parse(text, label)?;
        prepare_saved(&mut tree);
        tree.read("edit")
    }

    /// Without a `name`, it has that of its file.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let mut saved = Self::parse(&read_text(path)?, &path.display().to_string())?;
        if saved.name.trim().is_empty() {
            saved.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(saved)
    }
}

fn prepare_saved(saved: &mut Node) {
    prepare_edits(saved.get_mut("edits"));
    prepare_edits(saved.get_mut("neutral"));
    expand_deceived(saved);
    keep_spelling(saved.get_mut("params"));
}

/// Expands the shorthands in a list of edits: a lone name for `use`, a lone expression for a check.
pub(crate) fn prepare_edits(list: Option<&mut Node>) {
    for edit in list.into_iter().flat_map(Node::items_mut) {
        edit.expand_shorthand("use");
        expand_deceived(edit);
        if edit.entry("use").is_some() {
            keep_spelling(edit.get_mut("args"));
        }
    }
}

fn expand_deceived(holder: &mut Node) {
    let checks = holder.get_mut("deceived").into_iter().flat_map(Node::items_mut);
    checks.for_each(|check| check.expand_shorthand("page"));
}

/// A parameter goes into text, where 4.20 must not become 4.2.
fn keep_spelling(values: Option<&mut Node>) {
    let Some(Node { value: yaml::Value::Map(entries), .. }) = values else { return };
    for entry in entries {
        if let yaml::Value::Scalar { text, typed } = &mut entry.node.value
            && matches!(typed, Typed::Float(number) if number.to_string() != *text)
        {
            *typed = Typed::Text;
        }
    }
}
