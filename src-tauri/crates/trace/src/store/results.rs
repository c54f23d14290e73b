//! Reading a whole study's results at once.

use std::collections::HashMap;
use std::sync::Arc;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::columns::Json;
use super::episodes::{COLUMNS, read_episode};
use super::{Workspace, format};
use crate::error::Result;
use crate::{Attempt, CellResult, SkillUse};

/// Values by the text that they were read from, so that each text is parsed once.
struct Shared<T: ?Sized>(HashMap<Box<str>, Arc<T>>);

impl<T: ?Sized> Shared<T> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn get<Read: Into<Arc<T>>>(
        &mut self,
        row: &Row,
        column: usize,
        read: impl FnOnce() -> rusqlite::Result<Read>,
    ) -> rusqlite::Result<Arc<T>> {
        let text = row.get_ref(column)?.as_str()?;
        if let Some(known) = self.0.get(text) {
            return Ok(known.clone());
        }
        Ok(self.0.entry(text.into()).or_insert(read()?.into()).clone())
    }
}

impl Workspace {
    /// Each cell of the current plan, in its order, as it stood at one moment.
    pub fn results(&self, study: &str) -> Result<Vec<CellResult>> {
        let mut reader = format::connect(self.folder())?;
        let database = reader.transaction()?;
        let mut cells = planned(&database, study)?;
        let mut place = |position: u32, attempt| {
            cells.get_mut(position as usize).map(|cell| cell.attempt = Some(attempt))
        };
        // `IN` visits the rows in the order in which they lie on the disk.
        let sql = "SELECT position, id, status, success, patterns, step_count, seconds,
                       min(tokens_in + tokens_out, 4294967295),
                       coalesce(dollars, iif(scripted AND tokens_in = 0, 0.0, NULL)), models,
                       iif(status = 'harness_error', error, NULL), edits, choice, skills,
                       judge IS NOT NULL AND success IS NOT NULL
                   FROM episodes WHERE number IN (
                       SELECT number FROM episodes INDEXED BY episodes_listed
                       WHERE study = ? AND position IS NOT NULL)";
        let (mut scores, mut models, mut edits) = (Shared::new(), Shared::new(), Shared::new());
        let mut uses = Shared::new();
        let mut statement = database.prepare(sql)?;
        let mut rows = statement.query([study])?;
        while let Some(row) = rows.next()? {
            let attempt = Attempt {
                id: row.get::<_, String>(1)?.into(),
                status: row.get(2)?,
                success: row.get(3)?,
                patterns: scores.get(row, 4, || Ok(row.get::<_, Json<Vec<_>>>(4)?.0))?,
                edits: edits.get(row, 11, || Ok(row.get::<_, Json<Vec<_>>>(11)?.0))?,
                choice: row.get::<_, Option<Json<_>>>(12)?.map(|json| json.0),
                skills: match row.get_ref(13)? {
                    ValueRef::Null => None,
                    _ => Some(uses.get(row, 13, || Ok(row.get::<_, Json<SkillUse>>(13)?.0))?),
                },
                overridden: false,
                model_judged: row.get(14)?,
                steps: row.get(5)?,
                seconds: row.get(6)?,
                tokens: row.get(7)?,
                dollars: row.get(8)?,
                models: models.get(row, 9, || Ok(row.get::<_, Json<Vec<_>>>(9)?.0))?,
                cause: row.get::<_, Option<String>>(10)?.map(Into::into),
            };
            place(row.get(0)?, attempt);
        }

        let sql = format!(
            "SELECT {COLUMNS}, e.position FROM annotations a CROSS JOIN episodes e
             ON e.number = a.episode
             WHERE a.content ->> 'verdict' IS NOT NULL AND e.study = ? AND e.position IS NOT NULL"
        );
        let mut statement = database.prepare(&sql)?;
        let mut rows = statement.query([study])?;
        while let Some(row) = rows.next()? {
            place(row.get("position")?, Attempt::from(&read_episode(row)?));
        }
        Ok(cells)
    }
}

fn planned(database: &Connection, study: &str) -> rusqlite::Result<Vec<CellResult>> {
    let sql = "SELECT agent, task, site, condition, repeat, seed FROM cells
               WHERE study = ? ORDER BY position";
    let mut names = Shared::<str>::new();
    let read = |row: &Row| {
        let mut name = |column| names.get(row, column, || row.get::<_, String>(column));
        Ok(CellResult {
            agent: name(0)?,
            task: name(1)?,
            site: name(2)?,
            condition: name(3)?,
            repeat: row.get(4)?,
            seed: row.get(5)?,
            attempt: None,
        })
    };
    database.prepare(sql)?.query_map([study], read)?.collect()
}
