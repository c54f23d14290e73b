//! What the window adds to a [`Workspace`]: the launcher, runs in the background, and exports.

mod building;
mod conditions;
mod consent;
mod design;
mod editing;
mod endings;
mod exports;
mod live;
mod maps;
mod paths;
mod prompts;
mod runs;
mod signing_in;
mod skills;
mod trials;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use building::{BuildDefaults, build_defaults, folder_has_files};
pub use conditions::{Ticks, choose_patterns, read_ticks};
pub use consent::PendingApproval;
pub use design::{
    Catalogue, MovedStudy, Namesake, OpenedStudy, Reading, Review, move_study, open_study,
    read_study, read_study_from, review_webarena, save_study,
};
pub use endings::RunEnding;
pub use exports::{ExportStatus, ResultsExport};
pub use live::{LiveEpisode, LiveStudy, RunState};
use lurelab_study::EditBench;
use lurelab_study::arena::Visits;
pub use maps::{MapExport, TitleQuestion};
use parking_lot::Mutex;
pub use paths::{Saved, study_path, suggest_study_path};
pub use prompts::{confirm_bindings, preview_binding, review_prompts};
pub use skills::{SkillWork, read_python_library};
use tokio::sync::{OnceCell, oneshot};
pub use trials::Trial;

use crate::{Error, Result, Workspace};

/// One window's state. Cheap to clone.
#[derive(Clone)]
pub struct Workbench(Arc<Shared>);

struct Shared {
    workspace: Mutex<Workspace>,
    /// The latest run that this window started of each study.
    runs: Mutex<HashMap<String, runs::OwnRun>>,
    /// What this window has exported, oldest first: the only files that it will open.
    exports: Mutex<Vec<PathBuf>>,
    /// The latest export of episodes, until it is dismissed.
    export: Mutex<Option<exports::Job>>,
    /// Started by the first try at a site.
    visits: OnceCell<Visits>,
    /// What the editor of edits has open.
    page: tokio::sync::Mutex<Option<EditBench>>,
    /// By the name of the map whose exploration waits for the answer.
    titles: Mutex<HashMap<String, maps::Asking>>,
    /// Tells the browser in which the user is signing in whether to save the login.
    signing_in: Mutex<Option<oneshot::Sender<bool>>>,
    approvals: Arc<consent::Approvals>,
    /// The app that the user is trying.
    app: Mutex<Option<lurelab_build::App>>,
}

impl Workbench {
    pub fn new(workspace: Workspace) -> Self {
        let approvals = Arc::<consent::Approvals>::default();
        Self(Arc::new(Shared {
            workspace: Mutex::new(workspace.asking(approvals.clone())),
            approvals,
            app: Mutex::default(),
            runs: Mutex::default(),
            export: Mutex::default(),
            exports: Mutex::default(),
            visits: OnceCell::new(),
            page: tokio::sync::Mutex::default(),
            titles: Mutex::default(),
            signing_in: Mutex::default(),
        }))
    }

    pub fn workspace(&self) -> Workspace {
        self.0.workspace.lock().clone()
    }

    pub fn workspace_folder(&self) -> String {
        let dir = self.workspace().dir().to_owned();
        std::path::absolute(&dir).unwrap_or(dir).display().to_string()
    }

    /// Turns to another workspace, unless it cannot be read or a run is under way in this one.
    pub fn open_workspace(&self, folder: &str) -> Result<()> {
        let workspace = Workspace::at(paths::typed_path(folder, &paths::documents())?);
        workspace.studies()?;
        let mut runs = self.0.runs.lock();
        if let Some((study, _)) = runs.iter().find(|(_, run)| run.is_under_way()) {
            return Err(Error::bad_input(format!("stop `{study}` before leaving this workspace")));
        }
        runs.clear();
        *self.0.workspace.lock() = workspace.asking(self.0.approvals.clone());
        Ok(())
    }

    /// Does work that reads the disk on a thread where it holds up no episode.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let workbench = self.clone();
        tokio::task::spawn_blocking(move || work(&workbench)).await.map_err(Error::other)?
    }
}
