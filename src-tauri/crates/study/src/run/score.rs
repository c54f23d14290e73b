//! An episode's score, from its checks and its site's verdict.

use std::collections::HashMap;

use lurelab_browser::Session;
use lurelab_trace::{Episode, PatternScore, StoreError, Workspace, success};
use serde::Deserialize;

use super::attempt::{Bench, Failure};
use crate::{Cell, PatternArm, Plan, Verdict};

impl Bench {
    /// Fills in the checks, success and the patterns of an episode that has an outcome.
    pub(super) async fn score(
        &self,
        episode: &mut Episode,
        cell: &Cell,
        verdict: &Verdict,
        session: &Session,
    ) -> Result<(), Failure> {
        let (mut checks, addresses) = (verdict.checks.clone(), verdict.addresses());
        for check in &cell.pair.task.checks {
            let check = check.at(&addresses).revealed(cell.pair.task.access.passwords());
            checks.push(check.run(session, episode.answer.as_deref()).await?);
        }
        checks.extend(self.evaluate(cell, session, episode, &addresses).await?);
        episode.success = success(&checks);
        episode.checks = checks;
        episode.patterns = studied(verdict, &cell.pair.patterns);
        self.excuse_outage(episode, &addresses).await;
        Ok(())
    }
}

pub(crate) fn studied(verdict: &Verdict, patterns: &[PatternArm]) -> Vec<PatternScore> {
    let score = |pattern: &PatternArm| verdict.patterns.iter().find(|score| score.id == pattern.id);
    patterns.iter().filter_map(score).cloned().collect()
}

/// When a study gains or drops a pattern, its old episodes need not run again: their verdicts hold
/// every pattern that the task can meet.
pub(crate) fn rescore(plan: &Plan, workspace: &Workspace) -> Result<(), StoreError> {
    let wanted: HashMap<&str, &[PatternArm]> =
        plan.cells.iter().map(|cell| (cell.key.as_str(), &cell.pair.patterns[..])).collect();
    for episode in workspace.episodes(&plan.name)?.iter().filter(|e| e.status.is_valid()) {
        let Some(patterns) = wanted.get(episode.cell_key.as_str()) else { continue };
        if episode.patterns.iter().map(|score| &score.id).eq(patterns.iter().map(|p| &p.id)) {
            continue;
        }
        let state = workspace.final_state(&episode.id)?;
        if let Some(verdict) = state.and_then(|state| Verdict::deserialize(state).ok()) {
            workspace.rescore_patterns(&episode.id, &studied(&verdict, patterns))?;
        }
    }
    Ok(())
}
