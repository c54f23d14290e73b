//! How far the work on a library has come. It is stored whenever it changes.

use lurelab_trace::Workspace;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Brief, LearnError, Result};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Learning {
    /// That of the latest run.
    pub brief: Brief,
    pub iterations: Vec<Iteration>,
    /// How many iterations the latest command asked for,
    pub asked: u32,
    /// and how many there will then be.
    pub target: u32,
    /// None while it runs, and after a crash.
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Done,
    Stopped,
    Budget,
    Failed,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Iteration {
    /// Counts from 1.
    pub number: u32,
    /// `explore`, `test` or `port`.
    pub kind: String,
    /// The task, or the skill with its arguments.
    pub subject: String,
    pub steps: Vec<IterationStep>,
    /// The skills that it wrote, tested or mended.
    pub skills: Vec<String>,
    /// None while it is under way.
    pub outcome: Option<Outcome>,
}

/// One part of an iteration, and what came of it in a sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct IterationStep {
    pub text: String,
    pub episode: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case", rename = "IterationOutcome")]
pub enum Outcome {
    /// It added a skill, or a version of one.
    Written,
    Verified,
    /// The test failed, and a new version awaits its own.
    Mended,
    Failed,
    /// It changed nothing, and showed nothing.
    Nothing,
    /// The browser, the site or a provider failed.
    Error,
}

/// Whoever follows the work.
pub trait Watcher: Send + Sync {
    /// Called once its study is in the workspace.
    fn begun(&self) {}

    fn warn(&self, _warning: &str) {}

    /// Called when the iteration has gained its last step.
    fn tell(&self, iteration: &Iteration);
}

impl Learning {
    pub fn load(workspace: &Workspace, study: &str) -> Result<Option<Self>> {
        let unreadable = |error| {
            LearnError::Failed(format!("the progress of `{study}` cannot be read: {error}"))
        };
        workspace
            .learning(study)?
            .map(|json| serde_json::from_str(&json).map_err(unreadable))
            .transpose()
    }

    pub fn is_cut_off(&self) -> bool {
        self.ending != Some(Ending::Done) && self.finished() < self.target
    }

    pub fn finished(&self) -> u32 {
        self.iterations.iter().filter(|it| it.outcome.is_some()).count() as u32
    }
}

/// The progress of a run that is under way, which its workers share.
pub(crate) struct Ledger<'a> {
    pub workspace: Workspace,
    pub study: &'a str,
    library: String,
    watcher: &'a dyn Watcher,
    learning: parking_lot::Mutex<Learning>,
}

impl<'a> Ledger<'a> {
    /// The same count as that of a run that was cut off finishes that run, and does not count again.
    pub fn open(
        workspace: &Workspace,
        (study, library): (&'a str, &std::path::Path),
        brief: &Brief,
        (asked, may_resume): (u32, bool),
        watcher: &'a dyn Watcher,
    ) -> Result<Self> {
        let mut learning = Learning::load(workspace, study)?.unwrap_or_default();
        learning.iterations.retain(|it| it.outcome.is_some());
        if !(may_resume && learning.is_cut_off() && learning.asked == asked) {
            (learning.asked, learning.target) = (asked, learning.finished().saturating_add(asked));
        }
        (learning.brief, learning.ending) = (brief.clone(), None);
        let (workspace, library) = (workspace.clone(), library.display().to_string());
        let ledger = Self { workspace, study, library, watcher, learning: learning.into() };
        ledger.change(|_| ())?;
        watcher.begun();
        Ok(ledger)
    }

    pub fn read<T>(&self, read: impl FnOnce(&Learning) -> T) -> T {
        read(&self.learning.lock())
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Learning) -> T) -> Result<T> {
        let mut learning = self.learning.lock();
        let changed = change(&mut learning);
        let json = serde_json::json!(*learning).to_string();
        self.workspace.put_learning(
            self.study,
            &self.library,
            &self.workspace.mask().hide(&json),
        )?;
        Ok(changed)
    }

    pub fn has_room(&self) -> bool {
        self.read(|it| (it.iterations.len() as u32) < it.target)
    }

    pub fn next_number(&self) -> u32 {
        self.read(|it| it.iterations.last().map_or(0, |last| last.number) + 1)
    }

    pub fn begin(&self, kind: &str, subject: &str) -> Result<Entry<'_>> {
        let number = self.next_number();
        let iteration = Iteration {
            number,
            kind: kind.into(),
            subject: subject.into(),
            ..Iteration::default()
        };
        self.change(|it| it.iterations.push(iteration))?;
        Ok(Entry { ledger: self, number })
    }

    /// An iteration that was cut off is dropped, and done again by the next run. Its episodes stay.
    pub fn close(&self, ended: Result<()>) -> Result<Learning> {
        let ending = match &ended {
            Ok(()) => Ending::Done,
            Err(LearnError::Stopped(ending)) => *ending,
            Err(_) => Ending::Failed,
        };
        let learning = self.change(|learning| {
            learning.iterations.retain(|it| it.outcome.is_some());
            learning.ending = Some(ending);
            learning.clone()
        });
        if ending == Ending::Failed { ended.and(learning) } else { learning }
    }
}

/// One iteration, while it is under way.
pub(crate) struct Entry<'a> {
    ledger: &'a Ledger<'a>,
    pub number: u32,
}

impl Entry<'_> {
    pub fn change(&self, change: impl FnOnce(&mut Iteration)) -> Result<()> {
        self.ledger.change(|all| {
            all.iterations.iter_mut().rfind(|it| it.number == self.number).map_or((), change)
        })
    }

    pub fn note(&self, text: impl Into<String>, episode: Option<&str>) -> Result<()> {
        self.change(|it| {
            it.steps.push(IterationStep { text: text.into(), episode: episode.map(Into::into) });
            self.ledger.watcher.tell(it);
        })
    }

    pub fn name_skill(&self, name: &str) -> Result<()> {
        self.change(|it| {
            it.skills.extend((!it.skills.iter().any(|it| it == name)).then(|| name.into()))
        })
    }

    /// A failure that the next iteration need not share costs only this one.
    pub fn end(&self, outcome: Result<Outcome>) -> Result<Outcome> {
        let outcome = match outcome {
            Err(LearnError::Model(failure)) if !failure.kind.stops_agent() => {
                self.note(format!("Could not go on: {failure}"), None).map(|()| Outcome::Error)?
            }
            other => other?,
        };
        self.change(|it| it.outcome = Some(outcome)).map(|()| outcome)
    }
}
