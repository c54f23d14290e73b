//! A workspace: a folder with one SQLite file and the blobs that it names.

mod archive;
mod blobs;
mod changes;
mod columns;
mod episodes;
mod exchanges;
mod format;
mod frozen;
mod learnings;
mod listing;
mod maps;
mod masking;
mod merging;
mod outputs;
mod projects;
mod recordings;
mod references;
mod results;
mod runs;
mod scores;
mod search;
mod settings;
mod steps;
mod studies;
mod upkeep;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::{Connection, Params, Row, TransactionBehavior};
use tokio::sync::watch;

pub use changes::Changes;
pub use format::FORMAT_VERSION;
pub use frozen::HttpReply;
pub use maps::MapEntry;
pub use merging::Merged;
pub use runs::{Run, RunInfo};
pub use scores::Rescored;
pub use search::terms as search_terms;
pub use upkeep::{Checkup, Freed, Problem};

use crate::Mask;
use crate::error::{Result, StoreError};

const DATABASE_FILE: &str = "lurelab.sqlite";

/// Cheap to clone, and safe to share between threads and between processes.
///
/// Its methods block, briefly: no commit waits for the disk.
#[derive(Clone)]
pub struct Workspace(Arc<Shared>, Mask);

struct Shared {
    folder: PathBuf,
    writer: Mutex<Connection>,
    /// The idle ones. Each read has its own, so that a long report holds up nothing else.
    readers: Mutex<Vec<Connection>>,
    /// Set while a thread watches for commits.
    announcer: Mutex<Option<watch::Sender<()>>>,
}

impl Workspace {
    /// Opens the workspace, creating or upgrading it as needed, and marks what a dead process
    /// left running as interrupted.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let folder = std::path::absolute(folder).map_err(StoreError::file(folder))?;
        std::fs::create_dir_all(&folder).map_err(StoreError::file(&folder))?;
        let writer = format::open_current(&folder)?;
        let shared = Arc::new(Shared {
            folder,
            writer: Mutex::new(writer),
            readers: Mutex::default(),
            announcer: Mutex::new(None),
        });
        let workspace = Self(shared, Mask::default());
        workspace.interrupt_abandoned()?;
        Ok(workspace)
    }

    /// Whether the folder holds a workspace, for callers that must not create one.
    pub fn exists(folder: impl AsRef<Path>) -> bool {
        folder.as_ref().join(DATABASE_FILE).exists()
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.0.writer.lock();
        // A deferred transaction that later wants to write fails at once instead of waiting.
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let value = change(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }

    fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let idle = self.0.readers.lock().pop();
        let reader = idle.map_or_else(|| format::connect(self.folder()), Ok)?;
        let rows =
            reader.prepare_cached(sql).and_then(|mut it| it.query_map(params, read)?.collect());
        self.0.readers.lock().push(reader);
        Ok(rows?)
    }

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.rows::<T, Vec<T>>(sql, params, read)?.pop())
    }
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Workspace").field(&self.0.folder).finish()
    }
}

/// Runs a statement from the connection's cache, and says how many rows it changed.
fn execute(database: &Connection, sql: &str, params: impl Params) -> Result<usize> {
    Ok(database.prepare_cached(sql)?.execute(params)?)
}

fn lock_file(folder: &Path, name: &str) -> Result<(std::fs::File, PathBuf)> {
    let path = folder.join("locks").join(name);
    Ok((crate::open_lock(&path).map_err(StoreError::file(&path))?, path))
}
