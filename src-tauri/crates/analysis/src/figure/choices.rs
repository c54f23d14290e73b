//! The figures of choice experiments: dots around zero, bars, and curves.

use super::axis::Axis;
use super::canvas::Rect;
use super::colours::{BLUE, SERIES};
use super::grid::{Grid, Panel, Shape, Spot};
use super::page::{Page, Swatch};
use super::plot::Plot;
use super::shapes::{marker, whisker};
use crate::Intervals;
use crate::choice::{Drawing, Line, Lines};
use crate::data::Unit;
use crate::findings::{Caption, SIGNIFICANT};
use crate::wording::Wording;

/// One wild interval would squeeze all the others into a point. It is cut at the axis's end.
const WIDEST: f64 = 2.0;

pub(crate) fn draw_lines(all: &Lines, caption: &Caption, wording: &Wording) -> String {
    let mut page = Page::begin(wording, caption, Intervals::Clustered);
    match all.drawing {
        Drawing::Curve => curves(&mut page, all, wording),
        Drawing::Dots | Drawing::Bars => grid(all, wording).draw(&mut page),
    }
    page.finish()
}

fn description(all: &Lines, line: &Line) -> String {
    format!("{}: {} n={} {}", line.name(), all.written(line), line.slots.len(), line.note)
}

fn grid(all: &Lines, wording: &Wording) -> Grid {
    let ends = all
        .lines
        .iter()
        .map(|it| it.estimate)
        .flat_map(|it| [it.value, it.interval.map(|it| it.low), it.interval.map(|it| it.high)]);
    let axis = Axis::around_zero(Unit::Share, ends.flatten().map(|it| it.clamp(-WIDEST, WIDEST)));
    let mut grid = Grid::default();
    for (at, line) in all.lines.iter().enumerate() {
        let (interval, written) = (line.estimate.interval, all.written(line));
        let shape = line.estimate.value.map_or(Shape::Empty, |value| match all.drawing {
            Drawing::Bars => Shape::Bar { value, interval, fill: BLUE },
            _ => Shape::Dot {
                value,
                interval,
                is_filled: line.adjusted.is_none_or(|p| p < SIGNIFICANT),
            },
        });
        // The whisker shows the interval, which leaves room for four panels side by side.
        let value = written.split(' ').next().unwrap_or_default().trim_end_matches('*').to_owned()
            + &line.stars();
        let spot = Spot {
            id: Lines::id(at),
            description: description(all, line),
            value,
            detail: format!("n={}", line.slots.len()),
            note: line.note.clone(),
            shape,
        };
        let ((row, labels), (panel, heading)) =
            (Lines::row(line, wording), all.panel(line, wording));
        grid.rows.insert(row.clone(), labels);
        grid.panels
            .entry(panel.clone())
            .or_insert(Panel { heading, axis: Some((axis.clone(), wording.heading(all.axis))) });
        grid.spots.insert((row, panel), spot);
    }
    grid
}

fn curves(page: &mut Page, all: &Lines, wording: &Wording) {
    let axes = [
        Axis::around_zero(Unit::Share, all.lines.iter().filter_map(|it| it.at)),
        Axis::for_values(Unit::Share, [].into_iter()),
    ];
    let plot = Plot::draw(
        page,
        axes,
        [wording.heading("Its price advantage (%)"), wording.heading(all.axis)],
    );
    let numbered = Vec::from_iter(all.lines.iter().enumerate());
    let mut series = Vec::from_iter(numbered.chunk_by(|a, b| a.1.row == b.1.row));
    series.sort_by_cached_key(|lines| wording.rank(&lines[0].1.row));
    let mut legend: Vec<(String, Option<Swatch>)> = Vec::new();
    for (kind, lines) in series.iter().enumerate() {
        let colour = SERIES[kind % SERIES.len()];
        // Side by side, so that no whisker hides another.
        let shift = (kind as f32 - (series.len() - 1) as f32 / 2.0) * 3.0;
        let point = |line: &Line| Some((plot.x(line.at?) + shift, plot.y(line.estimate.value?)));
        let points = Vec::from_iter(lines.iter().filter_map(|(_, line)| point(line)));
        page.canvas.lines(
            &Vec::from_iter(points.windows(2).map(|it| [it[0].0, it[0].1, it[1].0, it[1].1])),
            colour,
            1.4,
        );
        for (at, line, (x, y)) in
            lines.iter().filter_map(|(at, line)| Some((at, line, point(line)?)))
        {
            let area = Rect { x: x - 5.0, y: y - 5.0, width: 10.0, height: 10.0 };
            page.canvas.cell(&Lines::id(*at), &description(all, line), area, |canvas| {
                line.estimate
                    .interval
                    .inspect(|it| whisker(canvas, [x, plot.y(it.high), x, plot.y(it.low)], colour));
                marker(canvas, (x, y), kind, 3.0, colour);
            });
        }
        let swatch: Swatch =
            Box::new(move |canvas, at| marker(canvas, (at.x + 6.0, at.y + 5.0), kind, 3.5, colour));
        legend.push((Lines::row(lines[0].1, wording).1.join(", "), Some(swatch)));
    }
    page.legend(&legend);
}
