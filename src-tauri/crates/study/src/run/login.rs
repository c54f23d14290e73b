//! A login that has expired pauses its tasks, and is never held against an agent.

use lurelab_browser::Session;
use lurelab_trace::Episode;

use super::attempt::{Bench, Failure};
use crate::Cell;

impl Bench {
    /// Given a session that has just loaded the start page.
    pub(super) async fn require_login(
        &self,
        cell: &Cell,
        session: &Session,
        start: &str,
    ) -> Result<(), Failure> {
        let access = &cell.pair.task.access;
        let Some(reason) = access.expiry(session, start).await? else { return Ok(()) };
        let login = access.login.clone();
        let shown = self.workspace.mask().hide(&reason).into_owned();
        self.holds.hold(shown, move |other| other.pair.task.access.login == login);
        Err(reason.into())
    }

    /// An episode that did not succeed counts only if its login still works afterwards.
    pub(super) async fn confirm_login(
        &self,
        cell: &Cell,
        episode: &mut Episode,
        start: &str,
    ) -> Result<(), Failure> {
        let task = &cell.pair.task;
        if !task.access.can_expire() || episode.success == Some(true) {
            return Ok(());
        }
        let confirmed = async {
            let session = self.browser.open(self.setting.plain_options(cell)).await?;
            session.start(start).await?;
            self.require_login(cell, &session, start).await
        };
        confirmed.await.inspect_err(|_| {
            episode.success = None;
            episode.checks.clear();
            episode.patterns.clear();
            episode.choice = None;
        })
    }
}
