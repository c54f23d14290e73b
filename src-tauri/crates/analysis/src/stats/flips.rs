//! Tests of paired differences. With no effect, each cluster's sum is as likely to have either sign.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use specta::Type;

use super::Sample;
use super::distributions::sign_p_value;

const MOST_ENUMERATED: usize = 16;
/// Clusters times the total of their sums, up to which the distribution is worked out.
const MOST_CONVOLVED: f64 = 2e7;
const DRAWS: u32 = 19_999;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum TestKind {
    /// Exact, when each cluster is one pair.
    Mcnemar,
    /// Exact, over every assignment of signs to the clusters.
    Permutation,
    /// Over seeded random assignments, when there are too many.
    SampledPermutation,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Test {
    pub kind: TestKind,
    /// Two-sided.
    pub p: f64,
}

impl Sample {
    /// Of no difference, given paired differences. None when there is no pair.
    pub fn sign_flip_test(&self) -> Option<Test> {
        self.mean()?;
        let largest = self.clusters.iter().map(|it| it.sum.abs()).fold(0.0, f64::max);
        let slack = largest * 1e-9;
        let sums: Vec<f64> =
            self.clusters.iter().map(|it| it.sum).filter(|it| it.abs() > slack).collect();
        let (observed, count) = (sums.iter().sum::<f64>().abs() - slack, sums.len());

        if sums.iter().all(|sum| largest - sum.abs() <= slack) {
            let heads = sums.iter().filter(|sum| **sum > 0.0).count() as u64;
            let are_pairs = self.clusters.iter().all(|cluster| cluster.size == 1);
            let kind = if are_pairs { TestKind::Mcnemar } else { TestKind::Permutation };
            return Some(Test { kind, p: sign_p_value(heads, count as u64 - heads) });
        }
        let is_extreme = |is_flipped: &mut dyn FnMut(usize) -> bool| {
            let signed =
                sums.iter().enumerate().map(|(at, sum)| if is_flipped(at) { -sum } else { *sum });
            signed.sum::<f64>().abs() >= observed
        };
        let total: f64 = sums.iter().map(|sum| sum.abs()).sum();
        let (kind, p) = if sums.iter().all(|sum| sum.fract() == 0.0)
            && total * count as f64 <= MOST_CONVOLVED
        {
            (TestKind::Permutation, convolved(&sums, observed))
        } else if count <= MOST_ENUMERATED {
            let all = 1u32 << count;
            let extreme = (0..all).filter(|signs| is_extreme(&mut |at| signs >> at & 1 == 1));
            (TestKind::Permutation, extreme.count() as f64 / f64::from(all))
        } else {
            let mut random = ChaCha8Rng::seed_from_u64(1);
            let extreme = (0..DRAWS).filter(|_| is_extreme(&mut |_| random.random())).count();
            (TestKind::SampledPermutation, (extreme as f64 + 1.0) / f64::from(DRAWS + 1))
        };
        Some(Test { kind, p: p.min(1.0) })
    }
}

/// For whole sums: the chance of each total of those that come out positive.
fn convolved(sums: &[f64], observed: f64) -> f64 {
    let mut chances = vec![1.0];
    for size in sums.iter().map(|sum| sum.abs() as usize) {
        chances.resize(chances.len() + size, 0.0);
        for at in (0..chances.len()).rev() {
            chances[at] = (chances[at] + at.checked_sub(size).map_or(0.0, |it| chances[it])) / 2.0;
        }
    }
    let total = (chances.len() - 1) as f64;
    let is_extreme = |positive: usize| (2.0 * positive as f64 - total).abs() >= observed;
    chances.iter().enumerate().filter(|(at, _)| is_extreme(*at)).map(|(_, chance)| chance).sum()
}
