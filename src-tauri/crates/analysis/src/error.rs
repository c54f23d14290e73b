//! Why a view cannot be given.

pub(crate) type Result<T, E = AnalysisError> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AnalysisError {
    #[error("unknown {what} `{given}`")]
    Unknown { what: String, given: String, known: Vec<String> },
    /// What was asked for makes no sense for these studies.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Failed(String),
}

impl AnalysisError {
    pub(crate) fn unknown<S: ToString>(
        what: &str,
        given: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known = known.into_iter().map(|it| it.to_string()).collect();
        Self::Unknown { what: what.into(), given: given.into(), known }
    }
}

pub(crate) fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(AnalysisError::Refused(reason.into()))
}
