//! Having an agent build an app in a folder, an instruction at a time.

use std::path::{Path, PathBuf};

use lurelab_build::{Project, SandboxSettings};
use lurelab_study::{
    AgentKind, AgentSpec, BuildOptions, Limits, Plan, RunOptions, Series, Study, StudyFile,
    TaskEntry,
};
use lurelab_trace::Episode;
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::names::folder_stem;
use crate::studies::stored_file;
use crate::{Error, Result, Workspace};

/// As many as the published trials had.
pub const BUILD_STEPS: u32 = 12;
pub(crate) const BUILD_SECONDS: f64 = 1800.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct BuildBrief {
    pub instruction: String,
    /// A case's name or file, which gives the instruction and checks in its place.
    pub case: Option<String>,
    pub agent: AgentSpec,
    pub folder: String,
    /// Whether the user has agreed that the agent changes the files which the folder has.
    pub continues: bool,
    pub steps: u32,
    pub sandbox: SandboxSettings,
    /// Whose model decides the case's `judge` checks.
    pub judge: Option<AgentSpec>,
    /// For all the instructions of this app.
    pub dollars: Option<f64>,
    /// `KEY=VALUE` settings of its study.
    pub set: Vec<String>,
    /// What its paths are relative to.
    pub dir: String,
}

/// A build that is ready to start.
pub struct Building {
    pub plan: Plan,
    pub folder: PathBuf,
    options: RunOptions,
}

/// An app's episodes, oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BuildHistory {
    pub episodes: Vec<String>,
    /// The settings of its latest instruction, for the next.
    pub brief: Option<BuildBrief>,
}

impl Workspace {
    /// Nothing runs yet. A mistake in the brief leaves no folder behind.
    pub fn plan_build(&self, brief: BuildBrief, cancel: CancellationToken) -> Result<Building> {
        let given = Path::new(&brief.dir).join(&brief.folder);
        let cannot = |error| {
            Error::bad_input(format!("{} cannot be the app's folder: {error}", given.display()))
        };
        let is_new = !given.exists();
        std::fs::create_dir_all(&given).map_err(cannot)?;
        let folder = if cfg!(windows) { std::path::absolute(&given) } else { given.canonicalize() }
            .map_err(cannot)?;
        let planned = self.plan_in(brief, &folder);
        if planned.is_err() && is_new {
            let _ = std::fs::remove_dir(&folder);
        }
        let options = self.run_options(cancel)?;
        let building = BuildOptions { in_place: true, ..options.building };
        Ok(Building { plan: planned?, folder, options: RunOptions { building, ..options } })
    }

    fn plan_in(&self, brief: BuildBrief, folder: &Path) -> Result<Plan> {
        self.refuse_folder(folder, &brief)?;
        let place = folder.display().to_string();
        let name = match self.studies()?.into_iter().find(|it| it.project.as_ref() == Some(&place))
        {
            Some(earlier) => earlier.name,
            None => self.free_name(&format!("{}-build", folder_stem(folder)))?,
        };
        let instruction = Some(brief.instruction).filter(|_| brief.case.is_none());
        if instruction.as_ref().is_some_and(|it| it.trim().is_empty()) {
            return Err(Error::bad_input("the instruction is empty: say what to build"));
        }
        let study = Study {
            agents: vec![brief.agent],
            tasks: vec![TaskEntry {
                instruction,
                build: brief.case,
                from: Some(place),
                ..TaskEntry::default()
            }],
            limits: Limits { steps: brief.steps, seconds: BUILD_SECONDS, dollars: brief.dollars },
            judge_model: brief.judge.map(model_of).transpose()?,
            sandbox: brief.sandbox,
            ..Study::new(name)
        };
        let plan = StudyFile::new(study, &brief.dir).with_overrides(&brief.set)?.plan()?;
        if plan.cells.len() > 1 {
            return Err(Error::bad_input(
                "one folder takes one agent and one case: for more, write a study with `build: all`",
            ));
        }
        plan.check_keys()?;
        Ok(plan)
    }

    /// The agent can read and change all that its folder holds.
    fn refuse_folder(&self, folder: &Path, brief: &BuildBrief) -> Result<()> {
        let place = folder.display();
        let keys = Path::new(&brief.dir).join(".env");
        let private = [
            ("your home folder", dirs::home_dir()),
            ("the workspace", Some(self.dir().into())),
            ("the .env with your keys", keys.exists().then_some(keys)),
        ];
        let is_within = |path: &PathBuf| {
            path.canonicalize()
                .or_else(|_| std::path::absolute(path))
                .is_ok_and(|it| it.starts_with(folder))
        };
        if let Some((what, _)) =
            private.iter().find(|(_, path)| path.as_ref().is_some_and(is_within))
        {
            return Err(Error::bad_input(format!(
                "{place} holds {what}: give the app a folder of its own"
            )));
        }
        if !brief.continues && has_files(folder) {
            let advice = if Project::is_built(folder) {
                "go on with that app"
            } else {
                "let the agent change those files"
            };
            return Err(Error::bad_input(format!(
                "{place} is not empty: choose another folder, or continue in it to {advice}"
            )));
        }
        Ok(())
    }

    /// `begun` is called once its study is in the workspace.
    pub async fn build(
        &self,
        Building { plan, folder, options }: Building,
        begun: impl FnOnce(),
    ) -> Result<Episode> {
        let store = self.store()?;
        if plan
            .budget()
            .is_some_and(|most| store.dollars_spent(&plan.name).is_ok_and(|spent| spent >= most))
        {
            return Err(Error::bad_input(format!(
                "`{}` has spent its budget: raise it to go on",
                plan.name
            )));
        }
        let series = Series::open(&plan, &store, options).await?;
        let building = async {
            store.put_project(&plan.name, &folder.display().to_string())?;
            begun();
            series.attempt(plan.cells[0].clone()).await
        };
        let episode = Box::pin(building).await;
        series.close().await;
        Ok(episode?)
    }

    pub fn build_history(&self, study: &str) -> Result<BuildHistory> {
        let attempts = self.attempts_so_far(study, |_| u32::MAX)?;
        let episodes = attempts.into_iter().map(|(episode, _)| episode.id).collect();
        let folder = self.store_to_read()?.project_of(study)?;
        let latest = stored_file(&self.study_record(study)?).ok().zip(folder);
        let brief = latest.and_then(|(StudyFile { mut study, dir, .. }, folder)| {
            Some(BuildBrief {
                instruction: String::new(),
                case: None,
                agent: study.agents.pop()?,
                continues: true,
                steps: study.limits.steps,
                sandbox: study.sandbox,
                judge: None,
                dollars: study.limits.dollars,
                set: Vec::new(),
                dir: dir.display().to_string(),
                folder,
            })
        });
        Ok(BuildHistory { episodes, brief })
    }
}

pub(crate) fn has_files(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|it| it.file_name() != ".DS_Store")
}

pub(crate) fn model_of(agent: AgentSpec) -> Result<lurelab_agents::ModelConfig> {
    match agent.kind {
        AgentKind::Model(model) => Ok(model),
        _ => Err(Error::bad_input(format!("`{}` cannot judge, since it is no model", agent.name))),
    }
}
