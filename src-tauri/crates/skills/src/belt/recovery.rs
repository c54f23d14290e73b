//! Asking a model for a locator in place of one that failed. The skill's source is never changed.

use lurelab_agents::{Advice, Adviser, HarnessFailure, Question};
use lurelab_trace::{Arguments, SourceLine};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(super) const TRIES: usize = 5;
pub(super) const SYSTEM: &str = "A locator in a browser script has failed. Say which element of the \
    page the marked line means: `element` is its ref, such as e12, or null if the page has no such \
    element. `locator` is an expression that matches that element and no other, such as \
    page.getByRole(\"button\", { name: \"Save\", exact: true }). Use getByRole, getByText, getByLabel, \
    filter and nth only: no CSS, no variable and no action.";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Replacement {
    pub element: Option<String>,
    #[serde(default)]
    pub locator: Option<String>,
}

pub(super) struct Failure<'a> {
    pub source: &'a str,
    pub at: &'a SourceLine,
    pub arguments: &'a Arguments,
    pub verb: &'a str,
    pub error: &'a str,
    /// Earlier replacements, each with what was wrong with it.
    pub rejected: &'a [String],
}

impl Failure<'_> {
    pub async fn ask(
        &self,
        adviser: &Adviser,
        page: &str,
    ) -> Result<Advice<Replacement>, HarnessFailure> {
        let Self { source, at, arguments, verb, error, rejected } = self;
        let mark =
            |(line, text)| format!("{}{text}\n", if line == at.line { ">>> " } else { "    " });
        let marked: String = (1..).zip(source.lines()).map(mark).collect();
        let tried: String = rejected.iter().map(|it| format!("Not accepted: {it}\n")).collect();
        let text_or_null = json!({"anyOf": [{"type": "string"}, {"type": "null"}]});
        let question = Question {
            system: SYSTEM,
            lead: format!(
                "{marked}\nIts arguments: {arguments}\nIt tried to {verb}, and failed: {error}\n{tried}\nThe page now:"
            ),
            subject: page,
            pictures: Vec::new(),
            properties: json!({"element": text_or_null, "locator": text_or_null}),
        };
        adviser.ask_once(&question).await
    }
}
