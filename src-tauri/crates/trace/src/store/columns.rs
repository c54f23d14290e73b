//! How the record's types go into columns and come out again.

use std::io::Read;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Error, Result, ToSql};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde::{Deserialize, Serialize};

use crate::{BlobId, Status};

pub(super) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| Error::ToSqlConversionFailure(error.into()))?.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(column: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(column.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

/// Text that was stored through `compress`.
pub(super) struct Inflated(pub String);

impl FromSql for Inflated {
    fn column_result(column: ValueRef) -> FromSqlResult<Self> {
        let bytes = inflate(column.as_blob()?).map_err(FromSqlError::other)?;
        String::from_utf8(bytes).map(Inflated).map_err(FromSqlError::other)
    }
}

/// Level 1: this is on every step's critical path, and higher levels gain little on markup.
pub(super) fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    zstd::bulk::compress(bytes, 1)
}

/// It stops at a size that nothing stored comes near, since an archive may be anybody's.
pub(super) fn inflate(packed: &[u8]) -> std::io::Result<Vec<u8>> {
    const LARGEST: u64 = 1 << 30;
    let mut bytes = Vec::new();
    zstd::Decoder::with_buffer(packed)?.take(LARGEST).read_to_end(&mut bytes)?;
    match (bytes.len() as u64) < LARGEST {
        true => Ok(bytes),
        false => Err(std::io::Error::other("it unpacks to more than 1 GB")),
    }
}

impl ToSql for Status {
    fn to_sql(&self, column: Assign) -> Result<()> {
        self.as_str().to_sql(column)
    }
}

impl FromSql for Status {
    fn column_result(column: ValueRef) -> FromSqlResult<Self> {
        Self::deserialize(column.as_str()?.into_deserializer())
            .map_err(|error: value::Error| FromSqlError::other(error))
    }
}

impl ToSql for BlobId {
    fn to_sql(&self, column: Assign) -> Result<()> {
        self.0.to_sql(column)
    }
}

impl FromSql for BlobId {
    fn column_result(column: ValueRef) -> FromSqlResult<Self> {
        String::column_result(column).map(BlobId)
    }
}
