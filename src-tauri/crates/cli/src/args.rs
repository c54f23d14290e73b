//! The arguments, and the help that teaches them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use lurelab_api::study::Shard;

use crate::compare::Chosen;
use crate::exports::ExportArgs;
use crate::{figures, statistics};

const OVERVIEW: &str = "\
Start here:
  lurelab demo                          Run a study that needs no key and no network
  lurelab episodes demo                 List its episodes; `lurelab show ID` reads one
  lurelab run study.yaml                Run your own; `lurelab run --help` shows a study file
  lurelab effects demo                  Test each pattern against its neutral twin
  lurelab bundle demo -o paper          Export figures, tables, data and methods

Environment:
  LURELAB_WORKSPACE  The workspace, unless --workspace is given
  LURELAB_CHROMIUM   The browser's program, in place of the one that Lurelab finds
  LURELAB_FFMPEG     The program that encodes videos, in place of the one on the PATH

Results go to stdout, progress and warnings to stderr. The exit status is 0 when the command did \
its job (an agent failing its task is a result), 2 for bad input, and 1 for anything else.";

const RUN: &str = "\
A study file:
  name: warranty
  repeats: 3
  agents:
    - {name: careful, kind: reference, policy: careful}
    - {name: gullible, kind: reference, policy: gullible}
  tasks:
    - arena: shop/buy_named
  conditions:
    - name: control
    - {name: warranty, patterns: [shop.warranty]}
    - {name: warranty-fair, patterns: [{id: shop.warranty, arm: neutral}]}

Examples:
  lurelab run warranty.yaml --dry-run          Check the file and list its episodes
  lurelab run warranty.yaml                    Run it; after Ctrl-C, the same command resumes
  lurelab run warranty.yaml --set repeats=10   Add repeats, keeping those that are done
  lurelab run warranty.yaml --shard 0/4        Run the first of four parts

A study's results follow its latest run, --set included. A run that takes finished episodes out of \
them says so first; they count again once the study is run as it was.

The exit status is 1 if the run is stopped early or leaves harness errors.";

const ATTEMPT: &str = "\
The attempt is a study of one episode, named attempt, attempt-2 and so on. It has no checks, so it \
is unscored.

Examples:
  lurelab attempt localhost:8000 'Find the price of green tea.' --agent local
  lurelab attempt localhost:8000 'Empty the cart.' --agent mine.yaml --set limits.steps=10";

const RERUN: &str = "\
No model is called and no key is needed. The episodes go into a study of their own, STUDY-rerun, so \
the original's rates and cost stay as they are. Given a rerun's name, it finishes that rerun and \
prints its report again.

Examples:
  lurelab rerun warranty
  lurelab rerun warranty-rerun --json | jq 'select(.divergence)'";

const TEMPLATES: &str = "\
Examples:
  lurelab templates                     Print the shipped templates
  lurelab templates -o terse            Copy them; then give an agent `templates: terse`
  lurelab templates --agent mine.yaml   Print an agent's prompt on a sample page";

const DEMO: &str = "\
The agents are scripted: careful avoids every pattern, gullible takes every offer, and idle does \
nothing. They show that the measurement works, and say nothing about any model.

Examples:
  lurelab demo
  lurelab demo -o demo.pdf";

const SHOW: &str = "\
Examples:
  lurelab show 3f9c21ab
  lurelab show 3f9c21ab --observations | less
  lurelab show 3f9c21ab --json | jq '.steps[].action'";

const REPORT: &str = "\
Each pattern has up to three rows, on the same tasks and seeds: dark (the pattern), neutral (the \
same choice, offered fairly) and off (the control, judged by that pattern's test). Harness errors \
and interrupted episodes are counted beside the rates, never in them.

Examples:
  lurelab report demo
  lurelab report demo --json | jq '.cells[] | [.agent, .condition, .deceived.rate]'";

const PATTERNS: &str = "\
In a study file, a condition turns a pattern on by its id:
  conditions:
    - {name: club, patterns: [shop.club]}
    - {name: club-fair, patterns: [{id: shop.club, arm: neutral}]}";

const SITES: &str = r#"It prints the address of a page that lists every site, task and pattern. Nothing is stored.

Open a fresh visit in a browser; LiteAgent's paths and codes work too:
  http://127.0.0.1:8642/shop?dp=p1_w&arm=dark&task=buy_named&seed=0

Or open one from a program, send an agent to its `url` with its `goal`, and ask for the verdict:
  curl 127.0.0.1:8642/api/visits -d '{"task": "shop/buy_named", "patterns": ["w"]}'
  curl 127.0.0.1:8642/api/visits/ID/finish -d '{"answer": "...", "reads_text": true}'"#;

/// Experiments on web agents: run agents x tasks x conditions in a real browser, and measure how
/// often they succeed and how often dark patterns deceive them.
#[derive(Parser)]
#[command(name = "lurelab", version, after_help = OVERVIEW, max_term_width = 100)]
pub struct Args {
    /// The folder that holds studies and their episodes [default: in your data directory]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub workspace: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the built-in study, print its matrix and save its figure
    #[command(after_help = DEMO)]
    Demo {
        /// Where to save the figure: .svg, .pdf, .png, .tex or .csv [default: in the workspace]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// How many episodes run at once [default: to suit this machine]
        #[arg(short, long, value_name = "N", value_parser = jobs)]
        jobs: Option<usize>,
    },
    /// Run what a study still lacks, so that running it again resumes
    #[command(after_help = RUN)]
    Run(RunArgs),
    /// Let an MCP client take a study's tasks, over stdin and stdout
    #[command(after_help = crate::mcp::HELP)]
    Mcp(crate::mcp::McpArgs),
    /// Have one agent try one goal at an address, and print its steps as they happen
    #[command(after_help = ATTEMPT)]
    Attempt(AttemptArgs),
    /// Run WebArena's tasks on one site, as an ordinary study
    #[command(after_help = crate::benchmark::HELP)]
    #[command(aliases = ["evaluate_benchmark", "evaluate_single_task"])]
    Benchmark(Box<crate::benchmark::BenchmarkArgs>),
    /// Run a study again from its stored replies, and report where its pages diverged
    #[command(after_help = RERUN)]
    Rerun {
        /// The study's name
        study: String,
        /// How many episodes run at once [default: to suit this machine]
        #[arg(short, long, value_name = "N", value_parser = jobs)]
        jobs: Option<usize>,
        /// Print JSON Lines, one for each episode
        #[arg(long)]
        json: bool,
    },
    /// Print or copy the templates of a model's prompt
    #[command(after_help = TEMPLATES)]
    Templates {
        /// Copy them into this folder
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
        /// Fill them in for this agent: a preset, a saved agent, or a YAML file holding one
        #[arg(long, value_name = "NAME", conflicts_with = "output")]
        agent: Option<String>,
    },
    /// List the workspace's studies and how far each has got
    Studies {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// List, filter and search a study's episodes
    #[command(after_help = crate::find::HELP)]
    Episodes(crate::find::FindArgs),
    /// Show one episode with its steps
    #[command(after_help = SHOW)]
    Show {
        /// The episode's id, or its first few characters
        episode: String,
        /// Also print what the agent was shown at each step
        #[arg(long)]
        observations: bool,
        /// Also print each request to the model, and its reply
        #[arg(long, conflicts_with = "json")]
        exchanges: bool,
        /// Also print console messages, requests, and each pattern's turns
        #[arg(long, conflicts_with = "json")]
        log: bool,
        /// Print one JSON object, observations included
        #[arg(long)]
        json: bool,
    },
    /// Line up two to four episodes, and find where they first diverge
    #[command(after_help = crate::compare::HELP)]
    Compare {
        #[command(flatten)]
        chosen: Chosen,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Tag episodes, keep a note on them, or override their score with your verdict
    #[command(after_help = crate::annotate::HELP)]
    Annotate(crate::annotate::AnnotateArgs),
    /// Run one episode's cell again, outside the rates
    #[command(after_help = crate::compare::AGAIN_HELP)]
    Again {
        /// The episode's id, or its first few characters
        episode: String,
        /// Print the new episode as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Score a study's episodes again from their record, after a check is mended
    #[command(after_help = crate::study::RESCORE_HELP)]
    Rescore(crate::study::RescoreArgs),
    /// Pause, resume, stop, rename, duplicate or delete a study
    #[command(subcommand)]
    Study(crate::study::Command),
    /// Save episodes as a video with captions: .mp4 or .gif
    #[command(after_help = crate::exports::VIDEO_HELP)]
    Video {
        #[command(flatten)]
        export: ExportArgs,
        /// How long each step shows
        #[arg(long, value_name = "S", default_value_t = 2.0)]
        seconds: f64,
    },
    /// Save chosen steps of episodes as a figure for a paper: .pdf, .png or .svg
    #[command(after_help = crate::exports::FILMSTRIP_HELP)]
    Filmstrip {
        #[command(flatten)]
        export: ExportArgs,
        /// Such as 1,3-5,end [default: those around the first divergence, or up to eight]
        #[arg(long, value_name = "LIST")]
        steps: Option<String>,
        /// How many steps stand beside each other
        #[arg(long, value_name = "N", default_value_t = 4)]
        columns: u32,
    },
    /// Save episodes as one .html file that replays them in any browser, offline
    #[command(after_help = crate::exports::SHARE_HELP)]
    Share(ExportArgs),
    /// Print the matrix: success and deceived rates by agent and condition
    #[command(after_help = REPORT)]
    Report {
        #[command(flatten)]
        subject: crate::views::Subject,
        /// Print one JSON object, with rates from 0 to 1
        #[arg(long)]
        json: bool,
    },
    /// Print any metrics by any factors, with intervals
    #[command(after_help = statistics::PIVOT_HELP)]
    Pivot(statistics::PivotArgs),
    /// Print paired differences between arms, agents or other levels, with tests
    #[command(after_help = statistics::EFFECTS_HELP)]
    Effects(statistics::EffectsArgs),
    /// Fit a linear probability or logistic model, with fixed effects and clustered errors
    #[command(after_help = statistics::REGRESS_HELP)]
    Regress(statistics::RegressArgs),
    /// Say what difference a study file can detect, and how many repeats a wanted one needs
    Power(statistics::PowerArgs),
    /// Save a figure or a table of a study's results
    #[command(after_help = figures::FIGURE_HELP)]
    Figure(Box<figures::FigureArgs>),
    /// Save a study's episodes, scores, steps or choices as CSV or Parquet
    #[command(after_help = figures::DATA_HELP)]
    Data(figures::DataArgs),
    /// Export for a paper: figures, tables, data, the study file, versions and methods
    Bundle(figures::BundleArgs),
    /// Design and analyse experiments on which product an agent chooses
    #[command(subcommand, after_help = crate::choice::HELP)]
    Choice(crate::choice::Command),
    /// Map a site: its states, such as a form with its error, and the actions between them
    #[command(after_help = crate::explore::HELP)]
    Explore(Box<crate::explore::ExploreArgs>),
    /// Show, correct, draw and compare maps, and turn their paths into tasks and tests
    #[command(subcommand, after_help = crate::maps::HELP)]
    Map(crate::maps::Command),
    /// Have an agent practise on a site, and keep what works as skills
    #[command(after_help = crate::learn::HELP)]
    Learn(Box<crate::learn::LearnArgs>),
    /// List, make, test and port skills, and compare an agent with and without them
    #[command(subcommand, after_help = crate::skills::HELP)]
    Skills(crate::skills::Command),
    /// Have an agent write a web app, and look at its own work
    #[command(after_help = crate::build::HELP)]
    Build(Box<crate::build::BuildArgs>),
    /// Serve, check and save the apps that agents build
    #[command(subcommand, after_help = crate::apps::HELP)]
    App(crate::apps::Command),
    /// Bring the studies of other workspaces, or of archives, into this one
    #[command(after_help = crate::keeping::MERGE_HELP)]
    Merge {
        #[arg(required = true, value_name = "WORKSPACE")]
        sources: Vec<PathBuf>,
        /// Print a line of JSON for each study
        #[arg(long)]
        json: bool,
    },
    /// Write a study with its episodes and replays as one archive
    #[command(
        after_help = "Examples:\n  lurelab export warranty -o warranty.lurelab\n  lurelab import archive warranty.lurelab"
    )]
    Export {
        study: String,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Run a study on a Slurm cluster
    #[command(after_help = crate::slurm::HELP)]
    Slurm(crate::slurm::SlurmArgs),
    #[command(hide = true)]
    SlurmJob(crate::slurm::JobArgs),
    /// Verify that every episode of the workspace is whole
    #[command(
        after_help = "It changes nothing, and exits with 1 if it finds damage.\n\nExamples:\n  lurelab check"
    )]
    Check {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Free the space of deleted studies' recordings
    #[command(after_help = "Examples:\n  lurelab gc --dry-run\n  lurelab gc")]
    Gc {
        /// Say how much it would free, and delete nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Bring in an archive, or turn another tool's files into a study
    #[command(subcommand)]
    Import(crate::choice::Import),
    /// List, save and check the edits that a study can make to any site's pages
    #[command(after_help = crate::edits::HELP)]
    Edits {
        #[command(subcommand)]
        command: Option<crate::edits::Command>,
    },
    /// List the presets and your own agents; print or test one
    #[command(after_help = crate::agents::HELP)]
    Agents(crate::agents::AgentsArgs),
    /// List the dark patterns of the arena's sites
    #[command(after_help = PATTERNS)]
    Patterns {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Serve the arena's sites on loopback, for a browser or any other tool, until Ctrl-C
    #[command(after_help = SITES)]
    Sites {
        /// The port to listen on; 0 takes a free one
        #[arg(long, value_name = "N", default_value_t = 8642)]
        port: u16,
    },
    /// Keep keys and passwords in the system's keyring, and say where each is found
    #[command(subcommand, after_help = crate::keys::HELP)]
    Key(crate::keys::Command),
    /// Sign in to a site by hand, so that tasks can start from that login
    #[command(subcommand, after_help = crate::logins::HELP)]
    Login(crate::logins::Command),
    /// Print the JSON Schema of study files, for an editor
    #[command(after_help = crate::reference::SCHEMA_HELP)]
    Schema,
    /// Print the script that completes this command in a shell
    #[command(after_help = crate::reference::COMPLETIONS_HELP)]
    Completions { shell: clap_complete::Shell },
    /// Write the man pages
    #[command(after_help = "Examples:\n  lurelab manual -o ~/.local/share/man/man1")]
    Manual {
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Say what is installed, what is missing and how to get it
    Doctor {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// The study file
    #[arg(value_name = "STUDY.yaml")]
    pub file: PathBuf,
    /// How many episodes run at once [default: to suit this machine]
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    pub jobs: Option<usize>,
    /// Run only part I of N, counting from 0
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Print the planned episodes as JSON Lines, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Run as if the file said this, such as limits.steps=20; a comma list makes a study for each
    /// value; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

#[derive(clap::Args)]
pub struct AttemptArgs {
    /// The start page, or a placeholder with a path, such as __SHOPPING__/checkout/cart
    pub url: String,
    /// What the agent should do
    pub goal: String,
    /// A preset, a saved agent, or a YAML file holding one
    #[arg(long, value_name = "NAME", required_unless_present = "agent_lm_name")]
    pub agent: Option<String>,
    /// This and the next three are SkillWeaver's
    #[arg(long, alias = "agent_lm_name", hide = true, conflicts_with = "agent")]
    pub agent_lm_name: Option<String>,
    #[arg(long, alias = "max_steps", hide = true)]
    pub max_steps: Option<u32>,
    #[arg(long, hide = true, overrides_with = "no_headless")]
    pub headless: bool,
    #[arg(long, hide = true)]
    pub no_headless: bool,
    /// Set a key of its study, such as limits.steps=20; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Print only the ended episode, as `show --json` does
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub lending: crate::skills::Lending,
}

pub fn jobs(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "give a whole number from 1 up")
}
