//! Estimators, which know nothing of studies. `docs/statistics.md` gives each formula.

mod adjust;
mod combinations;
mod distributions;
mod flips;
mod least_squares;
mod power;
mod regression;
mod repeats;
mod sample;

pub use adjust::Correction;
pub use combinations::{Combination, LinearFit};
pub use flips::{Test, TestKind};
pub use power::Design as PowerDesign;
pub use regression::{Coefficient, Family, Fit, Grouping, Regression, Term};
pub use repeats::{pass_all, pass_any};
pub use sample::{Interval, Observation, Sample, wilson};

/// With fewer tasks, no permutation of them can reach p < 0.05, so results are about these tasks
/// alone, and episodes are taken as independent.
pub const ENOUGH_TASKS: usize = 6;
