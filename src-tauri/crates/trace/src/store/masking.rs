//! The mask through which a workspace writes.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Workspace;
use crate::Mask;
use crate::error::{Result, StoreError};

/// Fields that hold Lurelab's own words and ids, which a weak password could match by chance.
const SPARED: [&str; 20] = [
    "id",
    "cell_key",
    "rerun_of",
    "again_of",
    "level",
    "change",
    "study",
    "agent",
    "condition",
    "status",
    "arm",
    "kind",
    "name",
    "ref",
    "direction",
    "outcome",
    "coverage",
    "from_table",
    "mentioned",
    "decisive",
];

impl Workspace {
    /// The same workspace, writing through this mask. Keys are hidden with any mask.
    pub fn masking(&self, mask: Mask) -> Self {
        Self(self.0.clone(), mask)
    }

    pub fn mask(&self) -> &Mask {
        &self.1
    }

    /// An episode or a step, as it is stored.
    pub fn masked<'a, T: Serialize + DeserializeOwned + Clone>(
        &self,
        record: &'a T,
    ) -> Result<Cow<'a, T>> {
        self.mask().hide_in(record, &SPARED).map_err(unmaskable)
    }

    /// A site's final state has keys of its own, such as `name`.
    pub(super) fn masked_state<'a>(&self, state: &'a Value) -> Result<Cow<'a, Value>> {
        self.mask().hide_in(state, &["arm"]).map_err(unmaskable)
    }
}

fn unmaskable(_: serde_json::Error) -> StoreError {
    StoreError::Database("a password is one of the record's own words: use another".into())
}
