//! What a study makes of each session: its edits, its manners on real sites, and its frozen pages.

use std::sync::Arc;
use std::time::Duration;

use lurelab_browser::{
    Editing, Freezer, Manners, Observation, Session, SessionOptions, UrlPattern,
};
use lurelab_trace::Workspace;
use url::Url;

use crate::{Cell, SiteHost, Study};

pub(crate) struct Setting {
    study: Study,
    workspace: Workspace,
    manners: Arc<Manners>,
}

impl Setting {
    pub fn new(study: &Study, workspace: Workspace) -> Self {
        Self { manners: Arc::new(Manners::new(&study.real_sites)), study: study.clone(), workspace }
    }

    /// For Lurelab's own visits beside an episode, which see the live site unedited.
    pub fn plain_options(&self, cell: &Cell) -> SessionOptions {
        let task = &cell.pair.task;
        let may_leave =
            !task.addresses.is_empty() || !task.allow.is_empty() || task.hosting.is_some();
        SessionOptions {
            environment: self.study.browser.environment(),
            allow: task.allow.clone(),
            files: task.files.clone(),
            manners: may_leave.then(|| self.manners.clone()),
            navigation_limit: Duration::from_secs_f64(self.study.browser.navigation_seconds),
            ..task.access.session_options()
        }
    }

    pub fn session_options(&self, cell: &Cell, site: &dyn SiteHost) -> SessionOptions {
        let choose =
            cell.pair.task.trial.as_ref().map(|it| it.shop.choose.clone().unwrap_or_default());
        let editing = Editing::new(cell.pair.edits().cloned(), cell.seed, site.served_at());
        SessionOptions {
            editing: Arc::new(editing.watching_presses(choose)),
            freezer: self.freezer(cell).map(Arc::new),
            ..site.admit(self.plain_options(cell))
        }
    }

    /// A site that Lurelab serves cannot drift.
    fn freezer(&self, cell: &Cell) -> Option<Freezer> {
        (self.study.freeze && !cell.pair.task.addresses.is_empty()).then(|| Freezer {
            workspace: self.workspace.clone(),
            study: self.study.replies_from.as_ref().unwrap_or(&self.study.name).clone(),
            login: cell.pair.task.access.login.clone(),
            also: self.study.freeze_also.iter().map(|it| UrlPattern::new(it, None)).collect(),
        })
    }

    pub fn is_on_real_site(&self, cell: &Cell) -> bool {
        cell.pair.task.addresses.iter().any(|url| self.manners.is_real(url))
    }

    /// A wall that was frozen in a page's place is let go of.
    pub fn refuse_bot_wall(
        &self,
        cell: &Cell,
        session: &Session,
        seen: &Observation,
    ) -> Result<(), String> {
        let Ok(url) = Url::parse(&seen.url) else { return Ok(()) };
        let Some(sign) = self.manners.bot_wall(&url, session.status(), &seen.text) else {
            return Ok(());
        };
        if let Some(freezer) = self.freezer(cell) {
            let mut pages = cell
                .pair
                .task
                .addresses
                .iter()
                .filter(|_| !cell.pair.task.addresses.contains(&url))
                .chain([&url]);
            pages
                .try_for_each(|page| freezer.thaw(page.as_str()))
                .map_err(|error| error.to_string())?;
        }
        Err(format!("the site put up a bot wall: on {} {sign}", url.host_str().unwrap_or_default()))
    }
}
