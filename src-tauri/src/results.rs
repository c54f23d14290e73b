//! The matrix, the episodes behind it, and exports.

use lurelab_api::analysis::Style;
use lurelab_api::window::Saved;
use lurelab_api::{Error, FigureKind, Result};
use tauri::AppHandle;
use tauri_plugin_shell::ShellExt;

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn matrix_svg(bench: Bench<'_>, study: String) -> Result<String> {
    bench.blocking(move |bench| bench.workspace().figure_svg(&study, FigureKind::Matrix)).await
}

#[tauri::command]
#[specta::specta]
pub async fn model_changes(bench: Bench<'_>, study: String) -> Result<Vec<String>> {
    bench.blocking(move |bench| Ok(bench.workspace().report(&study)?.model_changes())).await
}

#[tauri::command]
#[specta::specta]
pub async fn cell_episodes(bench: Bench<'_>, study: String, cell: String) -> Result<Vec<String>> {
    bench.blocking(move |bench| bench.workspace().cell_episodes(&study, &cell)).await
}

#[tauri::command]
#[specta::specta]
pub fn suggest_export_path(bench: Bench<'_>, subject: String) -> String {
    bench.suggest_export_path(&subject)
}

#[tauri::command]
#[specta::specta]
pub async fn export_matrix(
    bench: Bench<'_>,
    study: String,
    to: String,
    style: Style,
    replace: bool,
) -> Result<Saved> {
    bench.blocking(move |bench| bench.export_matrix(&study, &to, style, replace)).await
}

#[tauri::command]
#[specta::specta]
pub async fn open_export(
    bench: Bench<'_>,
    app: AppHandle,
    path: String,
    folder: bool,
) -> Result<()> {
    open_with_system(&app, &bench.export_to_open(&path, folder)?)
}

/// The page has none of the shell plugin's permissions: this is its one way to start a program.
pub fn open_with_system(app: &AppHandle, target: &str) -> Result<()> {
    #[expect(deprecated, reason = "its successor is one more plugin, for the same call")]
    let opened = app.shell().open(target, None);
    opened.map_err(|cause| Error::other(format!("cannot open {target}: {cause}")))
}
