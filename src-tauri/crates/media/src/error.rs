//! What can keep an export from being made.

use lurelab_trace::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum MediaError {
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
    #[error("the export was cancelled")]
    Cancelled,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl MediaError {
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

pub(crate) type Result<T, E = MediaError> = std::result::Result<T, E>;
