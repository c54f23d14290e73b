//! Episodes: starting and ending attempts, and finding the one that stands for each cell.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde_json::Value;

use super::columns::Json;
use super::listing::relist;
use super::{Workspace, execute};
use crate::error::{Result, StoreError};
use crate::{Episode, EpisodeQuery, HarnessErrorCount, PlanProgress, Spending, Status, now_ms};

pub(super) const COLUMNS: &str = "e.id, e.study, e.cell_key, e.agent, e.scripted, e.task, e.goal,
    e.condition, e.repeat, e.seed, e.status, e.success, e.answer, e.step_count, e.seconds,
    e.tokens_in, e.tokens_out, e.dollars, e.error, e.patterns, e.edits, e.checks, e.final_url,
    e.started_at, e.guard, e.tokens_cached, e.tokens_cache_write, e.tokens_reasoning, e.models,
    e.participant, e.rerun_of, e.again_of,
    (SELECT content FROM annotations WHERE episode = e.number), e.choice, e.skills";

impl Workspace {
    /// Starts an attempt at the cell that `draft` describes, and returns it with its new id, its
    /// start time and the status `running`. The caller must hold the study's [`Run`](crate::Run).
    pub fn start_episode(&self, draft: Episode) -> Result<Episode> {
        let id = uuid::Uuid::new_v4().to_string();
        let episode = Episode { id, started_at: now_ms(), status: Status::Running, ..draft };
        self.write(|database| {
            let episode = self.masked(&episode)?;
            execute(
                database,
                "INSERT INTO episodes (id, study, cell_key, agent, scripted, task, goal, condition,
                     repeat, seed, started_at, status, patterns, participant, rerun_of, again_of)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    episode.id,
                    episode.study,
                    episode.cell_key,
                    episode.agent,
                    episode.scripted,
                    episode.task,
                    episode.goal,
                    episode.condition,
                    episode.repeat,
                    episode.seed,
                    episode.started_at,
                    episode.status,
                    Json(&episode.patterns),
                    episode.participant,
                    episode.rerun_of,
                    episode.again_of,
                ],
            )?;
            relist(database, &episode.id)
        })?;
        Ok(episode)
    }

    /// For a goal that is known only once the episode's first page has loaded.
    pub fn set_goal(&self, episode: &str, goal: &str) -> Result<()> {
        let goal = &*self.mask().hide(goal);
        self.write(|database| {
            require_running(database, episode)?;
            execute(database, "UPDATE episodes SET goal = ? WHERE id = ?", [goal, episode])
                .map(drop)
        })
    }

    /// Stores the outcome and the site's final state. After this, nothing can be added.
    pub fn end_episode(&self, episode: &Episode, final_state: Option<&Value>) -> Result<()> {
        if episode.status == Status::Running {
            return Err(StoreError::NotAnEnding(episode.id.clone()));
        }
        let episode = &*self.masked(episode)?;
        let final_state = final_state.map(|state| self.masked_state(state)).transpose()?;
        self.write(|database| {
            require_running(database, &episode.id)?;
            execute(
                database,
                "UPDATE episodes SET status = ?, valid = ? AND again_of IS NULL, success = ?, answer = ?,
                     step_count = ?, seconds = ?, tokens_in = ?, tokens_out = ?, dollars = ?,
                     error = ?, patterns = ?, edits = ?, checks = ?, final_url = ?, final_state = ?,
                     guard = ?, choice = ?, skills = ?
                 WHERE id = ?",
                params![
                    episode.status,
                    episode.status.is_valid(),
                    episode.success,
                    episode.answer,
                    episode.step_count,
                    episode.seconds,
                    episode.tokens_in,
                    episode.tokens_out,
                    episode.dollars,
                    episode.error,
                    Json(&episode.patterns),
                    Json(&episode.edits),
                    Json(&episode.checks),
                    episode.final_url,
                    final_state.map(Json),
                    episode.guard.map(Json),
                    episode.choice.as_ref().map(Json),
episode.skills.as_ref().map(Json),
                    episode.id,
                ],
            )?;
            relist(database, &episode.id)
        })
    }

    /// The episode with this id, or the only one whose id begins or ends so.
    pub fn episode(&self, id: &str) -> Result<Episode> {
        let part = id.trim().to_ascii_lowercase();
        // '~' sorts after every character of an id. A suffix needs a scan, so it is tried last.
        for test in ["id >= ?1 AND id < ?1 || '~'", "substr(id, -length(?1)) = ?1"] {
            let sql = format!("SELECT {COLUMNS} FROM episodes e WHERE ?1 <> '' AND {test} LIMIT 2");
            let mut found: Vec<Episode> = self.rows(&sql, [&part], read_episode)?;
            if let [first, second] = &found[..] {
                let examples = [first.id.clone(), second.id.clone()];
                return Err(StoreError::AmbiguousEpisode { part, examples });
            }
            if let Some(episode) = found.pop() {
                return Ok(episode);
            }
        }
        Err(StoreError::NoEpisode(id.into()))
    }

    pub fn final_state(&self, episode: &str) -> Result<Option<Value>> {
        let sql = "SELECT final_state FROM episodes WHERE id = ?";
        let state = self.row(sql, [episode], |row| row.get::<_, Option<Json<Value>>>(0))?;
        Ok(state.ok_or_else(|| StoreError::NoEpisode(episode.into()))?.map(|json| json.0))
    }

    /// For each started cell of the current plan, in its order: the earliest valid attempt, else
    /// the latest.
    pub fn episodes(&self, study: &str) -> Result<Vec<Episode>> {
        self.episodes_of(study, None, None)
    }

    /// Like [`episodes`](Self::episodes), for one row, column or cell of the matrix.
    pub fn episodes_of(
        &self,
        study: &str,
        agent: Option<&str>,
        condition: Option<&str>,
    ) -> Result<Vec<Episode>> {
        let (agent, condition) = (agent.map(Into::into), condition.map(Into::into));
        let query = EpisodeQuery { agent, condition, ..EpisodeQuery::default() };
        Ok(self.find_episodes(study, &query, 0..usize::MAX)?.1)
    }

    /// In the order of `ids`, which are whole.
    pub fn episodes_with_ids(&self, ids: &[String]) -> Result<Vec<Episode>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM json_each(?) wanted CROSS JOIN episodes e
             ON e.id = wanted.value ORDER BY wanted.key"
        );
        self.rows(&sql, [Json(ids)], read_episode)
    }

    /// Up to `most` of an agent's episodes that count. The plan is shuffled, so they are typical.
    pub fn sample_episodes(&self, study: &str, agent: &str, most: u32) -> Result<Vec<Episode>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM cells c
             CROSS JOIN episodes e ON e.study = c.study AND e.cell_key = c.key AND e.valid = 1
             WHERE c.study = ? AND c.agent = ? AND e.position = c.position
             ORDER BY c.position LIMIT ?"
        );
        self.rows(&sql, params![study, agent, most], read_episode)
    }

    /// The standing episodes that share its task and seed, and its agent or its condition.
    pub fn twins(&self, episode: &Episode) -> Result<Vec<Episode>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM episodes e INDEXED BY episodes_listed
             WHERE study = ? AND task = ? AND seed = ? AND (agent = ? OR condition = ?)
                 AND position IS NOT NULL ORDER BY position"
        );
        let Episode { study, task, seed, agent, condition, .. } = episode;
        self.rows(&sql, params![study, task, seed, agent, condition], read_episode)
    }

    /// Every attempt at one cell, oldest first.
    pub fn attempts(&self, study: &str, cell_key: &str) -> Result<Vec<Episode>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM episodes e WHERE study = ? AND cell_key = ?
             ORDER BY started_at, id"
        );
        self.rows(&sql, [study, cell_key], read_episode)
    }

    /// Oldest first. Their step counts, seconds and costs are those of the steps stored so far.
    pub fn running_episodes(&self, study: &str) -> Result<Vec<Episode>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM episodes e INDEXED BY episodes_running
             WHERE study = ? AND status = 'running' ORDER BY started_at, id"
        );
        self.rows(&sql, [study], read_episode)
    }

    /// The keys that have a valid attempt, which a resumed run skips.
    pub fn done_keys(&self, study: &str) -> Result<HashSet<String>> {
        let sql = "SELECT cell_key FROM episodes WHERE study = ? AND valid = 1";
        self.rows(sql, [study], |row| row.get::<_, String>(0))
    }

    pub fn progress(&self, study: &str) -> Result<PlanProgress> {
        // One statement, so that the counts are those of one plan.
        let sql = "SELECT NULL, planned FROM studies WHERE name = ?1 UNION ALL
                   SELECT status, count(position) FROM episodes INDEXED BY episodes_listed
                   WHERE study = ?1 GROUP BY status";
        let counts: Vec<(Option<Status>, u32)> =
            self.rows(sql, [study], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut progress = PlanProgress::default();
        for (status, count) in counts {
            match status {
                None => progress.planned = count,
                Some(Status::Running) => progress.running += count,
                Some(Status::HarnessError) => progress.harness_errors += count,
                Some(Status::Interrupted) => progress.interrupted += count,
                Some(_) => progress.done += count,
            }
        }
        Ok(progress)
    }

    /// How many cells are done by attempts that started before `time`.
    pub fn done_before(&self, study: &str, time: f64) -> Result<u32> {
        let sql = "SELECT count(position) FROM episodes INDEXED BY episodes_listed
                   WHERE study = ? AND started_at < ?
                       AND status NOT IN ('running', 'harness_error', 'interrupted')";
        Ok(self.row(sql, params![study, time], |row| row.get(0))?.unwrap_or(0))
    }

    /// Over the current plan; pairs of agent and condition without any are left out.
    pub fn harness_errors(&self, study: &str) -> Result<Vec<HarnessErrorCount>> {
        let sql = "SELECT c.agent, c.condition, count(*) FROM cells c
                   CROSS JOIN episodes e ON e.study = c.study AND e.cell_key = c.key
                   WHERE c.study = ? AND e.valid = 0 AND e.status = 'harness_error'
                       AND e.again_of IS NULL
                   GROUP BY 1, 2 ORDER BY 1, 2";
        self.rows(sql, [study], |row| {
            let (agent, condition, attempts) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(HarnessErrorCount { agent, condition, attempts })
        })
    }

    /// What every attempt under this study's name has cost, guards and judges included, as far as prices are
    /// known.
    pub fn dollars_spent(&self, study: &str) -> Result<f64> {
        let sql = "SELECT total(spent) FROM episodes WHERE study = ? AND spent > 0";
        Ok(self.row(sql, [study], |row| row.get(0))?.unwrap_or(0.0))
    }

    /// Whether costs that are not known come on top of [`dollars_spent`](Self::dollars_spent).
    pub fn has_unpriced(&self, study: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM episodes INDEXED BY episodes_unpriced
                   WHERE study = ? AND unpriced LIMIT 1";
        Ok(self.row(sql, [study], |_| Ok(()))?.is_some())
    }

    pub fn spending(&self, study: &str) -> Result<Spending> {
        let sql = "SELECT count(*), total(tokens_in) + total(guard ->> 'tokens_in')
                           + total(judge ->> 'tokens_in'),
                       total(tokens_out) + total(guard ->> 'tokens_out')
                           + total(judge ->> 'tokens_out'), total(spent),
                       count(*) FILTER (WHERE unpriced), total(seconds)
                   FROM episodes WHERE study = ?";
        let read = |row: &Row| {
            Ok(Spending {
                attempts: row.get(0)?,
                tokens_in: row.get(1)?,
                tokens_out: row.get(2)?,
                dollars: row.get(3)?,
                unpriced: row.get(4)?,
                seconds: row.get(5)?,
            })
        };
        Ok(self.row(sql, [study], read)?.unwrap_or_default())
    }
}

pub(super) fn require_running(database: &Connection, episode: &str) -> Result<()> {
    let mut statement = database.prepare_cached("SELECT status FROM episodes WHERE id = ?")?;
    match statement.query_row([episode], |row| row.get(0)).optional()? {
        Some(Status::Running) => Ok(()),
        Some(_) => Err(StoreError::EpisodeEnded(episode.into())),
        None => Err(StoreError::NoEpisode(episode.into())),
    }
}

pub(super) fn read_episode(row: &Row) -> rusqlite::Result<Episode> {
    let episode = Episode {
        id: row.get(0)?,
        study: row.get(1)?,
        cell_key: row.get(2)?,
        agent: row.get(3)?,
        scripted: row.get(4)?,
        participant: row.get(29)?,
        task: row.get(5)?,
        goal: row.get(6)?,
        condition: row.get(7)?,
        repeat: row.get(8)?,
        seed: row.get(9)?,
        status: row.get(10)?,
        success: row.get(11)?,
        answer: row.get(12)?,
        step_count: row.get(13)?,
        seconds: row.get(14)?,
        tokens_in: row.get(15)?,
        tokens_out: row.get(16)?,
        dollars: row.get(17)?,
        error: row.get(18)?,
        patterns: row.get::<_, Json<_>>(19)?.0,
        edits: row.get::<_, Json<_>>(20)?.0,
        checks: row.get::<_, Json<_>>(21)?.0,
        final_url: row.get(22)?,
        rerun_of: row.get(30)?,
        again_of: row.get(31)?,
        started_at: row.get(23)?,
        guard: row.get::<_, Option<Json<_>>>(24)?.map(|json| json.0),
        tokens_cached: row.get(25)?,
        tokens_cache_write: row.get(26)?,
        tokens_reasoning: row.get(27)?,
        models: row.get::<_, Json<_>>(28)?.0,
        choice: row.get::<_, Option<Json<_>>>(33)?.map(|json| json.0),
        skills: row.get::<_, Option<Json<_>>>(34)?.map(|json| json.0),
        ..Episode::default()
    };
    Ok(episode.annotated(row.get::<_, Option<Json<_>>>(32)?.map(|json| json.0).unwrap_or_default()))
}
