//! One page, open twice: as it is, and with the edits that someone is writing.

use std::path::PathBuf;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use lurelab_browser::{
    Browser, Editing, LaunchOptions, Manners, ObservationKind, ObserveOptions, Picked, RealSites,
    Session, SessionOptions,
};
use lurelab_trace::{Action, EditCount};
use serde::Serialize;
use specta::Type;

use super::{Resolver, SavedEdit};
use crate::access::Access;
use crate::library::mistake;
use crate::{BuildOptions, RunError, SiteHost, Study, StudyFile, TaskEntry, arena, parse_url};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PagePicture {
    /// As an edit's `url` would name it.
    pub url: String,
    /// The viewport, in base64.
    pub jpeg: String,
    pub width: u32,
    pub height: u32,
    /// What an agent that reads the accessibility tree is shown.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct EditPreview {
    pub after: PagePicture,
    pub counts: Vec<EditCount>,
    /// A sentence for each edit that matched nothing, or failed.
    pub faults: Vec<String>,
}

pub struct EditBench {
    browser: Browser,
    options: SessionOptions,
    /// An arena site, kept for as long as it is shown.
    site: Option<Box<dyn SiteHost>>,
    before: Session,
}

impl EditBench {
    /// `address` is a URL, or an arena site with a path, such as `shop/cart`.
    pub async fn open(
        address: &str,
        login: Option<String>,
        chromium: Option<PathBuf>,
    ) -> Result<Self, RunError> {
        let (name, path) = address.split_once('/').unwrap_or((address, ""));
        let site = match arena::is_site(name) {
            true => {
                let (site, start_path) = (name.into(), path.into());
                let visit = arena::visit(lurelab_sites::VisitSpec {
                    site,
                    start_path,
                    ..Default::default()
                });
                Some(visit.open(1, &[], &BuildOptions::default()).await.map_err(RunError::Setup)?)
            }
            false => None,
        };
        let url = match &site {
            Some(site) => site.start_url(),
            None => parse_url(address).map_err(mistake)?.into(),
        };
        let file = StudyFile::new(Study::new(""), ".");
        let access = Access::new(&file, "", &TaskEntry { login, ..TaskEntry::default() })?;
        access.check(&file)?;
        // Someone who waits for each page sets the pace.
        let manners =
            Some(Arc::new(Manners::new(&RealSites { pause: 0.0, ..RealSites::default() })));
        let options = SessionOptions { manners, ..access.session_options() };
        let browser =
            Browser::launch(LaunchOptions { executable: chromium, visible: false }).await?;
        let before = browser.open(options.clone()).await?;
        before.start(&url).await?;
        Ok(Self { browser, options, site, before })
    }

    pub async fn before(&self) -> Result<PagePicture, RunError> {
        self.picture(&self.before).await
    }

    /// Clicks, scrolls or goes back in the unedited page. Returns why that was refused, if it was.
    pub async fn act(&self, action: &Action) -> Result<Option<String>, RunError> {
        let outcome = self.before.act(action).await?;
        if self.before.has_dialog() {
            self.before.act(&Action::Dialog { accept: false, text: None }).await?;
        }
        Ok(outcome.error)
    }

    pub async fn pick(&self, x: f64, y: f64) -> Result<Option<Picked>, RunError> {
        let picked = self.before.pick(x, y).await?;
        Ok(picked.map(|picked| Picked { url: self.shown(&picked.url), ..picked }))
    }

    /// Loads the current page afresh, with the draft's edits and its parameters' defaults.
    pub async fn preview(&self, draft: &SavedEdit) -> Result<EditPreview, RunError> {
        let file = StudyFile::new(Study::new(""), ".");
        let edits =
            Resolver::new(&file).with_draft(draft).resolve("edits", &[draft.sample_use()])?;
        let editing = Arc::new(Editing::new(edits.changes().cloned(), 1, self.root()));
        let after = self.browser.open(SessionOptions { editing, ..self.options.clone() }).await?;
        after.start(&self.before.url()).await?;
        if let Some(scrolled) = self.before.peek(None, "scrollY").await? {
            after
                .peek(None, &format!("scrollTo({{top: {scrolled}, behavior: 'instant'}})"))
                .await?;
        }
        let (picture, counts) = (self.picture(&after).await?, after.edit_counts());
        let faults =
            counts.iter().filter_map(|it| Some(format!("`{}` {}", it.select, it.fault()?)));
        Ok(EditPreview { after: picture, faults: faults.collect(), counts })
    }

    pub async fn close(self) {
        self.browser.close().await;
    }

    fn root(&self) -> Option<String> {
        self.site.as_ref()?.served_at()
    }

    fn shown(&self, url: &str) -> String {
        self.root().map_or(url.into(), |root| url.replace(&root, "/"))
    }

    async fn picture(&self, session: &Session) -> Result<PagePicture, RunError> {
        let kinds = vec![ObservationKind::Aria, ObservationKind::Screenshot];
        let seen = session.observe(&ObserveOptions::new(kinds, None)).await?;
        let viewport = self.options.environment.viewport;
        Ok(PagePicture {
            url: self.shown(&seen.url),
            jpeg: BASE64_STANDARD.encode(seen.screenshot.unwrap_or_default()),
            width: viewport.width,
            height: viewport.height,
            text: self.shown(&seen.text),
        })
    }
}
