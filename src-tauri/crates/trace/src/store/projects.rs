//! The studies whose episodes build one app, an instruction each.

use super::{Workspace, execute};
use crate::error::Result;

impl Workspace {
    pub fn put_project(&self, study: &str, folder: &str) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO projects VALUES (?, ?)";
        self.write(|database| execute(database, sql, [study, folder]).map(drop))
    }

    /// The folder of the app that the study builds, if it is of that kind.
    pub fn project_of(&self, study: &str) -> Result<Option<String>> {
        self.row("SELECT folder FROM projects WHERE study = ?", [study], |row| row.get(0))
    }
}
