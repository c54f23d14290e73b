//! A table as LaTeX, for `booktabs`.

use unicode_normalization::UnicodeNormalization;

use super::{MARK, Table};

/// How many characters fit across two columns of a paper, in the body's type and in a footnote's.
const ROOM: usize = 92;
const SMALL_ROOM: usize = 116;
/// A text column wraps at this many characters, and in a crowded table at half as many.
const LONGEST_UNWRAPPED: usize = 30;
/// The accents that pdfLaTeX sets in its default encoding.
const ACCENTS: &str =
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}";

/// How a table is squeezed to stay on the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    AsItIs,
    /// In small type, with each heading's words one under the other.
    Small,
    /// Besides, each interval goes under its value, and texts wrap sooner.
    Stacked,
}

impl Fit {
    fn longest_text(self) -> usize {
        if self == Self::Stacked { LONGEST_UNWRAPPED / 2 } else { LONGEST_UNWRAPPED }
    }

    fn heading(self, text: &str) -> Vec<&str> {
        if self == Self::AsItIs { vec![text] } else { text.split(' ').collect() }
    }

    fn number(self, text: &str) -> Vec<&str> {
        let breaks = text.match_indices(" [").chain(text.match_indices(" (")).map(|(at, _)| at);
        let ends = breaks.filter(|_| self == Self::Stacked).chain([text.len()]);
        ends.scan(0, |start, end| Some(text[std::mem::replace(start, end).min(end)..end].trim()))
            .collect()
    }
}

impl Table {
    /// A `tabular` to `\input`. What belongs in its caption is in comments.
    pub(crate) fn to_tex(&self) -> String {
        let fit = match [Fit::AsItIs, Fit::Small].map(|fit| self.width(fit)) {
            [..=ROOM, _] => Fit::AsItIs,
            [_, ..=SMALL_ROOM] => Fit::Small,
            _ => Fit::Stacked,
        };
        let align = |(at, is_numeric): (usize, &bool)| match is_numeric {
            true => "r".to_owned(),
            false if self.longest(at, fit) > fit.longest_text() => {
                format!("p{{{}em}}", fit.longest_text() / 2)
            }
            false => "l".into(),
        };
        let aligns = Vec::from_iter(self.numeric.iter().enumerate().map(align));
        let line = |fields: &[String], is_heading: bool| {
            let field = |(at, text): (usize, &String)| match (is_heading, self.numeric[at]) {
                (true, true) => stacked(&fit.heading(text), 'b'),
                (false, true) => match (stacked(&fit.number(text), 't'), self.tone(text)) {
                    (number, Some(tone)) => format!(r"\textcolor{{{tone}}}{{{number}}}"),
                    (number, None) => number,
                },
                _ if aligns[at] == "l" => tex_text(text),
                _ => format!(r"\raggedright\let\\\tabularnewline {}", tex_text(text)),
            };
            let mut fields = Vec::from_iter(fields.iter().enumerate().map(field));
            // The braces keep a name that starts with [ or * from the command before it.
            if aligns[0].len() == 1 {
                fields[0] = format!("{{{}}}", fields[0]);
            }
            format!(r"{} \\", fields.join(" & "))
        };
        let has_tones =
            self.rows.iter().flat_map(|row| &row.fields).any(|it| self.tone(it).is_some());
        let packages = if has_tones { "booktabs,xcolor" } else { "booktabs" };
        let mut lines = vec![format!(r"% {MARK}. Needs \usepackage{{{packages}}}.")];
        lines.extend(
            [&self.title].into_iter().chain(&self.notes).map(|it| format!("% {}", tex_text(it))),
        );
        lines.extend(
            (fit > Fit::AsItIs)
                .then(|| r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}%".into()),
        );
        lines.extend([
            format!(r"\begin{{tabular}}{{{}}}", aligns.concat()),
            r"\toprule".into(),
            line(&self.headings, true),
        ]);
        for rows in self.sections() {
            lines.push(r"\midrule".into());
            lines.extend(rows[0].section.iter().map(|name| {
                let is_long = name.chars().count() > 2 * LONGEST_UNWRAPPED;
                let (span, align) =
                    (self.headings.len(), if is_long { r"p{0.9\linewidth}" } else { "l" });
                format!(r"\multicolumn{{{span}}}{{{align}}}{{\textbf{{{}}}}} \\", tex_text(name))
            }));
            lines.extend(rows.iter().map(|row| line(&row.fields, false)));
        }
        let end = if fit > Fit::AsItIs { r"\end{tabular}\endgroup" } else { r"\end{tabular}" };
        lines.extend([r"\bottomrule".into(), end.into(), String::new()]);
        lines.join("\n")
    }

    /// The most characters in one line of a column, before any text wraps.
    fn longest(&self, at: usize, fit: Fit) -> usize {
        let fields = self.rows.iter().map(|row| row.fields[at].as_str());
        let lines: Vec<&str> = match self.numeric[at] {
            true => fields
                .flat_map(|it| fit.number(it))
                .chain(fit.heading(&self.headings[at]))
                .collect(),
            false => fields.chain([self.headings[at].as_str()]).collect(),
        };
        lines.iter().map(|line| line.chars().count()).max().unwrap_or_default()
    }

    /// In characters, with two between columns.
    fn width(&self, fit: Fit) -> usize {
        (0..self.headings.len()).map(|at| self.longest(at, fit).min(fit.longest_text()) + 2).sum()
    }
}

/// `edge` is the line that aligns with the row's others: `t`op or `b`ottom.
fn stacked(lines: &[&str], edge: char) -> String {
    match lines {
        [line] => tex_text(line),
        _ => {
            let lines = Vec::from_iter(lines.iter().map(|line| format!("{{{}}}", tex_text(line))));
            format!(r"\begin{{tabular}}[{edge}]{{@{{}}r@{{}}}}{}\end{{tabular}}", lines.join(r"\\"))
        }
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
            '†' => escaped.push_str(r"$^\dagger$"),
            '‡' => escaped.push_str(r"$^\ddagger$"),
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
