//! An app that has been built: its files step by step, and saving, serving and checking it.

use std::io::ErrorKind;
use std::path::Path;

use lurelab_agents::Adviser;
use lurelab_build::{App, Inspector, Project, Refusal, SandboxSettings};
use lurelab_secrets::Keys;
use lurelab_study::{AgentSpec, NamedCase, read_cases};
use lurelab_trace::{CheckResult, ProjectFile, Step, files_after, success};
use serde::Serialize;
use specta::Type;

use crate::building::{has_files, model_of};
use crate::settings::launch_browser;
use crate::{Error, Result, Workspace, short_id};

/// A file before a step and after it. None where it did not exist.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FileAtStep {
    pub path: String,
    pub before: Option<ProjectFile>,
    pub after: Option<ProjectFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CheckedApp {
    pub case: String,
    pub success: Option<bool>,
    pub checks: Vec<CheckResult>,
}

impl Workspace {
    fn building_steps(&self, episode: &str) -> Result<Vec<Step>> {
        let detail = self.show(episode)?;
        match detail.steps.iter().any(|step| step.work.is_some()) {
            true => Ok(detail.steps),
            false => {
                Err(Error::bad_input(format!("{} built no app", short_id(&detail.episode.id))))
            }
        }
    }

    pub fn files_at(&self, episode: &str, n: u32) -> Result<Vec<FileAtStep>> {
        let steps = self.building_steps(episode)?;
        let (before, after) = (files_after(&steps, n.saturating_sub(1)), files_after(&steps, n));
        let paths = std::collections::BTreeSet::from_iter(before.keys().chain(after.keys()));
        let file = |path: &&str| {
            let [before, after] = [&before, &after].map(|it| it.get(path).copied().cloned());
            FileAtStep { path: (*path).into(), before, after }
        };
        Ok(paths.into_iter().map(file).collect())
    }

    /// None unless it is text, and the record has kept it.
    pub fn file_text(&self, file: &ProjectFile) -> Result<Option<String>> {
        let Some(blob) = &file.blob else { return Ok(None) };
        Ok(String::from_utf8(self.store_to_read()?.blob(blob)?)
            .ok()
            .filter(|it| !it.contains('\0')))
    }

    /// Writes the files as the episode left them. Returns those that were too large for the record.
    pub fn save_app(&self, episode: &str, folder: &Path) -> Result<Vec<String>> {
        let (steps, store) = (self.building_steps(episode)?, self.store_to_read()?);
        if has_files(folder) {
            return Err(Error::bad_input(format!(
                "{} is not empty: choose another folder",
                folder.display()
            )));
        }
        let project = std::fs::create_dir_all(folder).and_then(|()| Project::open(folder));
        let project = project.map_err(|error| {
            Error::bad_input(format!("cannot make {}: {error}", folder.display()))
        })?;
        let mut missing = Vec::new();
        for (path, file) in files_after(&steps, u32::MAX) {
            match &file.blob {
                Some(blob) => project.write(path, &store.blob(blob)?).map_err(Error::other)?,
                None => missing.push(path.into()),
            }
        }
        Ok(missing)
    }

    /// Serves the folder itself, so what the app stores is kept. Dropping the app ends it.
    pub async fn serve_app(
        &self,
        folder: &Path,
        sandbox: &SandboxSettings,
        port: u16,
    ) -> Result<App> {
        let app = self.open_app(folder, Project::open, sandbox, port).await?;
        app.start().await.map_err(|why| Error::other(format!("the app did not start: {why}")))?;
        Ok(app)
    }

    async fn open_app(
        &self,
        folder: &Path,
        open: fn(&Path) -> std::io::Result<Project>,
        sandbox: &SandboxSettings,
        port: u16,
    ) -> Result<App> {
        sandbox.validate().map_err(|(_, why)| Error::bad_input(why))?;
        let unreadable =
            |error| Error::bad_input(format!("{} is no app's folder: {error}", folder.display()));
        let project = folder.read_dir().and_then(|_| open(folder)).map_err(unreadable)?;
        Project::open(folder).map_err(unreadable)?.manifest().map_err(Error::bad_input)?;
        App::open(project, sandbox, self.approver(), port).await.map_err(|error| {
            match error.kind() {
                ErrorKind::AddrInUse => Error::bad_input(format!(
                    "port {port} is in use: choose another, or 0 for a free one"
                )),
                _ => Error::other(format!("cannot serve the app: {error}")),
            }
        })
    }

    /// Judges a fresh copy of the app by each of the cases, and stores nothing.
    pub async fn check_app(
        &self,
        folder: &Path,
        cases: &str,
        sandbox: &SandboxSettings,
        judge: Option<AgentSpec>,
        warn: impl Fn(&str),
    ) -> Result<Vec<CheckedApp>> {
        let cases = read_cases(cases, Path::new(cases))?;
        let judge =
            judge.map(model_of).transpose()?.map(|it| Adviser::new(&it, &Keys::beside(".")));
        let judge = judge.transpose().map_err(Error::bad_input)?;
        for NamedCase { name, case, .. } in cases.iter().filter(|_| judge.is_none()) {
            let advisory = case.checks.iter().filter(|check| check.advisory);
            for claim in advisory.filter_map(|check| check.judge.as_ref()) {
                warn(&format!("with no --judge, `{name}` skips its advisory check: {claim}"));
            }
        }
        let browser = launch_browser().await?;
        let checking = async {
            let mut checked = Vec::new();
            for NamedCase { name, case, .. } in cases {
                let app =
                    self.open_app(folder, |it| Project::scratch(Some(it)), sandbox, 0).await?;
                let inspector = Inspector { app: &app, browser: &browser, judge: judge.as_ref() };
                let checks = match app.start().await {
                    Ok(()) => inspector.inspect(&case).await.map_err(Error::other)?,
                    Err(Refusal::Failed(why)) => vec![Inspector::not_started(&case, why)],
                    Err(broken) => return Err(Error::other(broken)),
                };
                app.close().await;
                checked.push(CheckedApp { case: name, success: success(&checks), checks });
            }
            Ok(checked)
        };
        let checked = checking.await;
        browser.close().await;
        checked
    }
}
