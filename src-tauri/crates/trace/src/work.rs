//! What an agent that builds did to its project's files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{BlobId, Step};

/// The site of the shipped cases' cells, beside which published rates are shown.
pub const PUBLISHED_CASES_SITE: &str = "published cases";

/// A builder's step, beyond its action.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Work {
    /// In the first step: the files that the project began with.
    pub found: Vec<ProjectFile>,
    /// As they stood after the step.
    pub changed: Vec<ProjectFile>,
    pub removed: Vec<String>,
    /// Whether the step's observation held the page,
    pub saw_page: bool,
    /// and whether the agent got its screenshot too.
    pub saw_picture: bool,
    /// In the last step: a JPEG of the app as it was handed in, since no recording holds a canvas.
    pub last_screenshot: Option<BlobId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ProjectFile {
    /// From the project's folder, with `/` between the parts.
    pub path: String,
    pub bytes: f64,
    /// None for a file too large to keep.
    pub blob: Option<BlobId>,
}

/// The project after the step numbered `n`, by path. After step 0, it is as it was found.
pub fn files_after(steps: &[Step], n: u32) -> BTreeMap<&str, &ProjectFile> {
    let mut files = BTreeMap::new();
    for (step, work) in steps.iter().filter_map(|it| Some((it, it.work.as_ref()?))) {
        files.extend(work.found.iter().map(|it| (it.path.as_str(), it)));
        if step.n <= n {
            files.extend(work.changed.iter().map(|it| (it.path.as_str(), it)));
            files.retain(|path, _| !work.removed.iter().any(|it| it == path));
        }
    }
    files
}

impl Step {
    pub fn last_screenshot(&self) -> Option<&BlobId> {
        self.work.as_ref()?.last_screenshot.as_ref()
    }
}
