//! Measuring and wrapping text.

use rustybuzz::UnicodeBuffer;
use unicode_segmentation::UnicodeSegmentation;

use super::fonts;

/// The room, in ems, given to a character that another font will draw: enough for CJK and emoji.
const FOREIGN_WIDTH: f32 = 1.2;
/// A viewer may draw text this much wider, as WebKit does by fitting letters to the screen's pixels.
const SLACK: f32 = 1.1;
const LINE_SPACING: f32 = 1.25;

#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
    pub colour: &'static str,
}

/// Wrapped text.
pub struct Paragraph {
    pub font: Font,
    pub lines: Vec<String>,
}

impl Font {
    pub fn line_height(self) -> f32 {
        self.size * LINE_SPACING
    }

    /// The room that the text needs in any viewer.
    pub fn width(self, text: &str) -> f32 {
        let face = fonts::face(self.bold);
        let em = face.units_per_em() as f32;
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        let shaped = rustybuzz::shape(face, &[], buffer);
        let advances =
            shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, at)| {
                if glyph.glyph_id == 0 { FOREIGN_WIDTH } else { at.x_advance as f32 / em }
            });
        advances.sum::<f32>() * self.size * SLACK
    }

    /// Breaks after spaces and punctuation where it can, else inside a word. Nothing is cut off.
    pub fn wrap(self, text: &str, width: f32) -> Paragraph {
        let text = one_line(text);
        let mut lines: Vec<String> = Vec::new();
        for word in &words(&text) {
            let fits = |piece: &str| self.width(piece.trim_end()) <= width;
            let pieces = match Vec::from_iter(word.split_inclusive(' ')) {
                _ if fits(word) => vec![word.as_str()],
                parts if parts.iter().all(|part| fits(part)) => parts,
                _ => word.graphemes(true).collect(),
            };
            for piece in pieces {
                match lines.last_mut() {
                    Some(line) if self.width(format!("{line}{piece}").trim_end()) <= width => {
                        line.push_str(piece);
                    }
                    _ => lines.push(piece.to_owned()),
                }
            }
        }
        lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
        Paragraph { font: self, lines }
    }

    /// Like [`wrap`](Self::wrap), but what takes more than `lines` is cut off with an ellipsis.
    pub fn fit(self, text: &str, width: f32, lines: usize) -> Paragraph {
        // No letter is narrower than this, so the rest need not be measured.
        let room = (width / (self.size / 5.0)) as usize * (lines + 1);
        let mut paragraph =
            self.wrap(&one_line(text).chars().take(room).collect::<String>(), width);
        if paragraph.lines.len() > lines {
            paragraph.lines.truncate(lines);
            if let Some(last) = paragraph.lines.last_mut() {
                while self.width(&format!("{last}…")) > width && last.pop().is_some() {}
                last.push('…');
            }
        }
        paragraph
    }
}

impl Paragraph {
    pub fn height(&self) -> f32 {
        self.lines.len() as f32 * self.font.line_height()
    }

    pub fn width(&self) -> f32 {
        self.lines.iter().map(|line| self.font.width(line)).fold(0.0, f32::max)
    }
}

/// A count stays with the word after it.
fn words(text: &str) -> Vec<String> {
    let parts = Vec::from_iter(text.split_inclusive([' ', '-', '_', '/', ':']));
    let is_count = |part: &str| part.strip_suffix(' ').is_some_and(|it| it.parse::<u32>().is_ok());
    parts
        .chunk_by(|part, next| is_count(part) && next.starts_with(char::is_alphabetic))
        .map(<[_]>::concat)
        .collect()
}

/// Collapses white space as SVG does, and replaces the characters that XML cannot hold.
pub(super) fn one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words
        .join(" ")
        .replace(|it: char| it.is_control() || "\u{fffe}\u{ffff}".contains(it), "\u{fffd}")
}
