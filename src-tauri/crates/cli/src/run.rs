//! `run` and `demo`.

use std::path::PathBuf;

use lurelab_api::analysis::{Analysis, FigureKind, View, counted};
use lurelab_api::study::{CostEstimate, Plan, RunOptions, RunSummary, Shard, Stop, StudyFile};
use lurelab_api::{CancellationToken, Error, ErrorCode, Result, Workspace};

use crate::args::RunArgs;
use crate::output::{self, Page, dollars, duration};
use crate::progress::Meter;
use crate::{choice, lists, report, statistics};

pub async fn run(workspace: &Workspace, args: RunArgs) -> Result<()> {
    let files = StudyFile::open_sweep(&args.file, &args.set)?;
    // A mistake in the last of a sweep is told before the first is paid for.
    let plans = files.iter().map(StudyFile::plan).collect::<Result<Vec<_>, _>>()?;
    let mut outcome = Ok(());
    for (file, plan) in files.iter().zip(plans) {
        let Some(summary) = run_one(workspace, file, plan, &args).await? else { continue };
        outcome = verdict(&summary).and(outcome);
        if summary.stopped == Some(Stop::Requested) {
            break;
        }
    }
    outcome
}

/// None for a dry run.
pub async fn run_one(
    workspace: &Workspace,
    file: &StudyFile,
    plan: Plan,
    args: &RunArgs,
) -> Result<Option<RunSummary>> {
    plan.warnings.iter().for_each(|warning| output::warning(warning));
    workspace.redefinition_warning(file, &plan)?.inspect(|warning| output::warning(warning));
    if args.shard.is_some() && plan.budget().is_some() {
        output::warning(
            "`limits.dollars` holds for each workspace, so divide it among the shards with --set",
        );
    }
    if args.dry_run {
        match lurelab_api::parse_page_checks(&plan).await {
            Err(error) if error.code != ErrorCode::BadInput => {
                output::warning(&format!("the `page` checks were not parsed: {error}"));
            }
            parsed => parsed?,
        }
        plan.obstacles().iter().for_each(|obstacle| output::warning(obstacle));
        output::json_lines(plan.shard(args.shard).map(|cell| cell.planned()))?;
        let count = counted(plan.shard(args.shard).count() as u32, "episode");
        output::note(&format!("{}: {count} planned, none run", plan.name));
        workspace.estimate_cost(&plan, args.shard)?.inspect(note_estimate);
        if plan.summary().designs.is_empty() {
            statistics::note_power(&plan, file.study.repeats)?;
        }
        return Ok(None);
    }
    let summary = execute(workspace, &plan, args.jobs, args.shard).await?;
    // One shard's matrix would only be mistaken for the study's.
    let has_results = summary.completed + summary.already_done > 0;
    let is_through = summary.stopped.is_none_or(|stop| stop == Stop::Held && has_results);
    if is_through && args.shard.is_none() {
        report::print(&workspace.report(&plan.name)?, false)?;
        let data = workspace.dataset(&[&plan.name])?;
        choice::print_effects(&data)?;
        let kinds = [
            (FigureKind::Skills, data.compares_skills()),
            (FigureKind::Cases, data.has_published_cases()),
        ];
        for (kind, _) in kinds.into_iter().filter(|(_, fits)| *fits) {
            let view = View { kind, ..View::default() };
            statistics::print_below(&Analysis::new(&data, &view)?.table())?;
        }
    }
    Ok(Some(summary))
}

pub async fn demo(
    workspace: &Workspace,
    figure: Option<PathBuf>,
    jobs: Option<usize>,
) -> Result<()> {
    let figure = figure.unwrap_or_else(|| workspace.dir().join("figures").join("demo-matrix.svg"));
    lurelab_api::format_of(&figure)?;
    let file = StudyFile::demo();
    let plan = file.plan()?;
    workspace.redefinition_warning(&file, &plan)?.inspect(|warning| output::warning(warning));
    let summary = execute(workspace, &plan, jobs, None).await?;
    if summary.stopped.is_none() {
        report::print(&workspace.report(&plan.name)?, false)?;
        workspace.export_figure(&[&plan.name], &View::default(), &figure)?;
        let figure = std::path::absolute(&figure).unwrap_or(figure);
        let mut page = Page::default();
        page.line("");
        page.line(&format!("The figure is at {}", figure.display()));
        page.print()?;
    }
    verdict(&summary)
}

pub fn note_estimate(estimate: &CostEstimate) {
    let amount = match estimate.dollars {
        None => "unknown".into(),
        Some(range) if dollars(range.low) == dollars(range.high) => dollars(range.high),
        Some(range) => format!("{} to {}", dollars(range.low), dollars(range.high)),
    };
    let rest = if estimate.partial && estimate.dollars.is_some() { ", plus unknown" } else { "" };
    output::note(&format!("Estimated cost: {amount}{rest}\n  {}", estimate.basis.join("\n  ")));
}

pub async fn execute(
    workspace: &Workspace,
    plan: &Plan,
    jobs: Option<usize>,
    shard: Option<Shard>,
) -> Result<RunSummary> {
    output::note(&format!("Running {} in {}", plan.name, workspace.dir().display()));
    let cancel = CancellationToken::new();
    let options = RunOptions { jobs, shard, cancel: cancel.clone(), ..RunOptions::default() };
    let meter = Meter::new();
    let running = async {
        let findings = workspace.check_start_pages(plan, options.clone()).await?;
        findings.iter().for_each(|finding| meter.warn(finding));
        workspace.run(plan, options, |progress| meter.update(&progress)).await
    };
    let summary = stoppable(running, &cancel, |text| meter.note(text)).await?;
    let is_new = |warning: &&String| !plan.warnings.contains(warning);
    summary.warnings.iter().filter(is_new).for_each(|warning| meter.warn(warning));
    drop(meter);
    output::note(&describe(&summary));
    Ok(summary)
}

/// The first Ctrl-C cancels the run, and the second abandons it.
pub async fn stoppable<T>(
    running: impl Future<Output = Result<T>>,
    cancel: &CancellationToken,
    note: impl Fn(&str),
) -> Result<T> {
    let signals = async {
        stop_signal().await;
        note("Stopping. Press Ctrl-C again to quit at once.");
        cancel.cancel();
        stop_signal().await;
    };
    tokio::select! {
        // The handlers are in place before the first episode starts.
        biased;
        () = signals => Err(Error::other("stopped: run the same command to resume")),
        summary = running => summary,
    }
}

/// For work that ends soon enough once it is cancelled, and needs no second Ctrl-C.
pub fn cancelled_by_signal() -> CancellationToken {
    let cancel = CancellationToken::new();
    let on_signal = cancel.clone();
    tokio::spawn(async move {
        stop_signal().await;
        on_signal.cancel();
    });
    cancel
}

/// Ctrl-C, or the request to terminate that a job scheduler sends.
pub async fn stop_signal() {
    #[cfg(unix)]
    let terminate = async {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok()?.recv().await
    };
    #[cfg(not(unix))]
    let terminate = std::future::pending::<Option<()>>();
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminate => {}
        else => std::future::pending().await,
    }
}

fn describe(summary: &RunSummary) -> String {
    if summary.already_done == summary.total {
        return format!("Nothing to run: {} already done", counted(summary.total, "episode"));
    }
    let mut text = format!(
        "Completed {} in {}",
        counted(summary.completed, "episode"),
        duration(summary.seconds)
    );
    if summary.already_done > 0 {
        text += &format!("; {} already done", summary.already_done);
    }
    if let Some(cost) = lists::cost(&summary.spending) {
        let (tokens_in, tokens_out) = (summary.spending.tokens_in, summary.spending.tokens_out);
        text += &format!("; the study has used {tokens_in} tokens in and {tokens_out} out");
        text += &if cost == "unknown" {
            ", at an unknown price".into()
        } else {
            format!(", and has cost {cost}")
        };
    }
    text
}

/// A run that leaves the study incomplete fails, and says how to go on.
pub fn verdict(summary: &RunSummary) -> Result<()> {
    let left =
        counted(summary.total.saturating_sub(summary.already_done + summary.completed), "episode");
    let mut message = match summary.stopped {
        Some(Stop::Requested) => {
            format!("stopped with {left} left: run the same command to resume")
        }
        Some(Stop::Budget) => {
            format!("stopped at limits.dollars with {left} left: raise it to resume")
        }
        Some(Stop::Held) => {
            format!(
                "stopped with {left} left: once this is settled, run the same command to resume"
            )
        }
        None if summary.harness_errors > 0 => format!(
            "{} ended in a harness error: run the same command to try again",
            counted(summary.harness_errors, "episode")
        ),
        None => return Ok(()),
    };
    message.extend(summary.holds.iter().map(|hold| format!("\n  {hold}")));
    message.extend(summary.errors.iter().map(|cause| format!("\n  {cause}")));
    Err(Error::other(message))
}
