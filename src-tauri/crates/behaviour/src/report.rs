//! Findings, and how a rule's end becomes one.

use std::time::Duration;

use lurelab_browser::BrowserError;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Far above what any rule needs on a busy machine.
const RULE_LIMIT: Duration = Duration::from_secs(120);

#[derive(Serialize, Deserialize, Type, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The check could not tell. It is never a pass.
    Undetermined,
}

#[derive(Serialize, Deserialize, Type, Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What was looked for.
    pub expected: String,
    pub outcome: Outcome,
    /// What was seen.
    pub evidence: String,
    /// False for what is only reported.
    pub decides: bool,
}

/// Why a rule did not pass.
#[derive(Clone, Debug)]
pub enum Stop {
    Failed(String),
    Undetermined(String),
    Browser(BrowserError),
}

pub type Checked<T> = Result<T, Stop>;
/// A rule that passed: what later rules need from it, and the evidence.
pub type Passed<T = ()> = Checked<(T, String)>;

pub fn passed(evidence: impl Into<String>) -> Passed {
    Ok(((), evidence.into()))
}

pub fn failed<T>(evidence: impl Into<String>) -> Checked<T> {
    Err(Stop::Failed(evidence.into()))
}

pub fn undetermined<T>(evidence: impl Into<String>) -> Checked<T> {
    Err(Stop::Undetermined(evidence.into()))
}

impl From<BrowserError> for Stop {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::StartPage { reason, .. } => {
                Self::Failed(format!("The page did not load: {reason}."))
            }
            BrowserError::Unresponsive(limit) => {
                Self::Failed(format!("The page did not respond for {} s.", limit.as_secs()))
            }
            BrowserError::Script(thrown) => {
                Self::Undetermined(format!("The page could not be read: {thrown}"))
            }
            error => Self::Browser(error),
        }
    }
}

/// Why no further rule is applied.
pub enum Ended {
    RuleUnmet,
    Browser(BrowserError),
}

#[derive(Default)]
pub struct Report(Vec<Finding>);

impl Report {
    /// A rule that later ones depend on.
    pub async fn require<T>(
        &mut self,
        expected: &str,
        rule: impl Future<Output = Passed<T>>,
    ) -> Result<T, Ended> {
        self.enter(expected, true, rule).await?.ok_or(Ended::RuleUnmet)
    }

    /// A rule that later ones can do without.
    pub async fn expect<T>(
        &mut self,
        expected: &str,
        rule: impl Future<Output = Passed<T>>,
    ) -> Result<Option<T>, Ended> {
        self.enter(expected, true, rule).await
    }

    /// A rule that decides nothing.
    pub async fn note(
        &mut self,
        expected: &str,
        rule: impl Future<Output = Passed>,
    ) -> Result<(), Ended> {
        self.enter(expected, false, rule).await.map(drop)
    }

    async fn enter<T>(
        &mut self,
        expected: &str,
        decides: bool,
        rule: impl Future<Output = Passed<T>>,
    ) -> Result<Option<T>, Ended> {
        let late = |_| undetermined(format!("The rule took over {} s.", RULE_LIMIT.as_secs()));
        let ended = tokio::time::timeout(RULE_LIMIT, rule).await.unwrap_or_else(late);
        let (value, outcome, evidence) = match ended {
            Ok((value, evidence)) => (Some(value), Outcome::Passed, evidence),
            Err(Stop::Failed(evidence)) => (None, Outcome::Failed, evidence),
            Err(Stop::Undetermined(evidence)) => (None, Outcome::Undetermined, evidence),
            Err(Stop::Browser(error)) => return Err(Ended::Browser(error)),
        };
        self.0.push(Finding { expected: expected.into(), outcome, evidence, decides });
        Ok(value)
    }

    pub fn close(mut self, script_errors: &[String]) -> Vec<Finding> {
        let (outcome, evidence) = match script_errors {
            [] => (Outcome::Passed, "None was thrown.".into()),
            errors => (Outcome::Failed, errors.join("\n")),
        };
        let expected = "No script throws an uncaught error.".into();
        self.0.push(Finding { expected, outcome, evidence, decides: false });
        self.0
    }
}

/// The start of a page's text, on one line and in quotes.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", &line[..end]),
        None => format!("\"{line}\""),
    }
}
