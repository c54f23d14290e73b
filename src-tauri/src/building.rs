//! The Build screen.

use lurelab_api::build::SandboxSettings;
use lurelab_api::trace::ProjectFile;
use lurelab_api::window::{self, BuildDefaults, OpenedStudy, PendingApproval};
use lurelab_api::{BuildBrief, BuildHistory, FileAtStep, Result};
use tauri::AppHandle;

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn build_defaults() -> BuildDefaults {
    window::build_defaults().await
}

#[tauri::command]
#[specta::specta]
pub async fn folder_has_files(folder: String) -> bool {
    window::folder_has_files(&folder)
}

#[tauri::command]
#[specta::specta]
pub async fn start_build(bench: Bench<'_>, brief: BuildBrief) -> Result<String> {
    bench.start_build(brief).await
}

#[tauri::command]
#[specta::specta]
pub async fn build_history(bench: Bench<'_>, study: String) -> Result<BuildHistory> {
    bench.blocking(move |it| it.workspace().build_history(&study)).await
}

#[tauri::command]
#[specta::specta]
pub async fn files_at(bench: Bench<'_>, episode: String, step: u32) -> Result<Vec<FileAtStep>> {
    bench.blocking(move |it| it.workspace().files_at(&episode, step)).await
}

#[tauri::command]
#[specta::specta]
pub async fn file_text(bench: Bench<'_>, file: ProjectFile) -> Result<Option<String>> {
    bench.blocking(move |it| it.workspace().file_text(&file)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_app(
    bench: Bench<'_>,
    episode: String,
    folder: String,
) -> Result<(String, Vec<String>)> {
    bench.blocking(move |it| it.save_app(&episode, &folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn try_app(
    app: AppHandle,
    bench: Bench<'_>,
    folder: String,
    sandbox: SandboxSettings,
) -> Result<String> {
    let address = bench.try_app(&folder, &sandbox).await?;
    crate::results::open_with_system(&app, &address).map(|()| address)
}

#[tauri::command]
#[specta::specta]
pub async fn app_study(bench: Bench<'_>, folder: String) -> Result<OpenedStudy> {
    bench.blocking(move |it| it.app_study(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn cases_study(bench: Bench<'_>) -> Result<OpenedStudy> {
    bench.blocking(|it| it.cases_study()).await
}

#[tauri::command]
#[specta::specta]
pub fn pending_approval(bench: Bench<'_>) -> Option<PendingApproval> {
    bench.pending_approval()
}

#[tauri::command]
#[specta::specta]
pub fn answer_approval(bench: Bench<'_>, id: u32, allowed: bool) {
    bench.answer_approval(id, allowed);
}
