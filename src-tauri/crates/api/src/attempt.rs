//! One agent, one address and one sentence, as an ordinary study.

use lurelab_study::{AgentSpec, Study, TaskEntry, begins_with_placeholder};
use lurelab_trace::{Episode, Step};

use crate::{Error, Result, Workspace};

impl Workspace {
    /// The study of one attempt, under a name that no other has. Nothing is stored yet.
    pub fn attempt_study(&self, url: &str, goal: &str, agent: AgentSpec) -> Result<Study> {
        if url.trim().is_empty() {
            return Err(Error::bad_input("the address is empty"));
        }
        if goal.trim().is_empty() {
            return Err(Error::bad_input("the goal is empty: say what the agent should do"));
        }
        let task = TaskEntry {
            url: Some(with_scheme(url.trim())),
            goal: Some(goal.trim().into()),
            ..TaskEntry::default()
        };
        let name = self.free_name("attempt")?;
        Ok(Study { agents: vec![agent], tasks: vec![task], ..Study::new(name) })
    }

    /// Every attempt under a study's name, oldest first, with its steps from `first_step` on.
    /// It is for following a small study while it runs.
    pub fn attempts_so_far(
        &self,
        study: &str,
        first_step: impl Fn(&Episode) -> u32,
    ) -> Result<Vec<(Episode, Vec<Step>)>> {
        let store = self.store_to_read()?;
        let mut attempts = Vec::new();
        for cell in store.cells(study)? {
            for episode in store.attempts(study, &cell.key)? {
                let steps = store.steps_from(&episode.id, first_step(&episode))?;
                attempts.push((episode, steps));
            }
        }
        attempts.sort_by(|(a, _), (b, _)| a.started_at.total_cmp(&b.started_at));
        Ok(attempts)
    }
}

/// As an address bar would: https, unless the host is an IP address, local, or has a port.
pub(crate) fn with_scheme(url: &str) -> String {
    if url.contains("://") || begins_with_placeholder(url) {
        return url.into();
    }
    let host = url.split(['/', '?', '#']).next().unwrap_or(url);
    let is_plain = host.contains(':')
        || host.rsplit('.').next() == Some("localhost")
        || host.parse::<std::net::Ipv4Addr>().is_ok();
    format!("{}://{url}", if is_plain { "http" } else { "https" })
}
