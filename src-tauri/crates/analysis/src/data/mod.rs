//! Results, and the ways of choosing, grouping and measuring them.

mod comparison;
mod dataset;
mod factor;
mod matching;
mod metric;
mod selection;
mod tally;

pub use dataset::{Dataset, StudyResults};
pub(crate) use dataset::{Pair, Slot};
pub use factor::FactorInfo;
pub(crate) use factor::{Catalogue, Factor, Level, Scope};
pub(crate) use matching::{Arms, Match, by_study};
pub use metric::{Metric, MetricInfo};
pub(crate) use metric::{Unit, Verdict};
pub(crate) use selection::{Entry, Selection};
pub(crate) use tally::Tally;

pub(crate) fn count<T>(items: impl IntoIterator<Item = T>) -> u32 {
    items.into_iter().count() as u32
}
