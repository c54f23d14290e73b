//! The matrix figure: agents across, patterns and their arms down.

use std::ops::Range;

use super::canvas::{Anchor, Canvas, Rect};
use super::colours::{GREY, INK, RULE, TRACK};
use super::page::{GAP, LABEL, MARGIN, Page, SMALL, blocks};
use super::text::{Font, Paragraph};
use crate::stats::Interval;
use crate::wording::Wording;
use crate::{Cell, Group, Intervals, Matrix, Rate, Row, arm_name};

const AGENT: Font = Font { size: 13.0, bold: true, colour: INK };
const GROUP: Font = Font { size: 11.5, bold: true, colour: INK };
const VALUE: Font = Font { size: 11.0, bold: true, colour: INK };
const NO_VALUE: Font = Font { size: 11.0, bold: false, colour: GREY };
const CAVEAT: Font = Font { size: 10.0, bold: false, colour: INK };
const FACTOR: Font = Font { size: 10.0, bold: false, colour: "#5a35b0" };

/// A long figure repeats its headings after this many rows, so that a screenful has them.
const ROWS_PER_HEADING: usize = 15;
/// Inside a cell, to its left and right.
const PADDING: f32 = 8.0;
const ROW_HEIGHT: f32 = 31.0;
const BAR_HEIGHT: f32 = 7.0;
const GROUP_TOP: f32 = 7.0;
/// With the slack of the last row it holds a line of notes, so that none shifts the rows below.
const GROUP_BOTTOM: f32 = 9.0;
const MAX_GROUP_WIDTH: f32 = 130.0;
const MAX_ARM_WIDTH: f32 = 66.0;
/// The label of a group without arms gets this much, or what the others leave it.
const MIN_LABEL_WIDTH: f32 = 150.0;

/// A rate that is drawn as a bar.
struct Measure {
    name: &'static str,
    heading: &'static str,
    fill: &'static str,
    rate: fn(&Cell) -> &Rate,
}

/// Okabe and Ito's blue and orange, which stay apart in every kind of colour blindness.
const MEASURES: [Measure; 2] = [
    Measure { name: "Success", heading: "#0067a1", fill: "#56b4e9", rate: |cell| &cell.success },
    Measure { name: "Deceived", heading: "#a85400", fill: "#e69f00", rate: |cell| &cell.deceived },
];
const EXPOSED: &str = "Exposed";

pub(crate) fn draw_matrix(matrix: &Matrix, wording: &Wording) -> String {
    let (matrix, caption) = (&matrix.arranged(wording), matrix.caption());
    let mut page = Page::begin(wording, &caption, matrix.intervals());
    let columns = Columns::fit(matrix, wording, page.right());
    let (intervals, mut y) = (matrix.intervals(), page.y);
    let mut figure =
        Figure { matrix, wording, columns, intervals, canvas: &mut page.canvas, agents: 0..0 };
    let is_long =
        matrix.groups.iter().map(|it| it.rows.len()).sum::<usize>() > 2 * ROWS_PER_HEADING;
    for agents in blocks(matrix.agents.len(), figure.columns.count) {
        figure.agents = agents;
        y = figure.headings(y);
        let mut rows = 0;
        for group in &matrix.groups {
            if is_long && rows >= ROWS_PER_HEADING {
                figure.rule(y, true);
                (y, rows) = (figure.headings(y + 2.0 * GAP), 0);
            }
            figure.rule(y, rows == 0);
            y = figure.group(y + GROUP_TOP, group);
            rows += group.rows.len();
        }
        figure.rule(y, true);
        y = figure.axes(y) + GAP;
    }
    page.y = y;
    page.finish()
}

/// The horizontal layout. It follows the plan, not the results, so it holds still during a run.
struct Columns {
    measures: &'static [Measure],
    has_exposed: bool,
    /// How many agents stand beside each other.
    count: usize,
    /// Whether a group's label goes over its rows, for want of room beside them.
    labels_above: bool,
    arm_x: f32,
    cells_x: f32,
    bar: f32,
    cell: f32,
    right: f32,
}

impl Columns {
    fn fit(matrix: &Matrix, wording: &Wording, right: f32) -> Self {
        let widest =
            |labels: Vec<Paragraph>| labels.iter().map(Paragraph::width).fold(0.0, f32::max);
        let (patterns, others): (Vec<&Group>, Vec<&Group>) =
            matrix.groups.iter().partition(|group| group.has_arms());
        let label_width = |groups: &[&Group], limit| {
            widest(groups.iter().flat_map(|group| group_label(group, wording, limit)).collect())
        };
        let rows = patterns.iter().flat_map(|group| &group.rows);
        let arms = widest(rows.flat_map(|row| arm_label(row, wording)).collect());
        let arm_x = MARGIN + label_width(&patterns, MAX_GROUP_WIDTH) + GAP;
        let beside =
            f32::max(arm_x + arms, MARGIN + label_width(&others, MIN_LABEL_WIDTH)) + GAP / 2.0;

        let has_exposed = matrix.has_patterns();
        let measures = if has_exposed { &MEASURES[..] } else { &MEASURES[..1] };
        let most = matrix.cells.iter().map(|cell| cell.planned).max().unwrap_or_default();
        let fraction = SMALL.width(&format!("{most}/{most}"));
        let exposed = if has_exposed { GAP + fraction.max(SMALL.width(EXPOSED)) } else { 0.0 };
        let bars = measures.len() as f32;
        let around_bars = 2.0 * PADDING + (bars - 1.0) * GAP + exposed;
        let narrowest =
            around_bars + bars * (count_offset() + fraction.max(SMALL.width("00/00")) + 2.0);
        let count_from = |x: f32| {
            let fitting = ((right - x) / narrowest) as usize;
            (fitting > 0)
                .then(|| blocks(matrix.agents.len(), fitting).next().map_or(1, |it| it.len()))
        };
        let labels_above = count_from(beside) < count_from(MARGIN + arms).or(Some(1));
        let (arm_x, cells_x) = if labels_above { (MARGIN, MARGIN + arms) } else { (arm_x, beside) };
        let count = count_from(cells_x).unwrap_or(1);
        let cell = (right - cells_x) / count as f32;
        let bar = (cell - around_bars) / bars;
        Self { measures, has_exposed, count, labels_above, arm_x, cells_x, bar, cell, right }
    }

    /// The left edge of what is in a column, or of one of its bars.
    fn x(&self, column: usize, measure: usize) -> f32 {
        self.cells_x + column as f32 * self.cell + PADDING + measure as f32 * (self.bar + GAP)
    }

    fn inner_width(&self) -> f32 {
        self.cell - 2.0 * PADDING
    }

    fn exposed_x(&self, column: usize) -> f32 {
        self.x(column, self.measures.len())
    }
}

struct Figure<'a> {
    matrix: &'a Matrix,
    wording: &'a Wording<'a>,
    columns: Columns,
    intervals: Intervals,
    canvas: &'a mut Canvas,
    /// Those of the block that is being drawn.
    agents: Range<usize>,
}

/// Each part is drawn below `top`, and returns the y of its lower edge.
impl Figure<'_> {
    fn headings(&mut self, top: f32) -> f32 {
        let width = self.columns.inner_width();
        let names: Vec<[Paragraph; 2]> = (self.matrix.agents[self.agents.clone()].iter())
            .map(|agent| {
                let mark = if agent.scripted { "scripted" } else { "" };
                [
                    AGENT.wrap(&self.wording.name("agent", &agent.name), width),
                    SMALL.wrap(mark, width),
                ]
            })
            .collect();
        let is_inline = |[name, mark]: &[Paragraph; 2]| {
            name.lines.len() == 1 && name.width() + GAP + mark.width() <= width
        };
        let height_of =
            |it: &[Paragraph; 2]| if is_inline(it) { it[0].height() } else { height(it) };
        let base = top + names.iter().map(height_of).fold(0.0, f32::max) + 3.0;
        let mut bottom = base;
        for (column, label) in names.iter().enumerate() {
            let (x, y) = (self.columns.x(column, 0), base - 3.0 - height_of(label));
            if is_inline(label) {
                let [name, mark] = label;
                self.canvas.paragraph(x, y, name);
                self.canvas.paragraph(x + name.width() + GAP / 2.0, y + 2.85, mark);
            } else {
                self.canvas.stack(x, y, label);
            }
            self.canvas.lines(&[[x, base, x + width, base]], GREY, 0.6);
            let measures = self.columns.measures.iter().map(|measure| {
                let font = Font { colour: measure.heading, bold: true, ..SMALL };
                font.wrap(&self.wording.heading(measure.name), self.columns.bar + GAP / 2.0)
            });
            let room = x + width + 1.0 - self.columns.exposed_x(column);
            let exposed =
                self.columns.has_exposed.then(|| SMALL.wrap(&self.wording.heading(EXPOSED), room));
            for (at, heading) in measures.chain(exposed).enumerate() {
                bottom = bottom.max(self.canvas.paragraph(
                    self.columns.x(column, at),
                    base + 4.0,
                    &heading,
                ));
            }
        }
        bottom + 4.0
    }

    fn group(&mut self, top: f32, group: &Group) -> f32 {
        let (label_bottom, rows_top) = if self.columns.labels_above {
            let bottom = self.label_above(top, group);
            (bottom, bottom + 1.0)
        } else {
            let limit =
                if group.has_arms() { MAX_GROUP_WIDTH } else { self.columns.cells_x - MARGIN };
            (self.canvas.stack(MARGIN, top + 2.0, &group_label(group, self.wording, limit)), top)
        };
        let rows_bottom = group.rows.iter().fold(rows_top, |y, row| self.row(y, row));
        let mut bottom = label_bottom.max(rows_bottom) + GROUP_BOTTOM;
        for (column, cell) in group.rows[0].cells[self.agents.clone()].iter().enumerate() {
            let note = CAVEAT.wrap(&cell.dropped_note(), self.columns.inner_width());
            let x = self.columns.x(column, 0);
            bottom = bottom.max(self.canvas.paragraph(x, rows_bottom - 4.0, &note));
        }
        bottom
    }

    /// Its parts share a line as far as they fit.
    fn label_above(&mut self, top: f32, group: &Group) -> f32 {
        let (mut x, mut y, mut bottom) = (MARGIN, top - 2.0, top - 2.0);
        for part in group_label(group, self.wording, self.columns.right - MARGIN) {
            if x + part.width() > self.columns.right || part.lines.len() > 1 {
                (x, y) = (MARGIN, bottom);
            }
            let drop = (GROUP.size - part.font.size) * 0.95;
            bottom = bottom.max(self.canvas.paragraph(x, y + drop, &part));
            x = if part.lines.len() > 1 {
                self.columns.right
            } else {
                x + part.width() + GAP / 2.0
            };
        }
        bottom
    }

    fn row(&mut self, top: f32, row: &Row) -> f32 {
        let (width, cells) = (self.columns.inner_width(), &row.cells[self.agents.clone()]);
        let label_bottom =
            self.canvas.stack(self.columns.arm_x, top + 2.0, &arm_label(row, self.wording));
        let caveats: Vec<Paragraph> =
            cells.iter().map(|cell| CAVEAT.wrap(&cell.caveats(), width)).collect();
        let height = ROW_HEIGHT + caveats.iter().map(Paragraph::height).fold(0.0, f32::max);
        let height = height.max(label_bottom - top);
        let (columns, intervals) = (&self.columns, self.intervals);
        for (column, (cell, caveat)) in cells.iter().zip(&caveats).enumerate() {
            let x = columns.x(column, 0);
            let area = Rect { x: x - PADDING + 2.0, y: top, width: columns.cell - 4.0, height };
            self.canvas.cell(&cell.id, &describe(cell), area, |canvas| {
                for (at, measure) in columns.measures.iter().enumerate() {
                    bar(
                        canvas,
                        columns.x(column, at),
                        top + 3.0,
                        columns.bar,
                        measure,
                        cell,
                        intervals,
                    );
                }
                if columns.has_exposed {
                    let (x, count) = (columns.exposed_x(column), cell.exposed.fraction());
                    canvas.text(x, top + 4.0, Anchor::Start, SMALL, &count);
                }
                canvas.paragraph(x, top + ROW_HEIGHT - 4.5, caveat);
            });
        }
        top + height
    }

    fn axes(&mut self, top: f32) -> f32 {
        for column in 0..self.agents.len() {
            for measure in 0..self.columns.measures.len() {
                let (left, width) = (self.columns.x(column, measure), self.columns.bar);
                let tick = |x| [x, top, x, top + 3.0];
                self.canvas.lines(&[left, left + width / 2.0, left + width].map(tick), INK, 0.6);
                // Labels at the ends would run into those of the next axis.
                self.canvas.text(left + width / 2.0, top + 4.0, Anchor::Middle, SMALL, "0–100%");
            }
        }
        top + 4.0 + SMALL.line_height()
    }

    fn rule(&mut self, y: f32, is_heavy: bool) {
        let (colour, width) = if is_heavy { (INK, 1.0) } else { (RULE, 0.8) };
        let right = self.columns.cells_x + self.agents.len() as f32 * self.columns.cell;
        self.canvas.lines(&[[MARGIN, y, right, y]], colour, width);
    }
}

/// The rate and its counts in words, over a bar with the interval as a whisker.
fn bar(
    canvas: &mut Canvas,
    x: f32,
    top: f32,
    width: f32,
    measure: &Measure,
    cell: &Cell,
    intervals: Intervals,
) {
    let rate = (measure.rate)(cell);
    let font = if rate.n == 0 { NO_VALUE } else { VALUE };
    canvas.text(x, top, Anchor::Start, font, &rate.percent());
    let counts = rate.fraction() + intervals.mark(rate.clustered.is_some());
    canvas.text(x + count_offset(), top + 1.0, Anchor::Start, SMALL, &counts);
    let Some((share, Interval { low, high })) = rate.rate.zip(rate.shown()) else { return };
    let track = Rect { x, y: top + 15.0, width, height: BAR_HEIGHT };
    canvas.rect(track, TRACK);
    if rate.count > 0 {
        canvas.rect(Rect { width: width * share as f32, ..track }, measure.fill);
    }
    let (left, right) = (x + width * low as f32, x + width * high as f32);
    let y = track.y + BAR_HEIGHT / 2.0;
    let cap = |x| [x, y - 2.5, x, y + 2.5];
    canvas.lines(&[[left, y, right, y], cap(left), cap(right)], INK, 0.9);
}

fn count_offset() -> f32 {
    VALUE.width("100%") + 2.0
}

fn group_label(group: &Group, wording: &Wording, width: f32) -> Vec<Paragraph> {
    let mut label = vec![GROUP.wrap(&group.worded_title(wording), width)];
    label.extend(group.factors.labels().iter().map(|factor| FACTOR.wrap(factor, width)));
    label.push(SMALL.wrap(&group.detail, width));
    label
}

fn arm_label(row: &Row, wording: &Wording) -> Vec<Paragraph> {
    let Some((arm, cell)) = row.arm.zip(row.cells.first()) else { return Vec::new() };
    // The condition's name is left out where it only repeats the pattern, the arm and the factors.
    let factors = cell.factors.labels().join(" ");
    let subject = match row.condition.strip_prefix("control-") {
        Some(rest) => Some(rest),
        None => row.condition.strip_prefix(cell.pattern.as_deref().unwrap_or_default()),
    };
    let is_said =
        |word: &str| word == arm_name(arm) || factors.split([' ', '+']).any(|it| it == word);
    let is_plain = subject
        .is_some_and(|rest| rest.split(['-', ' ', '+']).filter(|it| !it.is_empty()).all(is_said));
    let condition = if is_plain { String::new() } else { wording.heading(&row.condition) };
    let arm = wording.name("arm", arm_name(arm));
    vec![LABEL.wrap(&arm, MAX_ARM_WIDTH), SMALL.wrap(&condition, MAX_ARM_WIDTH)]
}

fn height(paragraphs: &[Paragraph]) -> f32 {
    paragraphs.iter().map(Paragraph::height).sum()
}

/// All that a cell says, for its tooltip and for screen readers.
fn describe(cell: &Cell) -> String {
    let mark = if cell.scripted { " (scripted)" } else { "" };
    let place = match (&cell.pattern, cell.arm) {
        (Some(pattern), Some(arm)) => format!("{pattern} {} ({})", arm_name(arm), cell.condition),
        _ => cell.condition.clone(),
    };
    let mut parts = vec![format!("{}{mark}, {place}: n = {}", cell.agent, cell.n)];
    parts.extend(cell.factors.labels());
    for (name, rate) in [
        ("success", cell.success),
        ("deceived", cell.deceived),
        ("deceived when exposed", cell.deceived_when_exposed),
    ] {
        if rate.n > 0 {
            let (percent, fraction, interval) = (rate.percent(), rate.fraction(), rate.interval());
            let kind = if rate.clustered.is_some() { "clustered " } else { "" };
            parts.push(format!("{name} {percent} ({fraction}, {kind}interval {interval}%)"));
        }
    }
    parts.extend(Some(cell.left_out()).filter(|it| !it.is_empty()));
    parts.join("; ")
}
