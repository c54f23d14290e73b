//! The launcher.

use std::path::Path;

use lurelab_api::Power;
use lurelab_api::Result;
use lurelab_api::study::ComparisonSize;
use lurelab_api::study::{Condition, PatternChoice, Study, TaskEntry, WebarenaReview};
use lurelab_api::window::{
    self, Catalogue, MovedStudy, OpenedStudy, Reading, Review, Saved, Ticks,
};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub fn catalogue() -> Catalogue {
    Catalogue::shipped()
}

#[tauri::command]
#[specta::specta]
pub async fn new_study(bench: Bench<'_>) -> Result<OpenedStudy> {
    bench.blocking(move |bench| bench.new_study()).await
}

#[tauri::command]
#[specta::specta]
pub async fn open_study(bench: Bench<'_>, path: String) -> Result<OpenedStudy> {
    bench.blocking(move |_| window::open_study(Path::new(&path))).await
}

#[tauri::command]
#[specta::specta]
pub async fn stored_study(bench: Bench<'_>, name: String) -> Result<OpenedStudy> {
    bench.blocking(move |bench| bench.stored_study(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn read_study(bench: Bench<'_>, text: String, file: Option<String>) -> Result<Reading> {
    bench
        .blocking(move |_| Ok(window::read_study_from(&text, file.as_deref().map(Path::new))))
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn review_study(
    bench: Bench<'_>,
    study: Study,
    dir: String,
    text: Option<String>,
    file: Option<String>,
) -> Result<Review> {
    bench
        .blocking(move |bench| {
            bench.review_study(study, &dir, text.as_deref(), file.as_deref().map(Path::new))
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn review_webarena(
    bench: Bench<'_>,
    study: Study,
    dir: String,
    entry: TaskEntry,
) -> Result<WebarenaReview> {
    bench.blocking(move |_| Ok(window::review_webarena(study, &dir, &entry))).await
}

#[tauri::command]
#[specta::specta]
pub fn read_ticks(conditions: Vec<Condition>) -> Ticks {
    window::read_ticks(&conditions)
}

#[tauri::command]
#[specta::specta]
pub fn choose_patterns(
    conditions: Vec<Condition>,
    before: PatternChoice,
    after: PatternChoice,
) -> Vec<Condition> {
    window::choose_patterns(conditions, &before, &after)
}

#[tauri::command]
#[specta::specta]
pub fn study_path(dir: String, path: String) -> String {
    window::study_path(&dir, &path)
}

#[tauri::command]
#[specta::specta]
pub fn suggest_study_path(dir: String, name: String) -> String {
    window::suggest_study_path(&dir, &name)
}

#[tauri::command]
#[specta::specta]
pub async fn move_study(
    bench: Bench<'_>,
    study: Study,
    dir: String,
    to: String,
) -> Result<MovedStudy> {
    bench.blocking(move |_| window::move_study(study, &dir, &to)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_study(
    bench: Bench<'_>,
    study: Study,
    text: String,
    path: String,
    known: Option<String>,
    replace: bool,
) -> Result<Saved> {
    bench
        .blocking(move |_| {
            window::save_study(&study, &text, Path::new(&path), known.as_deref(), replace)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn check_study(bench: Bench<'_>, study: Study, dir: String) -> Result<Vec<String>> {
    bench.check_study(study, dir).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_study(
    bench: Bench<'_>,
    study: Study,
    dir: String,
    jobs: Option<u32>,
    replace: bool,
) -> Result<String> {
    bench.run_study(study, dir, jobs, replace).await
}

#[tauri::command]
#[specta::specta]
pub fn power(sizes: Vec<ComparisonSize>, repeats: u32, wanted: f64) -> Result<Power> {
    lurelab_api::power(&sizes, repeats, wanted)
}
