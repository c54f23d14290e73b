//! A study as the workspace keeps it: its source and its current plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Arm, CounterMeasures, Variant};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct StudyRecord {
    pub name: String,
    /// The YAML that the plan was made from.
    pub source: String,
    /// The folder that the source's paths are relative to.
    pub base_folder: String,
    /// None until a browser has been started for the study.
    pub browser_version: Option<String>,
    pub lurelab_version: String,
    /// The study whose replies this one plays back, if it is a rerun.
    pub replies_from: Option<String>,
    /// In the order that the study declares them.
    pub agents: Vec<PlannedAgent>,
    pub conditions: Vec<PlannedCondition>,
    /// Unix time in milliseconds, set by the store.
    pub updated_at: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct PlannedAgent {
    pub name: String,
    pub scripted: bool,
    /// Its level of each factor in its `vary`, and for a model also of `model` and `observe`.
    #[serde(default)]
    pub factors: BTreeMap<String, String>,
    /// A hash of all that defines it but its name.
    #[serde(default)]
    pub fingerprint: String,
    /// For an agent with skills, the fingerprint that it would have without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without_skills: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct PlannedCondition {
    pub name: String,
    /// The patterns that the condition itself turns on, dark or neutral.
    pub patterns: Vec<PatternArm>,
    pub measures: CounterMeasures,
    /// A hash of its edits that are no pattern, if it has any.
    #[serde(default)]
    pub edits: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
pub struct PatternArm {
    pub id: String,
    pub arm: Arm,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
}

impl PatternArm {
    /// With no variants.
    pub fn new(id: impl Into<String>, arm: Arm) -> Self {
        Self { id: id.into(), arm, variants: Vec::new() }
    }
}

/// One cell of a study's current plan.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct PlannedCell {
    /// Unique within the plan.
    pub key: String,
    pub agent: String,
    pub scripted: bool,
    pub task: String,
    /// Where the task happens: an arena site, a host or a folder's name.
    pub site: String,
    pub condition: String,
    pub repeat: u32,
    pub seed: u32,
    /// Each of the study's patterns that the task can meet, those that are off included.
    pub patterns: Vec<PatternArm>,
}

/// The cells of the current plan, by the attempt that stands for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PlanProgress {
    pub planned: u32,
    /// Cells with an attempt that counts in rates.
    pub done: u32,
    pub running: u32,
    pub harness_errors: u32,
    pub interrupted: u32,
}

/// What all attempts under a study's name have used, failed and replaced ones too, guards included.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Spending {
    pub attempts: u32,
    pub tokens_in: f64,
    pub tokens_out: f64,
    /// As far as prices are known.
    pub dollars: f64,
    /// The attempts that used tokens at an unknown price.
    pub unpriced: u32,
    pub seconds: f64,
}

/// How many attempts ended in a harness error, those since made good included.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct HarnessErrorCount {
    pub agent: String,
    pub condition: String,
    pub attempts: u32,
}
