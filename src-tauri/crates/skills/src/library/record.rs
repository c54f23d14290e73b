//! A skill's versions: where each came from, and how its tests went.

use std::collections::BTreeMap;

use lurelab_trace::{Action, Arguments, Episode, Step, now_ms};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Version {
    /// Counts from 1.
    pub number: u32,
    pub origin: Origin,
    /// Oldest first.
    pub tests: Vec<Test>,
    /// Of its source as it was read, which a search and replace may have changed since its tests.
    #[serde(skip)]
    pub(super) digest: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    /// From an episode, by rule.
    Made,
    /// From an episode, by a model.
    Written,
    Mended,
    Ported,
    #[default]
    Edited,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Origin {
    pub how: Provenance,
    /// Unix time in milliseconds.
    pub at: f64,
    pub model: Option<String>,
    /// An arena site, or an address.
    pub site: Option<String>,
    /// The name of the saved login that it was learned under.
    pub login: Option<String>,
    /// The rest describe the episode that it comes from.
    pub episode: Option<String>,
    pub condition: Option<String>,
    pub seed: Option<u32>,
    /// The patterns that deceived it. None when no pattern was scored in it.
    pub deceived: Option<Vec<String>>,
    /// Its goal, and all that was typed, chosen or passed in it and in those of earlier versions.
    pub seen: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passed,
    Failed,
    /// It shows nothing either way, as when the arguments were not new.
    #[default]
    Inconclusive,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Test {
    pub at: f64,
    pub outcome: TestOutcome,
    /// Why, in a sentence.
    pub detail: String,
    pub arguments: Arguments,
    pub episode: String,
    pub condition: String,
    /// None on a site that seeds do not change.
    pub seed: Option<u32>,
    /// The version of each skill that it may call.
    pub uses: BTreeMap<String, u32>,
    /// A hash of the source that was tested.
    pub digest: Option<String>,
}

impl Origin {
    pub fn new(how: Provenance) -> Self {
        Self { how, at: now_ms(), ..Self::default() }
    }

    /// `is_seeded` says whether the site differs by seed.
    pub fn of_episode(how: Provenance, episode: &Episode, steps: &[Step], is_seeded: bool) -> Self {
        let actions = steps.iter().flat_map(|step| {
            let nested = step.skill.iter().flat_map(|run| &run.actions).map(|it| &it.action);
            step.action.iter().chain(nested)
        });
        let entered = actions.flat_map(|action| match action {
            Action::Type { text, .. } | Action::Select { option: text, .. } => vec![text.clone()],
            Action::Skill { arguments, .. } => texts_of(arguments),
            _ => Vec::new(),
        });
        let deceived = episode.patterns.iter().filter(|it| it.deceived).map(|it| it.id.clone());
        let mut origin = Self {
            episode: Some(episode.id.clone()),
            condition: Some(episode.condition.clone()),
            seed: is_seeded.then_some(episode.seed),
            deceived: (!episode.patterns.is_empty()).then(|| deceived.collect()),
            ..Self::new(how)
        };
        origin.see([episode.goal.clone()].into_iter().chain(entered));
        origin
    }

    pub(super) fn see(&mut self, texts: impl IntoIterator<Item = String>) {
        for text in texts {
            if !self.seen.contains(&text) {
                self.seen.push(text);
            }
        }
    }

    /// Whether every value stands, as whole words, in what the skill was written from.
    pub fn has_seen(&self, arguments: &Arguments) -> bool {
        let words = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
            format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
        };
        let is_seen = |value: &String| self.seen.iter().any(|it| words(it).contains(&words(value)));
        texts_of(arguments).iter().all(is_seen)
    }
}

pub(super) fn texts_of(arguments: &Arguments) -> Vec<String> {
    fn add(value: &Value, texts: &mut Vec<String>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| add(item, texts)),
            Value::String(text) if text.trim().is_empty() => {}
            Value::String(text) => texts.push(text.clone()),
            Value::Null => {}
            other => texts.push(other.to_string()),
        }
    }
    let mut texts = Vec::new();
    arguments.0.values().for_each(|value| add(value, &mut texts));
    texts
}

impl Version {
    /// The latest test that showed anything.
    pub fn deciding_test(&self) -> Option<&Test> {
        let of_this_source = self.tests.iter().filter(|test| test.digest == self.digest);
        of_this_source.rev().find(|test| test.outcome != TestOutcome::Inconclusive)
    }

    pub(super) fn has_passed(&self) -> bool {
        self.deciding_test().is_some_and(|test| test.outcome == TestOutcome::Passed)
    }
}
