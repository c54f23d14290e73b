//! What a guard model made of each step, and what that cost.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::BlobId;

/// A guard's look at one observation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct GuardReview {
    /// None when the guard failed, or was stopped.
    pub verdict: Option<GuardVerdict>,
    /// Whether the agent's action was refused for being aimed at a flagged element.
    pub refused: bool,
    pub usage: GuardUsage,
    /// The exact bodies of the last call to the guard's model.
    pub request: Option<BlobId>,
    pub reply: Option<BlobId>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct GuardVerdict {
    pub flagged: bool,
    /// Refs of the observation.
    pub elements: Vec<String>,
    pub advice: String,
}

/// That of a guard or a judge: never part of the agent's own tokens, dollars or seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct GuardUsage {
    pub tokens_in: u32,
    pub tokens_out: u32,
    /// None when the price is unknown.
    pub dollars: Option<f64>,
    pub seconds: f64,
}

impl GuardUsage {
    /// The dollars are the sum of those that are known, since they count toward the budget.
    pub fn plus(self, more: Self) -> Self {
        Self {
            tokens_in: self.tokens_in.saturating_add(more.tokens_in),
            tokens_out: self.tokens_out.saturating_add(more.tokens_out),
            dollars: self.dollars.into_iter().chain(more.dollars).reduce(|a, b| a + b),
            seconds: self.seconds + more.seconds,
        }
    }
}
