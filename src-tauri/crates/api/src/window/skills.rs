//! The work on libraries of skills that the window starts.

use std::path::PathBuf;

use lurelab_learn::{Brief, Iteration, Job, Practice, Watcher};
use lurelab_skills::PythonLibrary;
use lurelab_study::{AgentSpec, StudyFile};
use serde::Deserialize;
use specta::Type;
use tokio_util::sync::CancellationToken;

use super::paths::{documents, typed_path};
use super::runs::Announcer;
use super::{OpenedStudy, Workbench};
use crate::{Made, Result};

#[derive(Debug, Clone, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SkillWork {
    Learn { iterations: u32 },
    Test(Practice),
    Port { python: String, functions: Vec<String> },
}

impl Watcher for Announcer {
    fn begun(&self) {
        Announcer::begun(self);
    }

    /// The window reads the progress itself.
    fn tell(&self, _: &Iteration) {}
}

fn path(typed: &str) -> Result<PathBuf> {
    typed_path(typed, &documents())
}

pub fn read_python_library(typed: &str) -> Result<PythonLibrary> {
    Ok(PythonLibrary::read(&path(typed)?)?)
}

impl Workbench {
    /// Returns the folder as it is listed.
    pub fn open_library(&self, typed: &str) -> Result<String> {
        Ok(self.workspace().open_library(&path(typed)?)?.folder().display().to_string())
    }

    pub fn make_skill(&self, episode: &str, folder: &str, name: &str, save: bool) -> Result<Made> {
        self.workspace().make_skill(episode, &path(folder)?, Some(name), save)
    }

    /// `base` names a study of the workspace, whose tasks and conditions it takes.
    pub fn comparison_study(
        &self,
        folder: &str,
        agent: AgentSpec,
        base: Option<&str>,
    ) -> Result<OpenedStudy> {
        let workspace = self.workspace();
        let base = base.map(|name| workspace.stored_file(name)).transpose()?;
        let dir = base.as_ref().map_or_else(documents, |file| file.dir.clone());
        let study =
            workspace.comparison_study(&path(folder)?, agent, base.map(|file| file.study))?;
        Ok(StudyFile::new(study, dir).into())
    }

    /// Returns the name of its study once it has begun.
    pub async fn work_on_skills(
        &self,
        folder: String,
        mut brief: Brief,
        work: SkillWork,
    ) -> Result<String> {
        if brief.dir.is_empty() {
            brief.dir = documents().display().to_string();
        }
        let (workspace, cancel, folder) =
            (self.workspace(), CancellationToken::new(), path(&folder)?);
        let token = cancel.clone();
        let job = match work {
            SkillWork::Learn { iterations } => Job::Learn { iterations },
            SkillWork::Test(practice) => Job::Test(practice),
            SkillWork::Port { python, functions } => {
                let planning = move |it: &Self| {
                    it.workspace().plan_porting((&folder, &path(&python)?), brief, functions, token)
                };
                let porting = self.blocking(planning).await?;
                let study = porting.study.clone();
                let run = |announcer| async move {
                    workspace.port(porting, &announcer).await.map(|_| Vec::new())
                };
                return self.launch(study, None, cancel, run).await;
            }
        };
        let lesson =
            self.blocking(move |it| it.workspace().plan_lesson(&folder, brief, job, token)).await?;
        let study = lesson.study.clone();
        let run = |announcer| async move {
            workspace.learn(lesson, &announcer).await.map(|_| Vec::new())
        };
        self.launch(study, None, cancel, run).await
    }
}
