//! Corrections for testing many things at once.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    /// Bounds the chance of any false finding.
    #[default]
    Holm,
    /// Benjamini and Hochberg's, which bounds the expected share of false findings.
    Bh,
}

impl Correction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Holm => "Holm",
            Self::Bh => "Benjamini–Hochberg",
        }
    }

    /// In the order given.
    pub fn adjust(self, p_values: &[f64]) -> Vec<f64> {
        let count = p_values.len();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
        let mut adjusted = vec![0.0; count];
        match self {
            Self::Holm => order.iter().enumerate().fold(0.0, |least: f64, (rank, &at)| {
                adjusted[at] = least.max(p_values[at] * (count - rank) as f64).min(1.0);
                adjusted[at]
            }),
            Self::Bh => order.iter().enumerate().rfold(1.0, |most: f64, (rank, &at)| {
                adjusted[at] = most.min(p_values[at] * count as f64 / (rank + 1) as f64);
                adjusted[at]
            }),
        };
        adjusted
    }
}
