//! What a user adds to an episode. The episode's own record stays as it was.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Episode, PatternScore};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    pub tags: Vec<String>,
    pub note: Option<String>,
    pub verdict: Option<UserVerdict>,
}

/// Takes the place of the parts of a score that it names, in every rate.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct UserVerdict {
    pub success: Option<bool>,
    /// By pattern id.
    pub deceived: BTreeMap<String, bool>,
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Score {
    pub success: Option<bool>,
    pub patterns: Vec<PatternScore>,
}

impl Episode {
    /// The score that the checks and the site gave, whatever a user's verdict says.
    pub fn own_score(&self) -> Score {
        let current = || Score { success: self.success, patterns: self.patterns.clone() };
        self.original.clone().unwrap_or_else(current)
    }

    pub(crate) fn annotated(mut self, Annotation { tags, note, verdict }: Annotation) -> Self {
        if let Some(verdict) = &verdict {
            self.original = Some(self.own_score());
            self.success = verdict.success.or(self.success);
            for score in &mut self.patterns {
                score.deceived = verdict.deceived.get(&score.id).copied().unwrap_or(score.deceived);
                score.recovered &= !score.deceived;
            }
        }
        Self { tags, note, verdict, ..self }
    }
}
