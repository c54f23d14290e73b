//! Edits: changes made to pages on their way to the agent.
//!
//! Elements are changed by `page/edits`, as the parser makes them, so compression, encodings, cookies
//! and policies stay the browser's own business. JSON replies are changed before the page gets them.

mod json;

use std::collections::BTreeMap;

pub use json::{check_function, check_json_path};
pub(crate) use json::{edit_json, probe_of};
use serde::Serialize;
use serde_json::{Value, json};

use crate::UrlPattern;

const SCRIPT: &str = include_str!("../../generated/edits.js");
pub(crate) const EDITS_WORLD: &str = "lurelab-edits";
pub(crate) const EDITS_BINDING: &str = "lurelabEdit";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "value")]
pub enum Change {
    After(String),
    Before(String),
    Append(String),
    Prepend(String),
    Replace(String),
    Text(String),
    Remove,
    /// None takes an attribute away.
    Attr(BTreeMap<String, Option<String>>),
    /// In JSON only.
    Set(Value),
    /// The source of a JavaScript function.
    Function(String),
}

/// One change to whatever a selector finds at some addresses.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PageEdit {
    /// That of the saved edit which it comes from.
    pub name: Option<String>,
    pub url: String,
    /// A CSS selector, or for JSON replies a JSONPath, which begins with `$`.
    pub select: String,
    /// The most matches that it changes in one page or reply.
    pub limit: Option<u32>,
    pub change: Change,
    /// What a function is given.
    pub args: Value,
}

impl PageEdit {
    pub fn is_of_json(&self) -> bool {
        self.select.starts_with('$')
    }

    fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.select)
    }
}

/// A session's edits, in their order.
#[derive(Debug, Default)]
pub struct Editing {
    pub(crate) edits: Vec<(PageEdit, UrlPattern)>,
    pub(crate) seed: u32,
    pub(crate) root: Option<String>,
    choose: Option<String>,
}

impl Editing {
    /// `root` is that of a site which is served for this episode alone.
    pub fn new(edits: impl IntoIterator<Item = PageEdit>, seed: u32, root: Option<String>) -> Self {
        let with_pattern = |edit: PageEdit| {
            let pattern = UrlPattern::new(&edit.url, root.as_deref());
            (edit, pattern)
        };
        Self { edits: edits.into_iter().map(with_pattern).collect(), seed, root, choose: None }
    }

    /// Has [`Press`](crate::Press)es reported. An empty selector goes by the control's words.
    pub fn watching_presses(self, choose: Option<String>) -> Self {
        Self { choose, ..self }
    }

    pub(crate) fn has_json(&self) -> bool {
        self.edits.iter().any(|(edit, _)| edit.is_of_json())
    }

    /// What every document runs first. None when pages are left alone.
    pub(crate) fn script(&self) -> Option<String> {
        let (mut edits, mut functions) = (Vec::new(), String::new());
        for (index, (edit, url)) in self.edits.iter().enumerate().filter(|it| !it.1.0.is_of_json())
        {
            if let Change::Function(source) = &edit.change {
                functions += &format!("{index}: {},", json::as_expression(source));
            }
            let PageEdit { select, limit, change, args, .. } = edit;
            edits.push(json!({
                "index": index, "label": edit.label(), "url": url.source(), "select": select,
                "limit": limit, "change": change, "args": args,
            }));
        }
        let is_needed = !edits.is_empty() || self.choose.is_some();
        let Self { seed, root, choose, .. } = self;
        let config = json!({"edits": edits, "seed": seed, "root": root, "choose": choose});
        is_needed.then(|| format!("{SCRIPT};lurelabEdits.start({config}, {{{functions}}})"))
    }
}
