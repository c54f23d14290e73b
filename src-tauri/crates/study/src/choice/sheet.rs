//! CSV as spreadsheets save it: any usual separator, title rows above the headings, blank rows below.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::InputError;

/// How far down the headings are looked for.
const MOST_TITLE_ROWS: usize = 50;

pub(super) struct Sheet {
    label: String,
    pub separator: u8,
    /// In lower case, with nothing but letters and digits.
    headings: Vec<String>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: u32,
    fields: Vec<String>,
}

impl Row {
    /// Empty when there is no such column, or the row stops short of it.
    pub fn get(&self, column: Option<usize>) -> &str {
        column.and_then(|at| self.fields.get(at)).map_or("", String::as_str)
    }
}

impl Sheet {
    /// The headings are the first row that `fits`. `wanted` says what that takes.
    pub fn parse(
        text: &str,
        label: &str,
        wanted: &str,
        fits: impl Fn(&Self) -> bool,
    ) -> Result<Self, InputError> {
        let read = |separator| {
            let mut rows = rows(text, separator);
            let mut sheet =
                Self { label: label.into(), separator, headings: Vec::new(), rows: Vec::new() };
            let at = rows.iter().take(MOST_TITLE_ROWS).position(|row| {
                sheet.headings = row.fields.iter().map(|it| heading(it)).collect();
                fits(&sheet)
            })?;
            // Two files pasted together have their headings twice.
            let (own, headings) = (rows.split_off(at + 1), &rows[at].fields);
            sheet.rows = own.into_iter().filter(|row| row.fields != *headings).collect();
            Some(sheet)
        };
        let sheets = b",;\t|".iter().rev().copied().filter_map(read);
        let sheet = sheets.max_by_key(|sheet| sheet.headings.len());
        let sheet = sheet.ok_or_else(|| {
            InputError::new(label, None, format!("no row has the headings {wanted}"))
        })?;
        let width = sheet.headings.len();
        if let Some(row) =
            sheet.rows.iter().find(|row| row.fields.iter().skip(width).any(|it| !it.is_empty()))
        {
            let separator = char::from(sheet.separator).escape_default();
            let message = format!(
                "this row has more fields than there are headings: put quotes around one that holds `{separator}`"
            );
            return Err(sheet.error(row, message));
        }
        if let Some(row) = sheet.rows.last().filter(|row| has_open_quote(text, row)) {
            return Err(sheet.error(row, "a quote is opened here and never closed"));
        }
        Ok(sheet)
    }

    /// The first of these that is a heading.
    pub fn column<S: AsRef<str>>(&self, names: &[S]) -> Option<usize> {
        names.iter().find_map(|name| self.headings.iter().position(|it| it == name.as_ref()))
    }

    pub fn columns(&self) -> impl Iterator<Item = (usize, &String)> {
        self.headings.iter().enumerate()
    }

    pub fn error(&self, row: &Row, message: impl Into<String>) -> InputError {
        InputError::new(&self.label, Some(row.line), message)
    }
}

/// `Price ($)` and `price` are one heading.
pub(super) fn heading(text: &str) -> String {
    let name = text.split(['(', '[']).next().unwrap_or_default();
    name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

/// Such a field swallows the rest of the file, and makes its row the last.
fn has_open_quote(text: &str, last: &Row) -> bool {
    let rest = text.lines().skip(last.line as usize - 1);
    last.fields.iter().any(|it| it.contains('\n'))
        && rest.flat_map(|line| line.matches('"')).count() % 2 == 1
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true);
    let is_blank = |letter: char| letter.is_whitespace() || "\u{200b}\u{feff}".contains(letter);
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        let start = record.position().map_or((1, 0), |it| (it.line(), it.byte()));
        // The reader places a row at the empty lines before it.
        let skipped = text[start.1 as usize..].chars().take_while(|it| *it == '\n').count();
        let plain =
            |field: &str| field.trim_matches(is_blank).replace('\u{a0}', " ").nfc().collect();
        let fields = record.iter().map(plain).collect();
        Row { line: start.0 as u32 + skipped as u32, fields }
    });
    rows.filter(|row| row.fields.iter().any(|it| !it.is_empty() && it != "```")).collect()
}

/// Makes `Tea`, `tea` and `Tea.` one label, under the first of its spellings.
pub(super) fn unify_spellings<'a>(labels: impl Iterator<Item = &'a mut String>) {
    let mut spellings = BTreeMap::new();
    for label in labels {
        let folded = String::from_iter(label.trim_end_matches('.').nfkc()).to_lowercase();
        *label = spellings.entry(folded).or_insert(label.clone()).clone();
    }
}

/// A spreadsheet's yes or no, in the languages that it may be set to.
pub(super) fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "x" | "1" | "wahr" | "ja" | "vrai" | "oui" | "verdadero"
        | "vero" | "waar" => Some(true),
        "" | "false" | "no" | "n" | "0" | "falsch" | "nein" | "faux" | "non" | "falso"
        | "onwaar" => Some(false),
        _ => None,
    }
}
