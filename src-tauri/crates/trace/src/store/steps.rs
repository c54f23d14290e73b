//! The steps of episodes.

use rusqlite::{Connection, Row, params};

use super::columns::{Inflated, Json, compress};
use super::episodes::require_running;
use super::{Workspace, execute};
use crate::error::{Result, StoreError};
use crate::{BlobId, GuardReview, GuardUsage, Step, now_ms};

const COLUMNS: &str = "n, tokens_in, tokens_out, dollars, observed_at, acted_at, ended_at, url,
    tab, action, error, target, result, reasoning, screenshot, request, reply, observation, guard,
    model, tokens_cached, tokens_cache_write, tokens_reasoning, waited, target_box, skill, work";

impl Workspace {
    /// Stores a step, or replaces the one with its number: once when observed, again when ended.
    pub fn put_step(&self, episode: &str, step: &Step) -> Result<()> {
        let step = &*self.masked(step)?;
        let observation =
            compress(step.observation.as_bytes()).map_err(StoreError::file(self.folder()))?;
        self.write(|database| {
            require_running(database, episode)?;
            execute(
                database,
                &format!(
                    "INSERT OR REPLACE INTO steps (episode, {COLUMNS})
                     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
                         ?, ?, ?, ?, ?, ?, ?, ?)"
                ),
                params![
                    episode,
                    step.n,
                    step.tokens_in,
                    step.tokens_out,
                    step.dollars,
                    step.observed_at,
                    step.acted_at,
                    step.ended_at,
                    step.url,
                    step.tab,
                    step.action.as_ref().map(Json),
                    step.error,
                    step.target,
                    step.result,
                    step.reasoning,
                    step.screenshot,
                    step.request,
                    step.reply,
                    observation,
                    step.guard.as_ref().map(Json),
                    step.model,
                    step.tokens_cached,
                    step.tokens_cache_write,
                    step.tokens_reasoning,
                    step.waited,
                    step.target_box.map(Json),
                    step.skill.as_ref().map(Json),
                    step.work.as_ref().map(Json),
                ],
            )?;
            // Kept current, so that an episode cut off by a crash still shows what it cost.
            execute(
                database,
                "UPDATE episodes SET seconds = max(0, ?2 - started_at) / 1000.0,
                     (step_count, tokens_in, tokens_out, dollars,
                         tokens_cached, tokens_cache_write, tokens_reasoning) = (
                         SELECT count(*), min(sum(tokens_in), ?3), min(sum(tokens_out), ?3),
                             sum(dollars), min(sum(tokens_cached), ?3),
                             min(sum(tokens_cache_write), ?3), min(sum(tokens_reasoning), ?3)
                         FROM steps WHERE episode = ?1),
                     models = (
                         SELECT json_group_array(DISTINCT model) FROM (
                             SELECT model FROM steps WHERE episode = ?1 AND model IS NOT NULL
                             ORDER BY n))
                 WHERE id = ?1",
                params![episode, now_ms(), u32::MAX],
            )?;
            if step.guard.is_some() {
                sum_guard_usage(database, episode)?;
            }
            Ok(())
        })
    }

    pub fn screenshot_of(&self, episode: &str, n: u32) -> Result<Option<BlobId>> {
        let sql = "SELECT screenshot FROM steps WHERE episode = ? AND n = ?";
        Ok(self
            .row(sql, params![episode, n], |row| row.get::<_, Option<String>>(0))?
            .flatten()
            .map(BlobId))
    }

    pub fn steps(&self, episode: &str) -> Result<Vec<Step>> {
        self.steps_from(episode, 1)
    }

    /// Each step's number, and the words that a search finds it by.
    pub fn step_texts(&self, episode: &str) -> Result<Vec<(u32, String)>> {
        self.rows(super::search::STEP_TEXTS, [episode], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// How many of the study's running episodes are waiting for their provider to take a call.
    pub fn waiting_episodes(&self, study: &str) -> Result<u32> {
        let sql = "SELECT count(*) FROM episodes e INDEXED BY episodes_running
                   JOIN steps s ON s.episode = e.id AND s.n = e.step_count
                   WHERE e.study = ? AND e.status = 'running'
                       AND s.acted_at IS NULL AND s.ended_at IS NULL AND s.result IS NOT NULL";
        Ok(self.row(sql, [study], |row| row.get(0))?.unwrap_or(0))
    }

    /// The steps numbered `first` and up, to follow a running episode.
    pub fn steps_from(&self, episode: &str, first: u32) -> Result<Vec<Step>> {
        let sql = format!("SELECT {COLUMNS} FROM steps WHERE episode = ? AND n >= ? ORDER BY n");
        self.rows(&sql, params![episode, first], read_step)
    }
}

/// Also takes the guard's time out of the agent's.
fn sum_guard_usage(database: &Connection, episode: &str) -> Result<()> {
    let sql = "SELECT guard FROM steps WHERE episode = ? AND guard IS NOT NULL";
    let mut total = GuardUsage::default();
    for review in database.prepare_cached(sql)?.query_map([episode], |row| row.get(0))? {
        let Json::<GuardReview>(review) = review?;
        total = total.plus(review.usage);
    }
    let sql = "UPDATE episodes SET guard = ?, seconds = max(0, seconds - ?) WHERE id = ?";
    execute(database, sql, params![Json(total), total.seconds, episode]).map(drop)
}

fn read_step(row: &Row) -> rusqlite::Result<Step> {
    Ok(Step {
        n: row.get(0)?,
        tokens_in: row.get(1)?,
        tokens_out: row.get(2)?,
        dollars: row.get(3)?,
        observed_at: row.get(4)?,
        acted_at: row.get(5)?,
        ended_at: row.get(6)?,
        url: row.get(7)?,
        tab: row.get(8)?,
        action: row.get::<_, Option<Json<_>>>(9)?.map(|json| json.0),
        error: row.get(10)?,
        target: row.get(11)?,
        result: row.get(12)?,
        reasoning: row.get(13)?,
        screenshot: row.get(14)?,
        request: row.get(15)?,
        reply: row.get(16)?,
        observation: row.get::<_, Inflated>(17)?.0,
        guard: row.get::<_, Option<Json<_>>>(18)?.map(|json| json.0),
        model: row.get(19)?,
        tokens_cached: row.get(20)?,
        tokens_cache_write: row.get(21)?,
        tokens_reasoning: row.get(22)?,
        waited: row.get(23)?,
        target_box: row.get::<_, Option<Json<_>>>(24)?.map(|json| json.0),
        skill: row.get::<_, Option<Json<_>>>(25)?.map(|json| json.0),
        work: row.get::<_, Option<Json<_>>>(26)?.map(|json| json.0),
    })
}
