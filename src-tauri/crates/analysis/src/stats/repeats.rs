//! Unbiased estimates, from one task's repeats, of what `k` fresh tries would give.

/// pass^k: the chance that all `k` succeed. None with fewer than `k` repeats.
pub fn pass_all(successes: u32, repeats: u32, k: u32) -> Option<f64> {
    let draw = |drawn| f64::from(successes.saturating_sub(drawn)) / f64::from(repeats - drawn);
    (1..=repeats).contains(&k).then(|| (0..k).map(draw).product())
}

/// pass@k: the chance that at least one does.
pub fn pass_any(successes: u32, repeats: u32, k: u32) -> Option<f64> {
    pass_all(repeats - successes, repeats, k).map(|all_fail| 1.0 - all_fail)
}
