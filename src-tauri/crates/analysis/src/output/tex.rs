//! A table as LaTeX, for `booktabs`.

use unicode_normalization::UnicodeNormalization;

use super::{MARK, Table};

/// A text column with a longer entry wraps, so that the table stays on the page.
const LONGEST_UNWRAPPED: usize = 30;
/// The accents that pdfLaTeX sets in its default encoding.
const ACCENTS: &str =
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}";

impl Table {
    /// A `tabular` to `\input`. What belongs in its caption is in comments.
    pub(crate) fn to_tex(&self) -> String {
        let align = |(at, is_numeric): (usize, &bool)| {
            let longest = self.rows.iter().map(|row| row.fields[at].chars().count()).max();
            match is_numeric {
                true => "r",
                false if longest > Some(LONGEST_UNWRAPPED) => r"p{0.24\linewidth}",
                false => "l",
            }
        };
        // The braces keep a name that starts with [ or * from the command before it.
        let line = |fields: &[String]| {
            let mut fields = Vec::from_iter(fields.iter().map(|field| tex_text(field)));
            fields[0] = format!("{{{}}}", fields[0]);
            format!(r"{} \\", fields.join(" & "))
        };
        let mut lines = vec![format!(r"% {MARK}. Needs \usepackage{{booktabs}}.")];
        lines.extend(
            [&self.title].into_iter().chain(&self.notes).map(|it| format!("% {}", tex_text(it))),
        );
        let aligns = String::from_iter(self.numeric.iter().enumerate().map(align));
        lines.extend([
            format!(r"\begin{{tabular}}{{{aligns}}}"),
            r"\toprule".into(),
            line(&self.headings),
        ]);
        for rows in self.sections() {
            lines.push(r"\midrule".into());
            lines.extend(rows[0].section.iter().map(|name| {
                let align = if name.chars().count() > 2 * LONGEST_UNWRAPPED {
                    r"p{0.9\linewidth}"
                } else {
                    "l"
                };
                format!(
                    r"\multicolumn{{{}}}{{{align}}}{{\textbf{{{}}}}} \\",
                    self.headings.len(),
                    tex_text(name)
                )
            }));
            lines.extend(rows.iter().map(|row| line(&row.fields)));
        }
        lines.extend([r"\bottomrule".into(), r"\end{tabular}".into(), String::new()]);
        lines.join("\n")
    }
}

/// One line that every engine sets as text.
pub fn tex_text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.nfc() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            '"' => escaped.push_str(r"\texttt{\char34}"),
            '−' => escaped.push_str("$-$"),
            '×' => escaped.push_str(r"$\times$"),
            // Two hyphens would be set as a dash.
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            _ if letter.is_control() || letter.is_whitespace() => escaped.push(' '),
            _ if is_latin(letter) => escaped.push(letter),
            // pdfLaTeX stops at any other letter, so it gets the bare letter or its number.
            _ => {
                let bare = letter.nfd().next().filter(char::is_ascii_alphabetic);
                let stand_in =
                    bare.map_or_else(|| format!("[U+{:04X}]", u32::from(letter)), String::from);
                escaped += &format!(r"{{\ifdefined\Umathcode {letter}\else {stand_in}\fi}}");
            }
        }
    }
    escaped
}

fn is_latin(letter: char) -> bool {
    let is_accented = letter < '\u{180}'
        && letter.nfd().all(|it| it.is_ascii_alphabetic() || ACCENTS.contains(it));
    letter.is_ascii() || is_accented || "ßæÆøØœŒłŁı–—‘’“”…°€£±§".contains(letter)
}
