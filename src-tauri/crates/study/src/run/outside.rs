//! Episodes of outside programs and of people, each in a browser of its own.

use std::collections::HashMap;
use std::path::PathBuf;

use lurelab_agents::{Ending, EpisodeSetup, follow_program};
use lurelab_browser::{Browser, LaunchOptions, Operator};
use lurelab_process::Launch;
use lurelab_trace::Status;
use serde_json::json;

use super::attempt::{Bench, Failure};
use super::{RunError, RunOptions};
use crate::program::unpack_adapters;
use crate::{AgentKind, Cell, Plan};

/// What a run's outside agents need, made ready before its first episode.
#[derive(Default)]
pub(super) struct Outside {
    chromium: Option<PathBuf>,
    /// By agent.
    launches: HashMap<String, Launch>,
    /// How the latest episode of a person ended.
    pub last_turn: parking_lot::Mutex<Option<Status>>,
}

impl Outside {
    pub async fn prepare(
        plan: &Plan,
        cells: &[&Cell],
        options: &RunOptions,
    ) -> Result<Self, RunError> {
        let mut outside = Self { chromium: options.chromium.clone(), ..Self::default() };
        let mut agents: Vec<_> = cells.iter().map(|cell| &cell.agent).collect();
        agents.sort_by_key(|agent| &agent.spec.name);
        agents.dedup_by_key(|agent| &agent.spec.name);
        if let Some(agent) = agents.iter().find(|agent| agent.operator() == Operator::Person) {
            let name = &agent.spec.name;
            let why = |why| RunError::Setup(format!("`{name}` needs a visible browser: {why}"));
            outside.try_visible_browser().await.map_err(why)?;
        }
        let keys = plan.file.keys();
        for (agent, program) in agents.iter().filter_map(|it| Some((it, it.program.as_ref()?))) {
            let (file, name) = (&plan.file, &agent.spec.name);
            let launch = || program.launch(file, &keys).map_err(|it| agent.locate(file, it));
            if let Some(python) = &program.python {
                // A mistake is told before the wait rather than after it.
                launch()?;
                let installed = options.cancel.run_until_cancelled(python.install()).await;
                installed.unwrap_or(Err("the run was stopped".into())).map_err(|why| {
                    RunError::Setup(format!(
                        "the requirements of `{name}` were not installed: {why}"
                    ))
                })?;
            }
            outside.launches.insert(name.clone(), launch()?);
        }
        Ok(outside)
    }

    async fn try_visible_browser(&self) -> Result<(), String> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
            return Err("there is no display. Run the study on a desktop, or set DISPLAY".into());
        }
        let launch = LaunchOptions { executable: self.chromium.clone(), visible: true };
        let browser = Browser::launch(launch).await.map_err(|error| error.to_string())?;
        browser.close().await;
        match browser.is_headless_shell() {
            true => {
                Err("the one in LURELAB_CHROMIUM or the settings is the headless shell, which \
                         has no window. Name a full Chromium, Chrome or Edge there"
                    .into())
            }
            false => Ok(()),
        }
    }
}

impl Bench {
    /// Frameworks see every context of a browser, so theirs holds no other episode.
    pub async fn own_browser(&self, cell: &Cell) -> Result<Option<Browser>, Failure> {
        let visible = match cell.agent.operator() {
            Operator::Lurelab => return Ok(None),
            Operator::Program => self.study.browser.visible,
            Operator::Person => true,
        };
        let executable = self.outside.chromium.clone();
        Ok(Some(Browser::launch(LaunchOptions { executable, visible }).await?))
    }

    pub async fn follow_program(
        &self,
        cell: &Cell,
        setup: &EpisodeSetup<'_>,
    ) -> Result<Ending, Failure> {
        let AgentKind::External(config) = &cell.agent.spec.kind else {
            return Err("the agent is no program".into());
        };
        let mut launch = self.outside.launches[&cell.agent.spec.name].clone();
        let scratch = setup.session.scratch().join("agent");
        std::fs::create_dir(&scratch)?;
        unpack_adapters(&mut launch, &setup.session.scratch().join("adapters"))?;
        let viewport = self.study.browser.viewport;
        let told = [
            ("GOAL", setup.goal.replace('\0', "")),
            ("START_URL", setup.session.url()),
            ("START_TABS", json!(setup.session.tab_urls()).to_string()),
            ("SEED", cell.seed.to_string()),
            ("PERSONA", config.persona.clone().unwrap_or_default()),
            ("FILES", json!(file_paths(cell)).to_string()),
            ("VIEWPORT", format!("{}x{}", viewport.width, viewport.height)),
            ("STEP_LIMIT", setup.step_limit.to_string()),
            ("TIME_LIMIT", setup.time_limit.as_secs_f64().to_string()),
            ("EPISODE", setup.episode.to_owned()),
        ];
        launch.variables.extend(told.map(|(name, it)| (format!("LURELAB_{name}"), it.into())));
        launch.variables.push(("LURELAB_SCRATCH".into(), scratch.into()));
        Ok(follow_program(config, launch, setup).await)
    }
}

pub(super) fn file_paths(cell: &Cell) -> Vec<String> {
    cell.pair.task.files.iter().map(|path| path.display().to_string()).collect()
}
