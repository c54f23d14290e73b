//! Which process runs which study.
//!
//! The runner holds an exclusive file lock, which the system releases however the process dies.
//! Onlookers take the lock shared, and only for a moment.

use std::fs::{File, TryLockError};
use std::time::Duration;

use rusqlite::{Connection, Row, params};

use super::blobs::sha256;
use super::listing::relist;
use super::{Workspace, execute, lock_file};
use crate::error::{Result, StoreError};
use crate::now_ms;

const RUNS: &str =
    "SELECT study, process, started_at, stop_requested, paused, resumed_at, ended FROM runs";

/// The sole right to run a study. Dropping it interrupts whatever is still running.
#[derive(Debug)]
pub struct Run {
    workspace: Workspace,
    study: String,
    lock: File,
    kept_blobs: File,
}

/// A study's latest run, in this process or another.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RunInfo {
    pub study: String,
    pub process: u32,
    /// Unix time in milliseconds.
    pub started_at: f64,
    pub stop_requested: bool,
    /// While it is, no episode starts.
    pub paused: bool,
    /// When its latest pause ended.
    pub resumed_at: Option<f64>,
    pub ended: bool,
}

#[derive(Clone, Copy)]
enum Hold {
    Exclusive,
    Shared,
}

impl Workspace {
    /// Claims a study, which need not be stored yet: claim it before replacing its plan.
    pub fn start_run(&self, study: &str) -> Result<Run> {
        let run = self.claim(study)?;
        let sql = "INSERT OR REPLACE INTO runs (study, process, started_at) VALUES (?, ?, ?)";
        self.write(|database| {
            execute(database, sql, params![study, std::process::id(), now_ms()])
        })?;
        Ok(run)
    }

    /// Keeps every run of a study away, without starting one.
    pub fn claim(&self, study: &str) -> Result<Run> {
        let lock = loop {
            if let Some(lock) = self.try_lock(study, Hold::Exclusive)? {
                break lock;
            }
            if self.try_lock(study, Hold::Shared)?.is_none() {
                let process = self.unended_run(study)?.map(|run| run.process);
                return Err(StoreError::AlreadyRunning { study: study.into(), process });
            }
            // Only an onlooker was in the way.
            std::thread::sleep(Duration::from_millis(2));
        };
        self.write(|database| close_run(database, study))?;
        Ok(Run {
            workspace: self.clone(),
            study: study.into(),
            lock,
            kept_blobs: self.keep_blobs()?,
        })
    }

    /// Of each study that has had one.
    pub fn latest_runs(&self) -> Result<Vec<RunInfo>> {
        self.rows(RUNS, [], read_run)
    }

    /// None unless a living process is running the study.
    pub fn active_run(&self, study: &str) -> Result<Option<RunInfo>> {
        let Some(run) = self.unended_run(study)? else { return Ok(None) };
        Ok((!self.close_if_abandoned(study)?).then_some(run))
    }

    /// Asks whichever process runs the study to stop, and says whether there is one.
    pub fn request_stop(&self, study: &str) -> Result<bool> {
        self.request(study, "UPDATE runs SET stop_requested = 1 WHERE study = ?", [study])
    }

    /// Asks that process to start no more episodes, or to go on, and says whether there is one.
    pub fn request_pause(&self, study: &str, paused: bool) -> Result<bool> {
        let sql = "UPDATE runs SET paused = ?1, resumed_at = iif(?1, resumed_at, ?2)
                   WHERE study = ?3 AND paused <> ?1";
        self.request(study, sql, params![paused, now_ms(), study])
    }

    fn request(&self, study: &str, sql: &str, values: impl rusqlite::Params) -> Result<bool> {
        let is_active = self.active_run(study)?.is_some();
        if is_active {
            self.write(|database| execute(database, sql, values))?;
        }
        Ok(is_active)
    }

    /// Closes the runs whose processes have died.
    pub(super) fn interrupt_abandoned(&self) -> Result<()> {
        let sql = "SELECT study FROM runs WHERE NOT ended
                   UNION SELECT study FROM episodes WHERE status = 'running'";
        let studies: Vec<String> = self.rows(sql, [], |row| row.get(0))?;
        studies.iter().try_for_each(|study| self.close_if_abandoned(study).map(drop))
    }

    fn close_if_abandoned(&self, study: &str) -> Result<bool> {
        // Held while writing, so that no new run can start episodes in between.
        let Some(_lock) = self.try_lock(study, Hold::Shared)? else { return Ok(false) };
        match self.write(|database| close_run(database, study)) {
            // A full workspace can still be read, and room be made in it.
            Ok(()) | Err(StoreError::DiskFull) => Ok(true),
            Err(error) => Err(error),
        }
    }

    fn unended_run(&self, study: &str) -> Result<Option<RunInfo>> {
        self.row(&format!("{RUNS} WHERE study = ? AND NOT ended"), [study], read_run)
    }

    fn try_lock(&self, study: &str, hold: Hold) -> Result<Option<File>> {
        // Hashed, because a study's name need not be a legal file name.
        let (file, path) = lock_file(self.folder(), &sha256(study.as_bytes())[..32])?;
        let attempt = match hold {
            Hold::Exclusive => file.try_lock(),
            Hold::Shared => file.try_lock_shared(),
        };
        match attempt {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(StoreError::File { path, cause }),
        }
    }
}

impl Run {
    /// What any process has asked of this run. Cheap enough to poll.
    pub fn requests(&self) -> Result<RunInfo> {
        Ok(self.workspace.unended_run(&self.study)?.unwrap_or_default())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // Should this fail, whoever next finds the lock free does the same.
        let _ = self.workspace.write(|database| close_run(database, &self.study));
        // Closing alone would leave it held by a child that has forked but not yet executed.
        let _ = (self.lock.unlock(), self.kept_blobs.unlock());
    }
}

fn close_run(database: &Connection, study: &str) -> Result<()> {
    let mut interrupt = database.prepare_cached(
        "UPDATE episodes INDEXED BY episodes_running
         SET status = 'interrupted', error = 'the run ended before this episode did'
         WHERE study = ? AND status = 'running' RETURNING id",
    )?;
    let ids = interrupt.query_map([study], |row| row.get::<_, String>(0))?;
    for id in ids.collect::<rusqlite::Result<Vec<_>>>()? {
        relist(database, &id)?;
    }
    execute(database, "UPDATE runs SET ended = 1 WHERE study = ? AND NOT ended", [study])?;
    Ok(())
}

fn read_run(row: &Row) -> rusqlite::Result<RunInfo> {
    Ok(RunInfo {
        study: row.get(0)?,
        process: row.get(1)?,
        started_at: row.get(2)?,
        stop_requested: row.get(3)?,
        paused: row.get(4)?,
        resumed_at: row.get(5)?,
        ended: row.get(6)?,
    })
}
