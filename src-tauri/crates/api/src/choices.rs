//! Choice experiments and edits, around a run: the check before it, imports, and a model's help.

use std::collections::HashSet;
use std::path::Path;

use lurelab_agents::Adviser;
use lurelab_secrets::Keys;
use lurelab_study::{
    AgentKind, AgentSpec, Judging, Plan, Preparation, RunOptions, Scrape, StudyFile, import_abxlab,
    judge_reasons, write_text,
};
use serde::Serialize;
use specta::Type;

use crate::exporting::write_export;
use crate::settings::chromium;
use crate::{Error, Result, Workspace};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Import {
    pub files: Vec<ImportedFile>,
    /// All that was not carried over as it was.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ImportedFile {
    pub path: String,
    pub agents: u32,
    pub tasks: u32,
    /// Why it cannot run as it is.
    pub mistake: Option<String>,
}

/// Writes a study named after `to`, and further ones beside it if a sweep calls for them. The notes
/// open each file as comments.
pub fn import_abxlab_study(
    from: &Path,
    to: &Path,
    overrides: &[String],
    replace: bool,
) -> Result<Import> {
    let name = to.file_stem().filter(|_| !to.is_dir());
    let name = name.ok_or_else(|| {
        Error::bad_input(format!("{} is a folder: add a file name", to.display()))
    })?;
    let imported = import_abxlab(from, &name.to_string_lossy(), overrides)?;
    let extension = to.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    let paths = Vec::from_iter(
        imported.studies.iter().map(|it| to.with_file_name(it.name.clone() + &extension)),
    );
    if let Some(taken) = paths.iter().find(|path| path.exists() && !replace) {
        return Err(Error::bad_input(format!(
            "{} exists already: choose another name, or pass --replace",
            taken.display()
        )));
    }
    let comments = String::from_iter(
        imported.notes.iter().map(|it| format!("# - {}\n", it.replace(char::is_control, " "))),
    );
    let mut files = Vec::new();
    for (study, path) in imported.studies.into_iter().zip(paths) {
        write_export(
            &path,
            format!("# Imported from ABxLab.\n{comments}{}", study.to_yaml()).as_bytes(),
        )?;
        let mistake =
            StudyFile::open(&path, &[]).and_then(|file| file.plan()).err().map(|it| it.to_string());
        let (agents, tasks) = (study.agents.len() as u32, study.tasks.len() as u32);
        files.push(ImportedFile { path: path.display().to_string(), agents, tasks, mistake });
    }
    Ok(Import { files, notes: imported.notes })
}

/// Returns how many products it has written.
pub async fn scrape_products(lists: &[String], how: &Scrape, to: &Path) -> Result<u32> {
    let (csv, count) = lurelab_study::scrape_products(lists, how, chromium()?).await?;
    write_export(to, csv.as_bytes())?;
    Ok(count)
}

fn adviser(agent: &AgentSpec, keys: &Keys) -> Result<Adviser> {
    let AgentKind::Model(model) = &agent.kind else {
        return Err(Error::bad_input(format!("`{}` is no model, and this takes one", agent.name)));
    };
    Adviser::new(model, keys)
        .map_err(|error| Error::bad_input(format!("agent `{}`: {error}", agent.name)))
}

/// Has a model word the variables of the study's choice designs, and vet their titles if asked.
pub async fn prepare_choices(
    file: &mut StudyFile,
    agent: &AgentSpec,
    vet_titles: bool,
) -> Result<Preparation> {
    if file.study.tasks.iter().all(|task| task.choice.is_none()) {
        return Err(Error::bad_input(format!("no task of `{}` has `choice`", file.study.name)));
    }
    let model = adviser(agent, &file.keys())?;
    Ok(file.prepare_choices(&model, vet_titles).await?)
}

/// With its paths adjusted to where it goes.
pub fn save_prepared(file: &StudyFile, to: &Path) -> Result<()> {
    let text = file.moved_to(to.parent().unwrap_or(to)).study.to_yaml();
    write_text(to, &text)
        .map_err(|cause| Error::other(format!("cannot write {}: {cause}", to.display())))
}

impl Workspace {
    /// Opens the start pages of what is left to run, with their edits, and says what is amiss.
    pub async fn check_start_pages(&self, plan: &Plan, options: RunOptions) -> Result<Vec<String>> {
        self.check_pages(plan, false, options).await
    }

    /// The same for the whole study, whatever has run.
    pub async fn check_all_start_pages(&self, plan: &Plan) -> Result<Vec<String>> {
        self.check_pages(plan, true, RunOptions::default()).await
    }

    async fn check_pages(
        &self,
        plan: &Plan,
        includes_done: bool,
        mut options: RunOptions,
    ) -> Result<Vec<String>> {
        if !plan.has_pages_to_check() {
            return Ok(Vec::new());
        }
        let store = self.store()?;
        let done = if includes_done { HashSet::new() } else { store.done_keys(&plan.name)? };
        options.chromium = options.chromium.map_or_else(chromium, |given| Ok(Some(given)))?;
        Ok(plan.check_start_pages(&store, &done, &options).await?)
    }

    /// Has a model read which factors each trial's reasoning mentions.
    pub async fn judge_reasons(
        &self,
        study: &str,
        agent: &AgentSpec,
        on_progress: impl Fn(u32, u32),
    ) -> Result<Judging> {
        let record = self.study_record(study)?;
        if !self.dataset(&[study])?.has_trials() {
            return Err(Error::bad_input(format!("`{study}` has no finished choice trial")));
        }
        let judge = adviser(agent, &Keys::beside(record.base_folder))?;
        Ok(judge_reasons(&self.store()?, &record.name, &judge, on_progress).await?)
    }
}
