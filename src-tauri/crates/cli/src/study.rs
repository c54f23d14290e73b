//! `study` and `rescore`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use lurelab_api::analysis::counted;
use lurelab_api::study::{ScoreChange, StudyFile};
use lurelab_api::trace::Score;
use lurelab_api::{Error, Result, Workspace, short_id};

use crate::approval::{answer, is_yes};
use crate::output::{self, Page};
use crate::run::{execute, verdict};

pub const RESCORE_HELP: &str = "\
Mend a check in the study file, and give the file: its episodes are scored again and stay in the \
results, where `run` would play them all anew. Given a study's name, it applies today's arena tests.

A changed `page` check is evaluated on the last page as it was recorded. One that reads what a \
recording does not hold, such as the page's own variables or localStorage, is refused, and then \
nothing changes.

Examples:
  lurelab rescore warranty.yaml --dry-run
  lurelab rescore warranty.yaml";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Have its run start no more episodes; those under way go on to their end
    Pause { study: String },
    /// End its pause, or else run what it still lacks
    Resume { study: String },
    /// Stop its run, whichever process has it
    Stop { study: String },
    /// Give it another name. Change `name` in its file too, or that starts a new study
    Rename { study: String, name: String },
    /// Write its design to a study file, under a new name and so without its episodes
    Duplicate {
        study: String,
        /// The copy's name [default: STUDY-copy]
        name: Option<String>,
        /// The file to write, which must not exist
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Delete it with all its episodes, for good
    Delete {
        study: String,
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
}

pub async fn perform(workspace: &Workspace, command: Command) -> Result<()> {
    let idle = |study| Error::bad_input(format!("`{study}` is not running"));
    let done = match command {
        Command::Pause { study } if !workspace.pause_study(&study, true)? => {
            return Err(idle(study));
        }
        Command::Pause { study } => format!("{study} pauses once its running episodes have ended"),
        Command::Stop { study } if !workspace.stop_study(&study)? => return Err(idle(study)),
        Command::Stop { study } => format!("{study} is stopping"),
        Command::Resume { study } if workspace.pause_study(&study, false)? => {
            format!("{study} goes on")
        }
        Command::Resume { study } => {
            return verdict(
                &execute(workspace, &workspace.plan_stored(&study)?, None, None).await?,
            );
        }
        Command::Rename { study, name } => {
            format!("{study} is now {}", workspace.rename_study(&study, &name)?)
        }
        Command::Duplicate { study, name, output } => {
            duplicate(workspace, &study, name.as_deref(), &output)?
        }
        Command::Delete { study, yes } => {
            workspace.stored_file(&study)?;
            let episodes = counted(workspace.spending(&study)?.attempts, "episode");
            if !yes {
                confirm(&format!("`{study}` and its {episodes}")).await?;
            }
            workspace.delete_study(&study)?;
            format!("Deleted {study} and its {episodes}")
        }
    };
    output::note(&done);
    Ok(())
}

fn duplicate(workspace: &Workspace, study: &str, name: Option<&str>, to: &Path) -> Result<String> {
    let copy = workspace.duplicate_study(study, name)?;
    if to.exists() {
        return Err(Error::bad_input(format!("{} exists already", to.display())));
    }
    copy.save(to)
        .map_err(|cause| Error::other(format!("cannot write {}: {cause}", to.display())))?;
    Ok(format!("Wrote {}, a study named {}", to.display(), copy.study.name))
}

async fn confirm(what: &str) -> Result<()> {
    if !std::io::stdin().is_terminal() {
        return Err(Error::bad_input(format!("this would delete {what} for good: add --yes")));
    }
    output::note(&format!("Delete {what} for good? [y/N]"));
    match answer().await {
        Some(answer) if is_yes(&answer) => Ok(()),
        _ => Err(Error::other("nothing was deleted")),
    }
}

#[derive(clap::Args)]
pub struct RescoreArgs {
    /// A study file, or the name of a study in the workspace
    study: String,
    /// As the study was run, if it was run with --set; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub async fn rescore(workspace: &Workspace, args: RescoreArgs) -> Result<()> {
    let path = Path::new(&args.study);
    let file =
        match path.is_file() || path.extension().is_some_and(|it| it == "yaml" || it == "yml") {
            true => StudyFile::open(path, &args.set)?,
            false => workspace.stored_file(&args.study)?.with_overrides(&args.set)?,
        };
    let rescoring = workspace.rescore(&file, args.dry_run).await?;
    if args.json {
        return output::json_lines([rescoring]);
    }
    let mut page = Page::default();
    for ScoreChange { episode, before, after } in &rescoring.changes {
        page.line(&format!("{}  was {}, now {}", short_id(episode), words(before), words(after)));
    }
    let (all, changed) = (counted(rescoring.episodes, "episode"), rescoring.changes.len());
    page.line(&match args.dry_run {
        true => format!("Of {all}, {changed} would get another score"),
        false => format!("Rescored {all}: {changed} with another score"),
    });
    page.print()
}

fn words(score: &Score) -> String {
    crate::episodes::score_words(score).join(", ")
}
