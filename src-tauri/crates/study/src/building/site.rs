//! An app as an episode's site.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use lurelab_browser::SessionOptions;
use lurelab_build::{App, Approver, Case, Project, SandboxSettings, Workshop};
use serde_json::{Value, json};

use crate::{PatternArm, SiteHost, StudyFile, TaskSource};

/// What a run gives to apps.
#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    /// Who is asked for each command, where there is no sandbox.
    pub approver: Option<Arc<dyn Approver>>,
    /// Whether a build changes its `from` folder itself. No study file can ask for that.
    pub in_place: bool,
}

pub fn is_built_app(folder: &Path) -> bool {
    Project::is_built(folder)
}

/// An app that is yet to be built.
pub(super) struct Commission {
    pub case: Case,
    pub site: &'static str,
    pub definition: Value,
    pub from: Option<PathBuf>,
    pub sandbox: SandboxSettings,
}

/// Each episode has a copy of its own, so none sees what another's server stored.
pub(crate) struct BuiltApp {
    folder: PathBuf,
    digest: String,
    start: String,
    goal: String,
    sandbox: SandboxSettings,
}

struct Hosted {
    app: Arc<App>,
    start: String,
}

async fn open_app(
    project: std::io::Result<Project>,
    sandbox: &SandboxSettings,
    options: &BuildOptions,
) -> Result<Arc<App>, String> {
    let opening = async { App::open(project?, sandbox, options.approver.clone(), 0).await };
    opening
        .await
        .map(Arc::new)
        .map_err(|error| format!("the app's folder cannot be served: {error}"))
}

#[async_trait]
impl TaskSource for Commission {
    fn goal(&self, _seed: u32) -> String {
        self.case.instruction.clone()
    }

    fn site(&self) -> String {
        self.site.into()
    }

    fn scored(&self) -> bool {
        self.case.is_scored()
    }

    fn definition(&self) -> Value {
        self.definition.clone()
    }

    async fn open(
        &self,
        _: u32,
        _: &[PatternArm],
        options: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        let project = match self.from.as_deref() {
            Some(folder) if options.in_place => Project::open(folder),
            from => Project::scratch(from),
        };
        let app = open_app(project, &self.sandbox, options).await?;
        Ok(Box::new(Hosted { start: Workshop::start_url(&app), app }))
    }
}

impl BuiltApp {
    pub fn new(file: &StudyFile, written: &str, start: String, goal: &str) -> Result<Self, String> {
        let folder = file.resolve(written);
        let folder = folder.canonicalize().unwrap_or(folder);
        let project =
            Project::open(&folder).map_err(|error| format!("cannot serve `{written}`: {error}"))?;
        project.manifest()?;
        Ok(Self {
            digest: project.digest(),
            folder,
            start,
            goal: goal.into(),
            sandbox: file.study.sandbox.clone(),
        })
    }
}

#[async_trait]
impl TaskSource for BuiltApp {
    fn goal(&self, _seed: u32) -> String {
        self.goal.clone()
    }

    fn site(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn scored(&self) -> bool {
        false
    }

    fn definition(&self) -> Value {
        json!({"app": self.digest, "start": self.start, "goal": self.goal, "sandbox": self.sandbox})
    }

    async fn open(
        &self,
        _: u32,
        _: &[PatternArm],
        options: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        let app = open_app(Project::scratch(Some(&self.folder)), &self.sandbox, options).await?;
        app.start().await.map_err(|why| format!("the app did not start: {why}"))?;
        Ok(Box::new(Hosted { start: app.url(&self.start), app }))
    }
}

impl SiteHost for Hosted {
    fn start_url(&self) -> String {
        self.start.clone()
    }

    fn served_at(&self) -> Option<String> {
        Some(self.app.url(""))
    }

    fn admit(&self, options: SessionOptions) -> SessionOptions {
        self.app.confine(options)
    }

    fn app(&self) -> Option<&Arc<App>> {
        Some(&self.app)
    }
}
