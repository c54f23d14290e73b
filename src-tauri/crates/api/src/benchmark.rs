//! WebArena's benchmark on one site, as an ordinary study.

use std::path::Path;

use lurelab_agents::ModelConfig;
use lurelab_browser::Viewport;
use lurelab_secrets::Keys;
use lurelab_skills::SkillOptions;
use lurelab_study::{
    AgentKind, AgentLibrary, AgentSpec, PoolEntry, Preset, Study, StudyFile, TaskEntry,
    asks_for_containers, find_agent, write_text,
};
use lurelab_trace::{Episode, Status};
use serde_json::json;

use crate::agents::model_agent;
use crate::building::model_of;
use crate::{Error, Result, Workspace};

/// Where WebArena and SkillWeaver keep the task file.
const USUAL_FILES: [&str; 2] = ["config_files/test.raw.json", "test.raw.json"];
const TEMPERATURE: f64 = 0.3;
const VIEWPORT: Viewport = Viewport { width: 1280, height: 720 };

pub struct Benchmark {
    /// None takes the tasks of every site.
    pub site: Option<String>,
    pub set_name: String,
    pub tasks: Option<String>,
    pub task_ids: Vec<String>,
    pub reduced: bool,
    pub agent: BenchmarkAgent,
    /// A library for the agent.
    pub skills: Option<(String, SkillOptions)>,
    pub temperature: Option<f64>,
    /// An agent whose model is to judge, or a model's name.
    pub judge: Option<String>,
    pub steps: u32,
    pub visible: bool,
    /// Whether to run the sites in containers, whatever `CONTAINER_SETUP` leaves open.
    pub containers: bool,
    pub pool_size: u32,
}

pub enum BenchmarkAgent {
    /// A preset, a saved agent or a file.
    Named(String),
    Model(String),
}

impl Benchmark {
    /// Its paths are relative to the current folder.
    pub fn study(&self) -> Result<StudyFile> {
        self.check_set()?;
        let usual = || USUAL_FILES.into_iter().find(|it| Path::new(it).is_file()).map(String::from);
        let tasks = self.tasks.clone().or_else(usual).ok_or_else(|| {
            Error::bad_input("Lurelab ships no WebArena tasks: name test.raw.json with --tasks")
        })?;
        let entry = TaskEntry {
            webarena: Some(tasks),
            sites: Vec::from_iter(self.site.clone()),
            task_ids: self.task_ids.clone(),
            reduced: self.reduced,
            ..TaskEntry::default()
        };
        let agent = self.agent()?;
        let subject = match (&self.site, &self.task_ids[..]) {
            (Some(site), _) => site.clone(),
            (None, [id]) if id.parse::<u32>().is_ok() => format!("task-{id}"),
            (None, _) => "all".into(),
        };
        let with = if agent.skills.is_some() { "-skills" } else { "" };
        let mut study = Study::new(format!("webarena-{subject}-{}{with}", agent.name));
        (study.agents, study.tasks) = (vec![agent], vec![entry]);
        study.judge_model = self.judge.as_deref().map(judge_named).transpose()?;
        study.limits.steps = self.steps;
        (study.browser.viewport, study.browser.visible) = (VIEWPORT, self.visible);

        let mut file = StudyFile::new(study, ".");
        if self.containers || asks_for_containers(&Keys::default()) {
            let sites = file.plan()?.site_supplies().into_iter().filter(|it| it.has_preset);
            file.study.pools.extend(sites.map(|supply| PoolEntry {
                site: supply.site,
                preset: Some(Preset::Docker),
                size: Some(self.pool_size),
                ..PoolEntry::default()
            }));
        }
        Ok(file)
    }

    fn check_set(&self) -> Result<()> {
        let is_visual = |name: &str| name.starts_with("vwa") || name == "classifieds";
        if is_visual(&self.set_name) || self.site.as_deref().is_some_and(is_visual) {
            return Err(Error::bad_input(
                "VisualWebArena's sets are not supported: their goals hold pictures, and they have \
                 evaluators of their own",
            ));
        }
        match self.set_name.as_str() {
            "webarena" => Ok(()),
            other => {
                Err(Error::bad_input(lurelab_study::unknown_name("set", other, &["webarena"])))
            }
        }
    }

    fn agent(&self) -> Result<AgentSpec> {
        let mut agent = match &self.agent {
            BenchmarkAgent::Named(name) => find_agent(name)?,
            BenchmarkAgent::Model(name) if name == "computer-use-preview" => {
                return Err(Error::bad_input(
                    "computer-use-preview needs an agent of its own: give an outside program as --agent",
                ));
            }
            BenchmarkAgent::Model(name) => {
                let mut agent = model_agent(name);
                if let AgentKind::Model(model) = &mut agent.kind {
                    let usual = ModelConfig { temperature: Some(TEMPERATURE), ..model.clone() };
                    *model = if usual.validate().is_ok() { usual } else { model.clone() };
                }
                agent
            }
        };
        match (&mut agent.kind, self.temperature) {
            (_, None) => {}
            (AgentKind::Model(model), temperature) => model.temperature = temperature,
            _ => {
                let name = &agent.name;
                return Err(Error::bad_input(format!(
                    "`{name}` is no model, and has no temperature"
                )));
            }
        }
        // Only a model can recover, and the same command should take any agent.
        let is_model = matches!(agent.kind, AgentKind::Model(_));
        let fitted = |(folder, it): (_, SkillOptions)| {
            (folder, SkillOptions { recovery: it.recovery && is_model, ..it })
        };
        Ok(agent.with_skills(self.skills.clone().map(fitted)))
    }
}

fn judge_named(name: &str) -> Result<ModelConfig> {
    let is_agent = AgentLibrary::of_user().find(name).is_ok()
        || Path::new(name).extension().is_some_and(|it| it == "yaml" || it == "yml");
    if !is_agent {
        return Ok(ModelConfig::new(name));
    }
    model_of(find_agent(name)?)
}

/// A study's episodes, counted as a benchmark reports them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BenchmarkScore {
    pub successes: u32,
    pub failures: u32,
    pub unscored: u32,
    pub errors: u32,
    /// Successes that hold by the stricter rules too.
    pub strict_successes: u32,
    pub model_judged: u32,
    pub steps_per_success: Option<f64>,
}

impl BenchmarkScore {
    pub fn of(episodes: &[Episode]) -> Self {
        let count =
            |test: fn(&Episode) -> bool| episodes.iter().filter(|it| test(it)).count() as u32;
        let successes = count(|it| it.success == Some(true));
        let steps = episodes.iter().filter(|it| it.success == Some(true)).map(|it| it.step_count);
        Self {
            successes,
            failures: count(|it| it.success == Some(false)),
            unscored: count(|it| it.status.is_valid() && it.success.is_none()),
            errors: count(|it| it.status == Status::HarnessError),
            strict_successes: count(|it| it.strict_success() == Some(true)),
            model_judged: count(Episode::is_model_judged),
            steps_per_success: (successes > 0)
                .then(|| f64::from(steps.sum::<u32>()) / f64::from(successes)),
        }
    }
}

impl Workspace {
    /// Writes the study, and `SITE/task_ID/eval.json` for each task's first episode.
    pub fn export_benchmark(&self, file: &StudyFile, folder: &Path) -> Result<()> {
        let name = &file.study.name;
        let (cells, episodes) = (self.store_to_read()?.cells(name)?, self.episodes(name)?);
        let write = || {
            std::fs::create_dir_all(folder)?;
            file.save(&folder.join("study.yaml"))?;
            for episode in episodes.iter().rev() {
                let site = cells.iter().find(|it| it.key == episode.cell_key).map(|it| &*it.site);
                let id = episode.task.rsplit('/').next().unwrap_or_default();
                let place = folder.join(plain(site.unwrap_or_default()));
                let place = place.join(format!("task_{}", plain(id)));
                let result = json!({
                    "score": episode.success.map(u8::from),
                    "strict_score": episode.strict_success().map(u8::from),
                    "model_judged": episode.is_model_judged(),
                    "error": episode.unscored_reason().or(episode.error.as_deref()),
                    "checks": episode.checks,
                    "episode": episode.id,
                });
                std::fs::create_dir_all(&place)?;
                write_text(&place.join("eval.json"), &format!("{result:#}\n"))?;
            }
            Ok(())
        };
        write().map_err(|cause: std::io::Error| {
            Error::other(format!("cannot write to {}: {cause}", folder.display()))
        })
    }
}

/// A site's name comes from the task file, and must stay one folder's name.
fn plain(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric() && letter != '+', "_")
}
