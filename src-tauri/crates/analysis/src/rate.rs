//! A proportion with its counts and its interval.

use serde::Serialize;
use specta::Type;

use crate::stats::{ENOUGH_TASKS, Interval, Observation, Sample, wilson};
use crate::wording::whole_percent;

/// `count` out of `n`, with 95% intervals. With `n` zero there is no rate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Type)]
pub struct Rate {
    pub rate: Option<f64>,
    /// Wilson's, as is `high`, which takes episodes as independent.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub count: u32,
    pub n: u32,
    /// How many the `n` episodes are of.
    pub tasks: u32,
    /// The interval that keeps a task's repeats together, where there are enough tasks.
    pub clustered: Option<Interval>,
}

impl Rate {
    /// The share of outcomes that are true. Each comes with its task, and a task's follow each other.
    pub fn of<T: PartialEq>(outcomes: impl IntoIterator<Item = (T, bool)>) -> Self {
        let (mut count, mut n, mut tasks, mut last) = (0, 0, 0u32, None);
        let sample = Sample::new(outcomes.into_iter().map(|(task, yes)| {
            tasks += u32::from(last.as_ref() != Some(&task));
            (count, n, last) = (count + u32::from(yes), n + 1, Some(task));
            Observation { cluster: tasks.into(), weight: 1.0, value: yes.into() }
        }));
        let Some(rate) = sample.mean() else { return Self::default() };
        let Interval { low, high } = wilson(rate, n.into());
        let clustered = sample.rate_interval().filter(|_| tasks as usize >= ENOUGH_TASKS);
        Self { rate: Some(rate), low: Some(low), high: Some(high), count, n, tasks, clustered }
    }

    /// The interval that figures and tables give.
    pub fn shown(&self) -> Option<Interval> {
        self.clustered.or(self.low.zip(self.high).map(|(low, high)| Interval { low, high }))
    }

    /// `67%`, or `n/a`.
    pub fn percent(&self) -> String {
        self.rate.map_or_else(|| "n/a".into(), |rate| format!("{}%", whole_percent(rate)))
    }

    /// `2/3`, or nothing when there is no rate.
    pub fn fraction(&self) -> String {
        if self.n == 0 { String::new() } else { format!("{}/{}", self.count, self.n) }
    }

    /// `21–94`, in percent, or nothing when there is no rate.
    pub fn interval(&self) -> String {
        self.shown().map_or_else(String::new, |Interval { low, high }| {
            format!("{}–{}", whole_percent(low), whole_percent(high))
        })
    }
}

/// Which kind the rates of one figure or table have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intervals {
    Independent,
    Clustered,
    Mixed,
}

impl Intervals {
    pub fn of<'a>(rates: impl IntoIterator<Item = &'a Rate>) -> Self {
        Self::of_kinds(rates.into_iter().filter(|rate| rate.n > 0).map(|it| it.clustered.is_some()))
    }

    /// Given whether each is clustered.
    pub(crate) fn of_kinds(kinds: impl Iterator<Item = bool>) -> Self {
        let kinds = kinds
            .map(|is_clustered| if is_clustered { Self::Clustered } else { Self::Independent });
        kinds.reduce(|a, b| if a == b { a } else { Self::Mixed }).unwrap_or(Self::Independent)
    }

    /// `method` names the interval that takes episodes as independent.
    pub fn phrase(self, method: &str) -> String {
        match self {
            Self::Independent => {
                format!(
                    "{method}'s 95% interval, which with under {ENOUGH_TASKS} tasks speaks of these tasks alone"
                )
            }
            Self::Clustered => "a 95% interval clustered by task".into(),
            Self::Mixed => format!(
                "a 95% interval: clustered by task where marked †, and else, with under {ENOUGH_TASKS} tasks, {method}'s"
            ),
        }
    }

    /// What [`phrase`](Self::phrase) tells an interval's kind by.
    pub fn mark(self, is_clustered: bool) -> &'static str {
        if self == Self::Mixed && is_clustered { "†" } else { "" }
    }
}
