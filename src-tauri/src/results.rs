//! Figures, the episodes behind them, and exports.

use lurelab_api::analysis::{Mark, View};
use lurelab_api::window::{ResultsExport, Saved};
use lurelab_api::{Error, Result, Shown};
use tauri::AppHandle;
use tauri_plugin_shell::ShellExt;

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn show_view(bench: Bench<'_>, studies: Vec<String>, view: View) -> Result<Shown> {
    bench.blocking(move |bench| bench.workspace().show_view(&studies, &view)).await
}

#[tauri::command]
#[specta::specta]
pub async fn mark(
    bench: Bench<'_>,
    studies: Vec<String>,
    view: View,
    id: String,
) -> Result<Option<Mark>> {
    bench.blocking(move |bench| bench.workspace().mark(&studies, &view, &id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn figure_fonts() -> [String; 2] {
    lurelab_api::analysis::drawing::fonts_in_base64()
}

#[tauri::command]
#[specta::specta]
pub fn suggest_export_path(bench: Bench<'_>, subject: String) -> String {
    bench.suggest_export_path(&subject)
}

#[tauri::command]
#[specta::specta]
pub async fn export_results(
    bench: Bench<'_>,
    studies: Vec<String>,
    what: ResultsExport,
    to: String,
    replace: bool,
) -> Result<Saved> {
    bench.blocking(move |bench| bench.export_results(&studies, &what, &to, replace)).await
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
