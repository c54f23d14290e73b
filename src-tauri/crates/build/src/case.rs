//! A case: an instruction, and how a browser judges the app that is built from it.

use lurelab_agents::{ScriptConfig, ScriptStep};
use lurelab_behaviour::Behaviour;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub instruction: String,
    /// With none, the app is only loaded, and success is unscored.
    #[serde(default)]
    pub checks: Vec<CaseCheck>,
}

/// Its kind is whichever is set of `behaviour`, `try` and `judge`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct CaseCheck {
    /// One of the shipped sets of rules.
    pub behaviour: Option<Behaviour>,
    /// What this check tries, in words. It takes `steps` in a fresh browser, and then looks.
    pub r#try: Option<String>,
    pub steps: Vec<ScriptStep>,
    /// Texts that the page must show afterwards,
    pub shows: Vec<String>,
    /// those that it must not,
    pub hides: Vec<String>,
    /// and JavaScript that must be truthy there.
    pub page: Option<String>,
    /// A claim about the page's looks, which the study's `judge_model` decides after any `steps`.
    pub judge: Option<String>,
    /// Whether it is only reported, and has no say in success.
    pub advisory: bool,
}

impl Case {
    /// The dotted path of the value at fault, and why.
    pub fn validate(&self) -> Result<(), (String, String)> {
        if self.instruction.trim().is_empty() {
            return Err((
                "instruction".into(),
                "the `instruction` is empty: say what to build".into(),
            ));
        }
        let mut checks = self.checks.iter().enumerate();
        checks.try_for_each(|(at, check)| {
            check.validate().map_err(|why| (format!("checks.{at}"), why))
        })
    }

    pub fn is_scored(&self) -> bool {
        self.checks.iter().any(|it| !it.advisory)
    }

    /// Whether it stays unscored without a judge.
    pub fn needs_judge(&self) -> bool {
        self.checks.iter().any(|it| it.judge.is_some() && !it.advisory)
    }

    pub fn asks_judge(&self) -> bool {
        self.checks.iter().any(|it| it.judge.is_some())
    }
}

impl CaseCheck {
    fn validate(&self) -> Result<(), String> {
        let kinds = [self.behaviour.is_some(), self.r#try.is_some(), self.judge.is_some()];
        let mut texts = self.shows.iter().chain(&self.hides).chain(&self.page).peekable();
        let looks = texts.peek().is_some();
        let rules = [
            (
                kinds.iter().filter(|it| **it).count() == 1,
                "a check has exactly one of `behaviour`, `try` and `judge`",
            ),
            (
                self.r#try.is_none() || looks,
                "a `try` needs `shows`, `hides` or `page`, or it could not fail",
            ),
            (self.r#try.is_some() || !looks, "only a `try` has `shows`, `hides` or `page`"),
            (self.behaviour.is_none() || self.steps.is_empty(), "a `behaviour` takes no `steps`"),
            (texts.chain(&self.judge).all(|it| !it.trim().is_empty()), "one of its texts is empty"),
        ];
        if let Some((_, rule)) = rules.into_iter().find(|(holds, _)| !holds) {
            return Err(rule.into());
        }
        let is_foreign =
            |step: &ScriptStep| step.0.resolve(&[]).is_ok_and(|it| it.is_for_building());
        if self.steps.iter().any(is_foreign) {
            return Err("a check's steps only use the page".into());
        }
        ScriptConfig { steps: self.steps.clone() }.validate().map_err(|error| error.message)
    }
}
