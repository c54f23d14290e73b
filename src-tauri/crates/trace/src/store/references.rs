//! Which blobs the rows name. Checking, merging, exporting and collecting all go by this one list.

use std::collections::BTreeSet;

use super::Workspace;
use crate::BlobId;
use crate::error::Result;

const OF_EPISODE: &str = "
    WITH own AS (SELECT screenshot, request, reply, guard, work FROM steps WHERE episode = ?1)
    SELECT blob FROM (
        SELECT screenshot AS blob FROM own
        UNION SELECT request FROM own
        UNION SELECT reply FROM own
        UNION SELECT guard ->> 'request' FROM own
        UNION SELECT guard ->> 'reply' FROM own
        UNION SELECT work ->> 'last_screenshot' FROM own
        UNION SELECT file.value ->> 'blob' FROM own, json_each(work, '$.found') file
        UNION SELECT file.value ->> 'blob' FROM own, json_each(work, '$.changed') file
        UNION SELECT blob FROM chunks WHERE episode = ?1
        UNION SELECT blob FROM assets WHERE episode = ?1
        UNION SELECT blob FROM downloads WHERE episode = ?1
    ) WHERE blob IS NOT NULL";

impl Workspace {
    pub(super) fn blobs_of(&self, episode: &str) -> Result<Vec<BlobId>> {
        self.rows(OF_EPISODE, [episode], |row| row.get(0))
    }

    /// Of one study, or of all.
    pub(super) fn frozen_blobs(&self, study: Option<&str>) -> Result<Vec<BlobId>> {
        self.rows(
            "SELECT DISTINCT blob FROM frozen WHERE ifnull(study = ?, true)",
            [study],
            |row| row.get(0),
        )
    }

    pub(super) fn episode_ids(&self) -> Result<Vec<String>> {
        self.rows("SELECT id FROM episodes ORDER BY number", [], |row| row.get(0))
    }

    /// The ids of a study's attempts that are no longer running.
    pub fn ended_ids(&self, study: &str) -> Result<BTreeSet<String>> {
        self.rows(
            "SELECT id FROM episodes WHERE study = ? AND status <> 'running'",
            [study],
            |row| row.get::<_, String>(0),
        )
    }
}
