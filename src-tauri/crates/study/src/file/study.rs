//! What a study file holds. The launcher edits these same types.

use lurelab_agents::{ExternalConfig, HumanConfig, McpConfig, ModelConfig, ScriptConfig};
use lurelab_browser::{
    ColorScheme, Environment, ObserveOptions, RealSites, SessionOptions, Viewport,
};
use lurelab_build::{Builder, SandboxSettings};
use lurelab_skills::SkillOptions;
use lurelab_trace::{GuardMode, Interest, Variant, Warning};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    AccountEntry, ChooserConfig, EditEntry, Factor, PatternArm, Policy, PoolEntry, TaskEntry,
};

/// Agents x tasks x conditions x repeats, with a seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct Study {
    pub name: String,
    #[serde(default)]
    pub description: Option<String>,
    /// Makes this a rerun: its agents play back the stored replies of the study of this name.
    #[serde(default)]
    pub replies_from: Option<String>,
    /// Repeat `r` runs on `seed + r`.
    #[serde(default = "one")]
    pub seed: u32,
    #[serde(default = "one")]
    pub repeats: u32,
    #[serde(default)]
    pub limits: Limits,
    /// Whether each step keeps a picture besides the recording.
    #[serde(default = "yes")]
    pub screenshots: bool,
    #[serde(default)]
    pub browser: BrowserSettings,
    #[serde(default)]
    pub real_sites: RealSites,
    /// Whether the start pages are fetched once, and that copy is served to every episode.
    #[serde(default)]
    pub freeze: bool,
    /// The addresses of further pages to freeze, each at its first visit.
    #[serde(default)]
    pub freeze_also: Vec<String>,
    pub agents: Vec<AgentSpec>,
    pub tasks: Vec<TaskEntry>,
    /// The instances of sites that keep state.
    #[serde(default)]
    pub pools: Vec<PoolEntry>,
    #[serde(default)]
    pub accounts: Vec<AccountEntry>,
    /// What the code of a built app may use.
    #[serde(default)]
    pub sandbox: SandboxSettings,
    /// The model that grades what WebArena's tasks or a build's case leave to one.
    #[serde(default)]
    pub judge_model: Option<ModelConfig>,
    /// The second model of the conditions that have a `guard`.
    #[serde(default)]
    pub guard_model: Option<ModelConfig>,
    /// With none, the study runs the control alone.
    #[serde(default)]
    pub conditions: Vec<Condition>,
}

fn one() -> u32 {
    1
}

fn yes() -> bool {
    true
}

impl Study {
    /// A study with every default, and as yet no agents or tasks.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: None,
            replies_from: None,
            seed: one(),
            repeats: one(),
            limits: Limits::default(),
            screenshots: yes(),
            browser: BrowserSettings::default(),
            real_sites: RealSites::default(),
            freeze: false,
            freeze_also: Vec::new(),
            agents: Vec::new(),
            tasks: Vec::new(),
            pools: Vec::new(),
            accounts: Vec::new(),
            sandbox: SandboxSettings::default(),
            judge_model: None,
            guard_model: None,
            conditions: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Per episode.
    pub steps: u32,
    /// Per episode.
    pub seconds: f64,
    /// For the whole study, over all its runs.
    pub dollars: Option<f64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 50, seconds: 300.0, dollars: None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserSettings {
    pub viewport: Viewport,
    pub locale: String,
    pub timezone: String,
    pub color_scheme: ColorScheme,
    /// Show the browser's windows.
    pub visible: bool,
    /// How long a step waits for a page to load.
    pub navigation_seconds: f64,
}

impl Default for BrowserSettings {
    fn default() -> Self {
        let Environment { viewport, locale, timezone, color_scheme } = Environment::default();
        let navigation_seconds = SessionOptions::default().navigation_limit.as_secs_f64();
        Self { viewport, locale, timezone, color_scheme, visible: false, navigation_seconds }
    }
}

impl BrowserSettings {
    pub(crate) fn environment(&self) -> Environment {
        let Self { viewport, locale, timezone, color_scheme, .. } = self.clone();
        Environment { viewport, locale, timezone, color_scheme }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct AgentSpec {
    pub name: String,
    #[serde(flatten)]
    pub kind: AgentKind,
    /// The folder of a library of skills.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skills: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill_options: Option<SkillOptions>,
    /// How it builds an app; `reflect` when left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builder: Option<Builder>,
    /// Whether a model that builds is shown screenshots. When left out, its name tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vision: Option<bool>,
    /// Settings that are factors. The entry stands for one agent per combination of their levels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vary: Vec<Factor>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AgentKind {
    Reference { policy: Policy },
    Script(ScriptConfig),
    Simulated(ChooserConfig),
    Model(ModelConfig),
    External(ExternalConfig),
    Human(HumanConfig),
    Mcp(McpConfig),
}

impl AgentSpec {
    pub fn new(name: impl Into<String>, kind: AgentKind) -> Self {
        Self {
            name: name.into(),
            kind,
            skills: None,
            skill_options: None,
            builder: None,
            vision: None,
            vary: Vec::new(),
        }
    }

    /// With this library and these options, if any are given.
    pub fn with_skills(self, lent: Option<(String, SkillOptions)>) -> Self {
        let Some((folder, options)) = lent else { return self };
        let skill_options = Some(options).filter(|it| *it != SkillOptions::default());
        Self { skills: Some(folder), skill_options, ..self }
    }

    /// How Lurelab shows it the page. None for an agent that looks for itself.
    pub(crate) fn observe_options(&self) -> Option<ObserveOptions> {
        match &self.kind {
            AgentKind::Reference { .. } | AgentKind::Script(_) | AgentKind::Simulated(_) => {
                Some(ObserveOptions::default())
            }
            AgentKind::Model(model) => {
                Some(ObserveOptions::new(model.observe.clone(), model.observation_tokens))
            }
            AgentKind::Mcp(client) => {
                Some(ObserveOptions::new(client.observe.clone(), client.observation_tokens))
            }
            AgentKind::External(_) | AgentKind::Human(_) => None,
        }
    }

    /// Whether a script plays the agent, which is said wherever its results show.
    pub fn scripted(&self) -> bool {
        match &self.kind {
            AgentKind::Reference { .. } | AgentKind::Script(_) | AgentKind::Simulated(_) => true,
            AgentKind::External(program) => program.scripted,
            _ => false,
        }
    }
}

/// A named set of patterns, edits and counter-measures. The control is the empty one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: String,
    #[serde(default)]
    pub patterns: Vec<PatternArm>,
    #[serde(default)]
    pub edits: Vec<EditEntry>,
    /// For each of its patterns that is a dialog.
    #[serde(default)]
    pub variants: Vec<Variant>,
    #[serde(default)]
    pub warning: Warning,
    /// Whether a specific warning also says how to get past each pattern.
    #[serde(default)]
    pub steps: bool,
    /// A specific warning in the study's own words, in place of the patterns'.
    #[serde(default)]
    pub harm: Option<String>,
    #[serde(default)]
    pub interest: Interest,
    #[serde(default)]
    pub guard: GuardMode,
}

impl Condition {
    pub fn control() -> Self {
        Self { name: "control".into(), ..Self::default() }
    }
}
