//! The maps of sites. Each belongs to the study that holds the episodes which it was made from.

use rusqlite::params;

use super::{Workspace, execute};
use crate::error::{Result, StoreError};

/// What is known of a map without reading it.
#[derive(Debug, Clone, PartialEq)]
pub struct MapEntry {
    pub study: String,
    /// JSON, for lists.
    pub summary: String,
    /// Rises whenever the map is stored.
    pub revision: u32,
}

impl Workspace {
    /// Both are JSON that only the explorer reads, and in which it has hidden the passwords.
    pub fn put_map(&self, study: &str, summary: &str, content: &[u8]) -> Result<()> {
        let packed = zstd::encode_all(content, 1).map_err(StoreError::file(self.folder()))?;
        let sql = "INSERT INTO maps VALUES (?1, ?2, 1, ?3) ON CONFLICT (study)
                   DO UPDATE SET summary = ?2, revision = revision + 1, content = ?3";
        self.write(|database| execute(database, sql, params![study, summary, packed]).map(drop))
    }

    pub fn map(&self, study: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT content FROM maps WHERE study = ?";
        let packed = self.row(sql, [study], |row| row.get::<_, Vec<u8>>(0))?;
        let content = packed.map(|packed| super::columns::inflate(&packed)).transpose();
        content.map_err(StoreError::file(self.folder()))
    }

    /// The one most recently started comes first.
    pub fn maps(&self) -> Result<Vec<MapEntry>> {
        let sql = "SELECT study, summary, m.revision FROM maps m JOIN studies ON name = study
                   ORDER BY updated_at DESC, name";
        self.rows(sql, [], |row| {
            Ok(MapEntry { study: row.get(0)?, summary: row.get(1)?, revision: row.get(2)? })
        })
    }

    pub fn is_map(&self, study: &str) -> Result<bool> {
        Ok(self.row("SELECT 1 FROM maps WHERE study = ?", [study], |_| Ok(()))?.is_some())
    }
}
