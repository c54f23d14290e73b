//! What the replay reads, and its exports.

use lurelab_api::media::{Comparison, RecordedPage, Recording};
use lurelab_api::trace::BlobId;
use lurelab_api::window::{ExportStatus, Saved};
use lurelab_api::{Medium, Result, Twins};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn compare(bench: Bench<'_>, ids: Vec<String>) -> Result<Comparison> {
    bench.blocking(move |bench| bench.workspace().compare(&ids)).await
}

#[tauri::command]
#[specta::specta]
pub async fn twins(bench: Bench<'_>, id: String) -> Result<Twins> {
    bench.blocking(move |bench| bench.workspace().twins(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn recording(bench: Bench<'_>, id: String) -> Result<Recording> {
    bench.blocking(move |bench| bench.workspace().recording(&id)).await
}

/// rrweb's events, as a JSON array.
#[tauri::command]
#[specta::specta]
pub async fn page_events(bench: Bench<'_>, id: String, page: RecordedPage) -> Result<String> {
    bench.blocking(move |bench| bench.workspace().page_events(&id, &page)).await
}

/// In base64.
#[tauri::command]
#[specta::specta]
pub async fn blob_data(bench: Bench<'_>, id: BlobId) -> Result<String> {
    bench.blocking(move |bench| bench.workspace().blob_base64(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn exchange_text(bench: Bench<'_>, id: BlobId) -> Result<String> {
    bench.blocking(move |bench| bench.workspace().exchange_text(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn start_export(
    bench: Bench<'_>,
    ids: Vec<String>,
    medium: Medium,
    to: String,
    replace: bool,
) -> Result<Saved> {
    bench.start_export(ids, medium, &to, replace).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_status(bench: Bench<'_>) -> Result<Option<ExportStatus>> {
    Ok(bench.export_status())
}

#[tauri::command]
#[specta::specta]
pub async fn dismiss_export(bench: Bench<'_>) -> Result<()> {
    bench.dismiss_export().await;
    Ok(())
}
