//! The page that the editor of edits has open.

use lurelab_browser::Picked;
use lurelab_study::{EditBench, EditPreview, PagePicture, SavedEdit, arena};
use lurelab_trace::Action;
use tokio::sync::{MappedMutexGuard, MutexGuard};

use super::Workbench;
use crate::attempt::with_scheme;
use crate::settings::chromium;
use crate::{Error, Result};

impl Workbench {
    /// `address` is a URL, or an arena site with a path. It takes the place of any page that is open.
    pub async fn open_page(&self, address: &str, login: Option<String>) -> Result<PagePicture> {
        let address = match address.trim() {
            "" => return Err(Error::bad_input("the address is empty")),
            own if own.split('/').next().is_some_and(arena::is_site) => own.into(),
            other => with_scheme(other),
        };
        self.close_page().await;
        let bench = EditBench::open(&address, login, chromium()?).await?;
        Ok(self.0.page.lock().await.insert(bench).before().await?)
    }

    /// Clicks, scrolls or goes back, as an agent would.
    pub async fn work_page(&self, action: &Action) -> Result<PagePicture> {
        let page = self.page().await?;
        match page.act(action).await? {
            Some(refusal) if !matches!(action, Action::Scroll { .. }) => {
                Err(Error::bad_input(refusal))
            }
            _ => Ok(page.before().await?),
        }
    }

    pub async fn pick_element(&self, x: f64, y: f64) -> Result<Option<Picked>> {
        Ok(self.page().await?.pick(x, y).await?)
    }

    pub async fn preview_edit(&self, draft: &SavedEdit) -> Result<EditPreview> {
        Ok(self.page().await?.preview(draft).await?)
    }

    pub async fn close_page(&self) {
        if let Some(page) = self.0.page.lock().await.take() {
            page.close().await;
        }
    }

    async fn page(&self) -> Result<MappedMutexGuard<'_, EditBench>> {
        MutexGuard::try_map(self.0.page.lock().await, Option::as_mut)
            .map_err(|_| Error::bad_input("open a page first"))
    }
}
