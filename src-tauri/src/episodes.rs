//! The episode table, and what a user adds to an episode.

use lurelab_api::trace::{Episode, EpisodeQuery, Facets};
use lurelab_api::{AnnotationEdit, EpisodePage, Result};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn find_episodes(
    bench: Bench<'_>,
    study: String,
    query: EpisodeQuery,
    from: u32,
    to: u32,
) -> Result<EpisodePage> {
    let range = from as usize..to as usize;
    bench.blocking(move |bench| bench.workspace().find_episodes(&study, &query, range)).await
}

#[tauri::command]
#[specta::specta]
pub async fn facets(bench: Bench<'_>, study: String) -> Result<Facets> {
    bench.blocking(move |bench| bench.workspace().facets(&study)).await
}

#[tauri::command]
#[specta::specta]
pub async fn episode(bench: Bench<'_>, id: String) -> Result<Episode> {
    bench.blocking(move |bench| bench.workspace().episode(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn annotate(bench: Bench<'_>, id: String, edit: AnnotationEdit) -> Result<Episode> {
    bench.blocking(move |bench| bench.workspace().annotate(&id, edit)).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_again(bench: Bench<'_>, id: String) -> Result<String> {
    bench.run_again(id).await
}
