//! A step: what the agent was shown, what it answered, what was done, what came of it.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Action, GuardReview, SkillRun, Work};

/// The hash that names a blob in the workspace.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct BlobId(pub String);

/// A part of the viewport, in CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Step {
    /// Counts from 1.
    pub n: u32,
    /// The current tab's address before the action.
    pub url: String,
    /// The text shown before the action.
    pub observation: String,
    /// None while the agent is deciding, or when its answer was unusable.
    pub action: Option<Action>,
    pub error: Option<String>,
    /// The element acted on, in words: `button "Add to cart"`.
    pub target: Option<String>,
    /// Where it was before the action. None when that was out of view, or is not known.
    pub target_box: Option<Area>,
    /// What the driver told the agent came of the action: a new tab, a download.
    pub result: Option<String>,
    pub reasoning: Option<String>,
    /// The recording's number for the tab that was observed.
    pub tab: u32,
    /// A JPEG of the page as it was observed.
    pub screenshot: Option<BlobId>,
    /// The exact bodies sent to the model and received from it.
    pub request: Option<BlobId>,
    pub reply: Option<BlobId>,
    /// The version of the model that answered, as its provider names it.
    pub model: Option<String>,
    pub tokens_in: u32,
    pub tokens_out: u32,
    /// The part of `tokens_in` that was read from a cache. None when it was not reported.
    pub tokens_cached: Option<u32>,
    /// The part of `tokens_in` that was written to a cache.
    pub tokens_cache_write: Option<u32>,
    /// The part of `tokens_out` that was reasoning.
    pub tokens_reasoning: Option<u32>,
    /// None when the price is unknown.
    pub dollars: Option<f64>,
    /// Seconds lost to the provider's rate limits and failed tries, which are not the agent's.
    pub waited: f64,
    /// None when the condition has no guard.
    pub guard: Option<GuardReview>,
    /// What the skill did, when the action is one.
    pub skill: Option<SkillRun>,
    /// None unless the agent builds.
    pub work: Option<Work>,
    /// Unix time in milliseconds, the clock of the recording: when the page was observed,
    pub observed_at: f64,
    /// when the agent had decided,
    pub acted_at: Option<f64>,
    /// and when the action had settled. None while the step is under way.
    pub ended_at: Option<f64>,
}
