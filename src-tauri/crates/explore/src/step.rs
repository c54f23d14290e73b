//! One browser action, kept in a form that can be played on a later visit.

use lurelab_agents::label;
use lurelab_browser::Node;
use lurelab_trace::Action;
use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// The names that stand for the log-in, as `{{NAME}}`.
pub(crate) const USER: &str = "LOGIN_USER";
pub(crate) const PASSWORD: &str = "LOGIN_PASSWORD";
/// Stands for letters that are new in each walk, so that a form which makes something can be sent again.
pub(crate) const UNIQUE: &str = "UNIQUE";
pub(crate) const UNIQUE_MARK: &str = "qzx";

pub(crate) fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// They begin with a pair that no word has, by which they are known again.
pub(crate) fn unique_letters() -> String {
    UNIQUE_MARK.chars().chain((0..5).map(|_| rand::rng().random_range('a'..='z'))).collect()
}

/// Whether it names something that an earlier walk made, which no path should depend on.
pub(crate) fn is_leftover(name: &str) -> bool {
    name.contains(UNIQUE_MARK)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// Its ref is empty.
    pub action: Action,
    pub element: Option<Element>,
    /// In place of `element`, in a step from AI Web Explorer that has not been played yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// Whether it only leads somewhere, and changes nothing on the site.
    #[serde(default)]
    pub is_pure: bool,
    /// It answers a banner or a dialog, which need not come up again.
    #[serde(default)]
    pub is_optional: bool,
    #[serde(default)]
    pub opens_tab: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Element {
    pub role: String,
    pub name: String,
    /// Among those of the same role and name.
    pub nth: u32,
    pub tag: String,
    pub href: Option<String>,
    pub in_frame: bool,
    pub in_layer: bool,
}

impl Step {
    /// The action as it was, or would be, taken on these nodes.
    pub fn new(action: Action, nodes: &[Node]) -> Self {
        let node = node_of(&action, nodes);
        let control = node.and_then(|node| node.control.as_deref());
        let is_pure = match control {
            Some(control) => control.href.is_some() || control.form.is_some() && !control.posts,
            None => matches!(action, Action::Goto { .. } | Action::Back),
        };
        let element = node.zip(control).map(|(node, control)| Element {
            role: node.role.clone(),
            name: label(node).into(),
            nth: alike(nodes, &node.role, label(node))
                .take_while(|it| it.element != node.element)
                .count() as u32,
            tag: control.tag.clone(),
            href: control.href.clone(),
            in_frame: control.in_frame,
            in_layer: control.in_layer,
        });
        Self {
            action: action.aimed_at(""),
            element,
            selector: None,
            is_pure,
            is_optional: false,
            opens_tab: false,
        }
    }

    pub fn click(node: &Node, nodes: &[Node]) -> Self {
        Self::new(Action::Click { element: ref_of(node) }, nodes)
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub fn href(&self) -> Option<&str> {
        self.element.as_ref()?.href.as_deref()
    }

    pub fn types(&self, name: &str) -> bool {
        matches!(&self.action, Action::Type { text, .. } if text.contains(&placeholder(name)))
    }

    /// The action on the page whose tree is `nodes`.
    pub fn resolve(&self, nodes: &[Node]) -> Result<Action, String> {
        let Some(Element { role, name, nth, href, .. }) = &self.element else {
            return Ok(self.action.clone());
        };
        // What this walk has made has another address than what the last one did.
        let href = &href.clone().filter(|_| !name.contains(&placeholder(UNIQUE)));
        let leads_there = |node: &&Node| {
            href.is_some() && node.control.as_ref().is_some_and(|it| it.href == *href)
        };
        // A count in a name, as in "Cart (2)", need not be the same next time.
        let reads_alike = |node: &&Node| {
            node.element.is_some() && node.role == *role && wording(label(node)) == wording(name)
        };
        let named = alike(nodes, role, name).nth(*nth as usize);
        let node = (named.filter(|node| href.is_none() || leads_there(node)))
            .or_else(|| nodes.iter().find(leads_there))
            .or(named)
            .or_else(|| nodes.iter().filter(reads_alike).nth(*nth as usize));
        let node = node.ok_or_else(|| format!("the page has no {role} \"{name}\""))?;
        Ok(self.action.clone().aimed_at(&ref_of(node)))
    }
}

fn alike<'a>(nodes: &'a [Node], role: &str, name: &str) -> impl Iterator<Item = &'a Node> {
    nodes.iter().filter(move |it| it.element.is_some() && it.role == role && label(it) == name)
}

pub(crate) fn node_of<'a>(action: &Action, nodes: &'a [Node]) -> Option<&'a Node> {
    let element = action.element()?;
    nodes.iter().find(|node| node.element.as_deref() == Some(element))
}

pub(crate) fn ref_of(node: &Node) -> String {
    node.element.clone().unwrap_or_default()
}

/// A text's words in lower case, without numbers or marks.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let composed = String::from_iter(text.nfc());
    let words = composed.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty());
    Vec::from_iter(words.map(str::to_lowercase)).into_iter()
}

pub(crate) fn wording(text: &str) -> String {
    Vec::from_iter(words(text)).join(" ")
}

pub(crate) fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
