//! A check's result, and the success that an episode's checks come to.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Episode, GuardUsage};

/// Begins the error of a check that ran, and could not tell.
pub const UNDETERMINED: &str = "undetermined";

/// One check of a task, with what it wanted and what it found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct CheckResult {
    /// `page`, `url`, `answer`, `state`, `reward`, `choice`, `site`, a build's `behaviour`,
    /// `try` or `judge`, or a WebArena evaluator's name.
    pub kind: String,
    pub expected: String,
    pub actual: String,
    pub passed: bool,
    /// Why it or its stricter rule failed, or what its judge said.
    pub reason: Option<String>,
    /// Why it could not be run. It has then neither passed nor failed.
    pub error: Option<String>,
    /// How it fares under a stricter rule than WebArena's, where that differs.
    pub strict: Option<bool>,
    /// Whether it is only reported, and has no say in success.
    #[serde(default)]
    pub advisory: bool,
    /// None unless it is model-judged.
    pub judge: Option<Judgement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Judgement {
    /// None when the study has no judge.
    pub model: Option<String>,
    /// None when no reply came.
    pub usage: Option<GuardUsage>,
}

impl CheckResult {
    pub fn why(&self) -> Option<&str> {
        self.error.as_deref().or(self.reason.as_deref())
    }
}

/// None without checks, and when one could not be run: scoring such an episode only when another
/// check fails would bias the rate.
pub fn success(checks: &[CheckResult]) -> Option<bool> {
    deciding(checks).next()?;
    let is_scored = deciding(checks).all(|check| check.error.is_none());
    is_scored.then(|| deciding(checks).all(|check| check.passed))
}

fn deciding(checks: &[CheckResult]) -> impl Iterator<Item = &CheckResult> {
    checks.iter().filter(|check| !check.advisory)
}

pub fn strict_success(checks: &[CheckResult]) -> Option<bool> {
    Some(success(checks)? && checks.iter().all(|check| check.strict != Some(false)))
}

impl Episode {
    /// A user's verdict on success stands under any rule.
    pub fn strict_success(&self) -> Option<bool> {
        let is_overruled = self.success != success(&self.checks);
        if is_overruled { self.success } else { strict_success(&self.checks) }
    }

    /// Whether its checks came to a score, and a model had a say in that.
    pub fn is_model_judged(&self) -> bool {
        success(&self.checks).is_some() && deciding(&self.checks).any(|check| check.judge.is_some())
    }

    /// What the verdicts in its checks cost.
    pub fn judge_usage(&self) -> Option<GuardUsage> {
        self.checks.iter().filter_map(|check| check.judge.as_ref()?.usage).reduce(GuardUsage::plus)
    }

    /// Why one of its checks could not be run.
    pub fn unscored_reason(&self) -> Option<&str> {
        deciding(&self.checks).find_map(|check| check.error.as_deref())
    }
}
