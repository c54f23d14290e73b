//! The layout of labelled rows across panels, which bars, forests, stacks and heat maps share.
//!
//! All text wraps, rows grow to hold it, and panels that do not fit go into a block below.

use std::collections::BTreeMap;
use std::ops::Range;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Rect};
use super::colours::{GREY, INK, RULE, TRACK, WHITE, ink_on};
use super::page::{GAP, HEADING, LABEL, MARGIN, Page, SMALL, VALUE, blocks};
use super::shapes::{hatch, marker, whisker};
use super::text::{Font, Paragraph};
use crate::stats::Interval;

const LINE: f32 = 16.0;
const BAR: f32 = 10.0;
const LEAST_PLOT: f32 = 62.0;
/// With less left to the plot than this, or than they take, a spot's two texts go one under the other.
const ROOMY_PLOT: f32 = 95.0;
const LEAST_TILE: f32 = 56.0;
/// Of the page's width.
const MOST_FOR_LABELS: f32 = 0.3;
const NOTE: Font = Font { colour: INK, ..SMALL };

/// Sorts rows and panels.
pub(super) type Rank = Vec<(usize, u32)>;

#[derive(Default)]
pub(super) struct Grid {
    /// Each row's labels. All but the last are the heading that it stands under.
    pub rows: BTreeMap<Rank, Vec<String>>,
    pub panels: BTreeMap<Rank, Panel>,
    /// By row and panel.
    pub spots: BTreeMap<(Rank, Rank), Spot>,
}

pub(super) struct Panel {
    pub heading: String,
    /// With its title. A heat map has none.
    pub axis: Option<(Axis, String)>,
}

/// What one row shows in one panel.
pub(super) struct Spot {
    pub id: String,
    /// For its tooltip and for screen readers.
    pub description: String,
    pub value: String,
    pub detail: String,
    /// What was left out.
    pub note: String,
    pub shape: Shape,
}

pub(super) enum Shape {
    Empty,
    Bar { value: f64, interval: Option<Interval>, fill: &'static str },
    Dot { value: f64, interval: Option<Interval>, is_filled: bool },
    Stack(Vec<Segment>),
    Tile { fill: String, interval: String },
}

pub(super) struct Segment {
    pub id: String,
    pub description: String,
    pub share: f64,
    /// The part of `share` that is hatched.
    pub hatched: f64,
    pub text: String,
    pub fill: &'static str,
}

/// The widths that every block shares.
struct Layout {
    labels: f32,
    count: usize,
    cell: f32,
    /// Before and after the plot, for the labels at an axis's ends.
    overhang: f32,
    plot: f32,
    /// From the value to the detail, when they share a line.
    detail_offset: Option<f32>,
}

impl Layout {
    fn x(&self, column: usize) -> f32 {
        MARGIN + self.labels + column as f32 * self.cell
    }
}

impl Grid {
    pub fn draw(mut self, page: &mut Page) {
        if !page.has_notes {
            self.spots.values_mut().for_each(|spot| spot.note.clear());
        }
        let layout = self.layout(page.room());
        for block in blocks(self.panels.len(), layout.count) {
            page.y = self.block(&mut page.canvas, &layout, block, page.y) + GAP;
        }
    }

    fn is_tiled(&self) -> bool {
        self.panels.values().all(|panel| panel.axis.is_none())
    }

    fn layout(&self, room: f32) -> Layout {
        let widest =
            |width: &dyn Fn(&Spot) -> f32| self.spots.values().map(width).fold(0.0, f32::max);
        let (value, detail) =
            (widest(&|it| VALUE.width(&it.value)), widest(&|it| SMALL.width(&it.detail)));
        let axes = self.panels.values().filter_map(|panel| panel.axis.as_ref());
        let overhang = axes.map(|(axis, _)| axis.overhang()).fold(0.0, f32::max);
        let interval = widest(&|spot| match &spot.shape {
            Shape::Tile { interval, .. } => SMALL.width(interval),
            _ => 0.0,
        });
        let beside_plot = |texts: f32| overhang + overhang.max(6.0) + texts + 4.0;
        let narrowest = match self.is_tiled() {
            true => LEAST_TILE.max(value + detail + 3.0).max(interval) + 8.0,
            false => LEAST_PLOT + beside_plot(value.max(detail)),
        };
        let limit = (room * MOST_FOR_LABELS).min(room - narrowest - GAP).max(3.0 * LABEL.size);
        let labels = self.rows.values().filter_map(|labels| labels.last());
        let labels = labels.map(|it| LABEL.wrap(it, limit).width() + GAP / 2.0).fold(0.0, f32::max);
        let fitting = ((room - labels) / narrowest) as usize;
        let count = blocks(self.panels.len(), fitting).next().map_or(1, |block| block.len());
        let cell = (room - labels) / count as f32;
        let inline = value + 4.0 + detail;
        let is_inline =
            self.is_tiled() || value == 0.0 || cell - beside_plot(inline) >= ROOMY_PLOT.max(inline);
        let plot =
            (cell - beside_plot(if is_inline { inline } else { value.max(detail) })).max(GAP);
        Layout {
            labels,
            count,
            cell,
            overhang,
            plot,
            detail_offset: is_inline.then_some(value + 4.0),
        }
    }

    fn block(&self, canvas: &mut Canvas, layout: &Layout, block: Range<usize>, top: f32) -> f32 {
        let panels = Vec::from_iter(self.panels.iter().skip(block.start).take(block.len()));
        let right = layout.x(panels.len());
        let headings = panels
            .iter()
            .map(|(_, panel)| HEADING.wrap(&panel.heading, layout.cell - layout.overhang - 6.0));
        let headings = Vec::from_iter(headings);
        let mut y = top + tallest(&headings);
        for (column, heading) in headings.iter().enumerate() {
            let (x, anchor) = match self.is_tiled() {
                true => (layout.x(column) + layout.cell / 2.0, Anchor::Middle),
                false => (layout.x(column) + layout.overhang, Anchor::Start),
            };
            canvas.anchored(x, y - heading.height(), anchor, heading);
        }
        y += 3.0;
        let mut last_heading: &[String] = &[];
        for (rank, labels) in &self.rows {
            let (heading, label) = labels.split_at(labels.len().saturating_sub(1));
            if heading != last_heading {
                canvas.lines(&[[MARGIN, y + 3.0, right, y + 3.0]], RULE, 0.8);
                y = canvas.paragraph(
                    MARGIN,
                    y + 6.0,
                    &HEADING.wrap(&heading.join(", "), right - MARGIN),
                ) + 1.0;
                last_heading = heading;
            }
            let spots =
                panels.iter().map(|(panel, _)| self.spots.get(&(rank.clone(), (*panel).clone())));
            let label = LABEL.wrap(&label.concat(), layout.labels - GAP / 2.0 + 0.1);
            y = self.row(
                canvas,
                layout,
                y,
                &label,
                panels.iter().map(|it| it.1).zip(spots).collect(),
            );
        }
        let mut bottom = y;
        for (column, (_, panel)) in panels.iter().enumerate() {
            let Some((axis, title)) = &panel.axis else { continue };
            let left = layout.x(column) + layout.overhang;
            let below = axis.draw(canvas, left, layout.plot, y + 2.0);
            let centred = NOTE.wrap(title, layout.plot + 2.0 * layout.overhang);
            bottom = bottom.max(match centred.lines.len() {
                ..2 => canvas.anchored(left + layout.plot / 2.0, below, Anchor::Middle, &centred),
                _ => canvas.paragraph(
                    left,
                    below,
                    &NOTE.wrap(title, layout.cell - layout.overhang - 6.0),
                ),
            });
        }
        bottom
    }

    fn row(
        &self,
        canvas: &mut Canvas,
        layout: &Layout,
        top: f32,
        label: &Paragraph,
        spots: Vec<(&Panel, Option<&Spot>)>,
    ) -> f32 {
        let body = if layout.detail_offset.is_some() && !self.is_tiled() {
            LINE
        } else {
            2.0 * LINE - 2.0
        };
        // A note starts at the axis's zero, so that it never crosses a forest's line there.
        let indent = |panel: &Panel| {
            let zero = panel.axis.as_ref().map_or(0.0, |(axis, _)| axis.place(0.0) * layout.plot);
            layout.overhang + if zero > 0.0 { zero + 4.0 } else { 0.0 }
        };
        let notes = spots.iter().map(|(panel, spot)| {
            SMALL.wrap(spot.map_or("", |it| &it.note), layout.cell - indent(panel) - 6.0)
        });
        let notes = Vec::from_iter(notes);
        let label_top = ((body - label.height()) / 2.0).max(1.0);
        let height = (body + tallest(&notes) + if tallest(&notes) > 0.0 { 3.0 } else { 0.0 })
            .max(label_top + label.height() + 1.0);
        let label_top = if self.is_tiled() { (height - label.height()) / 2.0 } else { label_top };
        canvas.paragraph(MARGIN, top + label_top, label);
        for (column, ((panel, spot), note)) in spots.into_iter().zip(&notes).enumerate() {
            let area = Rect { x: layout.x(column), y: top, width: layout.cell, height };
            let (left, middle) = (area.x + layout.overhang, top + body / 2.0);
            let Some(spot) = spot else { continue };
            let Some((axis, _)) = &panel.axis else {
                canvas.cell(&spot.id, &spot.description, area, |canvas| {
                    tile(canvas, area, body, spot, note)
                });
                continue;
            };
            let track = Rect { x: left, y: middle - BAR / 2.0, width: layout.plot, height: BAR };
            let x = left + layout.plot + layout.overhang.max(6.0);
            // A stack's segments are marks of their own, and one mark never holds another.
            let is_stack = matches!(spot.shape, Shape::Stack(_));
            let own = if is_stack {
                Rect { x: x - 2.0, width: area.x + area.width - x, ..area }
            } else {
                area
            };
            if let Shape::Stack(segments) = &spot.shape {
                stack(canvas, Rect { y: middle - 6.5, height: 13.0, ..track }, segments);
            }
            canvas.cell(&spot.id, &spot.description, own, |canvas| {
                plot(canvas, &spot.shape, axis, track, area);
                let font = if matches!(spot.shape, Shape::Empty) { SMALL } else { VALUE };
                canvas.text(x, top + 1.8, Anchor::Start, font, &spot.value);
                let (dx, dy) = layout.detail_offset.map_or((0.0, 15.0), |offset| (offset, 2.3));
                canvas.text(x + dx, top + dy, Anchor::Start, SMALL, &spot.detail);
                canvas.paragraph(area.x + indent(panel), top + body - 1.0, note);
            });
        }
        top + height
    }
}

fn tallest(paragraphs: &[Paragraph]) -> f32 {
    paragraphs.iter().map(Paragraph::height).fold(0.0, f32::max)
}

fn plot(canvas: &mut Canvas, shape: &Shape, axis: &Axis, track: Rect, row: Rect) {
    let (x, y) = (|value| track.x + axis.place(value) * track.width, track.y + track.height / 2.0);
    let spread = |canvas: &mut Canvas, interval: &Option<Interval>| {
        interval.inspect(|it| whisker(canvas, [x(it.low), y, x(it.high), y], INK));
    };
    match shape {
        Shape::Bar { value, interval, fill } => {
            canvas.rect(track, TRACK);
            if *value > 0.0 {
                canvas.rect(Rect { width: x(*value) - track.x, ..track }, fill);
            }
            spread(canvas, interval);
        }
        Shape::Dot { value, interval, is_filled } => {
            canvas.lines(&[[track.x, y, track.x + track.width, y]], TRACK, 0.8);
            canvas.lines(&[[x(0.0), row.y, x(0.0), row.y + row.height]], GREY, 0.6);
            spread(canvas, interval);
            marker(canvas, (x(*value), y), 0, 3.2, if *is_filled { INK } else { WHITE });
        }
        Shape::Empty | Shape::Stack(_) | Shape::Tile { .. } => {}
    }
}

fn stack(canvas: &mut Canvas, track: Rect, segments: &[Segment]) {
    let mut x = track.x;
    for segment in segments.iter().filter(|it| it.share > 0.0) {
        let width = |share: f64| share as f32 * track.width;
        let area = Rect { x, width: width(segment.share), ..track };
        let plain = area.width - width(segment.hatched);
        // The highlight lies under the fill, so it needs a rim to show in.
        let rim = Rect { y: area.y - 1.5, height: area.height + 3.0, ..area };
        canvas.cell(&segment.id, &segment.description, rim, |canvas| {
            canvas.rect(area, segment.fill);
            if segment.hatched > 0.0 {
                hatch(
                    canvas,
                    Rect { x: x + plain, width: area.width - plain, ..area },
                    segment.fill,
                );
            }
            let font = Font { colour: ink_on(segment.fill), ..SMALL };
            if font.width(&segment.text) + 2.0 < plain {
                canvas.text(x + plain / 2.0, area.y + 0.6, Anchor::Middle, font, &segment.text);
            }
        });
        x += area.width;
    }
}

fn tile(canvas: &mut Canvas, area: Rect, body: f32, spot: &Spot, note: &Paragraph) {
    let centre = area.x + area.width / 2.0;
    let inner = Rect {
        x: area.x + 1.0,
        y: area.y + 1.0,
        width: area.width - 2.0,
        height: area.height - 2.0,
    };
    let colour = match &spot.shape {
        Shape::Tile { fill, interval } => {
            canvas.rect(inner, fill);
            let (value, small) =
                (Font { colour: ink_on(fill), ..VALUE }, Font { colour: ink_on(fill), ..SMALL });
            let split = centre + (value.width(&spot.value) - small.width(&spot.detail)) / 2.0;
            canvas.text(split - 2.5, area.y + 2.5, Anchor::End, value, &spot.value);
            canvas.text(split + 1.5, area.y + 3.0, Anchor::Start, small, &spot.detail);
            canvas.text(centre, area.y + 15.5, Anchor::Middle, small, interval);
            small.colour
        }
        _ => {
            canvas.text(centre, area.y + body / 2.0 - 6.0, Anchor::Middle, SMALL, &spot.value);
            INK
        }
    };
    let note = Paragraph { font: Font { colour, ..note.font }, lines: note.lines.clone() };
    canvas.anchored(centre, area.y + body - 1.5, Anchor::Middle, &note);
}
