//! Bringing another workspace's studies into this one. Episodes go by their ids, so doing it twice
//! changes nothing, and one that was cut off goes on where it stopped.

use std::collections::{BTreeSet, HashSet};

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};
use serde::Serialize;
use specta::Type;

use super::listing::{place, relist};
use super::{Workspace, execute};
use crate::error::{Result, StoreError};

/// What belongs to an episode by its id.
const PARTS: [&str; 5] = ["steps", "chunks", "assets", "downloads", "outputs"];
/// What makes a study more than an experiment. The last two name folders of their machine's.
const PURPOSES: [&str; 3] = ["maps", "learnings", "projects"];
const EPISODES_A_COMMIT: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Merged {
    pub study: String,
    pub added: u32,
    /// Those that this workspace had already.
    pub known: u32,
    /// Those of `added` that ran under another definition than this workspace's, and so are in no result.
    pub off_plan: u32,
}

/// Whether the other workspace is the user's own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Own,
    /// It gets no say in which folders Lurelab writes to.
    Foreign,
}

impl Workspace {
    /// Refuses a study whose name another one has here. Ask it of all before merging any.
    pub fn check_merge(&self, other: &Self, study: &str) -> Result<()> {
        self.takes_plan(other, study).map(drop)
    }

    /// Leaves out the episodes that are running there.
    pub fn merge(&self, other: &Self, study: &str) -> Result<Merged> {
        self.merge_some(other, study, other.ended_ids(study)?, Origin::Own, |id| {
            self.copy_blob(other, id)
        })
    }

    /// Whether the other's plan takes the place of this one's: it does if it only adds to it.
    fn takes_plan(&self, other: &Self, study: &str) -> Result<bool> {
        other.study(study)?;
        if let Err(StoreError::NoStudy(_)) = self.study(study) {
            return Ok(true);
        }
        let mut grows = false;
        for (workspace, table) in
            [self, other].into_iter().flat_map(|it| PURPOSES.map(|table| (it, table)))
        {
            grows |= workspace
                .row(&format!("SELECT 1 FROM {table} WHERE study = ?"), [study], |_| Ok(()))?
                .is_some();
        }
        // A plan that grows with its episodes is the same only as far as those are.
        let members = |it: &Self| {
            if grows {
                it.ended_ids(study)
            } else {
                Ok(it.cells(study)?.into_iter().map(|it| it.key).collect())
            }
        };
        let (ours, theirs) = (members(self)?, members(other)?);
        match (ours.is_subset(&theirs), theirs.is_subset(&ours)) {
            (_, true) => Ok(false),
            (true, _) => Ok(true),
            _ if grows || ours.is_disjoint(&theirs) => Err(StoreError::OtherStudy(study.into())),
            _ => Ok(false),
        }
    }

    /// `bring` is given each blob before any row names it.
    pub(super) fn merge_some(
        &self,
        other: &Self,
        study: &str,
        ids: BTreeSet<String>,
        origin: Origin,
        mut bring: impl FnMut(&crate::BlobId) -> Result<()>,
    ) -> Result<Merged> {
        let (_claim, _keep) = (self.claim(study)?, other.keep_blobs()?);
        let takes_plan = self.takes_plan(other, study)?;
        other.frozen_blobs(Some(study))?.iter().try_for_each(&mut bring)?;
        let mut record = other.study(study)?;
        if takes_plan {
            self.put_study(&record, &other.cells(study)?)?;
        } else if let (None, Some(version)) =
            (self.study(study)?.browser_version, record.browser_version.take())
        {
            self.set_browser_version(study, &version)?;
        }
        self.write(|database| {
            let purposes = &PURPOSES[..if origin == Origin::Own { PURPOSES.len() } else { 1 }];
            for table in purposes.iter().filter(|_| takes_plan) {
                other.copy_rows(database, "REPLACE", table, "study", study)?;
            }
            other.copy_rows(database, "IGNORE", "frozen", "study", study)
        })?;

        let planned = HashSet::<String>::from_iter(self.cells(study)?.into_iter().map(|it| it.key));
        let mut merged = Merged { study: study.into(), ..Merged::default() };
        for batch in Vec::from_iter(ids).chunks(EPISODES_A_COMMIT) {
            let known = HashSet::<String>::from_iter(
                self.episodes_with_ids(batch)?.into_iter().map(|it| it.id),
            );
            let episodes = other.episodes_with_ids(batch)?;
            for episode in &episodes {
                let blobs = other.blobs_of(&episode.id);
                let brought = blobs.and_then(|it| it.iter().try_for_each(&mut bring));
                // A known episode's blobs are brought only to mend those that are damaged here.
                if known.contains(&episode.id) {
                    continue;
                }
                brought?;
                merged.added += 1;
                merged.off_plan += u32::from(!planned.contains(&episode.cell_key));
            }
            merged.known += known.len() as u32;
            self.write(|database| {
                batch.iter().try_for_each(|id| other.copy_episode(database, id, known.contains(id)))
            })?;
        }
        self.write(|database| place(database, study, None))?;
        Ok(merged)
    }

    /// Of one that is known there, only the tags, note and verdict, and only if it has none yet.
    fn copy_episode(&self, to: &Connection, id: &str, is_known: bool) -> Result<()> {
        if !is_known {
            self.copy_rows(to, "ABORT", "episodes", "id", id)?;
            PARTS.iter().try_for_each(|table| self.copy_rows(to, "ABORT", table, "episode", id))?;
        }
        let sql = "SELECT content FROM annotations JOIN episodes ON episode = number WHERE id = ?";
        let annotate = |content: String| {
            execute(
                to,
                "INSERT OR IGNORE INTO annotations SELECT number, ? FROM episodes WHERE id = ?",
                [&content, id],
            )
        };
        let annotated = self.row(sql, [id], |row| row.get(0))?.map(annotate).transpose()?;
        if is_known && annotated != Some(1) { Ok(()) } else { relist(to, id) }
    }

    /// Every column goes along, but for the two that have meaning in one workspace alone.
    fn copy_rows(
        &self,
        to: &Connection,
        on_conflict: &str,
        table: &str,
        key: &str,
        value: &str,
    ) -> Result<()> {
        let sql = "SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('number', 'position')";
        let columns: Vec<String> = self.rows(sql, [table], |row| row.get(0))?;
        let (names, marks) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
        let read = |row: &rusqlite::Row| (0..columns.len()).map(|at| row.get(at)).collect();
        let rows: Vec<Vec<Value>> =
            self.rows(&format!("SELECT {names} FROM {table} WHERE {key} = ?"), [value], read)?;
        let sql = format!("INSERT OR {on_conflict} INTO {table} ({names}) VALUES ({marks})");
        rows.into_iter().try_for_each(|row| execute(to, &sql, params_from_iter(row)).map(drop))
    }
}
