//! Sites' maps.

use lurelab_api::explore::{Brief, Goal, MapComparison, MapView, Moment, PathView};
use lurelab_api::study::AgentSpec;
use lurelab_api::window::{MapExport, OpenedStudy, Saved, TitleQuestion};
use lurelab_api::{ListedMap, MapEdit, MapRequest, Result};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn list_maps(bench: Bench<'_>) -> Result<Vec<ListedMap>> {
    bench.blocking(|bench| bench.workspace().maps()).await
}

#[tauri::command]
#[specta::specta]
pub async fn explore(bench: Bench<'_>, request: MapRequest) -> Result<String> {
    bench.explore(request).await
}

#[tauri::command]
#[specta::specta]
pub async fn show_map(bench: Bench<'_>, map: String) -> Result<MapView> {
    bench.blocking(move |bench| Ok(bench.workspace().map(&map)?.view())).await
}

#[tauri::command]
#[specta::specta]
pub async fn map_brief(bench: Bench<'_>, map: String) -> Result<Brief> {
    bench.blocking(move |bench| Ok(bench.workspace().map(&map)?.brief)).await
}

#[tauri::command]
#[specta::specta]
pub async fn thumbnail(bench: Bench<'_>, seen: Moment) -> Result<Option<String>> {
    bench.blocking(move |bench| bench.thumbnail(&seen)).await
}

#[tauri::command]
#[specta::specta]
pub async fn map_path(bench: Bench<'_>, map: String, goal: Goal) -> Result<PathView> {
    bench.blocking(move |bench| Ok(bench.workspace().map(&map)?.path_view(&goal)?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn edit_map(bench: Bench<'_>, map: String, edit: MapEdit) -> Result<()> {
    bench.blocking(move |bench| bench.workspace().edit_map(&map, edit)).await
}

#[tauri::command]
#[specta::specta]
pub async fn map_task(bench: Bench<'_>, map: String, goal: Goal) -> Result<OpenedStudy> {
    bench.blocking(move |bench| Ok(bench.workspace().map_task(&map, &goal)?.into())).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_map(
    bench: Bench<'_>,
    map: String,
    what: MapExport,
    to: String,
    replace: bool,
) -> Result<Saved> {
    bench.blocking(move |bench| bench.export_map(&map, &what, &to, replace)).await
}

/// Returns how many suggestions were dropped. The others are in the map.
#[tauri::command]
#[specta::specta]
pub async fn suggest_tests(bench: Bench<'_>, map: String, agent: AgentSpec) -> Result<u32> {
    Ok(bench.workspace().suggest_tests(&map, &agent).await?.1)
}

#[tauri::command]
#[specta::specta]
pub async fn compare_maps(
    bench: Bench<'_>,
    before: String,
    after: String,
) -> Result<MapComparison> {
    bench.blocking(move |bench| bench.workspace().compare_maps(&before, &after)).await
}

#[tauri::command]
#[specta::specta]
pub fn title_question(bench: Bench<'_>, map: String) -> Option<TitleQuestion> {
    bench.title_question(&map)
}

#[tauri::command]
#[specta::specta]
pub fn answer_title(bench: Bench<'_>, map: String, title: String) {
    bench.answer_title(&map, &title);
}
