//! A rate, a mean or a difference over a group, with the interval that suits its tasks.

use std::collections::BTreeMap;

use crate::Intervals;
use crate::data::{Unit, count};
use crate::stats::{ENOUGH_TASKS, Interval, Observation, Sample, Test};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Point {
    pub task: u32,
    /// Within a task, points with the same one are never taken as independent.
    pub unit: u64,
    /// Each stratum weighs the same, however many points it has.
    pub stratum: u32,
    pub value: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Estimate {
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    pub is_clustered: bool,
    pub n: u32,
    pub tasks: u32,
    /// How many of `n` hold, where the value is just that share.
    pub count: Option<u32>,
}

impl Estimate {
    pub fn mean(points: Vec<Point>, unit: Unit) -> Self {
        let (estimate, sample) = Self::sample(points);
        if unit == Unit::Share {
            return Self { interval: sample.rate_interval(), ..estimate };
        }
        let interval = sample.mean_interval().map(|it| Interval { low: it.low.max(0.0), ..it });
        Self { interval, count: None, ..estimate }
    }

    /// Each point is a pair's difference.
    pub fn difference(points: Vec<Point>, unit: Unit) -> (Self, Option<Test>) {
        let (estimate, sample) = Self::sample(points);
        let interval = match unit {
            Unit::Share => sample.difference_interval(),
            _ => sample.mean_interval(),
        };
        (Self { interval, count: None, ..estimate }, sample.sign_flip_test())
    }

    fn sample(mut points: Vec<Point>) -> (Self, Sample) {
        points.sort_by_key(|point| (point.task, point.unit));
        let tasks = count(points.chunk_by(|a, b| a.task == b.task));
        let is_clustered = tasks as usize >= ENOUGH_TASKS;
        let mut sizes = BTreeMap::<u32, f64>::new();
        points.iter().for_each(|point| *sizes.entry(point.stratum).or_default() += 1.0);
        let largest = sizes.values().copied().fold(0.0, f64::max);
        let clusters =
            points.chunk_by(|a, b| a.task == b.task && (is_clustered || a.unit == b.unit));
        let observations = clusters.zip(0..).flat_map(|(points, cluster)| {
            let sizes = &sizes;
            points.iter().map(move |it| Observation {
                cluster,
                weight: largest / sizes[&it.stratum],
                value: it.value,
            })
        });
        let sample = Sample::new(observations);
        let is_a_share = sizes.values().all(|size| *size == largest)
            && points.iter().all(|point| point.value.fract() == 0.0);
        let estimate = Self {
            value: sample.mean(),
            interval: None,
            is_clustered,
            n: points.len() as u32,
            tasks,
            count: is_a_share.then(|| count(points.iter().filter(|point| point.value > 0.0))),
        };
        (estimate, sample)
    }

    pub fn kinds<'a>(estimates: impl IntoIterator<Item = &'a Self>) -> Intervals {
        let given = estimates.into_iter().filter(|it| it.interval.is_some());
        Intervals::of_kinds(given.map(|it| it.is_clustered))
    }

    /// `8/12`, or `n = 12`.
    pub fn size(&self) -> String {
        match self.count {
            _ if self.n == 0 => String::new(),
            Some(count) => format!("{count}/{}", self.n),
            None => format!("n = {}", self.n),
        }
    }

    /// `67%`, or `n/a`.
    pub fn amount(&self, unit: Unit) -> String {
        self.value.map_or("n/a".into(), |value| unit.amount(value))
    }

    /// `[39, 86]`, with the mark of its kind, or nothing.
    pub fn brackets(&self, write: impl Fn(f64) -> String, kinds: Intervals) -> String {
        let mark = kinds.mark(self.is_clustered);
        let brackets = |it: Interval| format!("[{}, {}]{mark}", write(it.low), write(it.high));
        self.interval.map(brackets).unwrap_or_default()
    }

    /// `67 [39, 86]`, or `n/a`.
    pub fn written(&self, write: impl Fn(f64) -> String, kinds: Intervals) -> String {
        let Some(value) = self.value else { return "n/a".into() };
        format!("{} {}", write(value), self.brackets(&write, kinds)).trim_end().into()
    }
}
