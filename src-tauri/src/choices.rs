//! Choice experiments: imports, and a model's help before and after a run.

use std::collections::BTreeMap;

use lurelab_api::Result;
use lurelab_api::study::{AgentSpec, ImportedStudies, Judging, Study, StudyFile};
use lurelab_api::trace::Persona;

use crate::Bench;

#[tauri::command]
#[specta::specta]
pub fn shipped_personas() -> BTreeMap<String, Persona> {
    lurelab_api::study::shipped_personas()
}

#[tauri::command]
#[specta::specta]
pub async fn import_abxlab(
    bench: Bench<'_>,
    path: String,
    overrides: Vec<String>,
) -> Result<ImportedStudies> {
    bench.blocking(move |bench| bench.import_abxlab(&path, &overrides)).await
}

#[tauri::command]
#[specta::specta]
pub async fn prepare_choices(
    study: Study,
    dir: String,
    agent: AgentSpec,
    vet_titles: bool,
) -> Result<Study> {
    let mut file = StudyFile::new(study, dir);
    lurelab_api::prepare_choices(&mut file, &agent, vet_titles).await?;
    Ok(file.study)
}

#[tauri::command]
#[specta::specta]
pub async fn judge_reasons(bench: Bench<'_>, study: String, agent: AgentSpec) -> Result<Judging> {
    bench.workspace().judge_reasons(&study, &agent, |_, _| {}).await
}
