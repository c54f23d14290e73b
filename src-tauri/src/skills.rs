//! The Skills screen.

use std::path::Path;

use lurelab_api::learn::{Brief, Learning};
use lurelab_api::skills::{Fault, MANUAL, PythonLibrary, Skill};
use lurelab_api::study::AgentSpec;
use lurelab_api::window::{self, OpenedStudy, SkillWork};
use lurelab_api::{LibraryView, Made, Result};

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub async fn libraries(bench: Bench<'_>) -> Result<Vec<String>> {
    bench.blocking(|bench| bench.workspace().libraries()).await
}

#[tauri::command]
#[specta::specta]
pub async fn open_library(bench: Bench<'_>, folder: String) -> Result<String> {
    bench.blocking(move |bench| bench.open_library(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn forget_library(bench: Bench<'_>, folder: String) -> Result<()> {
    bench.blocking(move |bench| bench.workspace().forget_library(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn view_library(bench: Bench<'_>, folder: String) -> Result<LibraryView> {
    bench.blocking(move |_| lurelab_api::view_library(Path::new(&folder))).await
}

#[tauri::command]
#[specta::specta]
pub async fn review_skill(
    bench: Bench<'_>,
    folder: String,
    source: String,
) -> Result<(Option<Skill>, Vec<Fault>)> {
    bench.blocking(move |_| lurelab_api::review_skill(Path::new(&folder), &source)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_skill(
    bench: Bench<'_>,
    folder: String,
    source: String,
    replacing: Option<String>,
) -> Result<String> {
    bench
        .blocking(move |_| {
            lurelab_api::save_skill(Path::new(&folder), &source, replacing.as_deref())
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn restore_skill(
    bench: Bench<'_>,
    folder: String,
    name: String,
    version: u32,
) -> Result<u32> {
    bench.blocking(move |_| lurelab_api::restore_skill(Path::new(&folder), &name, version)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_skill(bench: Bench<'_>, folder: String, name: String) -> Result<()> {
    bench.blocking(move |_| lurelab_api::remove_skill(Path::new(&folder), &name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn make_skill(
    bench: Bench<'_>,
    episode: String,
    folder: String,
    name: String,
    save: bool,
) -> Result<Made> {
    bench.blocking(move |bench| bench.make_skill(&episode, &folder, &name, save)).await
}

/// The settings that learning starts from, and how a skill is written.
#[tauri::command]
#[specta::specta]
pub fn skill_defaults() -> (Brief, String) {
    (Brief::default(), MANUAL.into())
}

#[tauri::command]
#[specta::specta]
pub async fn work_on_skills(
    bench: Bench<'_>,
    folder: String,
    brief: Brief,
    work: SkillWork,
) -> Result<String> {
    bench.work_on_skills(folder, brief, work).await
}

#[tauri::command]
#[specta::specta]
pub async fn learning(bench: Bench<'_>, study: String) -> Result<Learning> {
    bench.blocking(move |bench| bench.workspace().learning(&study)).await
}

#[tauri::command]
#[specta::specta]
pub async fn read_python_library(bench: Bench<'_>, path: String) -> Result<PythonLibrary> {
    bench.blocking(move |_| window::read_python_library(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn comparison_study(
    bench: Bench<'_>,
    folder: String,
    agent: AgentSpec,
    base: Option<String>,
) -> Result<OpenedStudy> {
    bench.blocking(move |bench| bench.comparison_study(&folder, agent, base.as_deref())).await
}
