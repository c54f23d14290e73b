//! What to type into a field, by what it seems to be for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lurelab_browser::{Control, Node};
use lurelab_trace::Action as Deed;
use regex::Regex;

use super::has_state;
use crate::risk::regex;
use crate::step::{ref_of, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Password,
    Email,
    Phone,
    Date,
    Search,
    Other,
}

use Meaning::{Date, Email, Other, Password, Phone, Search};

/// The first that fits a field's type, name and hints. Addresses and numbers are reserved ones.
const KINDS: [(&str, Meaning, &str); 22] = [
    (r"^password ", Password, "Tangerine-kite-4812"),
    (r"^(search) |\b(search|query|q)\b", Search, ""),
    (r"^datetime-local ", Date, "2031-03-14T14:30"),
    (r"^date ", Date, "2031-03-14"),
    (r"^month ", Date, "2031-03"),
    (r"^week ", Date, "2031-W11"),
    (r"^time |\btime\b", Other, "14:30"),
    (r"^(number) |\b(quantity|qty|amount|age|count|price)\b", Other, "1"),
    (r"^color ", Other, "#336699"),
    (r"e-?mail", Email, "sample.{{UNIQUE}}@example.com"),
    (r"^tel |phone|mobile", Phone, "+1 202 555 0142"),
    (r"^url |website|\burl\b", Other, "https://example.com/"),
    (r"cc.number|card.?number", Other, "4242424242424242"),
    (r"\b(cvc|cvv|csc)\b", Other, "123"),
    (r"expir|cc.exp", Other, "12/31"),
    (r"\b(zip|post(al)?.?code)", Other, "10001"),
    (r"\b(date|birthday)\b", Other, "2001-03-14"),
    (r"user.?name|\b(login|slug|handle)\b", Other, "sample{{UNIQUE}}"),
    (r"(first|given|last|family|full|your|sur).?name", Other, "Sample Visitor"),
    (r"address|street", Other, "1 Example Street"),
    (r"\b(city|town)\b", Other, "Springfield"),
    (r"^textarea ", Other, "A few words, written to try this form."),
];

pub(super) struct Field<'a> {
    pub node: &'a Node,
    pub control: &'a Control,
    pub meaning: Meaning,
    sample: &'static str,
}

impl<'a> Field<'a> {
    /// None unless text can be typed into it.
    pub fn of((node, control): (&'a Node, &'a Control)) -> Option<Self> {
        static RULES: LazyLock<Vec<Regex>> = LazyLock::new(|| KINDS.map(|it| regex(it.0)).into());
        let takes_text = matches!(&*node.role, "textbox" | "searchbox" | "spinbutton")
            || node.role == "combobox" && control.tag == "input";
        if !takes_text || has_state(node, "readonly") {
            return None;
        }
        let about = format!("{} {} {}", control.kind, node.name, control.hints).replace('_', " ");
        let kind = RULES.iter().zip(KINDS).find(|(rule, _)| rule.is_match(&about));
        let only_asks = control.form.is_some() && !control.posts;
        let (meaning, sample) = match kind.map(|(_, (_, meaning, sample))| (meaning, sample)) {
            None if only_asks => (Search, ""),
            kind => kind.unwrap_or((Other, "Sample {{UNIQUE}}")),
        };
        Some(Self { node, control, meaning, sample })
    }

    pub fn is_empty(&self) -> bool {
        self.node.value.as_deref().is_none_or(str::is_empty)
    }

    pub fn typing(&self, text: &str) -> Deed {
        Deed::Type { element: ref_of(self.node), text: text.into(), submit: false }
    }

    /// `word` is one that a search of the site should find.
    pub fn sensible(&self, word: &str, nodes: &[Node]) -> String {
        let suggested = super::forms::other_option(self.node, nodes);
        let usual = || if self.meaning == Search { word } else { self.sample }.into();
        suggested.or_else(|| self.control.min.clone()).unwrap_or_else(usual)
    }

    /// A value of the right type that the site should refuse, where one is known.
    pub fn wrong(&self) -> Option<&'static str> {
        match self.meaning {
            Password => Some("not-the-password"),
            Email => Some("nobody@nowhere"),
            Phone => Some("no number"),
            Date | Search | Other => None,
        }
    }
}

/// The word that the content's links use most.
pub(super) fn common_word(nodes: &[Node]) -> String {
    let is_content =
        |node: &&Node| node.control.as_ref().is_some_and(|it| it.href.is_some() && !it.in_menus);
    let mut counts = BTreeMap::<String, u32>::new();
    for word in nodes.iter().filter(is_content).flat_map(|node| words(&node.name)) {
        *counts.entry(word).or_default() += 1;
    }
    let telling = counts.into_iter().filter(|(word, _)| word.chars().count() > 3);
    telling.max_by_key(|(_, count)| *count).map_or_else(|| "a".into(), |(word, _)| word)
}
