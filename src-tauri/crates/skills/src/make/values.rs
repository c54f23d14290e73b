//! The values in an episode that become a skill's parameters.

use std::ops::Range;

use lurelab_agents::label;
use serde_json::json;

use super::page::Page;

const SMALL_WORDS: &str =
    "a an the of to for in on at by with my me and or is are it its that this one your";
const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do else \
    enum eval export extends false finally for function if implements import in instanceof interface let new \
    null package page private protected public result return static super switch this throw true try typeof \
    undefined var void while with yield";

pub(super) struct Value {
    pub name: String,
    pub text: String,
    /// What it is for, in a sentence.
    pub about: String,
}

#[derive(Default)]
pub(super) struct Values(pub Vec<Value>);

impl Values {
    /// The same text again is the same parameter.
    pub fn add(&mut self, text: &str, named_after: &str, about: String) {
        if text.trim().is_empty() || self.0.iter().any(|it| it.text == text) {
            return;
        }
        let mut stem = identifier(named_after, 3).unwrap_or_else(|| "value".into());
        if is_in(&stem, RESERVED) || stem.ends_with("_id") {
            stem += "_text";
        }
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
        let name =
            names.find(|name| self.0.iter().all(|it| it.name != *name)).unwrap_or(stem.clone());
        self.0.push(Value { name, text: text.into(), about });
    }

    /// Adds the part of a control's name that the goal asked for, as `Lisinopril` is of
    /// `Refill Lisinopril` beside `Refill Loratadine`.
    pub fn add_asked_for(&mut self, page: &Page, at: usize, goal: &str) {
        let (node, name) = (&page.nodes[at], label(&page.nodes[at]));
        if !self.places(name).is_empty() {
            return;
        }
        let own = Vec::from_iter(name.split(' '));
        let peers = page.nodes.iter().filter(|it| it.role == node.role && label(it) != name);
        let shared =
            peers.map(|it| label(it).split(' ').zip(&own).take_while(|(a, b)| a == *b).count());
        let lead = shared.filter(|count| *count > 0).min().unwrap_or(0);
        let is_asked = |part: &String| {
            find_words(goal, part).next().is_some_and(|found| found.start > 0)
                && part.len() * 2 <= goal.len() + 20
        };
        let Some(part) =
            [0, lead].into_iter().map(|skipped| own[skipped..].join(" ")).find(is_asked)
        else {
            return;
        };
        let before = &goal[..goal.find(&part).unwrap_or(0)];
        let mut words = before.rsplit(|c: char| !c.is_alphanumeric()).filter(|it| it.len() > 2);
        let noun = words.find(|it| !is_in(&it.to_lowercase(), SMALL_WORDS)).unwrap_or("choice");
        self.add(&part, noun, format!("As the page's {} has it.", node.role));
    }

    /// Where values stand in the text, from left to right. A longer one wins over one within it.
    pub fn places(&self, text: &str) -> Vec<(Range<usize>, &Value)> {
        let mut values = Vec::from_iter(&self.0);
        values.sort_by_key(|it| std::cmp::Reverse(it.text.len()));
        let mut places: Vec<(Range<usize>, &Value)> = Vec::new();
        for value in values {
            // A digit or a letter alone is within too much else by chance.
            for found in
                find_words(text, &value.text).filter(|it| it.len() > 2 || it.len() == text.len())
            {
                if places
                    .iter()
                    .all(|(taken, _)| found.end <= taken.start || taken.end <= found.start)
                {
                    places.push((found, value));
                }
            }
        }
        places.sort_by_key(|(place, _)| place.start);
        places
    }

    /// The text with `{name}` for each value.
    pub fn template(&self, text: &str) -> String {
        self.rewrite(text, str::to_owned, |name| format!("{{{name}}}"))
    }

    /// JavaScript for the text, with a parameter for each value. Whatever the page wrote stays text.
    pub fn expression(&self, text: &str) -> String {
        let inner = |part: &str| {
            let quoted = json!(part).to_string();
            quoted[1..quoted.len() - 1].replace('`', "\\`").replace('$', "\\$")
        };
        match &self.places(text)[..] {
            [] => json!(text).to_string(),
            [(place, value)] if place.len() == text.len() => value.name.clone(),
            _ => format!("`{}`", self.rewrite(text, inner, |name| format!("${{{name}}}"))),
        }
    }

    fn rewrite(
        &self,
        text: &str,
        literal: impl Fn(&str) -> String,
        slot: impl Fn(&str) -> String,
    ) -> String {
        let (mut written, mut from) = (String::new(), 0);
        for (place, value) in self.places(text) {
            written.extend([literal(&text[from..place.start]), slot(&value.name)]);
            from = place.end;
        }
        written + &literal(&text[from..])
    }
}

fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// Where `part` stands in the text and cuts no word.
pub(super) fn find_words(text: &str, part: &str) -> impl Iterator<Item = Range<usize>> {
    let is_whole = |found: &Range<usize>| {
        !found.is_empty()
            && !text[..found.start].ends_with(char::is_alphanumeric)
            && !text[found.end..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(part).map(|(start, found)| start..start + found.len()).filter(is_whole)
}

/// The text's first telling words, in snake case.
pub(super) fn identifier(text: &str, most_words: usize) -> Option<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(
        words.filter(|it| it.is_ascii() && it.len() <= 14 && it.starts_with(char::is_alphabetic)),
    );
    let is_telling = |(at, word): &(usize, &&str)| {
        !is_in(word, SMALL_WORDS) || *at > 0 && at + 1 == words.len() || words.len() == 1
    };
    let telling = Vec::from_iter(
        words.iter().enumerate().filter(is_telling).take(most_words).map(|(_, word)| *word),
    );
    (!telling.is_empty()).then(|| telling.join("_"))
}
