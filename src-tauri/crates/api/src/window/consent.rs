//! What waits for the window's user to agree: a study that runs programs, and a command with no sandbox.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};

use async_trait::async_trait;
use lurelab_build::{Approval, Approver};
use lurelab_study::{AgentLibrary, Plan};
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tokio::sync::oneshot;

use super::Workbench;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Request {
    Command(Approval),
    Study { name: String, folder: String, deeds: Vec<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PendingApproval {
    pub id: u32,
    pub asked: Request,
}

#[derive(Debug, Default)]
pub(super) struct Approvals {
    pending: Mutex<Vec<(PendingApproval, oneshot::Sender<bool>)>>,
    count: AtomicU32,
    /// What studies may do until the window closes, each with its folder.
    granted: Mutex<HashSet<(String, String)>>,
}

impl Approvals {
    async fn ask(&self, asked: Request) -> Option<bool> {
        let (id, (answer, answered)) =
            (self.count.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        self.pending.lock().push((PendingApproval { id, asked }, answer));
        answered.await.ok()
    }
}

#[async_trait]
impl Approver for Approvals {
    async fn approve(&self, asked: Approval) -> Option<bool> {
        self.ask(Request::Command(asked)).await
    }
}

impl Workbench {
    /// A study may be anybody's file. Only the presets and the user's saved agents need no asking.
    pub(super) async fn require_consent(&self, plan: &Plan) -> Result<()> {
        let (approvals, own) = (&self.0.approvals, AgentLibrary::of_user().list().agents);
        let deeds = plan.reach(|kind| own.iter().any(|it| it.agent.kind == *kind));
        let folder = plan.dir().display().to_string();
        let grants = Vec::from_iter(deeds.iter().map(|deed| (folder.clone(), deed.clone())));
        if grants.iter().all(|it| approvals.granted.lock().contains(it)) {
            return Ok(());
        }
        if approvals.ask(Request::Study { name: plan.name.clone(), folder, deeds }).await
            != Some(true)
        {
            return Err(Error::bad_input(format!(
                "`{}` was not run, since you did not allow it",
                plan.name
            )));
        }
        approvals.granted.lock().extend(grants);
        Ok(())
    }

    /// The one that has waited longest.
    pub fn pending_approval(&self) -> Option<PendingApproval> {
        let mut pending = self.0.approvals.pending.lock();
        pending.retain(|(_, answer)| !answer.is_closed());
        pending.first().map(|(it, _)| it.clone())
    }

    pub fn answer_approval(&self, id: u32, allowed: bool) {
        let mut pending = self.0.approvals.pending.lock();
        pending
            .extract_if(.., |(it, _)| it.id == id)
            .for_each(|(_, answer)| _ = answer.send(allowed));
    }
}
