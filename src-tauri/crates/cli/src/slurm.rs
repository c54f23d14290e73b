//! `slurm`, and the jobs that it submits.

use std::path::PathBuf;
use std::time::Duration;

use lurelab_api::analysis::counted;
use lurelab_api::study::{Plan, RunOptions, StudyFile};
use lurelab_api::{
    CancellationToken, ClusterFolder, ClusterOptions, ClusterProgress, Error, Result, Workspace,
};

use crate::output::{self, dollars};
use crate::progress::Meter;
use crate::run::{note_estimate, stop_signal, verdict};

const POLL: Duration = Duration::from_secs(5);
/// A busy controller fails a query now and then.
const MOST_FAILED_POLLS: u32 = 12;

pub const HELP: &str = "\
It submits a job array with a merge job after it, follows them, brings their episodes into this
workspace, and submits again what is missing. Ctrl-C leaves the jobs running, and the same command
takes them up again. The study's folder and this program must be visible from the nodes.

Examples:
  lurelab slurm study.yaml --shards 50 --sbatch=--time=4:00:00 --sbatch=--cpus-per-task=4
  lurelab slurm study.yaml --shards 50 --detach";

#[derive(clap::Args)]
pub struct SlurmArgs {
    #[arg(value_name = "STUDY.yaml")]
    file: PathBuf,
    /// Into how many parts the study is split, as by `run --shard`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    shards: u32,
    /// An option for sbatch, such as --sbatch=--partition=cpu; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// How many episodes a shard runs at once [default: to suit its processors]
    #[arg(short, long, value_name = "N", value_parser = crate::args::jobs)]
    jobs: Option<usize>,
    /// The folder that the jobs share [default: NAME.slurm, beside the study file]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// A folder on each node's own disk [default: $SLURM_TMPDIR, $TMPDIR or /tmp]
    #[arg(long, value_name = "DIR")]
    scratch: Option<String>,
    /// How often a shard saves its episodes, which is the most that killing it can lose
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    save_every: u32,
    /// How many times what is missing is submitted again
    #[arg(long, value_name = "N", default_value_t = 2)]
    retries: u32,
    /// Submit, or say how far the jobs are, and return
    #[arg(long)]
    detach: bool,
    /// Run as if the file said this; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(clap::Args)]
pub struct JobArgs {
    folder: PathBuf,
    #[arg(long)]
    scratch: PathBuf,
    /// Without it, the job merges
    #[arg(long)]
    shard: Option<u32>,
}

pub async fn slurm(workspace: &Workspace, args: SlurmArgs) -> Result<()> {
    let file = StudyFile::open(&args.file, &args.set)?;
    let plan = file.plan()?;
    plan.warnings.iter().for_each(|warning| output::warning(warning));
    workspace.redefinition_warning(&file, &plan)?.inspect(|warning| output::warning(warning));
    let usual = || file.dir.join(format!("{}.slurm", lurelab_api::file_stem(&plan.name)));
    let folder = ClusterFolder::at(&args.dir.unwrap_or_else(usual))?;
    let _claim = folder.claim()?;
    let SlurmArgs { shards, jobs, sbatch, scratch, save_every: save_seconds, .. } = args;
    let options = ClusterOptions { shards, jobs, sbatch, scratch, save_seconds };
    for round in 0.. {
        if !follow(&folder, args.detach).await? {
            return Ok(());
        }
        if let added @ 1.. = workspace.collect(&folder)? {
            output::note(&format!(
                "Brought {} into {}",
                counted(added, "episode"),
                workspace.dir().display()
            ));
        }
        if round > args.retries {
            break;
        }
        if round == 0 {
            prepare(workspace, &plan).await?;
        }
        let Some(submitted) = workspace.submit((&file, &plan), &folder, &options)? else { break };
        let (cells, count) =
            (counted(submitted.cells, "episode"), counted(submitted.shards.len() as u32, "shard"));
        output::note(&format!(
            "Submitted {cells} in {count} as job {}. The logs are in {}",
            submitted.array,
            folder.logs().display()
        ));
        if args.detach {
            return Ok(());
        }
    }
    crate::report::print(&workspace.report(&plan.name)?, false)?;
    match workspace.lacking(&plan)? {
        0 => Ok(()),
        lacking => Err(Error::other(format!(
            "{} still missing: see {}, and run the same command again",
            counted(lacking, "episode"),
            folder.logs().display()
        ))),
    }
}

/// Pages are frozen here, once for all shards.
async fn prepare(workspace: &Workspace, plan: &Plan) -> Result<()> {
    workspace.estimate_cost(plan, None)?.inspect(note_estimate);
    workspace
        .check_start_pages(plan, RunOptions::default())
        .await?
        .iter()
        .for_each(|it| output::warning(it));
    Ok(())
}

/// Says whether Slurm is through with the folder's jobs.
async fn follow(folder: &ClusterFolder, once: bool) -> Result<bool> {
    let (mut said, mut failures) = (String::new(), 0);
    let mut stop = std::pin::pin!(stop_signal());
    loop {
        match folder.progress() {
            Ok(None) => return Ok(true),
            Ok(Some(progress)) => {
                failures = 0;
                let words = describe(&progress);
                if words != said {
                    output::note(&words);
                }
                said = words;
            }
            Err(error) if once || failures == MOST_FAILED_POLLS => return Err(error),
            Err(_) => failures += 1,
        }
        if once {
            return Ok(false);
        }
        if tokio::time::timeout(POLL, &mut stop).await.is_ok() {
            return Err(Error::other(
                "the jobs go on: the same command takes them up again, and scancel ends them",
            ));
        }
    }
}

fn describe(
    ClusterProgress { ordered, played, dollars: spent, shards, .. }: &ClusterProgress,
) -> String {
    let states = Vec::from_iter(shards.iter().map(|(state, count)| format!("{count} {state}")));
    let states =
        if states.is_empty() { "merging".into() } else { format!("shards: {}", states.join(", ")) };
    let cost = if *spent > 0.0 { format!(", {}", dollars(*spent)) } else { String::new() };
    format!("{played}/{ordered} episodes{cost}; {states}")
}

pub async fn job(JobArgs { folder, scratch, shard }: JobArgs) -> Result<()> {
    let folder = ClusterFolder::at(&folder)?;
    let Some(shard) = shard else {
        let (done, planned) = folder.merge_parts(&scratch)?;
        output::note(&format!(
            "{} has {done} of {}",
            folder.merged().display(),
            counted(planned, "episode")
        ));
        return Ok(());
    };
    let (cancel, meter) = (CancellationToken::new(), Meter::new());
    let playing =
        folder.play_shard(shard, &scratch, cancel.clone(), |progress| meter.update(progress));
    let mut playing = std::pin::pin!(playing);
    // Slurm signals more than once, and no signal may keep the shard from saving.
    let summary = loop {
        tokio::select! {
            biased;
            () = stop_signal() => cancel.cancel(),
            summary = &mut playing => break summary?,
        }
    };
    verdict(&summary)
}
