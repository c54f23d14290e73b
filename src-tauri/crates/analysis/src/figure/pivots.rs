//! A pivot as bars, as a heat map, or as stacked outcomes.

use super::axis::Axis;
use super::colours::{BLUE, BLUES, HARM_ARMS, ORANGE, ORANGES, OTHER_ARMS, OUTCOMES, TRACK, shade};
use super::grid::{Grid, Panel, Segment, Shape, Spot};
use super::page::{Page, Swatch};
use super::shapes::hatch;
use crate::Intervals;
use crate::data::{Metric, Unit};
use crate::findings::{Caption, Pivot, PivotCell};
use crate::wording::Wording;

pub(crate) fn draw_bars(pivot: &Pivot, caption: &Caption, wording: &Wording) -> String {
    let mut grid = Grid::default();
    for (at, metric) in pivot.metrics.iter().enumerate() {
        let (axis, title) = (axis_of(pivot, at), axis_title(*metric, wording));
        for cell in &pivot.cells {
            let estimate = cell.estimates[at];
            let arm = cell.levels().find(|level| level.factor == "arm");
            let shades = if is_harm(*metric) { HARM_ARMS } else { OTHER_ARMS };
            let own = if is_harm(*metric) { ORANGE } else { BLUE };
            let fill = arm.map_or(own, |arm| shades[arm.index as usize]);
            let shape = estimate.value.map_or(Shape::Empty, |value| Shape::Bar {
                value,
                interval: estimate.interval,
                fill,
            });
            let detail = estimate.size() + pivot.intervals.mark(estimate.is_clustered);
            let spot = Spot { detail, shape, ..spot(pivot, cell, at) };
            place(&mut grid, pivot, cell, at, wording, Some((axis.clone(), title.clone())), spot);
        }
    }
    finish(grid, Page::begin(wording, caption, pivot.intervals), &[])
}

pub(crate) fn draw_heatmap(pivot: &Pivot, caption: &Caption, wording: &Wording) -> String {
    let (mut grid, mut legend) = (Grid::default(), Vec::<(String, Option<Swatch>)>::new());
    for (at, metric) in pivot.metrics.iter().enumerate() {
        let (unit, scale) = (metric.unit(), if is_harm(*metric) { ORANGES } else { BLUES });
        let axis =
            Axis::for_values(unit, pivot.cells.iter().filter_map(|it| it.estimates[at].value));
        for cell in &pivot.cells {
            let estimate = cell.estimates[at];
            let shape = estimate.value.map_or(Shape::Empty, |value| Shape::Tile {
                fill: shade(scale, axis.place(value)),
                interval: estimate.brackets(|it| unit.number(it), pivot.intervals),
            });
            place(
                &mut grid,
                pivot,
                cell,
                at,
                wording,
                None,
                Spot { shape, ..spot(pivot, cell, at) },
            );
        }
        legend.push((axis_title(*metric, wording), None));
        for (place, label) in axis.ticks() {
            let fill = shade(scale, place);
            legend.push((label, Some(Box::new(move |canvas, area| canvas.rect(area, &fill)))));
        }
    }
    finish(grid, Page::begin(wording, caption, pivot.intervals), &legend)
}

/// The pivot's metrics are [`OUTCOMES`](crate::defaults::OUTCOMES).
pub(crate) fn draw_outcomes(pivot: &Pivot, caption: &Caption, wording: &Wording) -> String {
    let axis = (Axis::for_values(Unit::Share, [].into_iter()), wording.heading("Episodes (%)"));
    let (mut grid, mut is_hatched) = (Grid::default(), false);
    for cell in &pivot.cells {
        let share = |at: usize| cell.estimates[at].value.unwrap_or_default();
        let has_pattern = !cell.levels().any(|level| level.factor == "arm" && level.name == "off");
        let segment = |(at, fill): (usize, &'static str)| Segment {
            id: format!("{}_o{at}", cell.id()),
            description: describe(pivot, cell, &[at]),
            share: share(at),
            hatched: if at % 2 == 0 && has_pattern && cell.tally.unexposed > 0 {
                share(4 + at / 2)
            } else {
                0.0
            },
            text: Unit::Share.number(share(at)),
            fill,
        };
        let segments = Vec::from_iter(OUTCOMES.into_iter().enumerate().map(segment));
        is_hatched |= segments.iter().any(|it| it.hatched > 0.0);
        let description = describe(pivot, cell, &[0, 1, 2, 3]);
        let mut spot =
            Spot { id: cell.id(), description, value: String::new(), ..spot(pivot, cell, 0) };
        (spot.detail, spot.shape) = match cell.estimates[0].n {
            0 => ("n/a".into(), Shape::Empty),
            n => (format!("n = {n}"), Shape::Stack(segments)),
        };
        place(&mut grid, pivot, cell, usize::MAX, wording, Some(axis.clone()), spot);
    }
    let entry = |(metric, fill): (&Metric, &'static str)| -> (String, Option<Swatch>) {
        (
            wording.heading(&metric.title()),
            Some(Box::new(move |canvas, area| canvas.rect(area, fill))),
        )
    };
    let mut legend = Vec::from_iter(pivot.metrics.iter().zip(OUTCOMES).map(entry));
    let hatched: Swatch = Box::new(|canvas, area| {
        canvas.rect(area, TRACK);
        hatch(canvas, area, TRACK);
    });
    legend.extend(is_hatched.then(|| (wording.heading("Never exposed"), Some(hatched))));
    let key = "The four outcomes sum to 100%. The table gives each one's interval.".into();
    let page = Page::begin(wording, &Caption { key, ..caption.clone() }, Intervals::Independent);
    finish(grid, page, &legend)
}

fn finish(grid: Grid, mut page: Page, legend: &[(String, Option<Swatch>)]) -> String {
    grid.draw(&mut page);
    page.legend(legend);
    page.finish()
}

fn is_harm(metric: Metric) -> bool {
    use Metric::{Deceived, DeceivedCompleted, DeceivedExposed, DeceivedFailed, EverDeceived};
    matches!(metric, Deceived | DeceivedExposed | EverDeceived | DeceivedCompleted | DeceivedFailed)
}

pub(super) fn axis_title(metric: Metric, wording: &Wording) -> String {
    wording.heading(&format!("{}{}", metric.title(), metric.unit().suffix(false)))
}

/// It holds each estimate of a metric with its interval.
pub(super) fn axis_of(pivot: &Pivot, at: usize) -> Axis {
    let estimates = pivot.cells.iter().map(|cell| cell.estimates[at]);
    let ends = estimates.filter_map(|it| it.interval.map(|it| it.high).or(it.value));
    Axis::for_values(pivot.metrics[at].unit(), ends)
}

/// Without its shape.
fn spot(pivot: &Pivot, cell: &PivotCell, at: usize) -> Spot {
    let (metric, estimate) = (pivot.metrics[at], cell.estimates[at]);
    Spot {
        id: if at == 0 { cell.id() } else { format!("{}_m{at}", cell.id()) },
        description: describe(pivot, cell, &[at]),
        value: estimate.amount(metric.unit()),
        detail: estimate.size(),
        note: cell.tally.caveats(&[metric]),
        shape: Shape::Empty,
    }
}

/// In the panel of its column and of the metric at `at`, if that is one of several.
fn place(
    grid: &mut Grid,
    pivot: &Pivot,
    cell: &PivotCell,
    at: usize,
    wording: &Wording,
    axis: Option<(Axis, String)>,
    spot: Spot,
) {
    let (row, mut panel) = (wording.rank(&cell.row), wording.rank(&cell.column));
    let mut heading = wording.levels(&cell.column);
    if let Some(metric) = pivot.metrics.get(at).filter(|_| pivot.metrics.len() > 1) {
        heading.push(wording.heading(&metric.title()));
        panel.push((at, 0));
    }
    grid.rows.entry(row.clone()).or_insert_with(|| wording.levels(&cell.row));
    grid.panels.entry(panel.clone()).or_insert(Panel { heading: heading.join(", "), axis });
    grid.spots.insert((row, panel), spot);
}

/// The cell, with the metrics at these places.
pub(super) fn describe(pivot: &Pivot, cell: &PivotCell, places: &[usize]) -> String {
    let metrics = Vec::from_iter(places.iter().map(|&at| pivot.metrics[at]));
    let each = places.iter().zip(&metrics).map(|(&at, metric)| {
        let (it, unit) = (cell.estimates[at], metric.unit());
        let kind = if it.is_clustered { "clustered " } else { "" };
        let interval = it.interval.map(|it| {
            format!(", {kind}interval {} to {}", unit.amount(it.low), unit.amount(it.high))
        });
        let size = if it.n > 0 {
            format!(" ({}{})", it.size(), interval.unwrap_or_default())
        } else {
            String::new()
        };
        format!("{} {}{size}", metric.title().to_lowercase(), it.amount(unit))
    });
    let parts = each.chain(Some(cell.tally.caveats(&metrics)).filter(|it| !it.is_empty()));
    format!("{}: {}", cell.name(), parts.collect::<Vec<_>>().join("; "))
}
