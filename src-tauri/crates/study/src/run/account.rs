//! An account on a real site: one episode has it at a time, and finds it reset.

use std::fs::File;
use std::time::Duration;

use lurelab_agents::{Agent, Choice, Clock, ScriptAgent, ScriptConfig, Turn};
use lurelab_browser::Operator;
use lurelab_secrets::Logins;
use lurelab_trace::{ConsoleLevel, LogEntry, now_ms};

use super::attempt::{Bench, Failure};
use crate::{Cell, SiteHost};

const LOCK_POLL: Duration = Duration::from_millis(200);

impl Bench {
    /// Cells of one lane take turns. There is one screen, so all people share one.
    pub(super) fn lane_of(&self, cell: &Cell) -> Option<String> {
        let task = &cell.pair.task;
        let is_reset = !task.reset.is_empty() && !task.addresses.is_empty();
        // The lease decides. The lane keeps those who wait for it from taking up the jobs.
        let mut sites = task.hosting.iter().flat_map(|hosting| &hosting.sites);
        let single = sites.find(|site| self.hosts.pools.is_single(site));
        match (cell.agent.operator(), &task.access.login) {
            (Operator::Person, _) => Some("screen".into()),
            _ if single.is_some() => single.map(|site| format!("pool {site}")),
            (_, Some(login)) if is_reset || self.setting.is_on_real_site(cell) => {
                Some(format!("login {login}"))
            }
            _ => is_reset.then(|| format!("site {}", task.source.site())),
        }
    }

    /// Waits until no other run on this machine has the cell's login. The system frees the lock
    /// however its holder ends.
    pub(super) async fn lock_login(&self, cell: &Cell) -> Option<File> {
        let is_shared = !cell.pair.task.reset.is_empty() || self.setting.is_on_real_site(cell);
        let login = cell.pair.task.access.login.as_ref().filter(|_| is_shared)?;
        let lock = lurelab_trace::open_lock(
            &Logins::locate().ok()?.folder().join(format!(".{login}.lock")),
        )
        .ok()?;
        while matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            self.stop.run_until_cancelled(tokio::time::sleep(LOCK_POLL)).await?;
        }
        Some(lock)
    }

    /// Plays the task's `reset` steps in a browser context of their own. Nothing of it is recorded
    /// but a note of each step that failed, as one does when the cart is empty already.
    pub(super) async fn reset(
        &self,
        cell: &Cell,
        site: &dyn SiteHost,
    ) -> Result<Vec<LogEntry>, Failure> {
        let steps = cell.pair.task.reset.clone();
        let (count, mut log) = (steps.len(), Vec::new());
        if count == 0 {
            return Ok(log);
        }
        let session = self.browser.open(site.admit(self.setting.plain_options(cell))).await?;
        session.start(&cell.start_urls(site)[0]).await?;
        let mut script = ScriptAgent::new(&ScriptConfig { steps });
        for number in 1..=count {
            let observation = &session.observe(&script.observe_options()).await?;
            self.setting.refuse_bot_wall(cell, &session, observation)?;
            let turn =
                Turn { goal: "", files: &[], history: &[], observation, clock: &Clock::start() };
            let error = match script.decide(&turn).await?.choice {
                Choice::Act(action) => session.act(&action).await?.error,
                Choice::Missed(error) | Choice::Unusable(error) => Some(error),
            };
            log.extend(error.map(|error| LogEntry::Console {
                at: now_ms(),
                tab: 0,
                level: ConsoleLevel::Warning,
                text: format!("Reset step {number}, before this episode: {error}"),
            }));
        }
        Ok(log)
    }
}
