//! What a user asks of learning or testing, and the cells that this comes to.

use std::collections::HashSet;
use std::path::Path;
use std::str::FromStr;

use lurelab_agents::{ModelConfig, ScriptConfig};
use lurelab_browser::{Manners, RealSites};
use lurelab_skills::Library;
use lurelab_study::{
    AgentKind, AgentSpec, Cell, Limits, PatternArm, Plan, Study, StudyFile, TaskEntry, arena,
    begins_with_placeholder, site_placeholder,
};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Schedule;
use crate::error::{Result, bad_input};

const MODEL_STEPS: u32 = 10;
const EPISODE_SECONDS: f64 = 600.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, rename = "LearningBrief")]
pub struct Brief {
    /// An arena site, a WebArena site, an address or a folder. A test may leave it to the skill.
    pub site: String,
    /// Proposes and attempts tasks, and invents arguments: a model, or in the arena a reference agent.
    pub agent: Option<AgentSpec>,
    /// Writes and mends skills. With no model here or as the agent, they are made by rule.
    pub writer: Option<AgentSpec>,
    /// Judges what the site's own checks do not.
    pub judge: Option<AgentSpec>,
    #[specta(type = String)]
    pub schedule: Schedule,
    pub recovery: bool,
    /// Whether a model chooses the skills for each task. If not, it is shown all.
    pub retrieval: bool,
    pub workers: u32,
    /// For each attempt; 10 for a model when left out.
    pub max_steps: Option<u32>,
    /// Whether only looking things up is proposed. When left out, that holds off this machine's network.
    pub live_site: Option<bool>,
    pub patterns: Vec<PatternArm>,
    /// Saved edits, by name or by path.
    pub edits: Vec<String>,
    pub seeds: Seeds,
    pub saved_login: Option<String>,
    /// The map to propose from; when left out, the workspace's latest of the site.
    pub map: Option<String>,
    pub dollars: Option<f64>,
    /// `KEY=VALUE` settings of its study.
    pub set: Vec<String>,
    /// What its paths are relative to.
    pub dir: String,
}

/// Both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Seeds {
    pub first: u32,
    pub last: u32,
}

/// A site as a user names it, made plain.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    task: TaskEntry,
}

impl Default for Brief {
    fn default() -> Self {
        Self {
            site: String::new(),
            agent: None,
            writer: None,
            judge: None,
            schedule: Schedule::default(),
            recovery: true,
            retrieval: true,
            workers: 1,
            max_steps: None,
            live_site: None,
            patterns: Vec::new(),
            edits: Vec::new(),
            // Far from those that a study takes unasked.
            seeds: Seeds { first: 1001, last: 2000 },
            saved_login: None,
            map: None,
            dollars: None,
            set: Vec::new(),
            dir: String::new(),
        }
    }
}

impl Seeds {
    /// From the `turn`th on, and round again.
    pub(crate) fn from(self, turn: u32) -> impl Iterator<Item = u32> {
        let count = u64::from(self.last - self.first) + 1;
        (0..count).map(move |more| self.first + ((u64::from(turn) + more) % count) as u32)
    }
}

impl FromStr for Seeds {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (first, last) = written
            .split_once(['-', '–'])
            .or(written.split_once(".."))
            .unwrap_or((written, written));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self { first, last }),
            _ => Err(format!("`{written}` is no range of seeds: write one such as 1001-2000")),
        }
    }
}

impl Site {
    pub fn new(written: &str, dir: &Path) -> Result<Self> {
        let written = written.trim();
        let placeholder =
            site_placeholder(written).or(begins_with_placeholder(written).then(|| written.into()));
        if placeholder.is_some() {
            return Ok(Self { task: TaskEntry { url: placeholder, ..TaskEntry::default() } });
        }
        // A bare word that names no host and no folder is a mistyped arena site.
        let is_word =
            written.chars().all(char::is_alphabetic) && !["", "localhost"].contains(&written);
        let is_arena = arena::is_site(written) || is_word && !dir.join(written).is_dir();
        let site = if is_arena { format!("arena:{written}") } else { written.into() };
        let mut task =
            lurelab_explore::Brief { site, dir: dir.display().to_string(), ..Default::default() }
                .task()?;
        let anchored = |folder: String| {
            dir.join(&folder).canonicalize().map_or(folder, |it| it.display().to_string())
        };
        task.folder = task.folder.map(anchored);
        Ok(Self { task })
    }

    pub fn arena(&self) -> Option<&str> {
        self.task.arena.as_deref()
    }

    /// As a library keeps it. A folder nearby is relative to the library, so the two can move together.
    pub fn name_in(&self, library: &Library) -> String {
        let TaskEntry { arena, url, folder, .. } = &self.task;
        let relative = folder.as_ref().map(|folder| {
            let from = library.folder().canonicalize().unwrap_or(library.folder().into());
            match pathdiff::diff_paths(folder, from).filter(|it| !it.starts_with("../../..")) {
                Some(path) => format!("./{}", path.display()).replace('\\', "/"),
                None => folder.clone(),
            }
        });
        arena.clone().or(url.clone()).or(relative).unwrap_or_default()
    }

    /// The ids of the tasks that the site checks itself.
    pub(crate) fn own_tasks(&self) -> Vec<String> {
        arena::tasks()
            .into_iter()
            .filter(|it| Some(&*it.site) == self.arena())
            .map(|it| it.id)
            .collect()
    }

    pub(crate) fn is_real(&self) -> bool {
        let url = self.task.url.as_ref().and_then(|url| url.parse().ok());
        url.is_some_and(|url| Manners::new(&RealSites::default()).is_real(&url))
    }

    /// A task that no check scores.
    pub(crate) fn task(&self, id: Option<&str>, goal: &str) -> TaskEntry {
        TaskEntry { id: id.map(Into::into), goal: Some(goal.into()), ..self.task.clone() }
    }
}

pub(crate) fn arena_task(id: &str) -> TaskEntry {
    TaskEntry { arena: Some(id.into()), ..TaskEntry::default() }
}

pub(crate) fn model_of(agent: &AgentSpec) -> Option<&ModelConfig> {
    match &agent.kind {
        AgentKind::Model(model) => Some(model),
        _ => None,
    }
}

impl Brief {
    pub(crate) fn check(&self) -> Result<()> {
        for (agent, may_be_reference) in
            [(&self.agent, true), (&self.writer, false), (&self.judge, false)]
        {
            let Some(agent @ AgentSpec { name, kind, .. }) = agent else { continue };
            match kind {
                _ if !agent.vary.is_empty() => {
                    return bad_input(format!(
                        "`{name}` varies its settings, and learning takes one agent"
                    ));
                }
                AgentKind::Model(model) if self.dollars.is_some() && !model.has_known_cost() => {
                    return bad_input(format!(
                        "the price of `{name}` is unknown, so no budget can hold: give it a `price`"
                    ));
                }
                AgentKind::Model(_) => {}
                AgentKind::Reference { .. } if may_be_reference => {}
                _ => {
                    return bad_input(format!(
                        "`{name}` is no model: name an agent of the kind `model`"
                    ));
                }
            }
        }
        let rules = [
            ((1..=32).contains(&self.workers), "there may be from 1 to 32 workers"),
            (self.seeds.first <= self.seeds.last, "the first seed comes after the last"),
            (self.max_steps != Some(0), "an attempt needs at least one step"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| bad_input(rule))
    }

    /// Fails on any mistake that would keep learning from starting.
    pub fn site_to_learn(&self) -> Result<Site> {
        self.check()?;
        let site = Site::new(&self.site, Path::new(&self.dir))?;
        match &self.agent {
            None => bad_input("learning needs an agent"),
            Some(agent) if model_of(agent).is_none() && site.arena().is_none() => {
                bad_input(format!(
                    "`{}` knows only the arena's tasks: on another site, learning takes a model",
                    agent.name
                ))
            }
            Some(_) => self
                .opening_plan("learning", &site)?
                .check_keys()
                .map(|()| site)
                .map_err(Into::into),
        }
    }

    /// What the study is stored as: every agent that may take part, on the site.
    pub(crate) fn opening_plan(&self, name: &str, site: &Site) -> Result<Plan> {
        let given = [&self.agent, &self.writer, &self.judge].into_iter().flatten().cloned();
        let (mut agents, mut names) =
            (Vec::from_iter(given.chain([Self::tester()])), HashSet::new());
        agents.retain(|it| names.insert(it.name.clone()));
        self.plan(name, agents, site.task(Some("learn"), "Learn skills."), self.seeds.first)
    }

    pub(crate) fn acting_model(&self) -> Option<&AgentSpec> {
        self.agent.as_ref().filter(|it| model_of(it).is_some())
    }

    pub(crate) fn writer(&self) -> Option<&AgentSpec> {
        self.writer.as_ref().or(self.acting_model())
    }

    pub(crate) fn judge(&self) -> Option<&AgentSpec> {
        self.judge.as_ref().or(self.acting_model())
    }

    /// What stands for the agent in a test that takes no model.
    pub(crate) fn tester() -> AgentSpec {
        AgentSpec::new("tester", AgentKind::Script(ScriptConfig::default()))
    }

    /// The agents on the task, under the brief's condition.
    fn plan(&self, name: &str, agents: Vec<AgentSpec>, task: TaskEntry, seed: u32) -> Result<Plan> {
        let (patterns, edits) = (self.patterns.clone(), self.edits.clone());
        let task = TaskEntry { login: self.saved_login.clone(), ..task };
        let study =
            lurelab_explore::Brief { patterns, edits, seed: Some(seed), ..Default::default() }
                .study_of(name, task);
        let usual = if self.acting_model().is_some() { MODEL_STEPS } else { study.limits.steps };
        let limits = Limits {
            steps: self.max_steps.unwrap_or(usual),
            seconds: EPISODE_SECONDS,
            dollars: self.dollars,
        };
        let agents = agents
            .into_iter()
            .map(|it| AgentSpec { skills: None, skill_options: None, ..it })
            .collect();
        Ok(StudyFile::new(Study { agents, limits, ..study }, &self.dir)
            .with_overrides(&self.set)?
            .plan()?)
    }

    pub(crate) fn cell(
        &self,
        name: &str,
        agent: &AgentSpec,
        task: TaskEntry,
        seed: u32,
    ) -> Result<Cell> {
        Ok(self.plan(name, vec![agent.clone()], task, seed)?.cells.swap_remove(0))
    }
}
