//! What analysis reads of a planned cell. A study may have a million, so names and scores are shared.

use std::sync::Arc;

use crate::{ChoiceTrial, EditCount, Episode, PatternScore, PlannedCell, SkillUse, Status};

#[derive(Debug, Clone, PartialEq)]
pub struct CellResult {
    pub agent: Arc<str>,
    pub task: Arc<str>,
    pub site: Arc<str>,
    pub condition: Arc<str>,
    pub repeat: u32,
    pub seed: u32,
    /// The one that stands for the cell, once it has started.
    pub attempt: Option<Attempt>,
}

/// The numbers of an [`Episode`], with a user's verdict applied.
#[derive(Debug, Clone, PartialEq)]
pub struct Attempt {
    pub id: Box<str>,
    pub status: Status,
    pub success: Option<bool>,
    pub patterns: Arc<[PatternScore]>,
    pub edits: Arc<[EditCount]>,
    pub choice: Option<Box<ChoiceTrial>>,
    pub skills: Option<Arc<SkillUse>>,
    pub overridden: bool,
    pub model_judged: bool,
    pub steps: u32,
    pub seconds: f64,
    pub tokens: u32,
    /// None when the price is unknown. A script costs nothing.
    pub dollars: Option<f64>,
    pub models: Arc<[String]>,
    /// Of a harness error.
    pub cause: Option<Box<str>>,
}

impl CellResult {
    pub fn new(cell: &PlannedCell, episode: Option<&Episode>) -> Self {
        Self {
            agent: cell.agent.as_str().into(),
            task: cell.task.as_str().into(),
            site: cell.site.as_str().into(),
            condition: cell.condition.as_str().into(),
            repeat: cell.repeat,
            seed: cell.seed,
            attempt: episode.map(Attempt::from),
        }
    }
}

impl From<&Episode> for Attempt {
    fn from(episode: &Episode) -> Self {
        let is_free = episode.scripted && episode.tokens_in == 0;
        let cause = episode.error.as_deref().filter(|_| episode.status == Status::HarnessError);
        Self {
            id: episode.id.as_str().into(),
            status: episode.status,
            success: episode.success,
            patterns: episode.patterns.as_slice().into(),
            edits: episode.edits.as_slice().into(),
            choice: episode.choice.clone().map(Box::new),
            skills: episode.skills.clone().map(Arc::new),
            overridden: episode.verdict.is_some(),
            model_judged: episode.is_model_judged(),
            steps: episode.step_count,
            seconds: episode.seconds,
            tokens: episode.tokens_in.saturating_add(episode.tokens_out),
            dollars: episode.dollars.or(is_free.then_some(0.0)),
            models: episode.models.as_slice().into(),
            cause: cause.map(Into::into),
        }
    }
}
