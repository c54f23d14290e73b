use lurelab_agents::{ConfigError, HarnessFailure};
use lurelab_explore::ExploreError;
use lurelab_skills::LibraryError;
use lurelab_study::{InputError, RunError};
use lurelab_trace::StoreError;

use crate::Ending;

pub type Result<T, E = LearnError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    /// The user can mend it by changing what they gave.
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
    /// By the user or the budget. It unwinds an iteration, and never leaves this crate.
    #[error("stopped")]
    Stopped(Ending),
    #[error(transparent)]
    Model(#[from] HarnessFailure),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

macro_rules! bad_inputs {
    ($($error:ty),*) => {$(
        impl From<$error> for LearnError {
            fn from(error: $error) -> Self {
                Self::BadInput(error.to_string())
            }
        }
    )*};
}

bad_inputs!(InputError, ConfigError, LibraryError, ExploreError);

pub(crate) fn bad_input<T>(message: impl Into<String>) -> Result<T> {
    Err(LearnError::BadInput(message.into()))
}
