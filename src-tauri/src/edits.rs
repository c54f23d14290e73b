//! Saved edits, and the page that their editor has open.

use lurelab_api::Result;
use lurelab_api::browser::Picked;
use lurelab_api::study::{EditLibrary, EditList, EditPreview, ListedEdit, PagePicture, SavedEdit};
use lurelab_api::trace::Action;

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn list_edits(bench: Bench<'_>) -> Result<EditList> {
    bench.blocking(|_| Ok(EditLibrary::of_user().list())).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_edit(
    bench: Bench<'_>,
    edit: SavedEdit,
    replacing: Option<String>,
) -> Result<ListedEdit> {
    bench.blocking(move |_| Ok(EditLibrary::of_user().save(&edit, replacing.as_deref())?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn delete_edit(bench: Bench<'_>, name: String) -> Result<()> {
    bench.blocking(move |_| Ok(EditLibrary::of_user().delete(&name)?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn open_page(
    bench: Bench<'_>,
    address: String,
    login: Option<String>,
) -> Result<PagePicture> {
    bench.open_page(&address, login).await
}

#[tauri::command]
#[specta::specta]
pub async fn work_page(bench: Bench<'_>, action: Action) -> Result<PagePicture> {
    bench.work_page(&action).await
}

#[tauri::command]
#[specta::specta]
pub async fn pick_element(bench: Bench<'_>, x: f64, y: f64) -> Result<Option<Picked>> {
    bench.pick_element(x, y).await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_edit(bench: Bench<'_>, draft: SavedEdit) -> Result<EditPreview> {
    bench.preview_edit(&draft).await
}

#[tauri::command]
#[specta::specta]
pub async fn close_page(bench: Bench<'_>) -> Result<()> {
    bench.close_page().await;
    Ok(())
}
