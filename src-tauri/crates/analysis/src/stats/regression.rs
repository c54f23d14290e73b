//! Linear probability and logistic models, with fixed effects and clustered errors. The small-sample
//! corrections are the defaults of fixest and pyfixest.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::least_squares::{Solution, group_count, solve, times};
use super::{Combination, LinearFit};
use crate::counted;

/// With fewer, clustered errors tend to be too small.
const FEW_CLUSTERS: usize = 20;
/// Log odds that only a perfect prediction drives a fit to.
const RUNAWAY: f64 = 25.0;
const MOST_ROUNDS: usize = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    #[default]
    Linear,
    Logistic,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub name: String,
    pub values: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Grouping {
    pub name: String,
    pub groups: Vec<u32>,
}

/// Every list has a value for each observation. Without fixed effects, an intercept is added.
#[derive(Debug, Clone, PartialEq)]
pub struct Regression {
    pub family: Family,
    pub outcome: Vec<f64>,
    pub terms: Vec<Term>,
    pub fixed: Vec<Grouping>,
    /// One or two.
    pub clusters: Vec<Grouping>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Fit {
    /// The observations that were used.
    pub n: u32,
    /// How many there are, for each way of clustering.
    pub clusters: Vec<u32>,
    pub coefficients: Vec<Coefficient>,
    /// Each number that is missing has its reason here.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Coefficient {
    pub term: String,
    pub estimate: Option<f64>,
    pub error: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub p: Option<f64>,
}

impl Regression {
    pub fn fit(self) -> Fit {
        let (fit, names, mut report) = self.fitted();
        for (at, term) in names.into_iter().enumerate() {
            let Combination { value: estimate, error, interval, p } = fit.coefficient(at);
            let (low, high) = (interval.map(|it| it.low), interval.map(|it| it.high));
            report.coefficients.push(Coefficient { term, estimate, error, low, high, p });
        }
        let all = || report.coefficients.iter();
        let flat = all()
            .filter(|it| fit.covariance.is_some() && it.estimate.is_some() && it.error.is_none());
        report.warnings.extend(flat.map(|it| {
            format!("`{}` has no error: its clustered variance is zero or negative.", it.term)
        }));
        report
            .warnings
            .extend(all().filter(|it| fit.solution.is_some() && it.estimate.is_none()).map(|it| {
            format!(
                "Collinearity: `{}` repeats other terms or fixed effects, so it has no estimate.",
                it.term
            )
        }));
        report
    }

    /// For sums and ratios of its coefficients.
    pub fn fit_linear(self) -> LinearFit {
        self.fitted().0
    }

    /// With the terms' names, and a report that lacks its coefficients.
    fn fitted(mut self) -> (LinearFit, Vec<String>, Fit) {
        if self.fixed.is_empty() {
            self.terms.insert(
                0,
                Term { name: "Intercept".into(), values: vec![1.0; self.outcome.len()] },
            );
        }
        let mut warnings = Vec::from_iter(self.drop_uninformative());
        let solved = self.solved().map_err(|reason| warnings.push(reason)).ok();
        let covariance =
            solved.as_ref().and_then(|(it, scores)| self.covariance(it, scores, &mut warnings));
        let clusters = Vec::from_iter(
            self.clusters.iter().map(|it| (it.name.clone(), group_count(&it.groups))),
        );
        let sizes = clusters.iter().map(|(_, size)| *size as u32).collect();
        let report = Fit {
            n: self.outcome.len() as u32,
            clusters: sizes,
            coefficients: Vec::new(),
            warnings,
        };
        let names = self.terms.into_iter().map(|it| it.name).collect();
        (LinearFit { solution: solved.map(|it| it.0), covariance, clusters }, names, report)
    }

    /// Drops the observations that their fixed effect fits alone, and numbers all groups from 0.
    fn drop_uninformative(&mut self) -> Option<String> {
        let mut kept: Vec<usize> = (0..self.outcome.len()).collect();
        loop {
            let before = kept.len();
            for Grouping { groups, .. } in &self.fixed {
                let mut tallies = vec![(0.0, 0.0); group_count(groups)];
                for &at in &kept {
                    let (size, sum) = &mut tallies[groups[at] as usize];
                    (*size, *sum) = (*size + 1.0, *sum + self.outcome[at]);
                }
                kept.retain(|&at| match (self.family, tallies[groups[at] as usize]) {
                    (Family::Linear, (size, _)) => size > 1.0,
                    (Family::Logistic, (size, sum)) => sum > 0.0 && sum < size,
                });
            }
            if kept.len() == before {
                break;
            }
        }
        let dropped = (self.outcome.len() - kept.len()) as u32;
        for values in self.terms.iter_mut().map(|it| &mut it.values).chain([&mut self.outcome]) {
            *values = kept.iter().map(|&at| values[at]).collect();
        }
        for Grouping { groups, .. } in self.fixed.iter_mut().chain(&mut self.clusters) {
            *groups = renumbered(kept.iter().map(|&at| groups[at]));
        }
        let why = match self.family {
            Family::Linear => "alone in a fixed effect's group",
            Family::Logistic => "separation, in a fixed effect's group whose outcome never varies",
        };
        (dropped > 0).then(|| format!("{} left out: {why}.", counted(dropped, "observation")))
    }

    /// With each observation's residual on the scale of the outcome.
    fn solved(&self) -> Result<(Solution, Vec<f64>), String> {
        let outcome = &self.outcome;
        if outcome.is_empty() {
            return Err("No observation is left to fit.".into());
        }
        let terms: Vec<Vec<f64>> = self.terms.iter().map(|it| it.values.clone()).collect();
        let fixed: Vec<Vec<u32>> = self.fixed.iter().map(|it| it.groups.clone()).collect();
        let unsettled = || "The fit did not settle. Try fewer fixed effects.".to_owned();
        if self.family == Family::Linear {
            let solution =
                solve(outcome, &terms, &fixed, &vec![1.0; outcome.len()]).ok_or_else(unsettled)?;
            let residuals = solution.residuals.clone();
            return Ok((solution, residuals));
        }
        let (mut odds, mut first_kept) = (vec![0.0f64; outcome.len()], None);
        for _ in 0..MOST_ROUNDS {
            let chances = || odds.iter().map(|it| 1.0 / (1.0 + (-it).exp()));
            let weights: Vec<f64> = chances().map(|it| it * (1.0 - it)).collect();
            let misses: Vec<f64> = outcome.iter().zip(chances()).map(|(y, it)| y - it).collect();
            let working: Vec<f64> =
                (0..odds.len()).map(|at| odds[at] + misses[at] / weights[at]).collect();
            let solution = solve(&working, &terms, &fixed, &weights).ok_or_else(unsettled)?;
            let next: Vec<f64> =
                working.iter().zip(&solution.residuals).map(|(a, b)| a - b).collect();
            // As their weights vanish, the perfectly predicted leave a term looking collinear.
            let has_lost_a_term =
                *first_kept.get_or_insert(solution.kept.len()) > solution.kept.len();
            if has_lost_a_term || next.iter().any(|it| it.abs() > RUNAWAY) {
                return Err(
                    "Separation: the terms predict some outcomes perfectly, so the log odds have \
                            no finite estimate. The linear model has one."
                        .into(),
                );
            }
            if next.iter().zip(&odds).all(|(a, b)| (a - b).abs() < 1e-9) {
                return Ok((solution, misses));
            }
            odds = next;
        }
        Err(unsettled())
    }

    /// Of the terms that were kept.
    fn covariance(
        &self,
        solution: &Solution,
        residuals: &[f64],
        warnings: &mut Vec<String>,
    ) -> Option<Vec<Vec<f64>>> {
        let n = residuals.len();
        let fewest = self.clusters.iter().map(|it| (group_count(&it.groups), &it.name)).min();
        let Some((clusters @ 2.., name)) = fewest else {
            warnings.push("Too few clusters: errors need at least two.".into());
            return None;
        };
        if clusters < FEW_CLUSTERS {
            warnings.push(format!(
                "Too few clusters: `{name}` gives {clusters}, and with under {FEW_CLUSTERS} the errors and \
                 p-values may be too small."
            ));
        }
        let parameters = solution.kept.len() + self.fixed_parameters();
        if n <= parameters || residuals.iter().all(|it| it.abs() < 1e-9) {
            warnings.push(
                "The model fits every observation, which leaves nothing to estimate errors from."
                    .into(),
            );
            return None;
        }
        let scale =
            (n - 1) as f64 / (n - parameters) as f64 * clusters as f64 / (clusters - 1) as f64;
        let mut ways: Vec<(Vec<u32>, f64)> =
            self.clusters.iter().map(|it| (it.groups.clone(), 1.0)).collect();
        if let [first, second] = &self.clusters[..] {
            ways.push((renumbered(first.groups.iter().zip(&second.groups)), -1.0));
        }
        let size = solution.kept.len();
        let mut covariance = vec![vec![0.0; size]; size];
        for (groups, sign) in ways {
            let mut scores = vec![vec![0.0; size]; group_count(&groups)];
            for (term, column) in solution.columns.iter().enumerate() {
                (0..n)
                    .for_each(|at| scores[groups[at] as usize][term] += column[at] * residuals[at]);
            }
            for shifts in scores.iter().map(|score| times(&solution.inverse, score)) {
                for (row, left) in covariance.iter_mut().zip(&shifts) {
                    row.iter_mut()
                        .zip(&shifts)
                        .for_each(|(it, right)| *it += sign * scale * left * right);
                }
            }
        }
        Some(covariance)
    }

    /// A fixed effect whose groups each lie within one cluster costs no degree of freedom.
    fn fixed_parameters(&self) -> usize {
        let free = self.fixed.iter().filter(|fixed| {
            let size = group_count(&fixed.groups);
            let crossed =
                |it: &Grouping| group_count(&renumbered(fixed.groups.iter().zip(&it.groups)));
            self.clusters.iter().all(|clusters| crossed(clusters) > size)
        });
        free.map(|it| group_count(&it.groups) - 1).sum::<usize>()
            + usize::from(!self.fixed.is_empty())
    }
}

fn renumbered<K: std::hash::Hash + Eq>(groups: impl Iterator<Item = K>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let number = |group| {
        let next = numbers.len() as u32;
        *numbers.entry(group).or_insert(next)
    };
    groups.map(number).collect()
}
