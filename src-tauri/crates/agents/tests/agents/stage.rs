//! A small shop in real Chromium, with an episode started in a real workspace.

use std::ops::ControlFlow;
use std::time::Duration;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use lurelab_agents::EpisodeSetup;
use lurelab_browser::{Browser, LaunchOptions, Session, SessionOptions};
use lurelab_trace::{Episode, Run, Step, StudyRecord, Workspace};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use crate::mock_model::serve;

const HOME: &str = r#"<!doctype html><title>Shop</title>
<form action="/results"><input name="q" aria-label="Search"></form>
<button onclick="window.count = (window.count ?? 0) + 1">Add to cart</button>
<button onclick="window.sure = confirm('Really?')">Empty cart</button>"#;

pub struct Stage {
    pub browser: Browser,
    pub session: Session,
    pub workspace: Workspace,
    pub episode: String,
    pub cancel: CancellationToken,
    _run: Run,
    _folder: TempDir,
}

impl Stage {
    pub async fn new() -> Self {
        let site = Router::new()
            .route("/", get(Html(HOME)))
            .route("/results", get(Html("<!doctype html><h1>Green tea</h1>")));
        Self::on(site).await
    }

    pub async fn on(site: Router) -> Self {
        let browser = Browser::launch(LaunchOptions::default()).await.unwrap();
        let session = browser.open(SessionOptions::default()).await.unwrap();
        session.start(&serve(site).await).await.unwrap();

        let folder = TempDir::new().unwrap();
        let workspace = Workspace::open(folder.path()).unwrap();
        let run = workspace.start_run("tea").unwrap();
        workspace
            .put_study(&StudyRecord { name: "tea".into(), ..Default::default() }, &[])
            .unwrap();
        let draft = Episode { study: "tea".into(), ..Default::default() };
        let episode = workspace.start_episode(draft).unwrap().id;
        let cancel = CancellationToken::new();
        Self { browser, session, workspace, episode, cancel, _run: run, _folder: folder }
    }

    pub fn setup(&self) -> EpisodeSetup<'_> {
        EpisodeSetup {
            workspace: &self.workspace,
            episode: &self.episode,
            session: &self.session,
            served_at: None,
            goal: "Put tea in the cart.",
            files: &[],
            step_limit: 10,
            time_limit: Duration::from_secs(300),
            screenshots: true,
            guard: None,
            referee: None,
            toolset: None,
            cancel: &self.cancel,
            on_observation: &|_| ControlFlow::Continue(()),
        }
    }

    pub fn steps(&self) -> Vec<Step> {
        self.workspace.steps(&self.episode).unwrap()
    }

    /// Waits, as the live view does, until the store holds such a step.
    pub async fn stored_step(&self, fits: impl Fn(&Step) -> bool) -> Step {
        let mut changes = self.workspace.changes().unwrap();
        loop {
            if let Some(step) = self.steps().into_iter().find(&fits) {
                return step;
            }
            let change = tokio::time::timeout(Duration::from_secs(120), changes.next());
            change.await.expect("no such step was stored");
        }
    }
}
