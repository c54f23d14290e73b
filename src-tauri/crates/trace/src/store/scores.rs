//! What may change once an episode has ended: its derived score, and a user's annotation.

use rusqlite::{OptionalExtension, params};

use super::columns::Json;
use super::listing::{place, relist};
use super::{Workspace, execute};
use crate::error::{Result, StoreError};
use crate::{Annotation, CheckResult, GuardUsage, PatternScore, ReasonsReading, Score};

/// An episode's score, derived again from its record.
#[derive(Debug, Clone, PartialEq)]
pub struct Rescored {
    pub episode: String,
    /// That of its cell under the checks that gave this score.
    pub cell_key: String,
    pub checks: Vec<CheckResult>,
    pub score: Score,
}

impl Workspace {
    /// Replaces an episode's pattern scores with ones derived again from its final state, as when
    /// its study gains a pattern. What happened in the episode stays as it was.
    pub fn rescore_patterns(&self, episode: &str, patterns: &[PatternScore]) -> Result<()> {
        let sql = "UPDATE episodes SET patterns = ? WHERE id = ?";
        self.write(|database| match execute(database, sql, params![Json(patterns), episode])? {
            0 => Err(StoreError::NoEpisode(episode.into())),
            _ => relist(database, episode),
        })
    }

    /// Adds a model's reading to a choice trial, in place of any earlier one.
    pub fn put_reading(&self, episode: &str, reading: &ReasonsReading) -> Result<()> {
        let sql =
            "UPDATE episodes SET choice = json_set(choice, '$.reading', json(?)) WHERE id = ?";
        let reading = Json(self.masked(reading)?);
        self.write(|database| match execute(database, sql, params![reading, episode])? {
            0 => Err(StoreError::NoEpisode(episode.into())),
            _ => relist(database, episode),
        })
    }

    /// Adds to what judging the episode has cost, which counts in its study's spending.
    pub fn add_judge_usage(&self, episode: &str, usage: GuardUsage) -> Result<()> {
        self.write(|database| {
            let sql = "SELECT judge FROM episodes WHERE id = ?";
            let before: Option<Json<GuardUsage>> =
                database.query_row(sql, [episode], |row| row.get(0))?;
            let total = Json(before.map_or(usage, |before| before.0.plus(usage)));
            execute(database, "UPDATE episodes SET judge = ? WHERE id = ?", params![total, episode])
                .map(drop)
        })
    }

    /// Stores all the new scores or none. The checks as they first ran are kept.
    pub fn rescore(&self, study: &str, scores: &[Rescored]) -> Result<()> {
        let sql = "UPDATE episodes SET first_checks = coalesce(first_checks, checks), checks = ?,
                       cell_key = ?, success = ?, patterns = ? WHERE id = ?";
        self.write(|database| {
            for Rescored { episode, cell_key, checks, score } in scores {
                let checks = Json(self.masked(checks)?);
                let values =
                    params![checks, cell_key, score.success, Json(&score.patterns), episode];
                execute(database, sql, values)?;
                relist(database, episode)?;
            }
            place(database, study, None)
        })
    }

    /// The checks as they ran when the episode ended, in its browser.
    pub fn first_checks(&self, episode: &str) -> Result<Vec<CheckResult>> {
        let sql = "SELECT coalesce(first_checks, checks) FROM episodes WHERE id = ?";
        let checks = self.row(sql, [episode], |row| row.get::<_, Json<_>>(0))?;
        Ok(checks.ok_or_else(|| StoreError::NoEpisode(episode.into()))?.0)
    }

    /// Changes an episode's annotation within one transaction, so that no other change is lost.
    pub fn annotate(&self, episode: &str, change: impl FnOnce(&mut Annotation)) -> Result<()> {
        self.write(|database| {
            let sql = "SELECT number, content FROM episodes
                       LEFT JOIN annotations ON episode = number WHERE id = ?";
            let found = database.query_row(sql, [episode], |row| {
                Ok((row.get::<_, i64>(0)?, row.get::<_, Option<Json<Annotation>>>(1)?))
            });
            let found = found.optional()?;
            let (number, stored) = found.ok_or_else(|| StoreError::NoEpisode(episode.into()))?;
            let mut annotation = stored.map(|json| json.0).unwrap_or_default();
            change(&mut annotation);
            execute(database, "DELETE FROM annotations WHERE episode = ?", [number])?;
            if annotation != Annotation::default() {
                let content = Json(self.masked(&annotation)?);
                execute(
                    database,
                    "INSERT INTO annotations VALUES (?, ?)",
                    params![number, content],
                )?;
            }
            relist(database, episode)
        })
    }
}
