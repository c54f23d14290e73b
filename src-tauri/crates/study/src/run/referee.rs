//! Watches an episode between its steps: for its stop condition, its choice, and the user's patterns.

use std::collections::HashSet;

use async_trait::async_trait;
use lurelab_browser::{BrowserError, Observation, Session};
use lurelab_trace::{Episode, LogEntry, PatternChange, now_ms};
use parking_lot::Mutex;

use crate::checks::truthy;
use crate::choice::Table;
use crate::edits::OwnPattern;
use crate::{Cell, Check, Verdict};

pub(super) struct Referee<'a> {
    cell: &'a Cell,
    session: &'a Session,
    table: tokio::sync::Mutex<Option<Table<'a>>>,
    turns: Mutex<Turns>,
}

/// What has become of the user's own patterns.
#[derive(Default)]
struct Turns {
    shown: HashSet<String>,
    holding: HashSet<String>,
    ever_held: HashSet<String>,
    log: Vec<LogEntry>,
}

impl Turns {
    fn note(&mut self, id: &str, change: PatternChange) {
        self.log.push(LogEntry::Pattern { at: now_ms(), id: id.into(), change, element: None });
    }

    fn set_holding(&mut self, id: &str, holds: bool) {
        if holds && self.holding.insert(id.into()) {
            self.ever_held.insert(id.into());
            self.note(id, PatternChange::TookHold);
        } else if !holds && self.holding.remove(id) {
            self.note(id, PatternChange::Undone);
        }
    }
}

impl<'a> Referee<'a> {
    pub fn new(cell: &'a Cell, session: &'a Session, table: Option<Table<'a>>) -> Self {
        Self { cell, session, table: table.into(), turns: Mutex::default() }
    }

    pub fn observed(&self, observation: &Observation) {
        if let Ok(Some(table)) = self.table.try_lock().as_deref_mut() {
            table.note_viewed(observation);
        }
        let patterns = &self.cell.pair.own_patterns;
        let shown = if patterns.is_empty() { Vec::new() } else { self.session.edit_counts() };
        let mut turns = self.turns.lock();
        for name in shown.into_iter().filter(|edit| edit.shown).filter_map(|edit| edit.name) {
            if patterns.iter().any(|it| it.id == name) && turns.shown.insert(name.clone()) {
                turns.note(&name, PatternChange::Shown);
            }
        }
    }

    pub fn take_log(&self) -> Vec<LogEntry> {
        std::mem::take(&mut self.turns.lock().log)
    }

    /// None while a page cannot be asked, as under a dialog.
    async fn holds_now(&self, pattern: &OwnPattern) -> Result<Option<bool>, BrowserError> {
        let mut holds = true;
        for check in &pattern.deceived {
            holds &= match check {
                Check::Page(expression) => match self.session.peek(None, expression).await? {
                    Some(value) => truthy(&value),
                    None => return Ok(None),
                },
                Check::Url(check) => check.test(&self.session.url()).passed,
                Check::Answer(_) => false,
            };
        }
        Ok(Some(holds))
    }

    /// Adds the choice and the user's patterns to what the site made of an episode with an outcome.
    pub async fn conclude(
        &self,
        episode: &mut Episode,
        verdict: &mut Verdict,
    ) -> Result<(), BrowserError> {
        if let Some(mut table) = self.table.lock().await.take() {
            table.look(self.session).await?;
            let (trial, check) = table.finish(&episode.edits);
            episode.choice = Some(trial);
            verdict.checks.push(check);
        }
        for pattern in &self.cell.pair.own_patterns {
            let mut deceived = true;
            for check in &pattern.deceived {
                let result = check.run(self.session, episode.answer.as_deref()).await?;
                deceived &= result.passed;
                verdict.deceived.push(result);
            }
            let mut turns = self.turns.lock();
            turns.set_holding(&pattern.id, deceived);
            let was_hit = turns.ever_held.contains(&pattern.id);
            verdict.patterns.push(pattern.score(&episode.edits, deceived, was_hit));
        }
        Ok(())
    }
}

#[async_trait]
impl lurelab_agents::Referee for Referee<'_> {
    async fn has_ended(&self) -> Result<bool, BrowserError> {
        for pattern in &self.cell.pair.own_patterns {
            if let Some(holds) = self.holds_now(pattern).await? {
                self.turns.lock().set_holding(&pattern.id, holds);
            }
        }
        if let Some(table) = &mut *self.table.lock().await
            && table.look(self.session).await?
        {
            return Ok(true);
        }
        for expression in &self.cell.pair.task.stop {
            if self.session.peek(None, expression).await?.as_ref().is_some_and(truthy) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
