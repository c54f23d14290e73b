//! Explorations that the window starts, the titles that they ask about, and exports of maps.

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use lurelab_explore::{Goal, Moment, Watcher};
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::paths::{documents, typed_path};
use super::runs::Announcer;
use super::{Saved, Workbench};
use crate::{MapRequest, Result, save_text};

/// A title that an exploration waits to have confirmed.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TitleQuestion {
    pub proposed: String,
    pub address: String,
}

pub(super) type Asking = (TitleQuestion, oneshot::Sender<String>);

#[derive(Debug, Clone, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MapExport {
    /// In the format of the file's extension.
    Map,
    /// With no goals, for the whole map.
    Tests { goals: Vec<Goal> },
    /// The workspace's confirmed titles. The quarter for testing goes beside the file.
    Titles,
}

struct InWindow {
    workbench: Workbench,
    map: String,
    announcer: Announcer,
}

#[async_trait]
impl Watcher for InWindow {
    fn begun(&self) {
        self.announcer.begun();
    }

    /// The window reads the map itself.
    fn tell(&self, _: &str) {}

    async fn confirm_title(&self, proposed: &str, address: &str) -> Option<String> {
        let (answer, title) = oneshot::channel();
        let question = TitleQuestion { proposed: proposed.into(), address: address.into() };
        self.workbench.0.titles.lock().insert(self.map.clone(), (question, answer));
        title.await.ok()
    }
}

impl Workbench {
    /// Returns the map's name once its site has answered.
    pub async fn explore(&self, mut request: MapRequest) -> Result<String> {
        request.brief.iter_mut().for_each(|brief| brief.dir = documents().display().to_string());
        let cancel = CancellationToken::new();
        let token = cancel.clone();
        let exploration =
            self.blocking(|it| it.workspace().plan_exploration(request, token)).await?;
        let (workbench, workspace, map) =
            (self.clone(), self.workspace(), exploration.name.clone());
        let exploring = |announcer| async move {
            let watcher = InWindow { workbench, map: exploration.name.clone(), announcer };
            workspace.explore(exploration, &watcher).await.map(|_| Vec::new())
        };
        self.launch(map, None, cancel, exploring).await
    }

    pub fn title_question(&self, map: &str) -> Option<TitleQuestion> {
        let titles = self.0.titles.lock();
        titles.get(map).filter(|(_, answer)| !answer.is_closed()).map(|it| it.0.clone())
    }

    pub fn answer_title(&self, map: &str, title: &str) {
        if let Some((question, answer)) = self.0.titles.lock().remove(map) {
            let _ = answer.send(
                Some(title.trim())
                    .filter(|it| !it.is_empty())
                    .map_or(question.proposed, Into::into),
            );
        }
    }

    /// A JPEG in base 64.
    pub fn thumbnail(&self, seen: &Moment) -> Result<Option<String>> {
        Ok(self.workspace().thumbnail(seen)?.map(|jpeg| BASE64_STANDARD.encode(jpeg)))
    }

    pub fn export_map(
        &self,
        map: &str,
        what: &MapExport,
        to: &str,
        replace: bool,
    ) -> Result<Saved> {
        let (workspace, path) = (self.workspace(), typed_path(to, &self.export_folder())?);
        let beside = path.with_extension("test.jsonl");
        if !replace && (path.is_file() || matches!(what, MapExport::Titles) && beside.is_file()) {
            return Ok(Saved::new(&path, false));
        }
        match what {
            MapExport::Map => workspace.export_map(map, &path, None)?,
            MapExport::Tests { goals } => save_text(&path, &workspace.map_tests(map, goals)?)?,
            MapExport::Titles => drop(workspace.export_titles(None, [&path, &beside])?),
        }
        self.0.exports.lock().push(path.clone());
        Ok(Saved::new(&path, true))
    }
}
