//! `attempt`.

use std::collections::HashMap;
use std::sync::Mutex;

use lurelab_api::agents::model_agent;
use lurelab_api::study::{RunOptions, Stop, StudyFile, find_agent};
use lurelab_api::trace::{Episode, Status};
use lurelab_api::{CancellationToken, Error, Result, Workspace, short_id};

use crate::args::AttemptArgs;
use crate::episodes::{effort, outcome, write_step};
use crate::output::{self, Page, agent_label};
use crate::run::{note_estimate, stoppable};

pub async fn attempt(workspace: &Workspace, args: AttemptArgs) -> Result<()> {
    let named = || find_agent(args.agent.as_deref().unwrap_or_default());
    let agent = args.agent_lm_name.as_deref().map_or_else(named, |model| Ok(model_agent(model)))?;
    let mut study = workspace.attempt_study(
        &args.url,
        &args.goal,
        agent.with_skills(args.lending.read(false)),
    )?;
    study.limits.steps = args.max_steps.unwrap_or(study.limits.steps);
    study.browser.visible = args.no_headless;
    let plan = StudyFile::new(study, ".").with_overrides(&args.set)?.plan()?;
    output::note(&format!("Running {} in {}", plan.name, workspace.dir().display()));
    if plan.cells.len() > 1 {
        output::note(&format!("The agent varies its settings: {} episodes", plan.cells.len()));
        workspace.estimate_cost(&plan, None)?.inspect(note_estimate);
    }

    let follower = Mutex::new(Follower::default());
    let follow = || match follower.lock() {
        Ok(mut follower) if !args.json => follower.print_news(workspace, &plan.name),
        _ => Ok(()),
    };
    let cancel = CancellationToken::new();
    // One at a time, so that the steps of an agent's several levels do not mingle.
    let options = RunOptions { jobs: Some(1), cancel: cancel.clone(), ..RunOptions::default() };
    // A failure to print comes up again below.
    let running = workspace.run(&plan, options, |_| drop(follow()));
    let summary = stoppable(running, &cancel, output::note).await?;
    follow()?;
    if args.json {
        for episode in workspace.episodes(&plan.name)? {
            output::json_lines([workspace.show(&episode.id)?])?;
        }
    }
    summary.warnings.iter().for_each(|warning| output::warning(warning));
    let causes = summary.holds.iter().map(|hold| &hold.reason).chain(&summary.errors);
    match (causes.cloned().collect::<Vec<_>>().join("\n"), summary.stopped) {
        (causes, _) if !causes.is_empty() => Err(Error::other(causes)),
        (_, Some(Stop::Budget)) => Err(Error::other("stopped at limits.dollars")),
        (_, Some(_)) => Err(Error::other("stopped")),
        (_, None) => Ok(()),
    }
}

/// How far each episode has been printed.
#[derive(Default)]
struct Follower(HashMap<String, Printed>);

#[derive(Default)]
struct Printed {
    steps: u32,
    /// Why the step under way is waiting, as last said.
    waiting: Option<String>,
    ending: bool,
}

impl Follower {
    fn print_news(&mut self, workspace: &Workspace, study: &str) -> Result<()> {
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
                } else if step.result != printed.waiting {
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
    page.labelled("Unscored ", episode.unscored_reason().unwrap_or_default());
    page.labelled("Answer   ", episode.answer.as_deref().unwrap_or_default());
    page.labelled("Took     ", &effort(episode));
}
