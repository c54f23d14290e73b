//! The matrix figure: agents across, patterns and their arms down.

use super::canvas::{Anchor, Canvas, Rect};
use super::text::{Font, Paragraph};
use crate::stats::Interval;
use crate::{Cell, Group, Intervals, Matrix, Rate, Row, Style, arm_name};

const INK: &str = "#1b1f24";
const GREY: &str = "#5b636e";
const RULE: &str = "#d3d7dd";
const TRACK: &str = "#eceef1";

const TITLE: Font = Font { size: 15.0, bold: true, colour: INK };
const AGENT: Font = Font { size: 13.0, bold: true, colour: INK };
const GROUP: Font = Font { size: 11.5, bold: true, colour: INK };
const LABEL: Font = Font { size: 11.5, bold: false, colour: INK };
const VALUE: Font = Font { size: 11.0, bold: true, colour: INK };
const NO_VALUE: Font = Font { size: 11.0, bold: false, colour: GREY };
const SMALL: Font = Font { size: 10.0, bold: false, colour: GREY };
const CAVEAT: Font = Font { size: 10.0, bold: false, colour: INK };
const FACTOR: Font = Font { size: 10.0, bold: false, colour: "#5a35b0" };

/// A long figure repeats its headings after this many rows, so that a screenful has them.
const ROWS_PER_HEADING: usize = 15;
const MARGIN: f32 = 14.0;
const GAP: f32 = 10.0;
/// Inside a cell, to its left and right.
const PADDING: f32 = 8.0;
const ROW_HEIGHT: f32 = 31.0;
const BAR_HEIGHT: f32 = 7.0;
const GROUP_TOP: f32 = 7.0;
/// With the slack of the last row it holds a line of notes, so that none shifts the rows below.
const GROUP_BOTTOM: f32 = 9.0;
const MAX_GROUP_WIDTH: f32 = 130.0;
const MAX_ARM_WIDTH: f32 = 90.0;
/// The label of a group without arms gets this much, or what the others leave it.
const MIN_LABEL_WIDTH: f32 = 150.0;
/// Bars grow, up to their limit, until the figure is as wide as a paper's text: 7 inches.
const PREFERRED_WIDTH: f32 = 672.0;
const MAX_BAR_WIDTH: f32 = 170.0;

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

pub(crate) fn draw_matrix(matrix: &Matrix, style: Style) -> String {
    let (columns, intervals) = (Columns::fit(matrix), matrix.intervals());
    let mut figure = Figure { matrix, columns, intervals, canvas: Canvas::default() };
    let mut y = MARGIN;
    if style == Style::Titled {
        y = figure.title(y) + GAP;
    }
    y = figure.headings(y);
    let is_long =
        matrix.groups.iter().map(|it| it.rows.len()).sum::<usize>() > 2 * ROWS_PER_HEADING;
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
    y = figure.axes(y);
    if style == Style::Titled {
        y = figure.notes(y + GAP);
    }
    let label = format!("{}: the agent by condition matrix", matrix.study);
    figure.canvas.finish(figure.columns.right + MARGIN, y + MARGIN, &label)
}

/// The horizontal layout. It follows the plan, not the results, so it holds still during a run.
struct Columns {
    measures: &'static [Measure],
    has_exposed: bool,
    arm_x: f32,
    cells_x: f32,
    bar: f32,
    cell: f32,
    right: f32,
}

impl Columns {
    fn fit(matrix: &Matrix) -> Self {
        let widest = |widths: Vec<f32>| widths.into_iter().fold(0.0, f32::max);
        let (patterns, others): (Vec<&Group>, Vec<&Group>) =
            matrix.groups.iter().partition(|group| has_arms(group));
        let label_width = |groups: &[&Group], limit| {
            let labels = groups.iter().flat_map(|group| group_label(group, limit));
            widest(labels.map(|label| label.width()).collect())
        };
        let arms = patterns.iter().flat_map(|group| &group.rows).flat_map(arm_label);
        let arm_x = MARGIN + label_width(&patterns, MAX_GROUP_WIDTH) + GAP;
        let cells_x = f32::max(
            arm_x + widest(arms.map(|label| label.width()).collect()),
            MARGIN + label_width(&others, MIN_LABEL_WIDTH),
        ) + GAP / 2.0;

        let has_exposed = matrix.has_patterns();
        let measures = if has_exposed { &MEASURES[..] } else { &MEASURES[..1] };
        let most = matrix.cells.iter().map(|cell| cell.planned).max().unwrap_or_default();
        let fraction = SMALL.width(&format!("{most}/{most}"));
        let exposed = if has_exposed { GAP + fraction.max(SMALL.width(EXPOSED)) } else { 0.0 };
        let (agents, bars) = (matrix.agents.len().max(1) as f32, measures.len() as f32);
        let around_bars = 2.0 * PADDING + (bars - 1.0) * GAP + exposed;
        let room = (((PREFERRED_WIDTH - MARGIN - cells_x) / agents - around_bars) / bars).floor();
        let narrowest = count_offset() + fraction.max(SMALL.width("00/00"));
        let bar = room.min(MAX_BAR_WIDTH).max(narrowest);
        let cell = around_bars + bars * bar;
        Self { measures, has_exposed, arm_x, cells_x, bar, cell, right: cells_x + agents * cell }
    }

    /// The left edge of what is in an agent's column, or of one of its bars.
    fn x(&self, agent: usize, measure: usize) -> f32 {
        self.cells_x + agent as f32 * self.cell + PADDING + measure as f32 * (self.bar + GAP)
    }

    fn inner_width(&self) -> f32 {
        self.cell - 2.0 * PADDING
    }

    fn exposed_x(&self, agent: usize) -> f32 {
        self.x(agent, self.measures.len())
    }
}

struct Figure<'a> {
    matrix: &'a Matrix,
    columns: Columns,
    intervals: Intervals,
    canvas: Canvas,
}

/// Each part is drawn below `top`, and returns the y of its lower edge.
impl Figure<'_> {
    fn title(&mut self, top: f32) -> f32 {
        let width = self.columns.right - MARGIN;
        let lines =
            [TITLE.wrap(&self.matrix.study, width), SMALL.wrap(&self.matrix.coverage(), width)];
        self.stack(MARGIN, top, &lines)
    }

    fn headings(&mut self, top: f32) -> f32 {
        let width = self.columns.inner_width();
        let names: Vec<[Paragraph; 2]> = (self.matrix.agents.iter())
            .map(|agent| {
                let mark = if agent.scripted { "scripted" } else { "" };
                [AGENT.wrap(&agent.name, width), SMALL.wrap(mark, width)]
            })
            .collect();
        let is_inline = |[name, mark]: &[Paragraph; 2]| {
            name.lines.len() == 1 && name.width() + GAP + mark.width() <= width
        };
        let height_of =
            |it: &[Paragraph; 2]| if is_inline(it) { it[0].height() } else { height(it) };
        let base = top + names.iter().map(height_of).fold(0.0, f32::max) + 3.0;
        for (agent, label) in names.iter().enumerate() {
            let (x, y) = (self.columns.x(agent, 0), base - 3.0 - height_of(label));
            if is_inline(label) {
                let [name, mark] = label;
                self.canvas.paragraph(x, y, name);
                self.canvas.paragraph(x + name.width() + GAP / 2.0, y + 2.85, mark);
            } else {
                self.stack(x, y, label);
            }
            self.canvas.lines(&[[x, base, x + width, base]], GREY, 0.6);
            let y = base + 4.0;
            for (at, measure) in self.columns.measures.iter().enumerate() {
                let font = Font { colour: measure.heading, bold: true, ..SMALL };
                self.canvas.text(self.columns.x(agent, at), y, Anchor::Start, font, measure.name);
            }
            if self.columns.has_exposed {
                self.canvas.text(self.columns.exposed_x(agent), y, Anchor::Start, SMALL, EXPOSED);
            }
        }
        base + SMALL.line_height() + 8.0
    }

    fn group(&mut self, top: f32, group: &Group) -> f32 {
        let limit = if has_arms(group) { MAX_GROUP_WIDTH } else { self.columns.cells_x - MARGIN };
        let label_bottom = self.stack(MARGIN, top + 2.0, &group_label(group, limit));
        let rows_bottom = group.rows.iter().fold(top, |y, row| self.row(y, row));
        let mut bottom = label_bottom.max(rows_bottom) + GROUP_BOTTOM;
        for (agent, cell) in group.rows[0].cells.iter().enumerate() {
            let note = CAVEAT.wrap(&cell.dropped_note(), self.columns.inner_width());
            bottom = bottom.max(self.canvas.paragraph(
                self.columns.x(agent, 0),
                rows_bottom - 4.0,
                &note,
            ));
        }
        bottom
    }

    fn row(&mut self, top: f32, row: &Row) -> f32 {
        let width = self.columns.inner_width();
        let label_bottom = self.stack(self.columns.arm_x, top + 2.0, &arm_label(row));
        let caveats: Vec<Paragraph> =
            row.cells.iter().map(|cell| CAVEAT.wrap(&cell.caveats(), width)).collect();
        let height = ROW_HEIGHT + caveats.iter().map(Paragraph::height).fold(0.0, f32::max);
        let height = height.max(label_bottom - top);
        let (columns, intervals) = (&self.columns, self.intervals);
        for (agent, (cell, caveat)) in row.cells.iter().zip(&caveats).enumerate() {
            let x = columns.x(agent, 0);
            let area = Rect { x: x - PADDING + 2.0, y: top, width: columns.cell - 4.0, height };
            self.canvas.cell(&cell.id, &describe(cell), area, |canvas| {
                for (at, measure) in columns.measures.iter().enumerate() {
                    bar(canvas, columns.x(agent, at), top + 3.0, columns.bar, measure, cell, intervals);
                }
                if columns.has_exposed {
                    let (x, count) = (columns.exposed_x(agent), cell.exposed.fraction());
                    canvas.text(x, top + 4.0, Anchor::Start, SMALL, &count);
                }
                canvas.paragraph(x, top + ROW_HEIGHT - 4.5, caveat);
            });
        }
        top + height
    }

    fn axes(&mut self, top: f32) -> f32 {
        for agent in 0..self.matrix.agents.len() {
            for measure in 0..self.columns.measures.len() {
                let (left, width) = (self.columns.x(agent, measure), self.columns.bar);
                let tick = |x| [x, top, x, top + 3.0];
                self.canvas.lines(&[left, left + width / 2.0, left + width].map(tick), INK, 0.6);
                // Labels at the ends would run into those of the next axis.
                self.canvas.text(left + width / 2.0, top + 4.0, Anchor::Middle, SMALL, "0–100%");
            }
        }
        top + 4.0 + SMALL.line_height()
    }

    fn notes(&mut self, top: f32) -> f32 {
        let key = format!("Bars are rates; whiskers are {}.", self.intervals.phrase());
        let mut notes = vec![key.as_str()];
        notes.extend(self.matrix.notes());
        self.stack(MARGIN, top, &[SMALL.wrap(&notes.join(" "), self.columns.right - MARGIN)])
    }

    fn rule(&mut self, y: f32, is_heavy: bool) {
        let (colour, width) = if is_heavy { (INK, 1.0) } else { (RULE, 0.8) };
        self.canvas.lines(&[[MARGIN, y, self.columns.right, y]], colour, width);
    }

    fn stack(&mut self, x: f32, top: f32, paragraphs: &[Paragraph]) -> f32 {
        paragraphs.iter().fold(top, |y, paragraph| self.canvas.paragraph(x, y, paragraph))
    }
}

/// The rate and its counts in words, over a bar with the interval as a whisker.
fn bar(canvas: &mut Canvas, x: f32, top: f32, width: f32, measure: &Measure, cell: &Cell, intervals: Intervals) {
    let rate = (measure.rate)(cell);
    let font = if rate.n == 0 { NO_VALUE } else { VALUE };
    canvas.text(x, top, Anchor::Start, font, &rate.percent());
    let counts = rate.fraction() + intervals.mark(&rate);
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

fn has_arms(group: &Group) -> bool {
    group.rows.iter().any(|row| row.arm.is_some())
}

fn group_label(group: &Group, width: f32) -> Vec<Paragraph> {
    let mut label = vec![GROUP.wrap(&group.title, width)];
    label.extend(group.factors.labels().iter().map(|factor| FACTOR.wrap(factor, width)));
    label.push(SMALL.wrap(&group.detail, width));
    label
}

fn arm_label(row: &Row) -> Vec<Paragraph> {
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
    let condition = if is_plain { "" } else { &row.condition };
    vec![LABEL.wrap(arm_name(arm), MAX_ARM_WIDTH), SMALL.wrap(condition, MAX_ARM_WIDTH)]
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
