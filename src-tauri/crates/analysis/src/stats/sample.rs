//! Weighted means of clustered observations, and their 95% intervals.

use serde::Serialize;
use specta::Type;

use super::distributions::{Z, t_quantile};

/// Below this, a variance is rounding error.
const NOTHING: f64 = 1e-12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observation {
    pub cluster: u64,
    pub weight: f64,
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Cluster {
    weight: f64,
    /// Of the weighted values.
    pub sum: f64,
    pub size: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub(super) clusters: Vec<Cluster>,
    weight: f64,
    squared_weights: f64,
    sum: f64,
    /// Of the weighted absolute values.
    magnitude: f64,
}

impl Sample {
    /// The observations of one cluster must follow each other.
    pub fn new(observations: impl IntoIterator<Item = Observation>) -> Self {
        let (mut sample, mut current) = (Self::default(), None);
        for Observation { cluster, weight, value } in observations {
            if current.replace(cluster) != Some(cluster) {
                sample.clusters.push(Cluster { weight: 0.0, sum: 0.0, size: 0 });
            }
            let own = sample.clusters.last_mut().expect("one was just added");
            (own.weight, own.sum, own.size) =
                (own.weight + weight, own.sum + weight * value, own.size + 1);
            sample.weight += weight;
            sample.squared_weights += weight * weight;
            sample.sum += weight * value;
            sample.magnitude += weight * value.abs();
        }
        sample
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.clusters.is_empty()).then(|| self.sum / self.weight)
    }

    /// From leaving out one cluster at a time. None with fewer than two.
    pub fn standard_error(&self) -> Option<f64> {
        let (mean, count) = (self.mean()?, self.clusters.len() as f64);
        let shift = |it: &Cluster| (self.sum - it.sum) / (self.weight - it.weight) - mean;
        let squares = || self.clusters.iter().map(|it| shift(it).powi(2)).sum::<f64>();
        (count > 1.0).then(|| ((count - 1.0) / count * squares()).sqrt())
    }

    /// For values from 0 to 1: Wilson's interval at the effective size.
    pub fn rate_interval(&self) -> Option<Interval> {
        let rate = self.mean()?.clamp(0.0, 1.0);
        Some(wilson(rate, self.effective_size(rate * (1.0 - rate))))
    }

    /// For paired differences from -1 to 1: Agresti and Min's interval at the effective size.
    pub fn difference_interval(&self) -> Option<Interval> {
        let (mean, discordant) = (self.mean()?, self.magnitude / self.weight);
        let size = self.effective_size(discordant - mean * mean);
        // Half a pair is added to each kind of disagreement.
        let (centre, discordant) =
            (mean * size / (size + 1.0), (discordant * size + 1.0) / (size + 1.0));
        let spread = Z * ((discordant - centre * centre) / (size + 1.0)).sqrt();
        Some(Interval { low: (centre - spread).max(-1.0), high: (centre + spread).min(1.0) })
    }

    /// For any values: Student's interval.
    pub fn mean_interval(&self) -> Option<Interval> {
        let (mean, spread) = (self.mean()?, self.standard_error()? * self.t());
        Some(Interval { low: mean - spread, high: mean + spread })
    }

    fn t(&self) -> f64 {
        t_quantile(0.975, self.clusters.len() - 1)
    }

    /// How many independent observations, each of this variance, would tell as much (after Korn and
    /// Graubard).
    fn effective_size(&self, variance: f64) -> f64 {
        let independent = self.weight.powi(2) / self.squared_weights;
        if self.clusters.iter().all(|cluster| cluster.size == 1) {
            return independent;
        }
        match self.standard_error().filter(|_| variance > NOTHING) {
            Some(error) => independent.min(variance / (error * self.t() / Z).powi(2)),
            // Values that are all alike cannot show that a cluster's repeats add anything.
            None => {
                self.weight.powi(2) / self.clusters.iter().map(|it| it.weight.powi(2)).sum::<f64>()
            }
        }
    }
}

/// Wilson's 95% score interval for a rate among `size` independent trials.
pub fn wilson(rate: f64, size: f64) -> Interval {
    let spread = Z * (rate * (1.0 - rate) / size + Z * Z / (4.0 * size * size)).sqrt();
    let (centre, scale) = (rate + Z * Z / (2.0 * size), 1.0 + Z * Z / size);
    // At the ends the formula is exactly 0 or 1, which rounding would miss.
    let low = if rate < NOTHING { 0.0 } else { (centre - spread) / scale };
    let high = if rate > 1.0 - NOTHING { 1.0 } else { (centre + spread) / scale };
    Interval { low, high }
}
