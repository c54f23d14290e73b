//! `login`.

use std::path::PathBuf;

use clap::Subcommand;
use lurelab_api::analysis::counted;
use lurelab_api::secrets::LoginInfo;
use lurelab_api::trace::now_ms;
use lurelab_api::{Error, Result};

use crate::approval::answer;
use crate::output::{self, Page};
use crate::run::stop_signal;

pub const HELP: &str = "\
A login is what signing in leaves in a browser: cookies and local storage. It is kept in your data \
directory, or in LURELAB_LOGINS, and never in a workspace. A task starts from one by its name:
  tasks:
    - {url: \"https://shop.example/orders\", login: shop, goal: Find my last order.}

Examples:
  lurelab login sign-in shop https://shop.example/login
  lurelab login sign-in shop                 Again, once it has expired
  lurelab login import shop state.json       From Playwright's storageState()";

#[derive(Subcommand)]
pub enum Command {
    /// Open a browser, sign in by hand, and save the result
    SignIn {
        /// What tasks call the login
        name: String,
        /// Where to sign in [default: where this login was last made]
        url: Option<String>,
    },
    /// Save a file of Playwright's storage state as a login
    Import {
        /// What tasks call the login
        name: String,
        #[arg(value_name = "STATE.json")]
        file: PathBuf,
    },
    /// List the saved logins
    List {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Delete a saved login
    Remove {
        /// Its name
        name: String,
    },
}

pub async fn perform(command: Command) -> Result<()> {
    match command {
        Command::SignIn { name, url } => {
            let saved = lurelab_api::sign_in(&name, url.as_deref(), verdict()).await?;
            note_saved(&saved.ok_or_else(|| Error::other("stopped: no login was saved"))?);
        }
        Command::Import { name, file } => {
            let imported = lurelab_api::import_login(&name, &file)?;
            imported.warnings.iter().for_each(|warning| output::warning(warning));
            note_saved(&imported.login);
        }
        Command::List { json: true } => output::json_lines(lurelab_api::logins()?)?,
        Command::List { json: false } => list(&lurelab_api::logins()?)?,
        Command::Remove { name } => {
            lurelab_api::remove_login(&name)?;
            output::note(&format!("Removed the login `{name}`"));
        }
    }
    Ok(())
}

/// True at Enter, and false at Ctrl-C.
async fn verdict() -> bool {
    output::note(
        "Sign in in the browser. Then close its window, or press Enter here. Ctrl-C gives up.",
    );
    tokio::select! {
        () = stop_signal() => false,
        Some(_) = answer() => true,
    }
}

fn note_saved(LoginInfo { name, hosts, .. }: &LoginInfo) {
    let hosts = some_of(hosts);
    output::note(&format!(
        "Saved the login for {hosts}. A task starts from it with `login: {name}`."
    ));
}

fn list(logins: &[LoginInfo]) -> Result<()> {
    if logins.is_empty() {
        output::note("There is no login yet. `lurelab login sign-in NAME URL` saves one.");
        return Ok(());
    }
    let mut rows = vec![["Login", "Hosts", "Saved", "Cookies"].map(String::from).to_vec()];
    rows.extend(logins.iter().map(|login| {
        let (name, saved) = (login.name.clone(), format!("{} ago", distance(login.saved_at)));
        let life = match (&login.problem, login.expires_at) {
            (Some(problem), _) => return vec![name, String::new(), String::new(), problem.clone()],
            (None, Some(_)) if login.expired => "expired".into(),
            (None, Some(at)) => format!("expire in {}", distance(at)),
            (None, None) => "no end date".into(),
        };
        vec![name, some_of(&login.hosts), saved, life]
    }));
    let mut page = Page::default();
    page.table(&rows);
    page.print()
}

fn some_of(hosts: &[String]) -> String {
    match hosts {
        [first, second, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second} and {} more", rest.len())
        }
        _ => hosts.join(", "),
    }
}

/// From now, either way.
fn distance(unix_ms: f64) -> String {
    const DAY: f64 = 86_400.0;
    let seconds = (unix_ms - now_ms()).abs() / 1000.0;
    if seconds < 2.0 * DAY {
        output::duration(seconds)
    } else {
        counted((seconds / DAY).round() as u32, "day")
    }
}
