//! The numbers behind each kind of figure.

mod cell;
mod cell_factors;
mod edit_tally;
mod effects;
mod estimate;
mod matrix;
mod matrix_notes;
mod model;
mod pairing;
mod pivot;
mod published;
mod skills;

pub use cell::Cell;
pub use cell_factors::Factors;
pub use edit_tally::EditTally;
pub(crate) use effects::{Effects, SIGNIFICANT};
pub(crate) use estimate::{Estimate, Point};
pub use matrix::{Group, Matrix, Row};
pub(crate) use model::Model;
pub(crate) use pivot::{Pivot, PivotCell};
pub(crate) use skills::{SkillEffects, SkillLine};

/// The words around a figure or a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Caption {
    pub title: String,
    /// How many episodes are behind it.
    pub coverage: String,
    /// Which intervals it has.
    pub key: String,
    pub notes: Vec<String>,
    /// What even a plain figure must say.
    pub musts: Vec<String>,
    /// The counts of what was left out, over all marks. A plain figure has this in place of each mark's.
    pub caveats: Option<String>,
}

impl Caption {
    /// All but the title, as sentences.
    pub fn sentences(&self) -> Vec<String> {
        let first = [format!("{}.", self.coverage), self.key.clone()];
        first
            .into_iter()
            .chain(self.musts.iter().chain(&self.caveats).chain(&self.notes).cloned())
            .collect()
    }
}
