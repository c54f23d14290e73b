//! Printing a small study's steps as they happen.

use std::collections::HashMap;
use std::time::Duration;

use lurelab_api::trace::{Episode, Status};
use lurelab_api::{Result, Workspace, short_id};

use crate::episodes::{check_words, effort, outcome, write_step};
use crate::output::{self, Page, agent_label};

pub const POLL: Duration = Duration::from_millis(100);

/// How far each episode has been printed.
#[derive(Default)]
pub struct Follower(HashMap<String, Printed>);

#[derive(Default)]
struct Printed {
    steps: u32,
    /// Why the step under way is waiting, as last said.
    waiting: Option<String>,
    ending: bool,
}

impl Follower {
    /// One that leaves out the episodes which the study has already.
    pub fn past(workspace: &Workspace, study: &str) -> Result<Self> {
        let is_stored = workspace.studies()?.iter().any(|it| it.name == study);
        let earlier =
            if is_stored { workspace.attempts_so_far(study, |_| u32::MAX)? } else { Vec::new() };
        let printed = |(it, _): (Episode, _)| {
            (it.id, Printed { steps: u32::MAX - 1, waiting: None, ending: true })
        };
        Ok(Self(earlier.into_iter().map(printed).collect()))
    }

    pub fn print_news(&mut self, workspace: &Workspace, study: &str) -> Result<()> {
        let next_step = |episode: &Episode| self.0.get(&episode.id).map_or(0, |it| it.steps) + 1;
        let mut page = Page::default();
        for (episode, steps) in workspace.attempts_so_far(study, next_step)? {
            let is_first = self.0.is_empty();
            let printed = self.0.entry(episode.id.clone()).or_insert_with(|| {
                if !is_first {
                    page.line("");
                }
                let agent = agent_label(&episode.agent, episode.scripted);
                page.heading(&format!("Episode {}: {agent}", short_id(&episode.id)));
                Printed::default()
            });
            let has_ended = episode.status != Status::Running;
            for step in steps {
                if step.ended_at.is_some() || has_ended {
                    write_step(&mut page, &step, false);
                    printed.steps = step.n;
                } else if step.acted_at.is_none() && step.result != printed.waiting {
                    step.result.iter().for_each(|reason| output::note(reason));
                    printed.waiting = step.result;
                }
            }
            if has_ended && !std::mem::replace(&mut printed.ending, true) {
                write_ending(&mut page, &episode);
            }
        }
        page.print()
    }
}

fn write_ending(page: &mut Page, episode: &Episode) {
    page.line("");
    let outcome = match episode.success {
        Some(_) => outcome(episode),
        None => episode.status.as_str().into(),
    };
    page.labelled("Outcome  ", &outcome);
    episode.checks.iter().for_each(|check| page.labelled("Check    ", &check_words(check)));
    page.labelled("Unscored ", episode.unscored_reason().unwrap_or_default());
    page.labelled("Answer   ", episode.answer.as_deref().unwrap_or_default());
    page.labelled("Took     ", &effort(episode));
}
