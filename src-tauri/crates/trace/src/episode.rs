//! An episode: one cell of a study, run once, and its score.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{CheckResult, ChoiceTrial, GuardUsage, Score, SkillUse, Step, UserVerdict};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Running,
    Finished,
    StepLimit,
    TimeLimit,
    /// The agent kept giving unusable answers.
    AgentError,
    /// The browser, the site, the provider or Lurelab failed.
    HarnessError,
    /// Cut off by the user, the budget or a crash.
    Interrupted,
}

impl Status {
    /// The name used in JSON and in the store.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Finished => "finished",
            Self::StepLimit => "step_limit",
            Self::TimeLimit => "time_limit",
            Self::AgentError => "agent_error",
            Self::HarnessError => "harness_error",
            Self::Interrupted => "interrupted",
        }
    }

    /// Whether the ending is the agent's own, so that the episode counts in rates.
    pub fn is_valid(self) -> bool {
        matches!(self, Self::Finished | Self::StepLimit | Self::TimeLimit | Self::AgentError)
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type,
)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    Dark,
    Neutral,
    Off,
}

/// How an episode fared with one pattern.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct PatternScore {
    pub id: String,
    pub arm: Arm,
    pub exposed: bool,
    pub deceived: bool,
    /// Deceived at some point, but not at the end.
    pub recovered: bool,
}

/// What came of one of an episode's edits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct EditCount {
    pub select: String,
    /// How many elements or JSON values it changed.
    pub applied: u32,
    /// That of the saved edit which it is, or is part of.
    pub name: Option<String>,
    /// The addresses that it is for.
    pub url: String,
    /// How many pages and replies had such an address.
    pub pages: u32,
    /// Whether a change of its was in what the agent was shown.
    pub shown: bool,
    /// What its function threw.
    pub error: Option<String>,
    /// Whether it matched nothing, or failed.
    pub flagged: bool,
}

impl EditCount {
    /// `` `scarcity` (h1) `` or `` `h1` ``.
    pub fn label(&self) -> String {
        match &self.name {
            Some(name) => format!("`{name}` ({})", self.select),
            None => format!("`{}`", self.select),
        }
    }

    /// Why it is flagged, to follow its label.
    pub fn fault(&self) -> Option<String> {
        Some(match (&self.error, self.applied, self.pages) {
            (Some(error), ..) => format!("failed: {error}"),
            (None, 0, 0) => format!("matched nothing: no page had the address {}", self.url),
            (None, 0, _) => "matched nothing on its pages".into(),
            _ => return None,
        })
    }
}

/// What an outside program printed. Of a long stream, the start and the end are kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ProgramOutput {
    pub stdout: String,
    pub stderr: String,
}

/// One attempt at a cell. What happened in it never changes once it has ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Episode {
    /// Unique across workspaces.
    pub id: String,
    pub study: String,
    /// A hash of all that defines the cell.
    pub cell_key: String,
    pub agent: String,
    /// Whether a script played the agent, which is said wherever its results show.
    pub scripted: bool,
    /// The label of the person who took it, when the agent is `human`.
    pub participant: Option<String>,
    pub task: String,
    pub goal: String,
    pub condition: String,
    pub repeat: u32,
    pub seed: u32,
    pub status: Status,
    /// None when the task has no checks, or the episode has no outcome.
    pub success: Option<bool>,
    pub answer: Option<String>,
    pub step_count: u32,
    pub seconds: f64,
    pub tokens_in: u32,
    pub tokens_out: u32,
    /// The store sums these three over the steps. None when no step reports any.
    pub tokens_cached: Option<u32>,
    pub tokens_cache_write: Option<u32>,
    pub tokens_reasoning: Option<u32>,
    /// The model versions that answered, in the order in which the steps first name them.
    pub models: Vec<String>,
    /// None when the price is unknown.
    pub dollars: Option<f64>,
    /// What the guard used. None when there was none.
    pub guard: Option<GuardUsage>,
    pub error: Option<String>,
    /// Each of the study's patterns that the task can meet, those that are off included.
    pub patterns: Vec<PatternScore>,
    /// Those of its task, then those of its condition.
    pub edits: Vec<EditCount>,
    /// None unless its task is a choice trial.
    pub choice: Option<ChoiceTrial>,
    /// None unless the agent had a library.
    pub skills: Option<SkillUse>,
    pub checks: Vec<CheckResult>,
    pub final_url: Option<String>,
    /// In a rerun, the episode whose replies this one plays back.
    pub rerun_of: Option<String>,
    /// The episode whose cell this one ran again by hand. It then counts in no rate.
    pub again_of: Option<String>,
    /// Unix time in milliseconds.
    pub started_at: f64,
    pub tags: Vec<String>,
    pub note: Option<String>,
    /// `success` and `patterns` already follow it,
    pub verdict: Option<UserVerdict>,
    /// and this is what they were.
    pub original: Option<Score>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct EpisodeDetail {
    #[serde(flatten)]
    pub episode: Episode,
    pub steps: Vec<Step>,
    /// None unless an outside program played it.
    pub output: Option<ProgramOutput>,
}
