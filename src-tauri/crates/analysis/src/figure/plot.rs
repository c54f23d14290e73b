//! Two axes, and the area between them.

use super::axis::Axis;
use super::canvas::{Anchor, Rect};
use super::colours::{INK, TRACK};
use super::page::{GAP, LABEL, MARGIN, Page, SMALL};

/// Between the frame and the ends of the scales, so that a point at an end is whole.
const INSET: f32 = 9.0;
const TALLEST: f32 = 300.0;

pub(super) struct Plot {
    pub frame: Rect,
    axes: [Axis; 2],
}

impl Plot {
    pub fn x(&self, value: f64) -> f32 {
        self.frame.x + INSET + self.axes[0].place(value) * (self.frame.width - 2.0 * INSET)
    }

    pub fn y(&self, value: f64) -> f32 {
        self.y_at(self.axes[1].place(value))
    }

    fn y_at(&self, place: f32) -> f32 {
        self.frame.y + self.frame.height - INSET - place * (self.frame.height - 2.0 * INSET)
    }

    /// Draws the axes, the one across first, and moves the page on to below them.
    pub fn draw(page: &mut Page, axes: [Axis; 2], titles: [String; 2]) -> Self {
        let height = (page.room() * 0.62).min(TALLEST);
        let upright = LABEL.wrap(&titles[1], height);
        let x = MARGIN + upright.height() + 2.0 * axes[1].overhang() + 8.0;
        let width = page.right() - x - (axes[0].overhang() - INSET).max(0.0);
        let plot = Self { frame: Rect { x, y: page.y, width, height }, axes };
        let (canvas, bottom) = (&mut page.canvas, page.y + height);
        for (at, line) in upright.lines.iter().enumerate() {
            canvas.upright(
                MARGIN + at as f32 * LABEL.line_height(),
                page.y + height / 2.0,
                LABEL,
                line,
            );
        }
        for (place, label) in plot.axes[1].ticks() {
            let y = plot.y_at(place);
            canvas.lines(&[[x, y, x + width, y]], TRACK, 0.8);
            canvas.lines(&[[x - 3.0, y, x, y]], INK, 0.7);
            canvas.text(x - 5.0, y - 6.0, Anchor::End, SMALL, &label);
        }
        canvas.lines(&[[x, plot.y_at(0.0), x, plot.y_at(1.0)]], INK, 0.7);
        let below = plot.axes[0].draw(canvas, x + INSET, width - 2.0 * INSET, bottom);
        let title = LABEL.wrap(&titles[0], width);
        page.y = canvas.anchored(x + width / 2.0, below, Anchor::Middle, &title) + GAP;
        plot
    }
}
