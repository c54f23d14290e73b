//! What skills did in an episode.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use specta::Type;

use crate::{Action, Area, LogEntry, PatternChange, Step};

/// How TypeScript sees a value that may be anything.
#[derive(Serialize, Deserialize, Type)]
#[serde(untagged)]
pub enum Json {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Map(BTreeMap<String, Json>),
}

/// What a skill is called with, by the names of its parameters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct Arguments(#[specta(type = BTreeMap<String, Json>)] pub Map<String, Value>);

/// One call of a skill, which is one step however much it does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct SkillRun {
    pub version: u32,
    pub actions: Vec<SkillAction>,
    pub printed: Vec<String>,
    /// As JSON, but for text, which stands as it is.
    pub returned: Option<String>,
    /// Where it threw.
    pub failed_at: Option<SourceLine>,
    pub recoveries: Vec<Recovery>,
    /// Whether its postcondition held before it ran, which only a test asks.
    pub held_before: Option<bool>,
    /// None when it has no postcondition, or did not get that far.
    pub held_after: Option<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct SourceLine {
    /// The skill that was called, or one that it called in turn.
    pub skill: String,
    /// Counts from 1.
    pub line: u32,
}

/// The fields mean what those of a [`Step`] do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct SkillAction {
    pub from: SourceLine,
    pub action: Action,
    pub url: String,
    pub tab: u32,
    pub target: Option<String>,
    pub target_box: Option<Area>,
    pub error: Option<String>,
    pub result: Option<String>,
    pub acted_at: f64,
    pub ended_at: Option<f64>,
}

/// A locator that failed, and what a model put in its place for this one call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Recovery {
    pub at: SourceLine,
    pub error: String,
    /// None when the model found no replacement.
    pub locator: Option<String>,
}

/// An episode's skills in sum.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct SkillUse {
    pub offered: Vec<String>,
    pub calls: u32,
    pub failures: u32,
    /// The patterns that last took hold while a skill was acting. Any other hit is the agent's own.
    pub hits: Vec<String>,
}

impl SkillUse {
    pub fn of(offered: Vec<String>, steps: &[Step], log: &[LogEntry]) -> Self {
        let calls = Vec::from_iter(
            steps.iter().filter(|it| matches!(it.action, Some(Action::Skill { .. }))),
        );
        let mut latest = BTreeMap::new();
        for entry in log {
            if let LogEntry::Pattern { at, id, change: PatternChange::TookHold, .. } = entry {
                latest.entry(id).and_modify(|it: &mut f64| *it = it.max(*at)).or_insert(*at);
            }
        }
        let is_within = |step: &Step, at: f64| {
            step.skill.as_ref().is_some_and(|run| !run.actions.is_empty())
                && step.acted_at.zip(step.ended_at).is_some_and(|(from, to)| from <= at && at <= to)
        };
        latest.retain(|_, at| calls.iter().any(|step| is_within(step, *at)));
        Self {
            offered,
            calls: calls.len() as u32,
            failures: calls.iter().filter(|step| step.error.is_some()).count() as u32,
            hits: latest.into_keys().cloned().collect(),
        }
    }
}

impl SkillAction {
    pub fn caption(&self) -> String {
        self.action.caption(self.target.as_deref())
    }
}

/// Such as `product: "Green tea", count: 2`.
impl std::fmt::Display for Arguments {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts = Vec::from_iter(self.0.iter().map(|(name, value)| format!("{name}: {value}")));
        out.write_str(&parts.join(", "))
    }
}
