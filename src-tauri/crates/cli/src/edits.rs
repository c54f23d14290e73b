//! `edits`.

use std::path::PathBuf;

use clap::Subcommand;
use lurelab_api::study::{EditLibrary, SavedEdit, StudyFile};
use lurelab_api::{Error, Result, Workspace};

use crate::output::{self, Page};

pub const HELP: &str = "\
In a study file, a condition lists its edits:
  conditions:
    - name: control
    - name: scarce
      edits:
        - {url: '*/product/*', select: h1, after: '<p>Only 2 left</p>'}
        - {use: price, select: .price, args: {times: 1.1}}";

#[derive(Subcommand)]
pub enum Command {
    /// List the saved edits, yours and the shipped ones
    List {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Print one as a file, to read or to start your own from
    Show { name: String },
    /// Save an edit's file under its name, so that any study can use it
    Save {
        #[arg(value_name = "EDIT.yaml")]
        file: PathBuf,
        /// Take the place of your edit of that name
        #[arg(long)]
        replace: bool,
    },
    /// Delete one of your saved edits
    Delete { name: String },
    /// Open a study's start pages with their edits, as a run does first. Fails if any is amiss
    Check {
        #[arg(value_name = "STUDY.yaml")]
        file: PathBuf,
        /// As if the file said this; may be repeated
        #[arg(long, value_name = "KEY=VALUE")]
        set: Vec<String>,
    },
}

pub async fn perform(workspace: &Workspace, command: Option<Command>) -> Result<()> {
    let (library, mut page) = (EditLibrary::of_user(), Page::default());
    match command.unwrap_or(Command::List { json: false }) {
        Command::List { json } => {
            let list = library.list();
            list.mistakes.iter().for_each(|mistake| output::warning(mistake));
            if json {
                return output::json_lines(list.edits);
            }
            let mut rows = vec![["Name", "Parameters", "What it does"].map(String::from).into()];
            rows.extend(list.edits.into_iter().map(|listed| {
                let SavedEdit { name, description, params, .. } = listed.edit;
                let name = if listed.file.is_some() { format!("{name} (yours)") } else { name };
                vec![name, Vec::from_iter(params.into_keys()).join(", "), description]
            }));
            page.table(&rows);
        }
        Command::Show { name } => page.labelled("", &library.find(&name)?.to_yaml()),
        Command::Save { file, replace } => {
            let edit = SavedEdit::open(&file)?;
            let saved = library.save(&edit, replace.then_some(&edit.name))?;
            output::note(&format!(
                "Saved {} as {}",
                saved.edit.name,
                saved.file.unwrap_or_default()
            ));
        }
        Command::Delete { name } => {
            library.delete(&name)?;
            output::note(&format!("Deleted {name}"));
        }
        Command::Check { file, set } => {
            let plan = StudyFile::open(&file, &set)?.plan()?;
            let findings = workspace.check_all_start_pages(&plan).await?;
            if !findings.is_empty() {
                return Err(Error::other(findings.join("\n  ")));
            }
            page.line(match plan.has_pages_to_check() {
                true => "Nothing is amiss on the start pages.",
                false => "This study has no edits.",
            });
        }
    }
    page.print()
}
