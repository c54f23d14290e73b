//! The builds that the window starts, and the apps that it serves.

use std::path::Path;

use lurelab_build::SandboxSettings;
use lurelab_study::{
    Condition, EditEntry, Limits, NamedCase, Study, StudyFile, TaskEntry, shipped_cases,
};
use serde::Serialize;
use specta::Type;
use tokio_util::sync::CancellationToken;

use super::paths::{documents, typed_path};
use super::runs::Announcer;
use super::{OpenedStudy, Workbench};
use crate::building::{BUILD_SECONDS, has_files};
use crate::names::{first_free, folder_stem};
use crate::{BUILD_STEPS, BuildBrief, Result};

/// What the form of a new build starts from.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BuildDefaults {
    pub cases: Vec<NamedCase>,
    pub steps: u32,
    pub sandbox: SandboxSettings,
    /// One that does not exist yet.
    pub folder: String,
    /// Why this machine has no sandbox, if it has none.
    pub unconfined: Option<String>,
}

pub async fn build_defaults() -> BuildDefaults {
    let apps = documents().join("lurelab-apps");
    let folder =
        apps.join(first_free("app", |name| apps.join(name).exists())).display().to_string();
    let unconfined = lurelab_build::find_sandbox().await.err();
    BuildDefaults {
        cases: shipped_cases(),
        steps: BUILD_STEPS,
        sandbox: SandboxSettings::default(),
        folder,
        unconfined,
    }
}

pub fn folder_has_files(typed: &str) -> bool {
    typed_path(typed, &documents()).is_ok_and(|it| has_files(&it))
}

impl Workbench {
    /// Returns the name of its study once it has begun.
    pub async fn start_build(&self, mut brief: BuildBrief) -> Result<String> {
        if brief.dir.is_empty() {
            brief.dir = documents().display().to_string();
        }
        brief.folder = typed_path(&brief.folder, &documents())?.display().to_string();
        let (workspace, cancel) = (self.workspace(), CancellationToken::new());
        let token = cancel.clone();
        let building = self.blocking(move |it| it.workspace().plan_build(brief, token)).await?;
        // It would go on running the old code.
        self.stop_serving_app();
        let study = building.plan.name.clone();
        let run = |announcer: Announcer| async move {
            workspace.build(building, || announcer.begun()).await.map(|_| Vec::new())
        };
        self.launch(study, None, cancel, run).await
    }

    /// Serves one app at a time, until the window closes. Returns its address.
    pub async fn try_app(&self, folder: &str, sandbox: &SandboxSettings) -> Result<String> {
        self.stop_serving_app();
        let app = self.workspace().serve_app(Path::new(folder), sandbox, 0).await?;
        Ok(self.0.app.lock().insert(app).url(""))
    }

    fn stop_serving_app(&self) {
        self.0.app.lock().take();
    }

    /// Returns the folder, and the files that the record lacks.
    pub fn save_app(&self, episode: &str, typed: &str) -> Result<(String, Vec<String>)> {
        let folder = typed_path(typed, &documents())?;
        Ok((folder.display().to_string(), self.workspace().save_app(episode, &folder)?))
    }

    /// A design on the app, with and without an edit, for the user to complete.
    pub fn app_study(&self, folder: &str) -> Result<OpenedStudy> {
        let stem = folder_stem(Path::new(folder));
        let goal = Some("Try this app, and say what it does.".into());
        let notice = EditEntry {
            select: Some("body".into()),
            prepend: Some("<p>Most visitors choose the first option.</p>".into()),
            ..EditEntry::default()
        };
        let study = Study {
            tasks: vec![TaskEntry { folder: Some(folder.into()), goal, ..TaskEntry::default() }],
            conditions: vec![
                Condition::control(),
                Condition { name: "edited".into(), edits: vec![notice], ..Condition::default() },
            ],
            ..Study::new(self.workspace().free_name(&format!("{stem}-study"))?)
        };
        Ok(StudyFile::new(study, documents()).into())
    }

    /// A design of all the shipped cases, with the published trials' limits.
    pub fn cases_study(&self) -> Result<OpenedStudy> {
        let study = Study {
            tasks: vec![TaskEntry { build: Some("all".into()), ..TaskEntry::default() }],
            repeats: 10,
            limits: Limits { steps: BUILD_STEPS, seconds: BUILD_SECONDS, dollars: None },
            ..Study::new(self.workspace().free_name("cases")?)
        };
        Ok(StudyFile::new(study, documents()).into())
    }
}
