//! Checking a workspace, and freeing the blobs that nothing names.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};

use serde::Serialize;
use specta::Type;

use super::{Workspace, lock_file};
use crate::error::{Result, StoreError};
use crate::{BlobId, Step};

const BLOBS_LOCK: &str = "blobs";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Checkup {
    pub episodes: u32,
    pub blobs: u32,
    /// Empty when the workspace is whole.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Problem {
    /// None for one of the workspace as a whole.
    pub episode: Option<String>,
    pub what: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Type)]
pub struct Freed {
    pub files: u32,
    pub bytes: f64,
}

impl Workspace {
    /// Reads every row and every blob that one names. It may run beside a study.
    pub fn check(&self) -> Result<Checkup> {
        let _keep = self.keep_blobs()?;
        let (mut checkup, mut faults) = (Checkup::default(), HashMap::new());
        let general = |what| Problem { episode: None, what };
        checkup.problems.extend(
            self.database_faults()
                .unwrap_or_else(|error| vec![error.to_string()])
                .into_iter()
                .map(general),
        );
        if !checkup.problems.is_empty() {
            return Ok(checkup);
        }
        let mut fault_of = |id: BlobId| {
            faults
                .entry(id)
                .or_insert_with_key(|id| self.blob(id).err().map(|it| it.to_string()))
                .clone()
        };
        checkup
            .problems
            .extend(self.frozen_blobs(None)?.into_iter().filter_map(&mut fault_of).map(general));
        for id in self.episode_ids()? {
            let found =
                self.faults_of(&id, &mut fault_of).unwrap_or_else(|error| vec![error.to_string()]);
            checkup
                .problems
                .extend(found.into_iter().map(|what| Problem { episode: Some(id.clone()), what }));
            checkup.episodes += 1;
        }
        Ok(Checkup { blobs: faults.len() as u32, ..checkup })
    }

    fn database_faults(&self) -> Result<Vec<String>> {
        let sql = "SELECT 'the database is damaged: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
            UNION ALL SELECT DISTINCT 'rows of ' || \"table\" || ' lack their row of ' || parent FROM pragma_foreign_key_check
            UNION ALL SELECT 'the plan of ' || name || ' has lost cells' FROM studies
                WHERE planned <> (SELECT count(*) FROM cells WHERE study = name)
            UNION ALL SELECT 'a cell of ' || study || ' counts twice' FROM episodes WHERE position IS NOT NULL
                GROUP BY study, position HAVING count(*) > 1";
        let faults: Vec<String> = self.rows(sql, [], |row| row.get(0))?;
        if faults.is_empty() {
            self.studies()?
                .iter()
                .try_for_each(|it| self.cells(&it.name).and(self.map(&it.name)).map(drop))?;
        }
        Ok(faults)
    }

    fn faults_of(
        &self,
        id: &str,
        fault_of: impl FnMut(BlobId) -> Option<String>,
    ) -> Result<Vec<String>> {
        let (episode, steps) = (self.episode(id)?, self.steps(id)?);
        self.final_state(id)?;
        let mut faults = Vec::from_iter(self.blobs_of(id)?.into_iter().filter_map(fault_of));
        let is_in_order = steps.iter().zip(1..).all(|(Step { n, .. }, due)| *n == due);
        if !is_in_order || episode.status.is_valid() && steps.len() < episode.step_count as usize {
            faults.push(format!("it has {} of its {} steps", steps.len(), episode.step_count));
        }
        let sql =
            "SELECT 1 FROM chunks WHERE episode = ? GROUP BY episode HAVING max(n) >= count(*)";
        faults.extend(self.row(sql, [id], |_| Ok("its recording has a gap".into()))?);
        Ok(faults)
    }

    /// While the file is held, no blob is freed. Whoever stores a blob before its row holds one.
    pub(super) fn keep_blobs(&self) -> Result<File> {
        let (file, path) = lock_file(self.folder(), BLOBS_LOCK)?;
        file.lock_shared().map_err(StoreError::file(&path))?;
        Ok(file)
    }

    /// Deletes the blobs that no row names, and what cut-off writes have left.
    pub fn free_blobs(&self, dry_run: bool) -> Result<Freed> {
        let (lock, path) = lock_file(self.folder(), BLOBS_LOCK)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(StoreError::InUse),
            Err(TryLockError::Error(cause)) => return Err(StoreError::File { path, cause }),
        }
        // Rows that cannot be read may name any blob.
        if let Some(fault) = self.database_faults()?.into_iter().next() {
            return Err(StoreError::Database(format!("{fault}, so nothing was freed")));
        }
        let mut used = HashSet::<BlobId>::from_iter(self.frozen_blobs(None)?);
        for id in self.episode_ids()? {
            used.extend(self.blobs_of(&id)?);
        }
        let entries =
            |folder: std::path::PathBuf| folder.read_dir().into_iter().flatten().flatten();
        let mut freed = Freed::default();
        for file in entries(self.folder().join("blobs")).flat_map(|it| entries(it.path())) {
            let name = file.file_name().to_string_lossy().into_owned();
            let (id, extension) = name.split_once('.').unwrap_or((&name, ""));
            let id = BlobId(id.into());
            if id.is_well_formed() && (extension.ends_with("partial") || !used.contains(&id)) {
                freed.files += 1;
                freed.bytes += file.metadata().map_or(0, |it| it.len()) as f64;
                if !dry_run {
                    fs::remove_file(file.path()).map_err(StoreError::file(&file.path()))?;
                }
            }
        }
        Ok(freed)
    }

    /// Fails if the disk has no room for another episode.
    pub fn require_room(&self) -> Result<()> {
        const AN_EPISODE: usize = 1 << 20;
        // Random, since some file systems store zeros in no space.
        let noise = Vec::from_iter(
            std::iter::repeat_with(uuid::Uuid::new_v4)
                .flat_map(uuid::Uuid::into_bytes)
                .take(AN_EPISODE),
        );
        let written = tempfile::tempfile_in(self.folder())
            .and_then(|mut it| std::io::Write::write_all(&mut it, &noise));
        written.map_err(StoreError::file(self.folder()))
    }
}
