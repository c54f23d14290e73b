//! What can go wrong with a workspace.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use {}: {cause}", .path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("{} is not a Lurelab workspace's database: {reason}", .path.display())]
    NotAWorkspace { path: PathBuf, reason: String },
    #[error(
        "the workspace {} has format {found}, and this Lurelab reads formats up to {supported}: \
         update Lurelab to open it",
        .path.display()
    )]
    NewerFormat { path: PathBuf, found: u32, supported: u32 },
    #[error(
        "you may not write to the workspace {}, which even reading it takes: work on a copy",
        .0.display()
    )]
    ReadOnly(PathBuf),
    #[error("the workspace's database failed: {0}")]
    Database(String),
    #[error("the workspace has no study named {0:?}")]
    NoStudy(String),
    #[error("the workspace already has a study named {0:?}")]
    StudyExists(String),
    #[error("the workspace has no episode {0:?}")]
    NoEpisode(String),
    #[error("{part:?} fits several episodes, such as {} and {}: give more of the id", .examples[0], .examples[1])]
    AmbiguousEpisode { part: String, examples: [String; 2] },
    #[error("episode {0} has ended and cannot be changed")]
    EpisodeEnded(String),
    #[error("episode {0} cannot end with the status running")]
    NotAnEnding(String),
    #[error("two cells of the study {study:?} have the key {key}")]
    DuplicateCell { study: String, key: String },
    #[error(
        "the study {study:?} is already being run{}: wait for that run, or stop it",
        .process.map(|id| format!(" by process {id}")).unwrap_or_default()
    )]
    AlreadyRunning { study: String, process: Option<u32> },
    #[error("the workspace's disk is full: make room, and what was stored goes on from there")]
    DiskFull,
    #[error("a study is running or being moved in this workspace: try again when it has ended")]
    InUse,
    #[error("this workspace has another study named {0:?}: rename one of the two first")]
    OtherStudy(String),
    #[error("nothing was imported from {}: {reason}", .path.display())]
    BadArchive { path: PathBuf, reason: String },
    #[error("the workspace has no blob {0:?}")]
    NoBlob(String),
    #[error("the blob {0} is damaged")]
    DamagedBlob(String),
}

impl StoreError {
    /// Whether the user asked for something that is not there, as opposed to a failure.
    pub fn is_bad_input(&self) -> bool {
        matches!(
            self,
            Self::NoStudy(_)
                | Self::StudyExists(_)
                | Self::NoEpisode(_)
                | Self::AmbiguousEpisode { .. }
                | Self::NotAWorkspace { .. }
                | Self::NewerFormat { .. }
                | Self::ReadOnly(_)
                | Self::OtherStudy(_)
                | Self::BadArchive { .. }
        )
    }

    pub(crate) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DiskFull) => Self::DiskFull,
            _ => Self::Database(error.to_string()),
        }
    }
}

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;
