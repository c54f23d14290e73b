//! The replies that a study has frozen, which all its episodes are then served.

use rusqlite::params;

use super::columns::Json;
use super::{Workspace, execute};
use crate::BlobId;
use crate::error::Result;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HttpReply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// Not compressed.
    pub body: Vec<u8>,
}

impl Workspace {
    pub fn frozen_reply(&self, study: &str, key: &str) -> Result<Option<HttpReply>> {
        let sql = "SELECT status, headers, blob FROM frozen WHERE study = ? AND key = ?";
        let found = self.row(sql, [study, &self.mask().hide(key)], |row| {
            Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0, BlobId(row.get(2)?)))
        })?;
        let whole =
            |(status, headers, blob)| Ok(HttpReply { status, headers, body: self.blob(&blob)? });
        found.map(whole).transpose()
    }

    /// The first reply under a key stays.
    pub fn freeze_reply(&self, study: &str, key: &str, reply: &HttpReply) -> Result<()> {
        let _keep = self.keep_blobs()?;
        let (blob, headers) = (self.put_blob(&reply.body)?, self.masked(&reply.headers)?);
        let key = self.mask().hide(key);
        let sql = "INSERT OR IGNORE INTO frozen VALUES (?, ?, ?, ?, ?)";
        let values = params![study, key, reply.status, Json(headers), blob.0];
        self.write(|database| execute(database, sql, values).map(drop))
    }

    /// For a reply that turned out not to be the page, such as a bot wall.
    pub fn thaw_reply(&self, study: &str, key: &str) -> Result<()> {
        let sql = "DELETE FROM frozen WHERE study = ? AND key = ?";
        self.write(|database| execute(database, sql, [study, &self.mask().hide(key)]).map(drop))
    }
}
