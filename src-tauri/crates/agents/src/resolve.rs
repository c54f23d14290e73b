//! Finding an element in an observation by its role and name.

use std::fmt;

use lurelab_browser::Node;
use serde::{Deserialize, Serialize};
use specta::Type;
use unicode_normalization::UnicodeNormalization;

const SUGGESTIONS: usize = 4;

/// Every role that an observation can give. A test holds this against the page script's lists.
const ROLES: &str = "alert alertdialog application article audio banner blockquote button canvas \
    caption cell checkbox columnheader combobox complementary contentinfo definition deletion \
    dialog feed figure form generic grid gridcell group heading iframe img link list listbox \
    listitem log main marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter \
    navigation note option paragraph progressbar radio radiogroup region row rowheader scrollbar \
    search searchbox separator slider spinbutton status switch tab table tablist tabpanel term \
    text textbox timer toolbar tooltip tree treegrid treeitem video";

/// The tags that get written in place of their roles.
const TAGS: [(&str, &str); 7] = [
    ("a", "link"),
    ("div", "generic"),
    ("image", "img"),
    ("input", "textbox"),
    ("select", "combobox"),
    ("span", "generic"),
    ("textarea", "textbox"),
];

/// An element as a person would name it. What is left out matches anything.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    pub role: Option<String>,
    pub name: Option<String>,
    /// Which of several matches, counted from 0.
    pub nth: Option<u32>,
}

impl Target {
    pub fn new(role: &str, name: &str) -> Self {
        Self { role: Some(role.into()), name: Some(name.into()), nth: None }
    }

    /// Says why no page could ever have this element, in words that follow "step 2".
    pub(crate) fn validate(&self) -> Result<(), String> {
        let given = match (&self.role, &self.name) {
            (None, None) => {
                return Err("needs a role or a name, to say which element it means".into());
            }
            (None, Some(_)) => return Ok(()),
            (Some(role), _) => role.to_ascii_lowercase(),
        };
        if ROLES.split(' ').any(|role| role == given) {
            return Ok(());
        }
        let spellings = ROLES.split(' ').map(|role| (role, role)).chain(TAGS);
        let nearest = spellings
            .map(|(spelt, role)| (strsim::normalized_damerau_levenshtein(&given, spelt), role))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let advice = match nearest.filter(|(likeness, _)| *likeness >= 0.55) {
            Some((_, role)) => format!("did you mean `{role}`?"),
            None => format!("choose from {}", ROLES.replace(' ', ", ")),
        };
        Err(format!("has the unknown role `{given}`; {advice}"))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.role.as_deref().unwrap_or("element"))?;
        self.name.iter().try_for_each(|name| write!(formatter, " \"{name}\""))
    }
}

/// The ref of the node that `target` names, or a message with the nearest candidates.
///
/// The exact name wins, then the name in any case, then a part of one name only. Among equal
/// names the first is taken, unless `nth` says otherwise.
pub fn resolve(nodes: &[Node], target: &Target) -> Result<String, String> {
    let has_role =
        |node: &&Node| target.role.as_ref().is_none_or(|role| node.role.eq_ignore_ascii_case(role));
    let name = target.name.as_deref();
    let folded = name.map(fold).unwrap_or_default();
    let rules: [&dyn Fn(&Node) -> bool; 3] = [
        &|node| name.is_none_or(|name| label(node) == name),
        &|node| fold(label(node)) == folded,
        &|node| !folded.is_empty() && fold(label(node)).contains(&folded),
    ];
    for rule in rules {
        let matches: Vec<_> =
            actionable(nodes).filter(has_role).filter(|node| rule(node)).collect();
        let Some(first) = matches.first() else { continue };
        let differ = matches.iter().any(|node| fold(label(node)) != fold(label(first)));
        if differ && target.nth.is_none() {
            return Err(format!(
                "{target} fits {} elements, such as {}: give the whole name, or nth",
                matches.len(),
                list(matches.iter().copied())
            ));
        }
        let nth = target.nth.unwrap_or(0);
        return matches.get(nth as usize).and_then(|node| node.element.clone()).ok_or_else(|| {
            format!("the page has {} of {target}, so none is nth {nth} (from 0)", matches.len())
        });
    }
    if nodes.iter().filter(has_role).any(rules[1]) {
        return Err(format!("{target} is on the page, but cannot be acted on"));
    }
    let likeness = |node: &&Node| {
        strsim::sorensen_dice(&fold(label(node)), &folded) + if has_role(node) { 0.3 } else { 0.0 }
    };
    let mut near: Vec<_> = actionable(nodes).map(|node| (likeness(&node), node)).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    Err(match near.is_empty() {
        true => format!("the page has no {target}, and nothing else to act on"),
        false => {
            format!("the page has no {target}; nearest: {}", list(near.iter().map(|pair| pair.1)))
        }
    })
}

/// A node in words: `button "Add to cart"`.
pub fn describe(node: &Node) -> String {
    match label(node) {
        "" => node.role.clone(),
        label => format!("{} \"{label}\"", node.role),
    }
}

/// A clickable element without a role has no name, and is known by its text.
pub fn label(node: &Node) -> &str {
    match &node.value {
        Some(text) if node.name.is_empty() && node.role == "generic" => text,
        _ => &node.name,
    }
}

fn actionable(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    nodes.iter().filter(|node| node.element.is_some())
}

fn fold(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

fn list<'a>(nodes: impl Iterator<Item = &'a Node>) -> String {
    let mut seen = std::collections::HashSet::new();
    let distinct = nodes.map(describe).filter(|words| seen.insert(words.clone()));
    distinct.take(SUGGESTIONS).collect::<Vec<_>>().join(", ")
}
