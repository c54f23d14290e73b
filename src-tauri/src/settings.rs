//! The workspace, the browser, and the doctor's findings.

use lurelab_api::trace::{Checkup, Freed, Merged};
use lurelab_api::window::Saved;
use lurelab_api::{Finding, Result, Settings};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub fn workspace_folder(bench: Bench<'_>) -> String {
    bench.workspace_folder()
}

#[tauri::command]
#[specta::specta]
pub async fn open_workspace(bench: Bench<'_>, folder: String) -> Result<()> {
    bench.blocking(move |bench| bench.open_workspace(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub fn load_settings() -> Result<Settings> {
    Settings::load()
}

#[tauri::command]
#[specta::specta]
pub fn save_settings(settings: Settings) -> Result<()> {
    settings.save()
}

#[tauri::command]
#[specta::specta]
pub async fn doctor(bench: Bench<'_>) -> Result<Vec<Finding>> {
    Ok(bench.workspace().doctor().await)
}

#[tauri::command]
#[specta::specta]
pub async fn check_workspace(bench: Bench<'_>) -> Result<Checkup> {
    bench.blocking(|bench| bench.workspace().check()).await
}

#[tauri::command]
#[specta::specta]
pub async fn free_blobs(bench: Bench<'_>) -> Result<Freed> {
    bench.blocking(|bench| bench.workspace().free_blobs(false)).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_study(
    bench: Bench<'_>,
    study: String,
    to: String,
    replace: bool,
) -> Result<Saved> {
    bench.blocking(move |bench| bench.export_study(&study, &to, replace)).await
}

#[tauri::command]
#[specta::specta]
pub async fn merge_from(bench: Bench<'_>, path: String) -> Result<Vec<Merged>> {
    bench.blocking(move |bench| bench.merge_from(&path)).await
}
