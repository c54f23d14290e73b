//! `check`, `gc`, `merge`, `export` and `import archive`.

use std::path::{Path, PathBuf};

use lurelab_api::analysis::counted;
use lurelab_api::trace::{Merged, Problem};
use lurelab_api::{Error, Result, Workspace, short_id};

use crate::output::{self, Page};

pub const MERGE_HELP: &str = "\
Episodes go by their ids, so merging twice changes nothing. Where a cell has several attempts, the
earliest valid one counts.

Examples:
  lurelab --workspace a run study.yaml --shard 0/2
  lurelab --workspace b run study.yaml --shard 1/2
  lurelab merge a b";

pub fn check(workspace: &Workspace, json: bool) -> Result<()> {
    let checkup = workspace.check()?;
    let mut page = Page::default();
    if json {
        output::json_lines([&checkup])?;
    } else {
        for Problem { episode, what } in &checkup.problems {
            page.line(
                &episode.as_ref().map_or(what.clone(), |id| format!("{}  {what}", short_id(id))),
            );
        }
        let read = format!(
            "{} and {}",
            counted(checkup.episodes, "episode"),
            counted(checkup.blobs, "blob")
        );
        page.line(&if checkup.problems.is_empty() {
            format!("The workspace is whole: {read}")
        } else {
            format!("Read {read}")
        });
    }
    page.print()?;
    match checkup.problems.len() as u32 {
        0 => Ok(()),
        count => Err(Error::other(format!(
            "{} has {}. Importing an archive of the study, or merging a copy, replaces damaged and missing blobs",
            workspace.dir().display(),
            counted(count, "problem")
        ))),
    }
}

pub fn gc(workspace: &Workspace, dry_run: bool) -> Result<()> {
    let (freed, mut page) = (workspace.free_blobs(dry_run)?, Page::default());
    let verb = if dry_run { "Would free" } else { "Freed" };
    page.line(&format!(
        "{verb} {} in {}",
        indicatif::HumanBytes(freed.bytes as u64),
        counted(freed.files, "file")
    ));
    page.print()
}

pub fn export(workspace: &Workspace, study: &str, file: &Path) -> Result<()> {
    let episodes = workspace.export_study(study, file)?;
    output::note(&format!("Wrote {}, with {}", file.display(), counted(episodes, "episode")));
    Ok(())
}

pub fn merge(workspace: &Workspace, sources: &[PathBuf], json: bool) -> Result<()> {
    workspace.merge(sources, |source, merged| {
        let Merged { study, added, known, off_plan } = &merged;
        let mut page = Page::default();
        page.line(&format!("{study}: {} from {}, {known} known already", counted(*added, "new episode"), source.display()));
        // A closed pipe must not stop the merge halfway.
        let _ = if json { output::json_lines([&merged]) } else { page.print() };
        if *off_plan > 0 {
            output::warning(&format!(
                "{off_plan} of them ran under another definition of `{study}`, and count only once it is run as that"
            ));
        }
    })
}
