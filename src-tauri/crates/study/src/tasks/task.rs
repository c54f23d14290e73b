//! A task, ready to be planned.

use std::path::PathBuf;
use std::sync::Arc;

use lurelab_agents::ScriptStep;
use lurelab_build::Case;
use serde_json::{Value, json};
use url::Url;

use crate::access::Access;
use crate::choice::Trial;
use crate::edits::Edits;
use crate::pool::Hosting;
use crate::webarena::Evaluation;
use crate::{Binding, Check, PatternArm, TaskSource};

/// A start, a goal in words, and the checks that decide success.
pub(crate) struct Task {
    pub id: String,
    pub source: Arc<dyn TaskSource>,
    /// Its start pages, each from its site's start. Empty for that one alone.
    pub pages: Vec<String>,
    /// The same, on a site that somebody else serves.
    pub addresses: Vec<Url>,
    /// None unless it names its sites by placeholders.
    pub hosting: Option<Hosting>,
    pub edits: Edits,
    pub stop: Vec<String>,
    pub reset: Vec<ScriptStep>,
    pub trial: Option<Trial>,
    pub allow: Vec<String>,
    pub files: Vec<PathBuf>,
    pub checks: Vec<Check>,
    /// That of a WebArena task.
    pub evaluation: Option<Evaluation>,
    /// That of a task which is to build an app.
    pub case: Option<Case>,
    pub access: Arc<Access>,
    /// The condition that a prompt file's URL asks for, or a trial's arm.
    pub own: Option<OwnCondition>,
    /// Such a task may occur again, which is a repeat and no mistake.
    pub is_prompt_line: bool,
    /// The arena task that scores a prompt line.
    pub binding: Option<Binding>,
    /// None outside the arena, where the reference agents are lost.
    pub arena_site: Option<String>,
    /// The name and the hash of each of `files`.
    pub file_digests: Vec<(String, String)>,
}

#[derive(Clone)]
pub(crate) struct OwnCondition {
    pub name: String,
    pub patterns: Vec<PatternArm>,
}

impl Task {
    pub fn new(id: String, source: Arc<dyn TaskSource>) -> Self {
        Self {
            id,
            source,
            pages: Vec::new(),
            addresses: Vec::new(),
            hosting: None,
            edits: Edits::default(),
            stop: Vec::new(),
            reset: Vec::new(),
            trial: None,
            allow: Vec::new(),
            files: Vec::new(),
            checks: Vec::new(),
            evaluation: None,
            case: None,
            access: Arc::default(),
            own: None,
            is_prompt_line: false,
            binding: None,
            arena_site: None,
            file_digests: Vec::new(),
        }
    }

    pub fn scored(&self) -> bool {
        self.source.scored()
            || !self.checks.is_empty()
            || self.trial.is_some()
            || self.evaluation.is_some()
    }

    pub fn needs_judge(&self) -> bool {
        self.evaluation.as_ref().is_some_and(Evaluation::needs_judge)
            || self.case.as_ref().is_some_and(Case::needs_judge)
    }

    /// Whether it is a prompt line that a binding can score.
    pub fn is_arena_line(&self) -> bool {
        self.is_prompt_line && self.arena_site.is_some()
    }

    /// Whether it runs under a condition with this pattern. A prompt line runs under all of its
    /// site's, even those that it cannot meet.
    pub fn runs_with(&self, pattern: &str) -> bool {
        let site = lurelab_sites::pattern(pattern).map(|pattern| pattern.site());
        match &self.arena_site {
            Some(own) if self.is_prompt_line => site == Some(own.as_str()),
            _ => self.source.meets(pattern),
        }
    }

    /// What the agent calls the files that it may upload.
    pub fn file_names(&self) -> Vec<String> {
        self.file_digests.iter().map(|(name, _)| name.clone()).collect()
    }

    /// All but its checks. It holds no path, so that a study keeps its keys when it moves to another machine.
    pub fn definition(&self) -> Value {
        json!({
            "id": self.id,
            "source": self.source.definition(),
            "allow": self.allow,
            "files": self.file_digests,
            "login": self.access.login,
            "pages": (!self.pages.is_empty()).then_some(&self.pages),
            "edits": self.edits.definition(),
            "stop": (!self.stop.is_empty()).then_some(&self.stop),
            "reset": (!self.reset.is_empty()).then_some(&self.reset),
            "trial": self.trial,
        })
    }
}
