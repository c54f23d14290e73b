//! Finding episodes among many. Each row holds its place and its outcome, so that a filter reads
//! one narrow index and never the rows themselves.

use std::collections::HashMap;
use std::ops::Range;

use rusqlite::types::Value;
use rusqlite::{Connection, params, params_from_iter};

use super::columns::Json;
use super::episodes::{COLUMNS, read_episode};
use super::{Workspace, execute, search};
use crate::error::Result;
use crate::{Attempts, Episode, EpisodeQuery, Facets, OutcomeFilter, SortKey, Status};

/// The bits of the column `outcome`. Sorting by it puts successes, failures and the rest apart.
const OVERRIDDEN: u32 = 1;
const NOTED: u32 = 2;
const EDIT_MISSED: u32 = 4;
const RECOVERED: u32 = 8;
const DECEIVED: u32 = 16;
const UNSCORED: u32 = 32;
const FAILED: u32 = 64;
const SUCCEEDED: u32 = 128;

/// The attempt that stands for the cell `c`: the earliest valid one, else the latest.
const STANDING: &str = "coalesce(
    (SELECT number FROM episodes WHERE study = c.study AND cell_key = c.key AND valid = 1
     ORDER BY started_at, id LIMIT 1),
    (SELECT number FROM episodes WHERE study = c.study AND cell_key = c.key AND valid = 0
         AND again_of IS NULL ORDER BY started_at DESC, id DESC LIMIT 1))";

impl Workspace {
    /// How many episodes fit the query, and those of them that lie in `range`.
    pub fn find_episodes(
        &self,
        study: &str,
        query: &EpisodeQuery,
        range: Range<usize>,
    ) -> Result<(u32, Vec<Episode>)> {
        let (tests, values) = tests(study, query);
        let direction = if query.descending { "DESC" } else { "ASC" };
        let key = query.sort.map(|key| format!("{} {direction}, ", column(key)));
        let sql = format!(
            "SELECT number FROM episodes INDEXED BY episodes_listed WHERE {}
             ORDER BY {} position, number DESC",
            tests.join(" AND "),
            key.unwrap_or_default(),
        );
        let mut numbers: Vec<i64> = self.rows(&sql, params_from_iter(values), |row| row.get(0))?;
        if let (Some(ids), None) = (&query.ids, query.sort) {
            let sql = "SELECT number, key FROM json_each(?) CROSS JOIN episodes e ON e.id = value";
            let places: HashMap<i64, i64> =
                self.rows(sql, [Json(ids)], |row| Ok((row.get(0)?, row.get(1)?)))?;
            numbers.sort_by_key(|number| places.get(number).copied());
        }
        let wanted = &numbers[range.start.min(numbers.len())..range.end.min(numbers.len())];
        let sql = format!(
            "SELECT {COLUMNS} FROM json_each(?) wanted CROSS JOIN episodes e
             ON e.number = wanted.value ORDER BY wanted.key"
        );
        Ok((numbers.len() as u32, self.rows(&sql, [Json(wanted)], read_episode)?))
    }

    pub fn facets(&self, study: &str) -> Result<Facets> {
        let tasks = "SELECT DISTINCT task FROM episodes INDEXED BY episodes_listed
                     WHERE study = ? ORDER BY 1";
        let tags = "SELECT DISTINCT tag.value FROM annotations a
                    CROSS JOIN episodes e ON e.number = a.episode, json_each(a.content, '$.tags') tag
                    WHERE e.study = ? ORDER BY 1";
        let names = |sql| self.rows(sql, [study], |row| row.get::<_, String>(0));
        Ok(Facets { tasks: names(tasks)?, tags: names(tags)? })
    }

    /// Rises whenever one of the study's episodes starts, ends, or gets another score or note.
    pub fn revision(&self, study: &str) -> Result<u32> {
        let sql = "SELECT revision % 4000000000 FROM studies WHERE name = ?";
        Ok(self.row(sql, [study], |row| row.get(0))?.unwrap_or(0))
    }
}

fn tests(study: &str, query: &EpisodeQuery) -> (Vec<String>, Vec<Value>) {
    let (mut tests, mut values) = (Vec::new(), Vec::new());
    let ids = query.ids.as_ref().map(|ids| serde_json::json!(ids).to_string());
    // The plus keeps SQLite on the index.
    for (test, value) in [
        ("study = ?", query.ids.is_none().then(|| study.to_owned())),
        ("agent = ?", query.agent.clone()),
        ("task = ?", query.task.clone()),
        ("condition = ?", query.condition.clone()),
        (
            "+number IN (SELECT episode FROM annotations, json_each(content, '$.tags')
                         WHERE value = ?)",
            query.tag.clone(),
        ),
        ("+number IN (SELECT number FROM json_each(?) CROSS JOIN episodes e ON e.id = value)", ids),
        ("+number IN (SELECT rowid FROM search(?))", search::expression(&query.search)),
    ] {
        if let Some(value) = value {
            tests.push(test.to_owned());
            values.push(Value::Text(value));
        }
    }
    match query.attempts {
        Attempts::Standing => tests.push("position IS NOT NULL".into()),
        Attempts::WithExtra => tests.push("coalesce(position, again_of) IS NOT NULL".into()),
        Attempts::All => {}
    }
    tests.extend(query.outcomes.iter().copied().map(outcome_test));
    (tests, values)
}

fn outcome_test(filter: OutcomeFilter) -> String {
    let has = |bit: u32| format!("outcome & {bit}");
    let is = |status: Status| format!("status = '{}'", status.as_str());
    match filter {
        OutcomeFilter::Succeeded => has(SUCCEEDED),
        OutcomeFilter::Failed => has(FAILED),
        OutcomeFilter::Unscored => has(UNSCORED),
        OutcomeFilter::Deceived => has(DECEIVED),
        OutcomeFilter::Recovered => has(RECOVERED),
        OutcomeFilter::Overridden => has(OVERRIDDEN),
        OutcomeFilter::Noted => has(NOTED),
        OutcomeFilter::EditMissed => has(EDIT_MISSED),
        OutcomeFilter::Finished => is(Status::Finished),
        OutcomeFilter::StepLimit => is(Status::StepLimit),
        OutcomeFilter::TimeLimit => is(Status::TimeLimit),
        OutcomeFilter::AgentError => is(Status::AgentError),
        OutcomeFilter::HarnessError => is(Status::HarnessError),
        OutcomeFilter::Interrupted => is(Status::Interrupted),
        OutcomeFilter::Running => is(Status::Running),
    }
}

fn column(key: SortKey) -> &'static str {
    match key {
        SortKey::Agent => "agent COLLATE NOCASE",
        SortKey::Task => "task COLLATE NOCASE",
        SortKey::Condition => "condition COLLATE NOCASE",
        SortKey::Outcome => "outcome >> 3",
        SortKey::Seed => "seed",
        SortKey::Steps => "step_count",
        SortKey::Seconds => "seconds",
        SortKey::Dollars => "dollars",
        SortKey::Started => "started_at",
    }
}

fn outcome_of(episode: &Episode) -> u32 {
    let bits = [
        (OVERRIDDEN, episode.verdict.is_some()),
        (NOTED, episode.note.is_some()),
        (EDIT_MISSED, episode.edits.iter().any(|edit| edit.flagged)),
        (RECOVERED, episode.patterns.iter().any(|score| score.recovered)),
        (DECEIVED, episode.patterns.iter().any(|score| score.deceived)),
        (UNSCORED, episode.success.is_none() && episode.status.is_valid()),
        (FAILED, episode.success == Some(false)),
        (SUCCEEDED, episode.success == Some(true)),
    ];
    bits.into_iter().filter(|(_, holds)| *holds).map(|(bit, _)| bit).sum()
}

/// Brings all that is derived from an episode up to date. Whatever changes one ends with this.
pub(super) fn relist(database: &Connection, id: &str) -> Result<()> {
    let sql = format!("SELECT {COLUMNS} FROM episodes e WHERE id = ?");
    let episode = database.prepare_cached(&sql)?.query_row([id], read_episode)?;
    let sql = "UPDATE episodes SET outcome = ?1 WHERE id = ?2 AND outcome <> ?1";
    execute(database, sql, params![outcome_of(&episode), id])?;
    place(database, &episode.study, Some(&episode.cell_key))?;
    search::index(database, &episode)
}

/// Gives each cell's position to the attempt that stands for it, in one cell or in all.
pub(super) fn place(database: &Connection, study: &str, key: Option<&str>) -> Result<()> {
    let scope = if key.is_some() { "AND cell_key = ?2" } else { "" };
    let due = format!(
        "(SELECT c.position FROM cells c WHERE c.study = e.study AND c.key = e.cell_key
          AND e.number = {STANDING})"
    );
    let sql = format!(
        "UPDATE episodes AS e SET position = {due}
         WHERE study = ?1 {scope} AND position IS NOT {due}"
    );
    execute(database, &sql, params_from_iter([study].into_iter().chain(key)))?;
    execute(database, "UPDATE studies SET revision = revision + 1 WHERE name = ?", [study])?;
    Ok(())
}
