//! An app, lent to the episode that builds it.

mod actions;
mod view;

use std::sync::Arc;

use async_trait::async_trait;
use lurelab_agents::{
    Halted, Hands, HarnessFailure, Offer, PastStep, Role, Toolset, builder_definition,
};
use lurelab_browser::{Observation, Outcome};
use lurelab_trace::{Action, LogEntry, ProjectFile, StoreError, Work, Workspace};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specta::Type;

use crate::net::BLANK;
use crate::project::{Listed, Listing, MANIFEST};
use crate::{App, Manifest, Refusal};

const SIMPLE: &str = include_str!("../../prompts/simple.txt");
const REACT: &str = include_str!("../../prompts/react.txt");
const REFLECT: &str = include_str!("../../prompts/reflect.txt");
const OFFLINE: &str = "There is no network, for commands or for pages: use the standard library, and nothing from a CDN.";
const ONLINE: &str = "Packages can be installed with pip and npm.";

/// How an agent builds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Builder {
    /// One reply, which holds the files.
    Simple,
    /// Writes and runs, and never sees the page.
    React,
    /// Also looks at the page and uses it.
    #[default]
    Reflect,
}

pub struct Workshop {
    app: Arc<App>,
    builder: Builder,
    step_limit: u32,
    workspace: Workspace,
    /// The instructions before this episode's.
    earlier: Vec<String>,
    instruction: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The files as the record has them.
    files: Listing,
    steps: u32,
    /// Whether its latest action was on the page.
    is_looking: bool,
    has_unseen_change: bool,
    /// Whether the server runs older code than the files hold, or has yet to be started.
    is_server_stale: bool,
    /// What went wrong in the page since the agent last looked.
    faults: Vec<String>,
}

impl Workshop {
    pub fn new(
        app: Arc<App>,
        builder: Builder,
        instruction: &str,
        step_limit: u32,
        workspace: Workspace,
    ) -> Result<Self, String> {
        let Manifest { serve, instructions } = app.project().manifest()?;
        app.expect_server(serve);
        let state = Mutex::new(State {
            is_server_stale: true,
            has_unseen_change: true,
            ..State::default()
        });
        Ok(Self {
            app,
            builder,
            step_limit,
            workspace,
            earlier: instructions,
            instruction: instruction.into(),
            state,
        })
    }

    /// All the wording that decides how an agent builds, for a cell's key.
    pub fn definition() -> Value {
        let own = [SIMPLE, REACT, REFLECT, OFFLINE, ONLINE].map(|it| it.replace("\r\n", "\n"));
        json!([own, builder_definition()])
    }

    pub fn app(&self) -> &App {
        &self.app
    }

    pub fn start_url(app: &App) -> String {
        app.url(BLANK)
    }

    pub fn step_limit(&self) -> u32 {
        if self.builder == Builder::Simple { 1 } else { self.step_limit }
    }

    /// Leaves the app as its files say it is, to be judged. An error says why its server is not up.
    pub async fn hand_in(&self) -> Result<(), Refusal> {
        self.refresh_server(None).await.map(drop)
    }

    /// Brings the record up to date with the folder, and says whether any of the app's files changed.
    fn record_files(&self, work: &mut Work) -> Result<bool, StoreError> {
        let project = self.app.project();
        let mut now = project.list();
        // A folder in which nothing was built stays empty, and so can be given again.
        if now.keys().any(|path| path != MANIFEST) {
            let mut instructions = self.earlier.clone();
            instructions.extend(
                Some(&self.instruction).filter(|it| self.earlier.last() != Some(it)).cloned(),
            );
            let manifest = Manifest { serve: self.app.server().map(|it| it.command), instructions };
            if project.manifest().ok().as_ref() != Some(&manifest)
                && project.save_manifest(&manifest).is_ok()
            {
                now = project.list();
            }
        }
        let before = std::mem::replace(&mut self.state.lock().files, now.clone());
        work.changed =
            self.keep(now.iter().filter(|(path, file)| before.get(*path) != Some(file)))?;
        work.removed = before.into_keys().filter(|path| !now.contains_key(path)).collect();
        Ok(work.changed.iter().map(|it| &it.path).chain(&work.removed).any(|path| path != MANIFEST))
    }

    fn keep<'a>(
        &self,
        files: impl Iterator<Item = (&'a String, &'a Listed)>,
    ) -> Result<Vec<ProjectFile>, StoreError> {
        let keep = |(path, Listed { bytes, content }): (&String, &Listed)| {
            let blob = content.as_ref().map(|it| self.workspace.put_blob(it)).transpose()?;
            Ok(ProjectFile { path: path.clone(), bytes: *bytes as f64, blob })
        };
        files.map(keep).collect()
    }
}

#[async_trait]
impl Toolset for Workshop {
    async fn offer(&self, _goal: &str) -> Result<Offer, HarnessFailure> {
        let blind = ["write", "read", "patch", "run", "serve", "stop"];
        let (opening, actions) = match self.builder {
            Builder::Simple => (vec![SIMPLE], Vec::new()),
            Builder::React => (vec![REACT], blind.into()),
            Builder::Reflect => (vec![REACT, REFLECT], [&blind[..], &["see"]].concat()),
        };
        let can_install = self.app.settings().installs && self.builder != Builder::Simple;
        let parts = opening.into_iter().chain([if can_install { ONLINE } else { OFFLINE }]);
        let mut instruction = Vec::from_iter(parts.map(str::trim)).join("\n\n");
        if !self.earlier.is_empty() {
            instruction += "\n\nThe project exists already. Keep what it does, unless told otherwise. It was built from:";
            instruction.extend(self.earlier.iter().map(|it| format!("\n- {it}")));
        }
        let role = Role { instruction, actions, uses_page: self.builder == Builder::Reflect };
        Ok(Offer { role: Some(role), ..Offer::default() })
    }

    fn takes(&self, action: &Action) -> bool {
        action.is_for_building()
            || matches!(action, Action::Done { .. })
            || self.builder != Builder::Reflect
    }

    fn overhear(&self, log: &[LogEntry]) {
        view::note_faults(&mut self.state.lock().faults, log);
    }

    async fn frame(
        &self,
        page: &mut Observation,
        last: Option<&PastStep>,
    ) -> Result<Option<Work>, Halted> {
        let mut work = Work::default();
        if last.is_none() {
            let found = self.app.project().list();
            work.found = self.keep(found.iter())?;
            self.state.lock().files = found;
        }
        self.show(page, last, &mut work);
        Ok(Some(work))
    }

    async fn call(&self, action: &Action, hands: &mut Hands<'_>) -> Result<Outcome, Halted> {
        let done = self.carry_out(action, hands).await;
        let has_changed = self.record_files(hands.work())?;
        // What a server writes while it is looked at is no change of the agent's.
        let is_editing =
            matches!(action, Action::Write { .. } | Action::Patch { .. } | Action::Run { .. });
        if has_changed && is_editing {
            let mut state = self.state.lock();
            (state.has_unseen_change, state.is_server_stale) = (true, true);
        }
        match (done, action) {
            (Ok(_), Action::Done { answer }) => Err(Halted::finished(answer.clone())),
            (Ok(result), _) => Ok(Outcome { error: None, result: Some(result) }),
            (Err(Refusal::Failed(error)), _) => Ok(Outcome { error: Some(error), result: None }),
            (Err(Refusal::Broken(why)), _) => Err(HarnessFailure::new(why).into()),
        }
    }
}
