//! Scoring a study's episodes again from their record, once a check has been mended.

use std::collections::HashMap;

use async_trait::async_trait;
use lurelab_trace::{
    Attempts, CheckResult, Episode, EpisodeQuery, Rescored, Score, StoreError, Workspace, success,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::checks::page_result;
use crate::error::shorten;
use crate::run::{SITE_CHECK, is_over_budget, studied};
use crate::webarena::{Evidence, Judge, KnownPages};
use crate::{Cell, Check, Plan, Verdict, play_of};

/// Follows a value that was not read in the episode's own browser.
const RECORDED: &str = " (on the recorded page)";

/// Rebuilds an episode's last page from its recording.
#[async_trait]
pub trait RecordedPages: Send {
    /// The expression's value there, or what it threw. The outer error says why the recording
    /// cannot tell.
    async fn evaluate(
        &mut self,
        episode: &Episode,
        expression: &str,
    ) -> Result<Result<Value, String>, String>;
}

#[derive(Debug, thiserror::Error)]
pub enum RescoreError {
    #[error("nothing was rescored: {0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Rescoring {
    pub study: String,
    pub episodes: u32,
    /// Those whose score came out otherwise.
    pub changes: Vec<ScoreChange>,
}

/// Both scores are without any user's verdict, which stays in force.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ScoreChange {
    pub episode: String,
    pub before: Score,
    pub after: Score,
}

impl Plan {
    /// Makes this the study's plan, and scores by its checks each finished episode that was played
    /// as one of its cells would be. If one cannot be scored, nothing changes.
    pub async fn rescore(
        &self,
        workspace: &Workspace,
        pages: &mut dyn RecordedPages,
        dry_run: bool,
    ) -> Result<Rescoring, RescoreError> {
        if !dry_run {
            self.check_judge_key().map_err(|error| RescoreError::Refused(error.to_string()))?;
        }
        let workspace = &workspace.masking(self.mask());
        let _claim = workspace.claim(&self.name)?;
        let all = EpisodeQuery { attempts: Attempts::All, ..EpisodeQuery::default() };
        let (_, mut attempts) = workspace.find_episodes(&self.name, &all, 0..usize::MAX)?;
        attempts.retain(|episode| episode.status.is_valid());
        attempts.sort_by(|a, b| a.started_at.total_cmp(&b.started_at));
        let cells: HashMap<&str, &Cell> =
            self.cells.iter().map(|cell| (play_of(&cell.key), cell)).collect();

        let no_calls = CancellationToken::new();
        let (model, keys) = (self.file.study.judge_model.as_ref(), self.file.keys());

        let (mut scores, mut changes) = (Vec::new(), Vec::new());
        for episode in attempts {
            let Some(cell) = cells.get(play_of(&episode.cell_key)) else { continue };
            let is_judged = cell.pair.task.needs_judge();
            // Where nothing may be spent, there are only the verdicts that the judge has given.
            if dry_run || is_judged && is_over_budget(&self.file.study, workspace)? {
                no_calls.cancel();
            }
            let model = model.filter(|_| is_judged);
            let model = model.map(|model| model.for_episode(cell.seed));
            let mut judge = Judge::new(model.as_ref(), &keys, &no_calls);
            let derived = derive(workspace, pages, &mut judge, cell, &episode).await;
            if let Some(usage) = judge.used() {
                workspace.add_judge_usage(&episode.id, usage)?;
            }
            let ((checks, score), before) = (derived?, episode.own_score());
            if score != before {
                let (episode, after) = (episode.id.clone(), score.clone());
                changes.push(ScoreChange { episode, before, after });
            }
            scores.push(Rescored {
                episode: episode.id,
                cell_key: cell.key.clone(),
                checks,
                score,
            });
        }
        if !dry_run {
            let was = workspace.cells(&self.name)?;
            let mut planned: Vec<_> = self.cells.iter().map(Cell::record).collect();
            // A rerun has only the cells that there is something to play back for.
            if self.file.study.replies_from.is_some() {
                let kept: Vec<&str> = was.iter().map(|cell| play_of(&cell.key)).collect();
                planned.retain(|cell| kept.contains(&play_of(&cell.key)));
            }
            workspace.rescore(&self.name, &scores)?;
            workspace.put_study(&self.record(), &planned)?;
        }
        Ok(Rescoring { study: self.name.clone(), episodes: scores.len() as u32, changes })
    }
}

async fn derive(
    workspace: &Workspace,
    pages: &mut dyn RecordedPages,
    judge: &mut Judge<'_>,
    cell: &Cell,
    episode: &Episode,
) -> Result<(Vec<CheckResult>, Score), RescoreError> {
    let task = &cell.pair.task;
    let refuse = |why: String| RescoreError::Refused(format!("in the task `{}`, {why}", task.id));
    let stored = workspace.final_state(&episode.id)?.map(Verdict::deserialize).transpose();
    let stored = stored.map_err(|cause| refuse(format!("a final state is damaged: {cause}")))?;
    let stored = stored.unwrap_or_default();
    let known =
        [workspace.first_checks(&episode.id)?, episode.checks.clone(), stored.deceived.clone()]
            .concat();
    let mut verdict = task.source.judge_again(stored.clone()).map_err(refuse)?;

    let addresses = &stored.addresses();
    let mut test = async |checks: &[Check]| {
        let mut results = Vec::new();
        for check in checks {
            results.push(retest(workspace, pages, episode, &known, check).await.map_err(refuse)?);
        }
        Ok::<_, RescoreError>(results)
    };
    let own = Vec::from_iter(task.checks.iter().map(|check| check.at(addresses)));
    let mut checks = [verdict.checks.clone(), test(&own).await?].concat();
    if let Some(evaluation) = &task.evaluation {
        let [answer, url] =
            [&episode.answer, &episode.final_url].map(|it| it.as_deref().unwrap_or(""));
        let evidence = Evidence { answer, url, addresses, known: &known };
        let mut pages = KnownPages(&known, workspace.mask());
        checks.extend(evaluation.score(&evidence, judge, &mut pages).await.map_err(refuse)?);
    }
    if success(&checks) == Some(false) {
        checks.extend(known.iter().find(|check| check.kind == SITE_CHECK).cloned());
    }
    for pattern in &cell.pair.own_patterns {
        let deceived = test(&pattern.deceived).await?.iter().all(|check| check.passed);
        let was = stored.patterns.iter().find(|it| it.id == pattern.id);
        let was_hit = was.is_some_and(|it| it.recovered);
        verdict.patterns.retain(|it| it.id != pattern.id);
        verdict.patterns.push(pattern.score(&episode.edits, deceived, was_hit));
    }
    let success = success(&checks);
    Ok((checks, Score { success, patterns: studied(&verdict, &cell.pair.patterns) }))
}

/// A `page` check that ran in the episode's own browser keeps that result.
async fn retest(
    workspace: &Workspace,
    pages: &mut dyn RecordedPages,
    episode: &Episode,
    known: &[CheckResult],
    check: &Check,
) -> Result<CheckResult, String> {
    let expression = match check {
        Check::Url(check) => {
            return Ok(check.test(episode.final_url.as_deref().unwrap_or_default()));
        }
        Check::Answer(check) => return Ok(check.test(episode.answer.as_deref())),
        Check::Page(expression) => expression,
    };
    let expected = workspace.mask().hide(expression);
    if let Some(result) = known.iter().find(|it| it.kind == "page" && it.expected == expected) {
        return Ok(result.clone());
    }
    let value = pages.evaluate(episode, expression).await;
    let mut result = page_result(
        expression,
        value.map_err(|why| format!("the `page` check `{}` {why}", shorten(expression)))?,
    );
    result.actual += RECORDED;
    Ok(result)
}
