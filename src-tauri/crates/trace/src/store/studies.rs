//! Studies and their current plans.

use std::collections::HashSet;

use rusqlite::{Connection, Row, params};

use super::columns::Json;
use super::listing::place;
use super::{Workspace, execute};
use crate::error::{Result, StoreError};
use crate::{PlannedCell, StudyRecord, now_ms};

const STUDIES: &str = "SELECT name, source, base_folder, browser_version, lurelab_version,
    agents, conditions, updated_at, replies_from FROM studies";

impl Workspace {
    /// Stores the study and makes `cells`, in this order, its current plan.
    ///
    /// Episodes of an earlier plan are kept, and count again if their cells come back.
    pub fn put_study(&self, study: &StudyRecord, cells: &[PlannedCell]) -> Result<()> {
        let mut keys = HashSet::new();
        if let Some(twin) = cells.iter().find(|cell| !keys.insert(&cell.key)) {
            let (study, key) = (study.name.clone(), twin.key.clone());
            return Err(StoreError::DuplicateCell { study, key });
        }
        self.write(|database| {
            execute(
                database,
                "INSERT INTO studies VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, 0)
                 ON CONFLICT (name) DO UPDATE SET source = ?2, base_folder = ?3,
                     browser_version = coalesce(?4, browser_version), lurelab_version = ?5,
                     agents = ?6, conditions = ?7, updated_at = ?8, replies_from = ?9, planned = ?10",
                params![
                    study.name,
                    study.source,
                    study.base_folder,
                    study.browser_version,
                    study.lurelab_version,
                    Json(&study.agents),
                    Json(&study.conditions),
                    now_ms(),
                    study.replies_from,
                    cells.len() as u32,
                ],
            )?;
            execute(database, "DELETE FROM cells WHERE study = ?", [&study.name])?;
            for (cell, position) in cells.iter().zip(0u32..) {
                self.insert_cell(database, &study.name, position, cell)?;
            }
            place(database, &study.name, None)
        })
    }

    /// Makes the current plan one cell longer.
    pub fn add_cell(&self, study: &str, cell: &PlannedCell) -> Result<()> {
        self.write(|database| {
            let sql =
                "UPDATE studies SET planned = planned + 1 WHERE name = ? RETURNING planned - 1";
            let position = database.query_row(sql, [study], |row| row.get(0))?;
            self.insert_cell(database, study, position, cell)
        })
    }

    fn insert_cell(
        &self,
        database: &Connection,
        study: &str,
        position: u32,
        cell: &PlannedCell,
    ) -> Result<()> {
        let values = params![
            study,
            position,
            cell.key,
            cell.agent,
            cell.scripted,
            self.mask().hide(&cell.task).into_owned(),
            cell.condition,
            cell.repeat,
            cell.seed,
            Json(&cell.patterns),
            cell.site,
        ];
        execute(database, "INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
            .map(drop)
    }

    /// Gives a study the name of the first of `changed`, and stores the source of each of them,
    /// since its reruns name it too.
    pub fn rename_study(&self, old: &str, changed: &[StudyRecord]) -> Result<()> {
        let Some(StudyRecord { name, .. }) = changed.first() else { return Ok(()) };
        let _claims = (self.claim(old)?, self.claim(name)?);
        self.write(|database| {
            if database.prepare("SELECT 1 FROM studies WHERE name = ?")?.exists([name])? {
                return Err(StoreError::StudyExists(name.clone()));
            }
            execute(database, "UPDATE studies SET name = ? WHERE name = ?", [name, old])?;
            execute(database, "DELETE FROM runs WHERE study = ?", [old])?;
            execute(database, "DELETE FROM frozen WHERE study = ?", [name])?;
            execute(database, "UPDATE frozen SET study = ? WHERE study = ?", [name, old])?;
            for StudyRecord { name, source, replies_from, .. } in changed {
                let sql = "UPDATE studies SET source = ?, replies_from = ? WHERE name = ?";
                execute(database, sql, params![source, replies_from, name])?;
            }
            Ok(())
        })
    }

    /// Deletes a study with all its attempts. Their blobs stay, since others may share them.
    pub fn delete_study(&self, name: &str) -> Result<()> {
        let _claim = self.claim(name)?;
        self.write(|database| {
            for sql in [
                "DELETE FROM search WHERE rowid IN (SELECT number FROM episodes WHERE study = ?)",
                "DELETE FROM runs WHERE study = ?",
                "DELETE FROM frozen WHERE study = ?",
                "DELETE FROM studies WHERE name = ?",
            ] {
                execute(database, sql, [name])?;
            }
            Ok(())
        })
    }

    pub fn set_browser_version(&self, study: &str, version: &str) -> Result<()> {
        let sql = "UPDATE studies SET browser_version = ? WHERE name = ?";
        match self.write(|database| execute(database, sql, [version, study]))? {
            0 => Err(StoreError::NoStudy(study.into())),
            _ => Ok(()),
        }
    }

    /// The one most recently stored comes first.
    pub fn studies(&self) -> Result<Vec<StudyRecord>> {
        self.rows(&format!("{STUDIES} ORDER BY updated_at DESC, name"), [], read_study)
    }

    pub fn study(&self, name: &str) -> Result<StudyRecord> {
        self.row(&format!("{STUDIES} WHERE name = ?"), [name], read_study)?
            .ok_or_else(|| StoreError::NoStudy(name.into()))
    }

    /// The current plan, in the order it was stored.
    pub fn cells(&self, study: &str) -> Result<Vec<PlannedCell>> {
        let sql = "SELECT key, agent, scripted, task, condition, repeat, seed, patterns, site
                   FROM cells WHERE study = ? ORDER BY position";
        self.rows(sql, [study], |row| {
            Ok(PlannedCell {
                key: row.get(0)?,
                agent: row.get(1)?,
                scripted: row.get(2)?,
                task: row.get(3)?,
                condition: row.get(4)?,
                repeat: row.get(5)?,
                seed: row.get(6)?,
                patterns: row.get::<_, Json<_>>(7)?.0,
                site: row.get(8)?,
            })
        })
    }
}

fn read_study(row: &Row) -> rusqlite::Result<StudyRecord> {
    Ok(StudyRecord {
        name: row.get(0)?,
        source: row.get(1)?,
        base_folder: row.get(2)?,
        browser_version: row.get(3)?,
        lurelab_version: row.get(4)?,
        agents: row.get::<_, Json<_>>(5)?.0,
        conditions: row.get::<_, Json<_>>(6)?.0,
        updated_at: row.get(7)?,
        replies_from: row.get(8)?,
    })
}
