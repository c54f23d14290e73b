//! The quantiles and tails that the estimators need.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The 97.5th percentile of the standard normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;

fn student(degrees: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees.max(1) as f64).expect("the degrees are positive")
}

pub(super) fn t_quantile(share: f64, degrees: usize) -> f64 {
    student(degrees).inverse_cdf(share)
}

/// Two-sided.
pub(super) fn t_p_value(t: f64, degrees: usize) -> f64 {
    2.0 * student(degrees).sf(t.abs())
}

/// Two-sided, of `heads` against `tails` from a fair coin.
pub(super) fn sign_p_value(heads: u64, tails: u64) -> f64 {
    let coin = Binomial::new(0.5, heads + tails).expect("a half is a probability");
    (2.0 * coin.cdf(heads.min(tails))).min(1.0)
}
