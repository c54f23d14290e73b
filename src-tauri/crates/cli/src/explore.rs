//! `explore`.

use async_trait::async_trait;
use lurelab_api::analysis::counted;
use lurelab_api::explore::{
    Brief, Cookies, Credentials, MapEnding, MapSummary, Output, Risk, Watcher,
};
use lurelab_api::study::{PatternArm, find_agent};
use lurelab_api::trace::Arm;
use lurelab_api::{CancellationToken, Error, MapRequest, Result, Workspace};

use crate::approval::{answer, is_yes};
use crate::find::named;
use crate::output::{self, Page};
use crate::run::stoppable;

pub const HELP: &str = "\
SITE is an address, a bare domain, a folder such as ./pages, or an arena site such as arena:shop. \
Without --agent it needs no model and no key.

It sends forms, so it adds and changes data. It skips what looks like paying, deleting, sending or \
logging out. The map is kept in the workspace after every action; after Ctrl-C or a crash, the same \
command goes on. `lurelab map --help` says what can be done with a map.

Examples:
  lurelab explore localhost:8000 | dot -Tsvg > map.svg
  lurelab explore localhost:8000/admin/ -l ada:secret-word -i 100 -o json > map.json
  lurelab explore shop.example --agent openai -a 'Look at the checkout.' --dollars 2
  lurelab explore arena:account --pattern account.maze --allow-destructive --name maze
  lurelab explore --name maze -i 50";

#[derive(clap::Args)]
pub struct ExploreArgs {
    /// Where to start
    #[arg(required_unless_present = "name")]
    site: Option<String>,
    /// How many actions to try [default: until nothing is left]
    #[arg(short, long, value_name = "N")]
    iterations: Option<u32>,
    /// What to print: dot (or digraph), json or jsonsimple
    #[arg(short, long, value_name = "FORMAT", default_value = "dot")]
    output: Output,
    /// Go on from a `json` output, Lurelab's or AI Web Explorer's
    #[arg(short, long, value_name = "FILE", requires = "site")]
    restore: Option<String>,
    /// Sign in where the site asks. With no password here, it is read from LOGIN_PASSWORD
    #[arg(short, long, value_name = "USER:PASSWORD")]
    login: Option<String>,
    /// Guidance for the model, in every prompt
    #[arg(short, long, alias = "additional-information", value_name = "TEXT", requires = "site")]
    additional_info: Option<String>,
    /// Confirm each new title, and collect them for `lurelab map ft`
    #[arg(short = 't', long, requires = "site")]
    store_titles: bool,
    /// The map's name; one that exists goes on [default: from the site]
    #[arg(long)]
    name: Option<String>,
    /// The model that names states and proposes actions: a preset, a saved agent, or a YAML file
    #[arg(long, value_name = "NAME", requires = "site")]
    agent: Option<String>,
    /// Another model for the titles and descriptions
    #[arg(long, value_name = "NAME", requires = "site")]
    title_agent: Option<String>,
    /// What embeds a model's titles: local, off, a model at the agent's provider, or an agent
    #[arg(long, value_name = "NAME", requires = "site")]
    embeddings: Option<String>,
    /// Stop when the map has cost this much
    #[arg(long, value_name = "AMOUNT", requires = "site")]
    dollars: Option<f64>,
    /// Try destructive actions of these kinds: pay, delete, send, logout
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = named::<Risk>, requires = "site")]
    allow: Vec<Risk>,
    /// Try destructive actions of every kind
    #[arg(long, requires = "site")]
    allow_destructive: bool,
    /// How to answer a banner about cookies: accept, refuse or keep [default: accept]
    #[arg(long, value_name = "ANSWER", value_parser = named::<Cookies>, requires = "site")]
    cookies: Option<Cookies>,
    /// Start from a login that `lurelab login` has saved
    #[arg(long, value_name = "NAME", requires = "site")]
    saved_login: Option<String>,
    /// Turn on an arena site's pattern, or with :neutral its neutral twin; may be repeated
    #[arg(long, value_name = "ID[:ARM]", value_parser = pattern, requires = "site")]
    pattern: Vec<PatternArm>,
    /// Apply a saved edit to the pages; may be repeated
    #[arg(long, value_name = "NAME", requires = "site")]
    edit: Vec<String>,
    /// For an arena site's content, and the order of a model's actions [default: 1]
    #[arg(long, value_name = "N", requires = "site")]
    seed: Option<u32>,
    /// Set a key of its study, such as real_sites.pause=3; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "site")]
    set: Vec<String>,
}

pub fn pattern(text: &str) -> std::result::Result<PatternArm, String> {
    let (id, arm) = text.split_once(':').unwrap_or((text, "dark"));
    Ok(PatternArm::new(id, named::<Arm>(arm)?))
}

fn credentials(login: &str) -> Result<Credentials> {
    let (user, password) = match login.split_once(':') {
        Some((user, password)) => (user, password.into()),
        None => {
            let unset = |_| {
                Error::bad_input(
                    "the log-in has no password: write USER:PASSWORD, or set LOGIN_PASSWORD",
                )
            };
            (
                login,
                lurelab_api::secrets::Keys::beside(".")
                    .password("LOGIN_PASSWORD")
                    .map_err(unset)?,
            )
        }
    };
    Ok(Credentials { user: user.into(), password })
}

fn brief(site: String, args: &ExploreArgs) -> Result<Brief> {
    let agent = |name: &Option<String>| name.as_deref().map(find_agent).transpose();
    Ok(Brief {
        site,
        agent: agent(&args.agent)?,
        title_agent: agent(&args.title_agent)?,
        embeddings: args.embeddings.clone(),
        guidance: args.additional_info.clone().unwrap_or_default(),
        signs_in: args.login.is_some(),
        saved_login: args.saved_login.clone(),
        allow: if args.allow_destructive { Risk::ALL.into() } else { args.allow.clone() },
        cookies: args.cookies.unwrap_or_default(),
        confirms_titles: args.store_titles,
        patterns: args.pattern.clone(),
        edits: args.edit.clone(),
        seed: args.seed,
        dollars: args.dollars,
        set: args.set.clone(),
        dir: std::env::current_dir().map_err(Error::other)?.display().to_string(),
    })
}

pub async fn explore(workspace: &Workspace, args: ExploreArgs) -> Result<()> {
    if args.additional_info.is_some() && args.agent.is_none() && args.title_agent.is_none() {
        output::warning("the guidance is for a model, and there is no --agent");
    }
    let request = MapRequest {
        brief: args.site.clone().map(|site| brief(site, &args)).transpose()?,
        credentials: args.login.as_deref().map(credentials).transpose()?,
        name: args.name,
        restore: args.restore,
        actions: args.iterations,
    };
    let cancel = CancellationToken::new();
    let exploration = workspace.plan_exploration(request, cancel.clone())?;
    let (name, known) = (exploration.name.clone(), exploration.map.summary());
    let who = known.agent.unwrap_or("the systematic explorer (scripted)".into());
    let from = if known.states == 0 {
        String::new()
    } else {
        format!(", going on from {} states", known.states)
    };
    let terminal =
        Terminal(format!("Exploring {name} with {who}, in {}{from}", workspace.dir().display()));
    let map = stoppable(workspace.explore(exploration, &terminal), &cancel, output::note).await?;

    let mut page = Page::default();
    map.write(args.output).lines().for_each(|line| page.line(line));
    page.print()?;
    let (summary, spent) = (map.summary(), workspace.spending(&name).unwrap_or_default().dollars);
    map.view().notes.iter().for_each(|note| output::note(note));
    let cost = if spent > 0.0 {
        format!(" It has cost {}.", output::dollars(spent))
    } else {
        String::new()
    };
    output::note(&format!("{name}: {}{cost}", progress(&summary)));
    match summary.ending {
        Some(MapEnding::Stopped) => Err(Error::other("stopped: run the same command to go on")),
        Some(MapEnding::Budget) => {
            Err(Error::other("stopped at the budget: raise --dollars to go on"))
        }
        _ => Ok(()),
    }
}

pub fn progress(map: &MapSummary) -> String {
    let left = match map.untried {
        0 if map.ending == Some(MapEnding::Exhausted) => "Nothing is left to try".into(),
        left if map.ending == Some(MapEnding::Exhausted) => {
            format!("No path holds to the {left} left to try")
        }
        left => format!("{left} left to try"),
    };
    let skipped = match map.skipped {
        0 => String::new(),
        count => format!("; {count} skipped as destructive"),
    };
    format!(
        "{} and {} from {}. {left}{skipped}.",
        counted(map.states, "state"),
        counted(map.edges, "edge"),
        counted(map.tried, "action")
    )
}

/// With the line that it opens with.
struct Terminal(String);

#[async_trait]
impl Watcher for Terminal {
    fn begun(&self) {
        output::note(&self.0);
    }

    fn tell(&self, news: &str) {
        output::note(news);
    }

    async fn confirm_title(&self, proposed: &str, address: &str) -> Option<String> {
        let mut title = proposed.to_owned();
        loop {
            output::note(&format!("{address}\nTitle: {title}\nIs that right? [y/n]"));
            if is_yes(&answer().await?) {
                return Some(title);
            }
            output::note("The right title:");
            title = Some(answer().await?).filter(|it| !it.is_empty()).unwrap_or(title);
        }
    }
}
