//! What is done to a stored study as a whole.

use lurelab_api::Result;
use lurelab_api::study::{Rescoring, Study, StudyFile};
use lurelab_api::window::OpenedStudy;

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn rename_study(bench: Bench<'_>, old: String, name: String) -> Result<String> {
    bench.blocking(move |bench| bench.rename_study(&old, &name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn duplicate_study(bench: Bench<'_>, name: String) -> Result<OpenedStudy> {
    bench.blocking(move |bench| bench.duplicate_study(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn delete_study(bench: Bench<'_>, name: String) -> Result<()> {
    bench.blocking(move |bench| bench.delete_study(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn rescore_study(
    bench: Bench<'_>,
    study: Study,
    dir: String,
    dry_run: bool,
) -> Result<Rescoring> {
    bench.workspace().rescore(&StudyFile::new(study, dir), dry_run).await
}
