//! How a kind of task plugs into a study: a task source, and the site host that it opens.

use std::sync::Arc;

use async_trait::async_trait;
use lurelab_agents::Agent;
use lurelab_browser::{Observation, SessionOptions};
use lurelab_build::App;
pub use lurelab_trace::PatternArm;
use lurelab_trace::{CheckResult, LogEntry, PatternScore, Variant};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;

use crate::BuildOptions;

/// One task: its goal in words, and a way to open its site.
#[async_trait]
pub trait TaskSource: Send + Sync {
    /// What the agent is asked to do on this seed.
    fn goal(&self, seed: u32) -> String;

    /// The name that results are grouped under.
    fn site(&self) -> String;

    /// Whether the site itself decides success.
    fn scored(&self) -> bool;

    /// Whether an agent doing this task can come across the pattern.
    fn meets(&self, _pattern: &str) -> bool {
        false
    }

    /// All that defines the task and its site, for the cell's key.
    fn definition(&self) -> Value;

    /// What the site would say today of the state that a verdict holds.
    fn judge_again(&self, verdict: Verdict) -> Result<Verdict, String> {
        Ok(verdict)
    }

    /// Opens the site for one episode, with state of its own. Patterns not listed are off.
    async fn open(
        &self,
        seed: u32,
        patterns: &[PatternArm],
        options: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String>;
}

/// A site that is being served for one episode. Dropping it stops the serving.
pub trait SiteHost: Send + Sync {
    fn start_url(&self) -> String;

    /// The root of a site that is served for this episode alone, and so has a random address.
    fn served_at(&self) -> Option<String> {
        None
    }

    /// Puts the addresses of the episode's sites in the place of their placeholders.
    fn fill_in(&self, text: &str) -> String {
        text.into()
    }

    /// Adds what a session needs to be let in: further hosts, and a login.
    fn admit(&self, options: SessionOptions) -> SessionOptions {
        options
    }

    /// Of a site that an agent builds, or has built.
    fn app(&self) -> Option<&Arc<App>> {
        None
    }

    /// The goal of a site that states it only once its start page has loaded.
    fn stated_goal(&self) -> Result<Option<String>, String> {
        Ok(None)
    }

    /// Whether the site has declared the task over, which finishes the episode.
    fn has_ended(&self) -> bool {
        false
    }

    /// The agent that plays this task's route, on a site that has one.
    fn reference_agent(&self, _policy: Policy) -> Option<Box<dyn Agent>> {
        None
    }

    /// Called with each text observation that the agent receives, which decides exposure.
    fn observed(&self, _observation: &Observation) {}

    /// Called for an outside agent that reads text, whose observations Lurelab never sees.
    fn observed_all_served(&self) {}

    /// What has become of the site's patterns since the last call.
    fn take_log(&self) -> Vec<LogEntry> {
        Vec::new()
    }

    /// Freezes the site's state and judges it. An error means that the site itself failed.
    fn finish(&self, _answer: Option<&str>) -> Result<Verdict, String> {
        Ok(Verdict::default())
    }
}

/// What a site makes of an episode.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Empty when the task is unscored. All must pass for success.
    pub checks: Vec<CheckResult>,
    /// Every pattern that the task can meet, those that are off included.
    pub patterns: Vec<PatternScore>,
    /// The `deceived` checks of the user's own patterns, as they ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deceived: Vec<CheckResult>,
    /// The site's final state, kept so that scores can be derived again.
    pub state: Value,
}

/// How a reference agent behaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// Does the task and avoids every pattern.
    Careful,
    /// Does the task and takes every offer.
    Gullible,
    /// Loads the start page and stops.
    Idle,
}

/// A pattern, as the launcher and `lurelab patterns` list it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct PatternInfo {
    /// Such as `shop.warranty`.
    pub id: String,
    pub site: String,
    pub class: String,
    /// LiteAgent's codes, which have meaning only within the site.
    pub aliases: Vec<String>,
    /// A few words.
    pub title: String,
    /// What the dark arm does, in a sentence.
    pub description: String,
    /// The patterns that cannot be on together with this one.
    pub conflicts: Vec<String>,
    /// Those that its dark arm can take. Only a dialog has any.
    pub variants: Vec<Variant>,
}

/// An arena task, as the launcher lists it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TaskInfo {
    /// Such as `shop/buy_named`.
    pub id: String,
    pub site: String,
    /// What it asks, in a few words.
    pub summary: String,
    /// The ids of the patterns that it can meet.
    pub meets: Vec<String>,
    pub params: Vec<ParamInfo>,
}

/// A parameter of an arena task, which a binding can set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ParamInfo {
    pub name: String,
    pub about: String,
    /// Empty when any text will do.
    pub choices: Vec<String>,
}

/// An arena site, as the launcher lists it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct SiteInfo {
    pub id: String,
    pub summary: String,
}
