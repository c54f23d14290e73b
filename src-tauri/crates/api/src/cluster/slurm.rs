//! Slurm's own commands.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{ClusterFolder, ClusterOptions};
use crate::{Error, Result};

/// Its arguments are the place for the workspace, and then Lurelab's command line. `exec` lets
/// Slurm's signals reach Lurelab.
const SCRIPT: &str = r#"#!/bin/sh
scratch=${1:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}; shift
exec "$@" --scratch "$scratch" ${SLURM_ARRAY_TASK_ID:+--shard "$SLURM_ARRAY_TASK_ID"}
"#;

pub(super) struct Batch<'a> {
    pub name: &'a str,
    pub folder: &'a ClusterFolder,
    pub options: &'a ClusterOptions,
    pub program: PathBuf,
}

pub(super) fn require() -> Result<()> {
    call(Command::new("sbatch").arg("--version")).map(drop)
}

/// Each of the user's jobs with its state. An array's tasks stand under the array's id.
pub(super) fn queue() -> Result<Vec<(String, String)>> {
    let listed =
        call(Command::new("squeue").args(["--me", "--array", "--noheader", "--format=%F %T"]))?;
    Ok(listed
        .lines()
        .filter_map(|it| it.trim().split_once(' '))
        .map(|(job, state)| (job.into(), state.into()))
        .collect())
}

impl Batch<'_> {
    pub fn submit_shards(&self, shards: &[u32], at_once: u32) -> Result<String> {
        // The signal leaves a shard time to save before its time limit. Requeued, it would play its cells twice.
        let own = [
            format!("--array={}%{at_once}", ranges(shards)),
            "--signal=B:TERM@60".into(),
            "--no-requeue".into(),
        ];
        self.submit("shard-%A-%a.log", &own)
    }

    /// It runs however the shards end, since what a killed one has saved is worth keeping.
    pub fn submit_merge(&self, array: &str) -> Result<String> {
        self.submit("merge-%j.log", &[format!("--dependency=afterany:{array}")])
    }

    fn submit(&self, log: &str, own: &[String]) -> Result<String> {
        let logs = self.folder.logs().display().to_string().replace('%', "%%");
        let mut sbatch = Command::new("sbatch");
        sbatch.args([
            "--parsable",
            &format!("--job-name=lurelab-{}", self.name),
            &format!("--output={logs}/{log}"),
        ]);
        let script = self.folder.path().join("job.sh");
        lurelab_study::write_text(&script, SCRIPT).map_err(Error::other)?;
        let scratch = OsString::from(self.options.scratch.as_deref().unwrap_or_default());
        sbatch
            .args(&self.options.sbatch)
            .args(own)
            .arg(script)
            .arg(scratch)
            .arg(&self.program)
            .arg("slurm-job")
            .arg(self.folder.path());
        // Submitted from within an array's task, the merge would take itself for a shard.
        let printed = call(sbatch.env_remove("SLURM_ARRAY_TASK_ID"))?;
        let id = printed
            .lines()
            .last()
            .and_then(|it| it.trim().split(';').next())
            .filter(|it| it.parse::<u64>().is_ok());
        id.map(Into::into)
            .ok_or_else(|| Error::other(format!("sbatch gave no job's id, but {printed:?}")))
    }
}

/// Such as `0-3,7`.
fn ranges(shards: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(shards.chunk_by(|a, b| a + 1 == *b).map(range)).join(",")
}

fn call(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let missing = |error| {
        Error::other(format!(
            "cannot run Slurm's {program} ({error}): run this on a cluster's login node"
        ))
    };
    let output = command.stdin(Stdio::null()).output().map_err(missing)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(Error::other(format!(
            "{program} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        ))),
    }
}

#[test]
fn neighbouring_shards_make_a_range() {
    assert_eq!(ranges(&[0, 1, 2, 5, 7, 8]), "0-2,5,7-8");
}
