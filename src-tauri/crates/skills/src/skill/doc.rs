//! The JSDoc comment above a skill.

use std::sync::LazyLock;

use lurelab_trace::Arguments;
use regex::Regex;

use super::{Fault, Kind};

#[derive(Default)]
pub(super) struct Doc {
    pub description: String,
    pub parameters: Vec<DocParameter>,
    pub returns: Option<String>,
    /// With its line.
    pub goal: Option<(u32, String)>,
    pub ensures: Option<String>,
    pub examples: Vec<Arguments>,
}

pub(super) struct DocParameter {
    pub line: u32,
    pub name: String,
    pub kind: Option<Kind>,
    pub description: String,
}

/// `{type} [name=default] - words`, of which only the name is needed.
static TYPED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\{(.*?)\}\s*)?(?:\[([\w$]+)[^\]]*\]+|([\w$]+))\s*[-:]?\s*(.*)$")
        .expect("it is valid")
});

impl Doc {
    /// Tags that it does not know are the reader's, and are skipped.
    pub fn parse(comment: &str, first_line: u32) -> Result<Self, Fault> {
        let inner =
            comment.strip_prefix("/**").and_then(|it| it.strip_suffix("*/")).unwrap_or_default();
        let (mut doc, mut tags) = (Self::default(), Vec::<(u32, String)>::new());
        for (line, text) in (first_line..).zip(inner.lines()) {
            let text = text.trim().trim_start_matches('*').trim();
            match tags.last_mut() {
                _ if text.starts_with('@') => tags.push((line, text.into())),
                Some((_, tag)) => tag.extend([" ", text]),
                None => doc.description.extend([text, "\n"]),
            }
        }
        doc.description = doc.description.trim().into();
        for (line, tag) in tags {
            let (name, rest) = tag.split_once(char::is_whitespace).unwrap_or((&tag, ""));
            doc.add(line, name, rest.trim()).map_err(|message| Fault { line, message })?;
        }
        Ok(doc)
    }

    fn add(&mut self, line: u32, tag: &str, rest: &str) -> Result<(), String> {
        let words = Some(rest.to_owned()).filter(|it| !it.is_empty());
        match tag {
            "@param" => {
                let parts =
                    TYPED.captures(rest).ok_or("write `@param {string} name What it is.`")?;
                let name = parts.get(2).or(parts.get(3)).map_or("", |it| it.as_str());
                if name != "page" {
                    let kind = parts.get(1).map(|it| it.as_str().parse()).transpose()?;
                    let (name, description) = (name.into(), parts[4].into());
                    self.parameters.push(DocParameter { line, name, kind, description });
                }
            }
            "@returns" | "@return" => self.returns = words,
            "@goal" => self.goal = words.map(|goal| (line, goal)),
            "@ensures" => self.ensures = words,
            "@example" if rest.starts_with('{') => {
                let wrong = |error| format!("`@example` takes arguments as a JSON object: {error}");
                self.examples.push(serde_json::from_str(rest).map_err(wrong)?);
            }
            _ => {}
        }
        Ok(())
    }
}
