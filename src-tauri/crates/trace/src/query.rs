//! Which of a study's episodes are wanted, and in what order.

use serde::{Deserialize, Serialize};
use specta::Type;

/// All that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct EpisodeQuery {
    pub attempts: Attempts,
    /// Words that begin words of the episode's text, and "phrases in quotes".
    pub search: String,
    pub agent: Option<String>,
    pub task: Option<String>,
    pub condition: Option<String>,
    pub tag: Option<String>,
    pub outcomes: Vec<OutcomeFilter>,
    /// Only among these, whichever studies they are of. Without a sort key, they come in this order.
    pub ids: Option<Vec<String>>,
    /// None is the order of the plan.
    pub sort: Option<SortKey>,
    pub descending: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Attempts {
    /// For each started cell of the current plan, the earliest valid attempt, else the latest.
    #[default]
    Standing,
    /// Those, and the ones that were run again by hand.
    WithExtra,
    /// Also the ones that failed and were replaced, and those of earlier plans.
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeFilter {
    Succeeded,
    Failed,
    Unscored,
    Deceived,
    Recovered,
    /// It has a user's verdict.
    Overridden,
    Noted,
    /// One of its edits matched nothing, or failed.
    EditMissed,
    Finished,
    StepLimit,
    TimeLimit,
    AgentError,
    HarnessError,
    Interrupted,
    Running,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum SortKey {
    Agent,
    Task,
    Condition,
    Outcome,
    Seed,
    Steps,
    Seconds,
    Dollars,
    Started,
}

/// The values that a study's episodes can be filtered by, besides its agents and conditions.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Facets {
    pub tasks: Vec<String>,
    pub tags: Vec<String>,
}
