//! The list of studies, and a study as it runs.

use lurelab_api::window::LiveStudy;
use lurelab_api::{RerunEpisode, Result, StudySummary};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn list_studies(bench: Bench<'_>) -> Result<Vec<StudySummary>> {
    bench.blocking(move |bench| bench.workspace().studies()).await
}

#[tauri::command]
#[specta::specta]
pub async fn live_study(bench: Bench<'_>, name: String) -> Result<LiveStudy> {
    bench.blocking(move |bench| bench.live_study(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_demo(bench: Bench<'_>) -> Result<String> {
    bench.run_demo().await
}

#[tauri::command]
#[specta::specta]
pub async fn resume_study(bench: Bench<'_>, name: String) -> Result<String> {
    bench.resume_study(name).await
}

#[tauri::command]
#[specta::specta]
pub async fn rerun_study(bench: Bench<'_>, name: String) -> Result<String> {
    bench.rerun_study(name).await
}

#[tauri::command]
#[specta::specta]
pub async fn rerun_report(bench: Bench<'_>, name: String) -> Result<Vec<RerunEpisode>> {
    bench.blocking(move |bench| bench.workspace().rerun_report(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn stop_study(bench: Bench<'_>, name: String) -> Result<()> {
    bench.blocking(move |bench| bench.workspace().stop_study(&name).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn pause_study(bench: Bench<'_>, name: String) -> Result<()> {
    bench.blocking(move |bench| bench.workspace().pause_study(&name, true).map(drop)).await
}
