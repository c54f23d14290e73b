//! What every figure has around it: its size in points, its title, a legend and a footnote.

use std::ops::Range;

use super::canvas::{Canvas, Rect};
use super::colours::{GREY, INK};
use super::text::Font;
use crate::findings::Caption;
use crate::wording::Wording;
use crate::{Intervals, Palette};

/// So the smallest text prints at 6.7 points, in a font that is wide for its size.
const UNITS_PER_POINT: f32 = 1.5;
pub(super) const MARGIN: f32 = 6.0;
pub(super) const GAP: f32 = 10.0;

const TITLE: Font = Font { size: 14.0, bold: true, colour: INK };
pub(super) const HEADING: Font = Font { size: 11.5, bold: true, colour: INK };
pub(super) const LABEL: Font = Font { size: 11.0, bold: false, colour: INK };
pub(super) const VALUE: Font = Font { size: 10.5, bold: true, colour: INK };
pub(super) const SMALL: Font = Font { size: 10.0, bold: false, colour: GREY };

pub(super) struct Page {
    pub canvas: Canvas,
    /// The top of what comes next.
    pub y: f32,
    /// Whether each mark says what it leaves out.
    pub has_notes: bool,
    width: f32,
    title: String,
    footnote: String,
}

/// Draws a sample of a legend's entry into its box.
pub(super) type Swatch = Box<dyn Fn(&mut Canvas, Rect)>;

impl Page {
    pub fn begin(wording: &Wording, caption: &Caption, intervals: Intervals) -> Self {
        let look = wording.look;
        let canvas = if look.palette == Palette::Grey { Canvas::grey() } else { Canvas::default() };
        // A mark is never left without what it means.
        let key = (!look.plain || intervals == Intervals::Mixed).then_some(&caption.key);
        let caveats = caption.caveats.iter().filter(|_| look.plain);
        let notes = caption.notes.iter().filter(|_| !look.plain);
        let footnote = key.into_iter().chain(&caption.musts).chain(caveats).chain(notes).cloned();
        let mut page = Self {
            canvas,
            y: MARGIN,
            has_notes: !look.plain,
            width: look.width as f32 * UNITS_PER_POINT,
            title: wording.title(&caption.title),
            footnote: footnote.collect::<Vec<_>>().join(" "),
        };
        if !look.plain {
            let lines =
                [TITLE.wrap(&page.title, page.room()), SMALL.wrap(&caption.coverage, page.room())];
            page.y = page.canvas.stack(MARGIN, MARGIN, &lines) + GAP;
        }
        page
    }

    pub fn right(&self) -> f32 {
        self.width - MARGIN
    }

    pub fn room(&self) -> f32 {
        self.width - 2.0 * MARGIN
    }

    /// The entries share a line as far as they fit. One without a swatch is a heading.
    pub fn legend(&mut self, entries: &[(String, Option<Swatch>)]) {
        const SWATCH: f32 = 16.0;
        let (mut x, mut top) = (MARGIN, self.y);
        for (text, swatch) in entries {
            let label = Font { colour: INK, ..SMALL }.wrap(text, self.room() - SWATCH);
            if x + SWATCH + label.width() > self.right() {
                (x, top) = (MARGIN, self.y + 2.0);
            }
            if let Some(swatch) = swatch {
                swatch(&mut self.canvas, Rect { x, y: top + 1.0, width: 12.0, height: 10.0 });
                x += SWATCH;
            }
            self.y = self.y.max(self.canvas.paragraph(x, top, &label));
            x += label.width() + GAP;
        }
        self.y += if entries.is_empty() { 0.0 } else { GAP };
    }

    pub fn finish(mut self) -> String {
        let footnote = SMALL.wrap(&self.footnote, self.room());
        let bottom = match footnote.lines.is_empty() {
            true => self.y - GAP,
            false => self.canvas.paragraph(MARGIN, self.y, &footnote),
        };
        let size = (self.width, (bottom + MARGIN).ceil());
        self.canvas.finish_at(size, 1.0 / UNITS_PER_POINT, &self.title)
    }
}

/// `count` columns in as few blocks of at most `fitting` as will do, and those as even as can be.
pub(super) fn blocks(count: usize, fitting: usize) -> impl Iterator<Item = Range<usize>> {
    let size = count.div_ceil(count.div_ceil(fitting.max(1)).max(1)).max(1);
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}
