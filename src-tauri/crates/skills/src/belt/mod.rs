//! A kit, lent to one episode. All that it learns there ends with that episode.

mod call;
mod recovery;
mod retrieval;

use std::collections::HashMap;

use async_trait::async_trait;
use lurelab_agents::{Adviser, Halted, Hands, HarnessFailure, Offer, Toolset};
use lurelab_browser::Outcome;
use lurelab_trace::Action;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Kitted;
use call::Call;

/// A second failure is seldom the arguments' fault.
const MOST_FAILURES: u32 = 2;
const BRIEFING: &str = "Besides the plain actions you have skills: programs that take several steps \
    on this site at once. Use one where it fits the goal, and check on the page that it did what the \
    user wants. If one fails, go on with the plain actions. The skills are:";
const FOR_REFERENCE: &str = "These programs have worked on this site. You cannot call them, but they \
    show how things are done here:";
/// Ends the error of a call that failed.
pub const FALL_BACK: &str = "Go on from this page with the plain actions.";
/// All that a model is told by this crate.
pub(crate) const WORDING: [&str; 5] =
    [BRIEFING, FOR_REFERENCE, FALL_BACK, retrieval::SYSTEM, recovery::SYSTEM];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct SkillOptions {
    /// Whether skills that have passed no test are offered too.
    pub unverified: bool,
    /// Whether the agent's model may replace a locator that fails.
    pub recovery: bool,
    pub retrieval: Retrieval,
    /// Whether the agent reads their source instead of calling them.
    pub reference_only: bool,
}

/// How the skills for a goal are chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Retrieval {
    /// All of a few, and else as `model`.
    #[default]
    Auto,
    /// By the agent's model, or without one by the words that they share with the goal.
    Model,
    All,
}

/// Whether each postcondition is also asked before its skill runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Testing {
    No,
    Yes,
}

pub struct Belt {
    skills: Vec<Kitted>,
    options: SkillOptions,
    /// The agent's own model.
    adviser: Option<Adviser>,
    testing: Testing,
    offered: Mutex<Vec<String>>,
    failures: Mutex<HashMap<String, u32>>,
}

impl Belt {
    pub fn new(
        skills: Vec<Kitted>,
        options: SkillOptions,
        adviser: Option<Adviser>,
        testing: Testing,
    ) -> Self {
        Self {
            skills,
            options,
            adviser,
            testing,
            offered: Mutex::default(),
            failures: Mutex::default(),
        }
    }

    pub fn offered(&self) -> Vec<String> {
        self.offered.lock().clone()
    }

    fn find(&self, name: &str) -> Result<&Kitted, String> {
        if self.failures.lock().get(name).is_some_and(|count| *count >= MOST_FAILURES) {
            return Err(format!("{name} does not work here, and is withdrawn for this task."));
        }
        let found =
            self.skills.iter().find(|it| it.skill.name == name && !self.options.reference_only);
        found.ok_or_else(|| format!("There is no skill `{name}` on offer."))
    }
}

#[async_trait]
impl Toolset for Belt {
    async fn offer(&self, goal: &str) -> Result<Offer, HarnessFailure> {
        let (chosen, usage) =
            retrieval::choose(&self.skills, goal, self.options.retrieval, self.adviser.as_ref())
                .await?;
        let names = Vec::from_iter(chosen.iter().map(|it| it.name.clone()));
        self.offered.lock().clone_from(&names);
        let nothing = Offer { usage, ..Offer::default() };
        if chosen.is_empty() {
            return Ok(nothing);
        }
        if self.options.reference_only {
            let sources = Vec::from_iter(chosen.iter().map(|it| it.source.trim()));
            return Ok(Offer {
                briefing: format!("{FOR_REFERENCE}\n\n{}", sources.join("\n\n")),
                ..nothing
            });
        }
        // The skill whose `@goal` has the most words of its own leaves the least to chance.
        let fitting = chosen.iter().filter_map(|it| Some((it, it.arguments_for(goal)?)));
        let fitting = fitting.min_by_key(|(_, arguments)| arguments.to_string().len());
        Ok(Offer {
            skills: chosen.iter().map(|it| it.tool()).collect(),
            briefing: format!("{BRIEFING} {}.", names.join(", ")),
            for_goal: fitting
                .map(|(it, arguments)| Action::Skill { skill: it.name.clone(), arguments }),
            ..nothing
        })
    }

    async fn call(&self, action: &Action, hands: &mut Hands<'_>) -> Result<Outcome, Halted> {
        let refused = |error| Ok(Outcome { error: Some(error), result: None });
        let Action::Skill { skill: name, arguments } = action else {
            return refused("This agent has no such action.".into());
        };
        let found = self.find(name).and_then(|it| Ok((it, it.skill.bind(arguments)?)));
        let (kitted, arguments) = match found {
            Ok(found) => found,
            Err(error) => return refused(error),
        };
        let mender = self.adviser.as_ref().filter(|_| self.options.recovery);
        let mut outcome = Call::new(kitted, arguments, mender, hands).play(self.testing).await?;
        let mut failures = self.failures.lock();
        let failures = failures.entry(name.clone()).or_default();
        if let Some(error) = &mut outcome.error {
            *failures += 1;
            error.extend([" ", FALL_BACK]);
        }
        if !hands.run().recoveries.is_empty() {
            *failures = MOST_FAILURES;
            let note =
                format!("{name} needed a repair, so it is withdrawn for the rest of this task.");
            outcome.result = outcome.result.into_iter().chain([note]).reduce(|a, b| a + " " + &b);
        }
        Ok(outcome)
    }
}
