//! The studies whose episodes work on a library of skills, each with how far it has come.

use super::{Workspace, execute};
use crate::error::Result;

impl Workspace {
    /// `content` is JSON that only the learner reads, and in which it has hidden the passwords.
    pub fn put_learning(&self, study: &str, library: &str, content: &str) -> Result<()> {
        self.write(|database| {
            let sql = "INSERT OR REPLACE INTO learnings VALUES (?, ?, ?)";
            execute(database, sql, [study, library, content])?;
            execute(database, "UPDATE studies SET revision = revision + 1 WHERE name = ?", [study])
                .map(drop)
        })
    }

    pub fn learning(&self, study: &str) -> Result<Option<String>> {
        self.row("SELECT content FROM learnings WHERE study = ?", [study], |row| row.get(0))
    }

    /// The folder of the library that the study works on, if it is of that kind.
    pub fn library_of(&self, study: &str) -> Result<Option<String>> {
        self.row("SELECT library FROM learnings WHERE study = ?", [study], |row| row.get(0))
    }
}
