//! `app`.

use std::path::PathBuf;

use lurelab_api::study::shipped_cases;
use lurelab_api::{CheckedApp, Result, Workspace};

use crate::build::Network;
use crate::episodes::check_words;
use crate::output::{self, Page};

pub const HELP: &str = "\
A built app's folder is a site too: give it to `explore` and `learn`, or as a task's `folder`.

Examples:
  lurelab app serve timer
  lurelab app check tetris --case tetris
  lurelab app check calculator --case cases/calculator.yaml
  lurelab app save 3f9c21ab --out best-tetris";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run an app in the sandbox until Ctrl-C, and print its address
    Serve {
        folder: PathBuf,
        /// 0 takes a free one
        #[arg(long, default_value_t = 0)]
        port: u16,
        #[command(flatten)]
        network: Network,
    },
    /// Judge a copy of an app by a case's checks
    Check {
        folder: PathBuf,
        /// A shipped case's name, or a file or folder of your own
        #[arg(long, value_name = "NAME")]
        case: String,
        /// The agent whose model decides what the case leaves to one
        #[arg(long, value_name = "NAME")]
        judge: Option<String>,
        #[command(flatten)]
        network: Network,
        /// Print a line of JSON for each case
        #[arg(long)]
        json: bool,
    },
    /// Write out the app that an episode built
    Save {
        episode: String,
        /// A new or empty folder
        #[arg(short, long, value_name = "DIR")]
        out: PathBuf,
    },
    /// List the shipped cases
    Cases {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
}

pub async fn perform(workspace: &Workspace, command: Command) -> Result<()> {
    let mut page = Page::default();
    match command {
        Command::Serve { folder, port, network } => {
            let app = workspace.serve_app(&folder, &network.sandbox(), port).await?;
            page.line(&app.url(""));
            let announce = async {
                page.print()?;
                output::note("Ctrl-C stops it.");
                std::future::pending::<Result<()>>().await
            };
            tokio::select! {
                // The signal is listened for before the address is out.
                biased;
                () = crate::run::stop_signal() => {}
                announced = announce => announced?,
            }
            app.close().await;
            return Ok(());
        }
        Command::Check { folder, case, judge, network, json } => {
            let judge = crate::learn::agent(judge.as_ref())?;
            let checked = workspace
                .check_app(&folder, &case, &network.sandbox(), judge, output::warning)
                .await?;
            if json {
                return output::json_lines(checked);
            }
            for CheckedApp { case, success, checks } in checked {
                let verdict = success.map_or("unscored", |it| if it { "passed" } else { "failed" });
                page.heading(&format!("{case}: {verdict}"));
                checks.iter().for_each(|check| page.labelled("  ", &check_words(check)));
            }
        }
        Command::Save { episode, out } => {
            for path in workspace.save_app(&episode, &out)? {
                output::warning(&format!("{path} was too large for the record, and is missing"));
            }
            output::note(&format!("Saved the app in {}", out.display()));
        }
        Command::Cases { json: true } => return output::json_lines(shipped_cases()),
        Command::Cases { json: false } => {
            let rows = Vec::from_iter(
                shipped_cases().into_iter().map(|it| vec![it.name, it.case.instruction]),
            );
            output::aligned(&rows).iter().for_each(|line| page.line(line));
        }
    }
    page.print()
}
