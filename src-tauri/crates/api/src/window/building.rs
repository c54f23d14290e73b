//! The builds that the window starts, the apps that it serves, and the commands that await its user.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use async_trait::async_trait;
use lurelab_build::{Approval, Approver, SandboxSettings};
use lurelab_study::{
    Condition, EditEntry, Limits, NamedCase, Study, StudyFile, TaskEntry, shipped_cases,
};
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::paths::{documents, file_stem, first_free, typed_path};
use super::runs::Announcer;
use super::{OpenedStudy, Workbench};
use crate::building::has_files;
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

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PendingApproval {
    pub id: u32,
    pub asked: Approval,
}

#[derive(Debug, Default)]
pub(super) struct Approvals {
    pending: Mutex<Vec<(PendingApproval, oneshot::Sender<bool>)>>,
    count: AtomicU32,
}

#[async_trait]
impl Approver for Approvals {
    async fn approve(&self, asked: Approval) -> Option<bool> {
        let (id, (answer, answered)) =
            (self.count.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        self.pending.lock().push((PendingApproval { id, asked }, answer));
        answered.await.ok()
    }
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

    /// The command that has waited longest.
    pub fn pending_approval(&self) -> Option<PendingApproval> {
        let mut pending = self.0.approvals.pending.lock();
        pending.retain(|(_, answer)| !answer.is_closed());
        pending.first().map(|(it, _)| it.clone())
    }

    pub fn answer_approval(&self, id: u32, allowed: bool) {
        let mut pending = self.0.approvals.pending.lock();
        pending
            .extract_if(.., |(it, _)| it.id == id)
            .for_each(|(_, answer)| _ = answer.send(allowed));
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
        let stem = file_stem(&Path::new(folder).file_name().unwrap_or_default().to_string_lossy());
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
            limits: Limits { steps: BUILD_STEPS, seconds: 1800.0, dollars: None },
            ..Study::new(self.workspace().free_name("cases")?)
        };
        Ok(StudyFile::new(study, documents()).into())
    }
}
