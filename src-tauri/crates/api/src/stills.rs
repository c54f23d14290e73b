//! Rebuilds recorded pages in Chromium, with the replay's own viewer, to picture or to check them.

use async_trait::async_trait;
use lurelab_browser::{Browser, Environment, Session, SessionOptions, Viewport};
use lurelab_media::{Archive, Picture, RecordedPage, VIEWER_SCRIPT, VIEWER_STYLE};
use lurelab_study::RecordedPages;
use lurelab_trace::{Episode, EpisodeDetail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::settings::launch_browser;
use crate::{Error, Result, Workspace};

/// Starts its browser when it is first needed.
pub(crate) struct Stills {
    workspace: Workspace,
    browser: Option<Browser>,
    session: Option<(Viewport, Session)>,
}

/// What came of an expression. `ui/src/viewer/evaluate.ts` writes this.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reading {
    Value(Value),
    Threw(String),
    /// What it reads that a recording does not hold.
    Unknown(String),
}

impl Stills {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, browser: None, session: None }
    }

    /// Makes this the episode that [`picture`](Self::picture) shows, at the size of `page`.
    pub async fn open(&mut self, detail: EpisodeDetail, page: &RecordedPage) -> Result<()> {
        let archive = Archive::of(&self.workspace.store()?, detail)?;
        self.load(&archive, Viewport { width: page.width, height: page.height }).await
    }

    /// The page at a step, or past the last one at the end. None when it cannot be painted.
    pub async fn picture(&self, step: usize) -> Result<Option<Picture>> {
        let target = self.call("show", json!([step])).await?;
        let jpeg = self.session()?.screenshot().await.map_err(Error::other)?;
        Ok(jpeg.map(|jpeg| Picture { jpeg, target }))
    }

    pub async fn close(mut self) {
        self.session = None;
        if let Some(browser) = self.browser {
            browser.close().await;
        }
    }

    async fn load(&mut self, archive: &Archive, viewport: Viewport) -> Result<()> {
        if self.session.as_ref().is_none_or(|(size, _)| *size != viewport) {
            let browser = match self.browser.take() {
                Some(browser) => browser,
                None => launch_browser().await?,
            };
            let environment = Environment { viewport, ..Environment::default() };
            let options = SessionOptions { environment, ..SessionOptions::default() };
            let session = self.browser.insert(browser).open(options).await.map_err(Error::other)?;
            session.evaluate(&format!("{VIEWER_SCRIPT};0")).await.map_err(Error::other)?;
            self.session = Some((viewport, session));
            self.call::<()>("prepare", json!([VIEWER_STYLE])).await?;
        }
        self.call("open", json!([archive.packed()?])).await
    }

    fn session(&self) -> Result<&Session> {
        Ok(&self.session.as_ref().ok_or_else(|| Error::other("no recording is open"))?.1)
    }

    async fn call<T: DeserializeOwned>(&self, name: &str, arguments: Value) -> Result<T> {
        let call = format!("lurelabStills.{name}(...{arguments})");
        let answer = self.session()?.evaluate(&call).await.map_err(Error::other)?;
        self.session()?.take_recording();
        serde_json::from_value(answer).map_err(Error::other)
    }

    async fn read(&mut self, episode: &Episode, expression: &str) -> Result<Option<Reading>> {
        let (store, detail) = (self.workspace.store()?, self.workspace.show(&episode.id)?);
        let Some((archive, page)) = Archive::of_last_page(&store, detail)? else { return Ok(None) };
        self.load(&archive, Viewport { width: page.width, height: page.height }).await?;
        self.call("evaluate", json!([expression])).await
    }
}

#[async_trait]
impl RecordedPages for Stills {
    async fn evaluate(
        &mut self,
        episode: &Episode,
        expression: &str,
    ) -> Result<Result<Value, String>, String> {
        match self
            .read(episode, expression)
            .await
            .map_err(|it| format!("could not be run: {it}"))?
        {
            Some(Reading::Value(value)) => Ok(Ok(value)),
            Some(Reading::Threw(thrown)) if thrown.contains("is not a valid") => {
                Err(format!("has a mistake: {thrown}"))
            }
            Some(Reading::Threw(thrown)) => Ok(Err(thrown)),
            Some(Reading::Unknown(name)) => Err(format!(
                "reads `{name}`, which a recording does not hold. Write it in terms of what the \
                 page shows, or run the study again"
            )),
            None => Err(format!("needs the last page of {}, which was not recorded", episode.id)),
        }
    }
}
