//! The launcher: what it offers, what a design comes to, and its file.

use std::collections::HashSet;
use std::path::Path;

use lurelab_study::{
    CostEstimate, ImportedStudies, PatternInfo, Plan, PlanSummary, SiteInfo, SiteSupply, Study,
    StudyFile, TaskEntry, TaskInfo, WebarenaReview, arena, default_jobs, import_abxlab,
    prompt_folders, read_text, write_text,
};
use serde::Serialize;
use specta::Type;

use super::paths::{documents, typed_path};
use super::{Saved, Workbench};
use crate::{Error, Result};

/// All that can be ticked, agents aside.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Catalogue {
    pub sites: Vec<SiteInfo>,
    pub tasks: Vec<TaskInfo>,
    /// The shipped prompt folders.
    pub prompts: Vec<String>,
    pub patterns: Vec<PatternInfo>,
    /// How many episodes run at once unless the user says.
    pub jobs: u32,
}

impl Catalogue {
    pub fn shipped() -> Self {
        Self {
            sites: arena::sites(),
            tasks: arena::tasks(),
            prompts: prompt_folders(),
            patterns: arena::patterns(),
            jobs: default_jobs() as u32,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct OpenedStudy {
    /// The folder that the study's paths are relative to.
    pub dir: String,
    pub path: Option<String>,
    /// The YAML as it was written; None for a new study.
    pub text: Option<String>,
    pub reading: Reading,
}

/// As a draft that has no file yet.
impl From<StudyFile> for OpenedStudy {
    fn from(StudyFile { study, dir, .. }: StudyFile) -> Self {
        Self { dir: dir.display().to_string(), path: None, text: None, reading: Reading::of(study) }
    }
}

/// What some YAML says.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Reading {
    /// Blank when there is a mistake.
    pub study: Study,
    /// The study as Lurelab writes it.
    pub plain: String,
    pub mistake: Option<String>,
}

impl Reading {
    fn of(study: Study) -> Self {
        Self { plain: study.to_yaml(), study, mistake: None }
    }
}

/// What a design comes to. It has a plan or a mistake.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Review {
    /// The study as Lurelab writes it.
    pub plain: String,
    pub plan: Option<PlanSummary>,
    /// None when no model is left to call.
    pub cost: Option<CostEstimate>,
    pub mistake: Option<String>,
    pub namesake: Option<Namesake>,
    /// The sites that its tasks name by placeholders.
    pub sites: Vec<SiteSupply>,
}

/// The workspace's study of the same name as a design, and what running the design would do to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Namesake {
    /// Whether both plan the same episodes, so that running the design only resumes.
    pub same: bool,
    /// Finished episodes that the design would count,
    pub kept: u32,
    /// and those that count now but would no longer.
    pub dropped: u32,
    /// Whether those differ only in their checks, so that rescoring would keep them.
    pub rescorable: bool,
    /// A name like the design's that no study has.
    pub free_name: String,
}

/// A study as it must read in another file.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MovedStudy {
    pub study: Study,
    pub dir: String,
    pub path: String,
    pub plain: String,
}

/// What errors call the launcher's text: its file's name, once it has a file.
fn label(file: Option<&Path>) -> String {
    file.and_then(Path::file_name).map_or("YAML".into(), |name| name.to_string_lossy().into())
}

pub fn read_study(text: &str) -> Reading {
    read_study_from(text, None)
}

/// A mistake is given with the name of `file`, which is not read.
pub fn read_study_from(text: &str, file: Option<&Path>) -> Reading {
    match StudyFile::parse(text, &label(file), ".", &[]) {
        Ok(file) => Reading::of(file.study),
        Err(error) => Reading { mistake: Some(error.to_string()), ..Reading::of(Study::new("")) },
    }
}

/// A file with a mistake opens too, so that it can be mended.
pub fn open_study(path: &Path) -> Result<OpenedStudy> {
    let text = read_text(path)?;
    let mut reading = read_study_from(&text, Some(path));
    if reading.mistake.is_some() {
        reading.study.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    let dir = path.parent().unwrap_or(path).display().to_string();
    Ok(OpenedStudy { dir, path: Some(path.display().to_string()), text: Some(text), reading })
}

/// What a `webarena` item would come to in the study.
pub fn review_webarena(study: Study, dir: &str, entry: &TaskEntry) -> WebarenaReview {
    StudyFile::new(study, dir).review_webarena(entry)
}

/// Adjusts the study's relative paths to the file `to`. Nothing is written.
pub fn move_study(study: Study, dir: &str, to: &str) -> Result<MovedStudy> {
    let mut path = typed_path(to, Path::new(dir))?;
    if path.is_dir() {
        return Err(Error::bad_input(format!("{} is a folder: add a file name", path.display())));
    }
    if path.extension().is_none() {
        path.set_extension("yaml");
    }
    let moved = StudyFile::new(study, dir).moved_to(path.parent().unwrap_or(&path));
    Ok(MovedStudy {
        plain: moved.study.to_yaml(),
        study: moved.study,
        dir: moved.dir.display().to_string(),
        path: path.display().to_string(),
    })
}

/// Writes `text`, the user's own wording of `study`.
///
/// Unless `replace`, a file is overwritten only if it still holds `known`, what was last read of it.
pub fn save_study(
    study: &Study,
    text: &str,
    path: &Path,
    known: Option<&str>,
    replace: bool,
) -> Result<Saved> {
    let is_known = || known.is_some() && read_text(path).ok().as_deref() == known;
    if path.exists() && !replace && !is_known() {
        return Ok(Saved::new(path, false));
    }
    // The study matters more than its comments.
    let text = if read_study(text).study == *study { text.into() } else { study.to_yaml() };
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder
        .and_then(|()| write_text(path, &text))
        .map_err(|cause| Error::other(format!("cannot write {}: {cause}", path.display())))?;
    Ok(Saved::new(path, true))
}

impl Workbench {
    pub fn new_study(&self) -> Result<OpenedStudy> {
        let reading = Reading::of(Study::new(self.workspace().free_name("study")?));
        Ok(OpenedStudy { dir: documents().display().to_string(), path: None, text: None, reading })
    }

    /// Nothing is written: each study becomes a draft.
    pub fn import_abxlab(&self, path: &str, overrides: &[String]) -> Result<ImportedStudies> {
        let name = self.workspace().free_name("abxlab")?;
        Ok(import_abxlab(&typed_path(path, &documents())?, &name, overrides)?)
    }

    /// The design that a study last ran with.
    pub fn stored_study(&self, name: &str) -> Result<OpenedStudy> {
        let record = self.workspace().study_record(name)?;
        let reading = read_study(&record.source);
        Ok(OpenedStudy { dir: record.base_folder, path: None, text: Some(record.source), reading })
    }

    /// A study's design under a name of its own, to edit and run.
    pub fn duplicate_study(&self, name: &str) -> Result<OpenedStudy> {
        Ok(self.workspace().duplicate_study(name, None)?.into())
    }

    /// While `text` still says the same as `study`, a mistake is given with its line there.
    pub fn review_study(
        &self,
        study: Study,
        dir: &str,
        text: Option<&str>,
        file: Option<&Path>,
    ) -> Result<Review> {
        let plain = study.to_yaml();
        let written = text.and_then(|text| StudyFile::parse(text, &label(file), dir, &[]).ok());
        let written = written.filter(|file| file.study == study);
        Ok(match written.unwrap_or_else(|| StudyFile::new(study, dir)).plan() {
            Ok(plan) => {
                let namesake = self.namesake(&plan)?;
                let cost = self.workspace().estimate_cost(&plan, None)?;
                let sites = plan.site_supplies();
                Review { plain, plan: Some(plan.summary()), cost, mistake: None, namesake, sites }
            }
            Err(error) => Review {
                plain,
                plan: None,
                cost: None,
                mistake: Some(error.to_string()),
                namesake: None,
                sites: Vec::new(),
            },
        })
    }

    pub(super) fn namesake(&self, plan: &Plan) -> Result<Option<Namesake>> {
        let Some(store) = self.workspace().existing_store()? else { return Ok(None) };
        if !store.studies()?.iter().any(|study| study.name == plan.name) {
            return Ok(None);
        }
        let old: HashSet<_> = store.cells(&plan.name)?.into_iter().map(|cell| cell.key).collect();
        let new: HashSet<_> = plan.cells.iter().map(|cell| cell.key.clone()).collect();
        let done = store.done_keys(&plan.name)?;
        let dropped = self.workspace().displaced_cells(plan)?.len() as u32;
        Ok(Some(Namesake {
            same: old == new,
            kept: new.intersection(&done).count() as u32,
            dropped,
            rescorable: dropped > 0 && self.workspace().unrescorable(plan)? == 0,
            free_name: self.workspace().free_name(&plan.name)?,
        }))
    }
}
