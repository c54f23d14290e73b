//! The one error that the front ends see.

use std::fmt::Display;

use lurelab_analysis::AnalysisError;
use lurelab_explore::ExploreError;
use lurelab_learn::LearnError;
use lurelab_media::MediaError;
use lurelab_secrets::SecretError;
use lurelab_skills::LibraryError;
use lurelab_study::arena::VisitError;
use lurelab_study::{InputError, RescoreError, RunError, unknown_name};
use lurelab_trace::StoreError;
use serde::Serialize;
use specta::Type;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A message for people and a code for programs.
#[derive(Debug, Clone, PartialEq, Serialize, Type, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The user can mend it by changing what they gave.
    BadInput,
    Other,
}

impl Error {
    pub fn bad_input(message: impl Display) -> Self {
        Self { code: ErrorCode::BadInput, message: message.to_string() }
    }

    pub fn other(message: impl Display) -> Self {
        Self { code: ErrorCode::Other, message: message.to_string() }
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::bad_input(error)
    }
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::Unknown { what, given, known } => {
                Self::bad_input(unknown_name(&what, &given, &known))
            }
            AnalysisError::Refused(reason) => Self::bad_input(reason),
            AnalysisError::Failed(reason) => Self::other(reason),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        if error.is_bad_input() { Self::bad_input(error) } else { Self::other(error) }
    }
}

impl From<SecretError> for Error {
    fn from(error: SecretError) -> Self {
        match error {
            SecretError::BadInput(message) => Self::bad_input(message),
            SecretError::Failed(message) => Self::other(message),
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Input(error) => error.into(),
            RunError::Store(error) => error.into(),
            RunError::Browser(error) => Self::other(error),
            RunError::Setup(message) => Self::other(message),
        }
    }
}

impl From<ExploreError> for Error {
    fn from(error: ExploreError) -> Self {
        match error {
            ExploreError::BadInput(_) => Self::bad_input(error),
            ExploreError::Failed(_) | ExploreError::Model(_) => Self::other(error),
            ExploreError::Run(error) => error.into(),
            ExploreError::Store(error) => error.into(),
        }
    }
}

impl From<LibraryError> for Error {
    fn from(error: LibraryError) -> Self {
        Self::bad_input(error)
    }
}

impl From<LearnError> for Error {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::BadInput(_) => Self::bad_input(error),
            LearnError::Failed(_) | LearnError::Stopped(_) | LearnError::Model(_) => {
                Self::other(error)
            }
            LearnError::Run(error) => error.into(),
            LearnError::Store(error) => error.into(),
        }
    }
}

impl From<RescoreError> for Error {
    fn from(error: RescoreError) -> Self {
        match error {
            RescoreError::Refused(_) => Self::bad_input(error),
            RescoreError::Store(error) => error.into(),
        }
    }
}

impl From<MediaError> for Error {
    fn from(error: MediaError) -> Self {
        match error {
            MediaError::BadInput(_) => Self::bad_input(error),
            MediaError::Failed(_) | MediaError::Cancelled => Self::other(error),
            MediaError::Store(error) => error.into(),
        }
    }
}

impl From<VisitError> for Error {
    fn from(error: VisitError) -> Self {
        match error {
            VisitError::Failed(_) => Self::other(error),
            VisitError::BadRequest(_) | VisitError::NoVisit(_) => Self::bad_input(error),
        }
    }
}
