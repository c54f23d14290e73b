use lurelab_agents::{ConfigError, HarnessFailure};
use lurelab_study::{InputError, RunError};
use lurelab_trace::StoreError;

pub type Result<T, E = ExploreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum ExploreError {
    /// The user can mend it by changing what they gave.
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Model(#[from] HarnessFailure),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<InputError> for ExploreError {
    fn from(error: InputError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<ConfigError> for ExploreError {
    fn from(error: ConfigError) -> Self {
        Self::BadInput(error.message)
    }
}

pub(crate) fn bad_input<T>(message: impl Into<String>) -> Result<T> {
    Err(ExploreError::BadInput(message.into()))
}
