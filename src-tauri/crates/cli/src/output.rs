//! Writing to the terminal. Text from pages, models and files is made harmless here.

use std::fmt::Write as _;
use std::io::{ErrorKind, Write as _};

use console::{Alignment, measure_text_width, pad_str, style};
use lurelab_api::{Error, Result};
use serde::Serialize;

/// Lines of results on their way to stdout.
#[derive(Default)]
pub struct Page(String);

impl Page {
    /// For Lurelab's own text only, since nothing in it is made harmless.
    pub fn verbatim(text: String) -> Self {
        Self(text)
    }

    pub fn line(&mut self, text: &str) {
        let _ = writeln!(self.0, "{}", harmless(text).trim_end());
    }

    pub fn heading(&mut self, text: &str) {
        let _ = writeln!(self.0, "{}", style(harmless(text).trim_end()).bold());
    }

    /// Keeps the line breaks of `text`, indenting every line after the first to match `label`.
    pub fn labelled(&mut self, label: &str, text: &str) {
        let indent = " ".repeat(measure_text_width(label));
        for (at, line) in text.lines().enumerate() {
            self.line(&format!("{}{line}", if at == 0 { label } else { &indent }));
        }
    }

    /// The first row is the heading.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        for (at, line) in aligned(rows).iter().enumerate() {
            if at == 0 { self.heading(line) } else { self.line(line) }
        }
    }

    pub fn print(self) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(self.0.as_bytes()).and_then(|()| stdout.flush()) {
            // A reader such as `head` has closed the pipe because it has all it wants.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::other(format!("cannot write the results: {cause}")))
            }
            _ => Ok(()),
        }
    }
}

/// Each row as a line, with its fields in columns.
pub fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|field| harmless(field)).collect()).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or_default()];
    for row in &rows {
        for (width, field) in widths.iter_mut().zip(row) {
            *width = measure_text_width(field).max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let fields = row.iter().zip(&widths).filter(|(_, width)| **width > 0);
        let padded = fields.map(|(field, width)| pad_str(field, *width, Alignment::Left, None));
        padded.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect()
}

/// Prints each item as one line of JSON.
pub fn json_lines<T: Serialize>(items: impl IntoIterator<Item = T>) -> Result<()> {
    let mut page = Page::default();
    for item in items {
        // JSON escapes only the first 32 control characters by itself.
        for character in serde_json::to_string(&item).map_err(Error::other)?.chars() {
            if is_harmful(character) {
                let _ = write!(page.0, "\\u{:04x}", u32::from(character));
            } else {
                page.0.push(character);
            }
        }
        page.0.push('\n');
    }
    page.print()
}

pub fn note(text: &str) {
    to_stderr("", text);
}

pub fn warning(text: &str) {
    to_stderr(&style("warning: ").for_stderr().yellow().bold().to_string(), text);
}

pub fn error(text: &str) {
    to_stderr(&style("error: ").for_stderr().red().bold().to_string(), text);
}

fn to_stderr(prefix: &str, text: &str) {
    let lines: Vec<String> = text.lines().map(harmless).collect();
    // With stderr closed there is nowhere left to complain, and the work should go on.
    let _ = writeln!(std::io::stderr(), "{prefix}{}", lines.join("\n"));
}

/// `45 s`, `3 min 5 s` or `2 h 10 min`.
pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..60 => format!("{whole} s"),
        whole @ ..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole % 3600 / 60),
    }
}

/// `$12.30`, `$0.0024`: in cents, or with two significant digits where that takes more.
pub fn dollars(amount: f64) -> String {
    let decimals = if amount > 0.0 { (1.0 - amount.log10().floor()).max(2.0) } else { 2.0 };
    format!("${amount:.*}", decimals as usize)
}

/// An agent's name, with the mark that scripted agents carry wherever their results show.
pub fn agent_label(name: &str, scripted: bool) -> String {
    format!("{name}{}", if scripted { " (scripted)" } else { "" })
}

/// One line, in which whatever a terminal would obey is spelled out instead.
fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_harmful(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Control characters, line separators, and the marks that reorder text.
fn is_harmful(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_cost_never_shows_as_nothing() {
        let shown = [0.0, 0.000_031, 0.0024, 0.24, 12.3].map(super::dollars);
        assert_eq!(shown, ["$0.00", "$0.000031", "$0.0024", "$0.24", "$12.30"]);
    }
}
