//! Weighted sums of a linear model's coefficients, and ratios of two such sums.

use super::Interval;
use super::distributions::{t_p_value, t_quantile};
use super::least_squares::{Solution, times};

/// A sum whose weights miss an alias by more than this depends on which term was dropped.
const ESTIMABLE: f64 = 1e-6;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Combination {
    pub value: Option<f64>,
    pub error: Option<f64>,
    pub interval: Option<Interval>,
    pub p: Option<f64>,
}

/// Weights go by the order of the terms, after the intercept if there is one.
pub struct LinearFit {
    /// None when nothing could be fitted.
    pub(super) solution: Option<Solution>,
    /// Of the terms that were kept.
    pub(super) covariance: Option<Vec<Vec<f64>>>,
    /// Each way of clustering, with how many clusters it has.
    pub(super) clusters: Vec<(String, usize)>,
}

impl LinearFit {
    /// `50 by pair`, or `10 and 14 by text and category`.
    pub fn clusters(&self) -> String {
        let (names, sizes): (Vec<_>, Vec<_>) =
            self.clusters.iter().map(|(name, size)| (name.as_str(), size.to_string())).unzip();
        format!("{} by {}", sizes.join(" and "), names.join(" and "))
    }

    /// It has no value if the data cannot tell it.
    pub fn combine(&self, weights: &[f64]) -> Combination {
        self.kept(weights).map(|kept| self.of_kept(&kept)).unwrap_or_default()
    }

    /// One term's, given which terms were dropped.
    pub fn coefficient(&self, term: usize) -> Combination {
        let kept = self.solution.as_ref().map(|it| &it.kept).filter(|kept| kept.contains(&term));
        kept.map(|kept| self.of_kept(&Vec::from_iter(kept.iter().map(|it| f64::from(*it == term)))))
            .unwrap_or_default()
    }

    /// With Fieller's interval. None when the denominator's own interval holds zero, since the
    /// ratio's then has no ends.
    pub fn ratio(&self, numerator: &[f64], denominator: &[f64]) -> Option<(f64, Interval)> {
        let (top, bottom) = (self.kept(numerator)?, self.kept(denominator)?);
        let (a, b) = (self.of_kept(&top).value?, self.of_kept(&bottom).value?);
        let spread = |left: &[f64], right| {
            Some(t_quantile(0.975, self.degrees()).powi(2) * self.covary(left, right)?)
        };
        let (square, middle, constant) = (
            b * b - spread(&bottom, &bottom)?,
            a * b - spread(&top, &bottom)?,
            a * a - spread(&top, &top)?,
        );
        let root = (middle * middle - square * constant).sqrt();
        (square > 0.0 && root.is_finite()).then(|| {
            (a / b, Interval { low: (middle - root) / square, high: (middle + root) / square })
        })
    }

    fn degrees(&self) -> usize {
        self.clusters.iter().map(|(_, size)| size.saturating_sub(1)).min().unwrap_or_default()
    }

    /// The weights of the terms that were kept, if those that were dropped make no difference.
    fn kept(&self, weights: &[f64]) -> Option<Vec<f64>> {
        let Solution { kept, aliases, .. } = self.solution.as_ref()?;
        let own = Vec::from_iter(kept.iter().map(|at| weights[*at]));
        let is_idle = |(at, made_of): &(usize, Vec<f64>)| {
            (weights[*at] - dot(made_of, &own)).abs() <= ESTIMABLE * weights[*at].abs().max(1.0)
        };
        aliases.iter().all(is_idle).then_some(own)
    }

    fn covary(&self, left: &[f64], right: &[f64]) -> Option<f64> {
        Some(dot(left, &times(self.covariance.as_ref()?, right)))
    }

    fn of_kept(&self, weights: &[f64]) -> Combination {
        let Some(solution) = &self.solution else { return Combination::default() };
        let value = dot(weights, &solution.coefficients);
        let floor = 1e-14 * dot(weights, &times(&solution.inverse, weights));
        let error =
            self.covary(weights, weights).filter(|variance| *variance > floor).map(f64::sqrt);
        let spread = error.map(|error| error * t_quantile(0.975, self.degrees()));
        Combination {
            value: Some(value),
            error,
            interval: spread.map(|it| Interval { low: value - it, high: value + it }),
            p: error.map(|error| t_p_value(value / error, self.degrees())),
        }
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
