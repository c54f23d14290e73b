//! Exports from the window, which asks before it replaces a file and opens only what it wrote.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lurelab_analysis::{Look, Records, View};
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::paths::{documents, typed_path};
use super::{Saved, Workbench};
use crate::bundle::{INDEX, is_taken};
use crate::names::file_stem;
use crate::{Error, ExportProgress, ExportWatch, Medium, Result};

/// An export of episodes, which goes on whatever the screen shows.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ExportStatus {
    pub path: String,
    pub progress: ExportProgress,
    pub ended: bool,
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ResultsExport {
    Figure(Box<View>),
    Records(Records),
    /// Each of `chosen` takes the place of the default figure of its kind.
    Bundle {
        look: Look,
        chosen: Vec<View>,
    },
}

pub(super) struct Job {
    status: watch::Receiver<ExportStatus>,
    cancel: CancellationToken,
}

impl Workbench {
    /// A path for a file about `subject`, without an extension.
    pub fn suggest_export_path(&self, subject: &str) -> String {
        self.export_folder().join(file_stem(subject)).display().to_string()
    }

    /// Writes the study as an archive, unless a file is in the way.
    pub fn export_study(&self, study: &str, to: &str, replace: bool) -> Result<Saved> {
        let path = typed_path(to, &self.export_folder())?;
        let is_free = replace || !path.is_file();
        is_free.then(|| self.workspace().export_study(study, &path)).transpose()?;
        Ok(Saved::new(&path, is_free))
    }

    pub fn merge_from(&self, typed: &str) -> Result<Vec<lurelab_trace::Merged>> {
        let mut all = Vec::new();
        self.workspace()
            .merge(&[typed_path(typed, &self.export_folder())?], |_, it| all.push(it))?;
        Ok(all)
    }

    /// Starts an export of episodes, unless a file is in the way. `export_status` follows it.
    pub async fn start_export(
        &self,
        ids: Vec<String>,
        medium: Medium,
        to: &str,
        replace: bool,
    ) -> Result<Saved> {
        let path = typed_path(to, &self.export_folder())?;
        medium.check(&path)?;
        if let Medium::Filmstrip { steps, .. } = &medium {
            lurelab_media::pick_rows(&self.workspace().compare(&ids)?.alignment, steps.as_deref())?;
        }
        if path.is_file() && !replace {
            return Ok(Saved::new(&path, false));
        }
        if self.export_status().is_some_and(|status| !status.ended) {
            return Err(Error::bad_input("another export is under way: wait for it, or cancel it"));
        }
        let (saved, progress) = (Saved::new(&path, true), ExportProgress::default());
        let begun = ExportStatus { path: saved.path.clone(), progress, ended: false, error: None };
        let ((announce, status), cancel) = (watch::channel(begun), CancellationToken::new());
        *self.0.export.lock() = Some(Job { status, cancel: cancel.clone() });
        let (workbench, report) = (self.clone(), announce.clone());
        let on_progress = Arc::new(move |progress| report.send_modify(|it| it.progress = progress));
        tokio::spawn(async move {
            let watch = ExportWatch { on_progress, cancel };
            let error =
                workbench.workspace().export_episodes(&ids, medium, &path, watch).await.err();
            workbench.0.exports.lock().extend(error.is_none().then_some(path));
            announce.send_modify(|it| (it.ended, it.error) = (true, error.map(|it| it.message)));
        });
        Ok(saved)
    }

    pub fn export_status(&self) -> Option<ExportStatus> {
        self.0.export.lock().as_ref().map(|job| job.status.borrow().clone())
    }

    /// Cancels the export if it is under way, and returns once it has tidied up.
    pub async fn dismiss_export(&self) {
        let Some(Job { mut status, cancel }) = self.0.export.lock().take() else { return };
        cancel.cancel();
        // An error means that the task is gone, which is an end too.
        let _ = status.wait_for(|status| status.ended).await;
    }

    /// A file's format goes by its extension. Of a bundle, the saved path is that of its index.
    pub fn export_results(
        &self,
        studies: &[String],
        what: &ResultsExport,
        to: &str,
        replace: bool,
    ) -> Result<Saved> {
        let (workspace, mut path) = (self.workspace(), typed_path(to, &self.export_folder())?);
        let is_in_the_way = match what {
            ResultsExport::Bundle { .. } => is_taken(&path),
            _ => path.is_file(),
        };
        if is_in_the_way && !replace {
            return Ok(Saved::new(&path, false));
        }
        match what {
            ResultsExport::Figure(view) => workspace.export_figure(studies, view, &path)?,
            ResultsExport::Records(records) => {
                workspace.export_records(&workspace.dataset(studies)?, *records, &path)?;
            }
            ResultsExport::Bundle { look, chosen } => {
                path = workspace
                    .bundle(&workspace.dataset(studies)?, look, chosen, &path, true)?
                    .index;
            }
        }
        self.0.exports.lock().push(path.clone());
        Ok(Saved::new(&path, true))
    }

    /// What to hand to the system to show an export, or its folder. Any other path is refused.
    pub fn export_to_open(&self, path: &str, folder: bool) -> Result<String> {
        let file = Path::new(path);
        if !self.0.exports.lock().iter().any(|export| export == file) {
            return Err(Error::bad_input(format!("{path} was not exported from this window")));
        }
        if !file.is_file() {
            return Err(Error::bad_input(format!("{path} is no longer there")));
        }
        Ok(file.parent().filter(|_| folder).unwrap_or(file).display().to_string())
    }

    pub(super) fn export_folder(&self) -> PathBuf {
        let exports = self.0.exports.lock();
        // The next export belongs beside a bundle, and not in it.
        let folder = |last: &PathBuf| {
            last.ancestors().nth(if last.ends_with(INDEX) { 2 } else { 1 }).map(Path::to_owned)
        };
        exports.last().and_then(folder).unwrap_or_else(documents)
    }
}
