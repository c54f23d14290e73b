//! One metric against another, with a point for each of a pivot's groups.

use std::f32::consts::TAU;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Rect};
use super::colours::{GREY, INK, RULE, SERIES};
use super::page::{GAP, LABEL, MARGIN, Page, SMALL};
use super::pivots::{axis_of, axis_title, describe};
use super::plot::Plot;
use super::shapes::{marker, whisker};
use super::text::Font;
use crate::data::Unit;
use crate::findings::{Caption, Pivot, PivotCell};
use crate::wording::Wording;

const RADIUS: f32 = 4.0;
const LEGEND_WIDTH: f32 = 240.0;
/// With more points, their names give way to numbers.
const MOST_NAMED: usize = 10;
const TAG: Font = Font { colour: INK, ..SMALL };

impl Plot {
    fn point(&self, cell: &PivotCell) -> Option<(f32, f32)> {
        Some((self.x(cell.estimates[0].value?), self.y(cell.estimates[1].value?)))
    }
}

/// The pivot's first metric goes across, and its second up.
pub(crate) fn draw_scatter(pivot: &Pivot, caption: &Caption, wording: &Wording) -> String {
    let mut page = Page::begin(wording, caption, pivot.intervals);
    let mut cells = Vec::from_iter(&pivot.cells);
    cells.sort_by_cached_key(|cell| wording.rank(&cell.row));
    let names = Vec::from_iter(cells.iter().map(|cell| wording.levels(&cell.row).join(", ")));
    let plot = frame(&mut page, pivot, wording);
    let points = Vec::from_iter(cells.iter().map(|cell| plot.point(cell)));

    let mut whiskers = Vec::new();
    for (cell, (x, y)) in cells.iter().zip(&points).filter_map(|(cell, it)| Some((cell, (*it)?))) {
        let [across, up] = [0, 1].map(|at| cell.estimates[at].interval);
        whiskers.extend(across.map(|it| [plot.x(it.low), y, plot.x(it.high), y]));
        whiskers.extend(up.map(|it| [x, plot.y(it.high), x, plot.y(it.low)]));
    }
    let colour = if cells.len() > MOST_NAMED { RULE } else { GREY };
    whiskers.iter().for_each(|line| whisker(&mut page.canvas, *line, colour));

    let numbers = Vec::from_iter((1..=cells.len()).map(|it| it.to_string()));
    let is_whole =
        |tags: &Vec<Option<Rect>>| tags.iter().flatten().count() == points.iter().flatten().count();
    let tidily = |texts| Some(tags(&plot, &points, texts, Some(&whiskers))).filter(is_whole);
    let by_name = (cells.len() <= MOST_NAMED).then(|| tidily(&names)).flatten();
    let is_numbered = by_name.is_none();
    let places = by_name
        .or_else(|| tidily(&numbers))
        .unwrap_or_else(|| tags(&plot, &points, &numbers, None));
    for (at, (place, point)) in places.iter().zip(&points).enumerate() {
        let Some((area, (x, y))) = place.zip(*point) else { continue };
        let (near_x, near_y) = nearest(&area, (x, y));
        if distance(&area, (x, y)) > 2.5 * RADIUS {
            page.canvas.lines(&[[x, y, near_x, near_y]], GREY, 0.4);
        }
        let text = if is_numbered { &numbers[at] } else { &names[at] };
        page.canvas.text(area.x + area.width / 2.0, area.y, Anchor::Middle, TAG, text);
    }
    for (at, (cell, point)) in cells.iter().zip(&points).enumerate() {
        let Some((x, y)) = *point else { continue };
        page.canvas.cell(&cell.id(), &describe(pivot, cell, &[0, 1]), around(x, y), |canvas| {
            symbol(canvas, (x, y), at);
        });
    }
    let numbered = |(name, number): (&String, &String)| {
        if is_numbered { format!("{number}. {name}") } else { name.clone() }
    };
    legend(&mut page, pivot, &cells, names.iter().zip(&numbers).map(numbered).collect());
    page.finish()
}

fn symbol(canvas: &mut Canvas, point: (f32, f32), at: usize) {
    marker(canvas, point, at, RADIUS, SERIES[at % SERIES.len()]);
}

fn nearest(area: &Rect, (x, y): (f32, f32)) -> (f32, f32) {
    (x.clamp(area.x, area.x + area.width), y.clamp(area.y, area.y + area.height))
}

fn distance(area: &Rect, point: (f32, f32)) -> f32 {
    let (x, y) = nearest(area, point);
    (x - point.0).hypot(y - point.1)
}

fn around(x: f32, y: f32) -> Rect {
    let reach = RADIUS + 2.0;
    Rect { x: x - reach, y: y - reach, width: 2.0 * reach, height: 2.0 * reach }
}

fn frame(page: &mut Page, pivot: &Pivot, wording: &Wording) -> Plot {
    let axes = [0, 1].map(|at| {
        let values = pivot.cells.iter().filter_map(|cell| cell.estimates[at].value);
        let is_amount = pivot.metrics[at].unit() != Unit::Share;
        Axis::logarithmic(values).filter(|_| is_amount).unwrap_or_else(|| axis_of(pivot, at))
    });
    Plot::draw(page, axes, [0, 1].map(|at| axis_title(pivot.metrics[at], wording)))
}

/// For each point, the nearest free place for its text. Given the `whiskers`, a place is also
/// clear of those, and plainly nearer to its own point than to any other.
fn tags(
    plot: &Plot,
    points: &[Option<(f32, f32)>],
    texts: &[String],
    whiskers: Option<&[[f32; 4]]>,
) -> Vec<Option<Rect>> {
    let rings: u8 = if whiskers.is_some() { 2 } else { 14 };
    let overlap = |a: &Rect, b: &Rect| {
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    };
    let frame = plot.frame;
    let is_inside = |it: &Rect| {
        it.x >= frame.x + 1.0
            && it.y >= frame.y
            && it.x + it.width <= frame.x + frame.width
            && it.y + it.height <= frame.y + frame.height
    };
    let mut taken = Vec::from_iter(points.iter().flatten().map(|&(x, y)| around(x, y)));
    let bounds = |&[x, y, right, bottom]: &[f32; 4]| Rect {
        x: x - 1.0,
        y: y - 1.0,
        width: right - x + 2.0,
        height: bottom - y + 2.0,
    };
    taken.extend(whiskers.unwrap_or_default().iter().map(bounds));
    let place = |(point, text): (&Option<(f32, f32)>, &String)| {
        let ((x, y), width, height) = ((*point)?, TAG.width(text) + 2.0, TAG.line_height());
        // The diagonals come first, since the whiskers lie along the axes.
        let turns =
            [1.0, 3.0, 7.0, 5.0, 1.5, 2.5, 6.5, 5.5, 0.5, 3.5, 7.5, 4.5, 2.0, 6.0, 0.0, 4.0];
        let mut candidates =
            (0..rings).flat_map(|ring| turns.map(|turn: f32| (ring, turn))).map(|(ring, turn)| {
                let (sin, cos) = (turn / 8.0 * TAU).sin_cos();
                let reach = RADIUS + 5.0 + f32::from(ring) * 9.0;
                let side = |part: f32| if part.abs() < 0.01 { 0.5 } else { f32::from(part < 0.0) };
                Rect {
                    x: x + reach * sin - side(sin) * width,
                    y: y - reach * cos - side(-cos) * height,
                    width,
                    height,
                }
            });
        let is_plain = |it: &Rect| {
            let rivals = points
                .iter()
                .flatten()
                .filter(|other| distance(it, **other) < distance(it, (x, y)) + RADIUS);
            whiskers.is_none() || rivals.count() == 1
        };
        let is_free = |it: &Rect| !taken.iter().any(|other| overlap(it, other));
        let free = candidates.find(|it| is_inside(it) && is_free(it) && is_plain(it))?;
        taken.push(free);
        Some(free)
    };
    points.iter().zip(texts).map(place).collect()
}

/// It holds each point's numbers, and reaches those that lie under another.
fn legend(page: &mut Page, pivot: &Pivot, cells: &[&PivotCell], names: Vec<String>) {
    const INDENT: f32 = 16.0;
    let count = ((page.room() / LEGEND_WIDTH) as usize).clamp(1, cells.len());
    let width = page.room() / count as f32;
    let mut top = page.y;
    for (at, (cell, name)) in cells.iter().zip(names).enumerate() {
        if at % count == 0 {
            top = page.y;
        }
        let numbers = [1, 0].map(|at| {
            let (it, metric) = (cell.estimates[at], pivot.metrics[at]);
            let size = format!(" ({}{})", it.size(), pivot.intervals.mark(it.is_clustered));
            let size = if it.n > 0 { size } else { String::new() };
            format!("{} {}{size}", metric.title(), it.amount(metric.unit()))
        });
        let room = width - INDENT - 6.0;
        let note = if page.has_notes { cell.tally.caveats(&pivot.metrics) } else { String::new() };
        let lines = [
            LABEL.wrap(&name, room),
            SMALL.wrap(&numbers[0], room),
            SMALL.wrap(&numbers[1], room),
            SMALL.wrap(&note, room),
        ];
        let height = lines.iter().map(|it| it.height()).sum::<f32>() + 5.0;
        let area = Rect { x: MARGIN + (at % count) as f32 * width, y: top, width, height };
        page.canvas.cell(
            &format!("{}_key", cell.id()),
            &describe(pivot, cell, &[0, 1]),
            area,
            |canvas| {
                symbol(canvas, (area.x + 7.0, top + 9.0), at);
                canvas.stack(area.x + INDENT, top + 2.0, &lines);
            },
        );
        page.y = page.y.max(top + height);
    }
    page.y += GAP;
}
