//! A table for people, and its Markdown.

use serde::Serialize;
use specta::Type;

use super::MARK;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct Table {
    pub title: String,
    pub headings: Vec<String>,
    /// For each column, whether it holds numbers.
    pub numeric: Vec<bool>,
    pub rows: Vec<TableRow>,
    pub notes: Vec<String>,
    /// Whether a number with stars is set in red if it is positive, and in blue if negative.
    pub is_toned: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct TableRow {
    /// The heading that it stands under, with the rows next to it that have the same.
    pub section: Option<String>,
    pub fields: Vec<String>,
    /// The id of the figure's mark for the same episodes.
    pub mark: String,
}

impl Table {
    pub(super) fn column(&mut self, heading: String, is_numeric: bool) {
        self.headings.push(heading);
        self.numeric.push(is_numeric);
    }

    /// Without the columns that have nothing in them.
    pub(super) fn trimmed(mut self) -> Self {
        for at in (0..self.headings.len()).rev() {
            if self.rows.iter().all(|row| row.fields[at].is_empty()) {
                self.headings.remove(at);
                self.numeric.remove(at);
                self.rows.iter_mut().for_each(|row| drop(row.fields.remove(at)));
            }
        }
        self
    }

    pub(super) fn tone(&self, number: &str) -> Option<&'static str> {
        (self.is_toned && number.ends_with('*'))
            .then(|| if number.starts_with('−') { "blue" } else { "red" })
    }

    pub fn sections(&self) -> impl Iterator<Item = &[TableRow]> {
        self.rows.chunk_by(|a, b| a.section == b.section)
    }

    pub(crate) fn to_markdown(&self, is_plain: bool) -> String {
        let line = |fields: &[String]| {
            format!("| {} |", Vec::from_iter(fields.iter().map(|it| markdown_text(it))).join(" | "))
        };
        let aligns = self.numeric.iter().map(|is_numeric| if *is_numeric { "---:" } else { "---" });
        let mut lines = vec![format!("<!-- {MARK} -->"), String::new()];
        if !is_plain {
            lines.extend([format!("**{}**", markdown_text(&self.title)), String::new()]);
        }
        lines.extend([line(&self.headings), format!("|{}|", Vec::from_iter(aligns).join("|"))]);
        for rows in self.sections() {
            let rest = " |".repeat(self.headings.len() - 1);
            lines.extend(
                rows[0].section.iter().map(|it| format!("| **{}** |{rest}", markdown_text(it))),
            );
            lines.extend(rows.iter().map(|row| line(&row.fields)));
        }
        lines.extend([String::new(), markdown_text(&self.notes.join(" ")), String::new()]);
        lines.join("\n")
    }
}

/// One line that no Markdown reader takes for markup, a link or a formula.
pub fn markdown_text(text: &str) -> String {
    let (mut escaped, mut letters) = (String::new(), text.trim().chars().peekable());
    while let Some(letter) = letters.next() {
        // A bracket makes a link only with another one, or a parenthesis, right after it.
        let is_markup = match letter {
            ']' => matches!(letters.peek(), Some('(' | '[' | ':')),
            '_' => {
                !escaped.ends_with(char::is_alphanumeric)
                    || !letters.peek().is_some_and(|it| it.is_alphanumeric())
            }
            '#' | '>' | '-' | '+' => {
                escaped.is_empty() && !letters.peek().is_some_and(char::is_ascii_digit)
            }
            _ => "\\`*<|&~$".contains(letter),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}
