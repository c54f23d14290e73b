//! `attempt`.

use std::sync::Mutex;

use lurelab_api::agents::model_agent;
use lurelab_api::study::{RunOptions, Stop, StudyFile, find_agent};
use lurelab_api::{CancellationToken, Error, Result, Workspace};

use crate::args::AttemptArgs;
use crate::follow::Follower;
use crate::output;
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
    plan.skill_warnings().iter().for_each(|warning| output::warning(warning));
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
