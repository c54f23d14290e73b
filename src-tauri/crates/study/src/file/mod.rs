//! The study file: read, checked and written.

mod pool;
mod read;
mod study;
mod task;
mod validate;
mod vary;
mod write;

use std::io;
use std::path::{Path, PathBuf};

use lurelab_secrets::Keys;
pub use pool::*;
pub(crate) use read::read_agent;
pub use study::*;
pub use task::*;
pub(crate) use vary::label_of;
pub use vary::{CrossedAgent, Factor, Level};

use crate::yaml::Node;
use crate::{InputError, read_text, write_text};

/// A study, with the folder that its paths are relative to.
#[derive(Debug, Clone)]
pub struct StudyFile {
    pub study: Study,
    pub dir: PathBuf,
    /// Where each value was written, for errors. None for a study from the launcher.
    pub(crate) tree: Option<Node>,
}

impl StudyFile {
    pub fn new(study: Study, dir: impl AsRef<Path>) -> Self {
        Self { study, dir: absolute(dir.as_ref()), tree: None }
    }

    /// Reads a study file. Each override is `KEY=VALUE`, with a dotted key.
    pub fn open(path: &Path, overrides: &[String]) -> Result<Self, InputError> {
        let text = read_text(path)?;
        let dir = path.parent().unwrap_or(path);
        Self::parse(&text, &path.display().to_string(), dir, overrides)
    }

    /// Reads a study from text. `label` names it in errors.
    pub fn parse(
        text: &str,
        label: &str,
        dir: impl AsRef<Path>,
        overrides: &[String],
    ) -> Result<Self, InputError> {
        let mut tree = Node::parse(text, label)?;
        for assignment in overrides {
            tree.set(assignment)?;
        }
        let study = read::read_study(&tree)?;
        Ok(Self { tree: Some(tree), ..Self::new(study, dir) })
    }

    /// Applies `KEY=VALUE` overrides to a study that comes from no file.
    pub fn with_overrides(self, overrides: &[String]) -> Result<Self, InputError> {
        if overrides.is_empty() {
            return Ok(self);
        }
        Self::parse(&self.study.to_yaml(), &self.study.name, &self.dir, overrides)
    }

    /// The same study as a file in `dir` would hold it: its relative paths name the same files.
    pub fn moved_to(&self, dir: &Path) -> Self {
        let mut moved = Self::new(self.study.clone(), dir);
        moved.study.move_paths(&self.dir, &moved.dir);
        moved
    }

    /// The study with every path absolute: no path is relative to the empty one.
    pub(crate) fn anchored(mut self) -> Study {
        self.study.move_paths(&self.dir, Path::new(""));
        self.study
    }

    /// Writes the study, with its relative paths adjusted to the folder of `path`.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_text(path, &self.moved_to(path.parent().unwrap_or(path)).study.to_yaml())
    }

    /// Where the study's keys and passwords are looked up.
    pub fn keys(&self) -> Keys {
        Keys::beside(&self.dir)
    }

    /// An error at the value with this dotted path, such as `tasks.0.url`.
    pub(crate) fn error(&self, at: &str, message: impl Into<String>) -> InputError {
        match &self.tree {
            Some(tree) => tree.origin_of(at).error(message),
            None => InputError { file: None, line: None, message: message.into() },
        }
    }

    /// A path as the study means it: from the study's folder, with either kind of slash.
    pub(crate) fn resolve(&self, written: &str) -> PathBuf {
        if let Some((rest, home)) = written.strip_prefix("~/").zip(std::env::home_dir()) {
            return home.join(rest);
        }
        let path = self.dir.join(written);
        if path.exists() { path } else { self.dir.join(written.replace('\\', "/")) }
    }
}

fn absolute(dir: &Path) -> PathBuf {
    let dir = if dir.as_os_str().is_empty() { Path::new(".") } else { dir };
    // On Windows a canonical path is verbatim, and takes neither `/` nor `..`.
    let real = if cfg!(windows) { None } else { dir.canonicalize().ok() };
    real.or_else(|| std::path::absolute(dir).ok()).unwrap_or_else(|| dir.to_owned())
}
