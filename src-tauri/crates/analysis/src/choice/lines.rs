//! The one shape that every finding about choices has: a number for each group and measure.

use super::trials::{Group, Trial};
use crate::data::{Level, count};
use crate::findings::Caption;
use crate::stats::{Combination, Correction};
use crate::wording::{Wording, counted, plainly, signed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drawing {
    /// Around zero.
    Dots,
    Bars,
    /// Against each line's `at`.
    Curve,
}

pub(crate) struct Lines {
    pub lines: Vec<Line>,
    pub drawing: Drawing,
    /// The title of the values' axis. All values are shares, and are written in hundredths.
    pub axis: &'static str,
    pub caption: Caption,
    pub warnings: Vec<String>,
    pub is_of_nudges: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Line {
    pub row: Vec<Level>,
    pub column: Vec<Level>,
    /// Its place among the measures, its name and its title.
    pub measure: (u32, String, String),
    pub at: Option<f64>,
    pub estimate: Combination,
    pub adjusted: Option<f64>,
    pub formula: String,
    /// Such as `50 by pair`.
    pub clusters: String,
    pub note: String,
    pub slots: Vec<u32>,
    pub scripted: bool,
}

impl Line {
    pub fn new(group: &Group, (place, name, title): (usize, &str, &str), trials: &[Trial]) -> Self {
        Self {
            row: group.row.clone(),
            column: group.column.clone(),
            measure: (place as u32, name.into(), title.into()),
            slots: trials.iter().map(|it| it.slot.at).collect(),
            ..Self::default()
        }
    }

    pub fn name(&self) -> String {
        let levels = plainly(|wording| wording.levels(&[&self.row[..], &self.column].concat()));
        Vec::from_iter(levels.into_iter().chain([self.measure.2.clone()])).join(", ")
    }

    /// One to four, for a corrected p below .05, .01, .001 and .0001.
    pub fn stars(&self) -> String {
        "*".repeat(
            [0.05, 0.01, 0.001, 0.0001]
                .iter()
                .filter(|it| self.adjusted.is_some_and(|p| p < **it))
                .count(),
        )
    }
}

impl Lines {
    pub fn new(title: &str, axis: &'static str, drawing: Drawing, lines: Vec<Line>) -> Self {
        let caption = Caption { title: title.into(), ..Caption::default() };
        Self { lines, drawing, axis, caption, warnings: Vec::new(), is_of_nudges: true }
    }

    pub fn id(at: usize) -> String {
        format!("l{at}")
    }

    /// The family is every test in the figure. Also says how the intervals were clustered.
    pub(super) fn correct(&mut self, correction: Correction) {
        let tested = Vec::from_iter(self.lines.iter_mut().filter(|it| it.estimate.p.is_some()));
        let adjusted =
            correction.adjust(&Vec::from_iter(tested.iter().filter_map(|it| it.estimate.p)));
        tested.into_iter().zip(&adjusted).for_each(|(line, p)| line.adjusted = Some(*p));
        let ways = self.lines.iter().filter_map(|it| it.clusters.split_once(" by ")).map(|it| it.1);
        let ways = Vec::from_iter(std::collections::BTreeSet::from_iter(ways));
        self.caption.key = match &ways[..] {
            [] => "Intervals are 95%.".into(),
            [way] => format!("Intervals are 95%, clustered by {way}."),
            _ => format!(
                "Intervals are 95%, clustered by the widest of {} of which a group has ten.",
                ways.join(" or ")
            ),
        };
        if !adjusted.is_empty() {
            let (name, family) = (correction.name(), counted(count(&adjusted), "test"));
            self.caption.musts.push(format!("One to four stars mark p < .05, .01, .001 and .0001, {name}-corrected over the {family} here."));
        }
    }

    /// `+12.3 [4.1, 20.5]**`, or `n/a`.
    pub fn written(&self, line: &Line) -> String {
        let bare = |value: f64| format!("{:.1}", value.abs() * 100.0);
        let end = |value: f64| signed(value, bare(value)).replace('+', "");
        let Some(value) = line.estimate.value else { return "n/a".into() };
        let interval =
            line.estimate.interval.map(|it| format!(" [{}, {}]", end(it.low), end(it.high)));
        let value =
            if self.drawing == Drawing::Dots { signed(value, bare(value)) } else { end(value) };
        format!("{value}{}{}", interval.unwrap_or_default(), line.stars())
    }

    /// What sorts a line's panel, and its heading.
    pub fn panel(&self, line: &Line, wording: &Wording) -> (Vec<(usize, u32)>, String) {
        let has_measures = self.lines.iter().any(|it| it.measure.0 != self.lines[0].measure.0);
        let (mut rank, mut names) = (wording.rank(&line.column), wording.levels(&line.column));
        rank.push((0, line.measure.0));
        names.extend((has_measures || names.is_empty()).then(|| wording.heading(&line.measure.2)));
        (rank, names.join(", "))
    }

    /// What sorts a line's row, and its labels.
    pub fn row(line: &Line, wording: &Wording) -> (Vec<(usize, u32)>, Vec<String>) {
        let labels = if line.row.is_empty() {
            vec![wording.heading("All")]
        } else {
            wording.levels(&line.row)
        };
        (wording.rank(&line.row), labels)
    }
}
