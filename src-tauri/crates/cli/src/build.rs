//! `build`.

use std::path::Path;

use clap::ValueEnum;
use lurelab_api::agents::model_agent;
use lurelab_api::build::{Builder, SandboxSettings};
use lurelab_api::study::{AgentSpec, find_agent};
use lurelab_api::trace::Status;
use lurelab_api::{BUILD_STEPS, BuildBrief, CancellationToken, Error, Result, Workspace};

use crate::follow::Follower;
use crate::output::{self, Page};
use crate::run::stoppable;

pub const HELP: &str = "\
The agent's commands run in a sandbox, with no network unless you allow installs. Where there is no
sandbox, each waits for your approval. Each instruction is an episode of the study NAME-build.
WebDev Agent's --instruction, --agent_type and --model work too: see docs/building.md.

Examples:
  lurelab build 'A timer that counts down from five minutes' --agent openai --out timer
  lurelab build 'Add a pause button' --agent openai --out timer --continue
  lurelab build --case tetris --agent anthropic --out tetris --steps 20
  lurelab build 'A guest book in Flask' --agent openai --out book --allow-installs";

const STOPPED: &str = "stopped: --continue goes on from the files that are there";

#[derive(Clone, Copy, ValueEnum)]
enum AgentType {
    /// One reply, which holds the files
    Simple,
    /// Writes and runs, and never sees the page
    React,
    /// Also looks at the page and uses it
    Reflect,
}

#[derive(clap::Args)]
pub struct Network {
    /// Let the app's commands and pages reach the public web, as pip and npm need
    #[arg(long)]
    allow_installs: bool,
    /// With that, also a host on your own network, such as a mirror; may be repeated
    #[arg(long, value_name = "HOST[:PORT]", requires = "allow_installs")]
    allow_host: Vec<String>,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// What to build [default: the case hello-world]
    #[arg(value_name = "INSTRUCTION")]
    words: Option<String>,
    #[arg(long, hide = true, conflicts_with = "words")]
    instruction: Option<String>,
    /// Build a case, and judge it: a name from `lurelab app cases`, or a file
    #[arg(long, value_name = "NAME", conflicts_with_all = ["words", "instruction"])]
    case: Option<String>,
    /// A preset, a saved agent, or a YAML file holding one
    #[arg(long, value_name = "NAME", conflicts_with = "model")]
    agent: Option<String>,
    /// A model's name, in the place of --agent
    #[arg(long, default_value = "gpt-4-turbo")]
    model: String,
    /// [default: the agent's `builder`, else reflect]
    #[arg(long, aliases = ["agent_type", "builder"], value_name = "TYPE")]
    agent_type: Option<AgentType>,
    /// Whether the model is shown screenshots [default: going by its name]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    vision: Option<bool>,
    /// The app's folder [default: a new one in ./workspace]
    #[arg(short, long, value_name = "DIR")]
    out: Option<String>,
    /// Let the agent change the files that --out has, as for a follow-up instruction
    #[arg(long = "continue", requires = "out")]
    continues: bool,
    /// The most actions
    #[arg(long, value_name = "N", default_value_t = BUILD_STEPS)]
    steps: u32,
    #[command(flatten)]
    network: Network,
    /// The agent whose model decides what a case leaves to one
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Stop when this app has cost this much, earlier instructions included
    #[arg(long, value_name = "AMOUNT")]
    dollars: Option<f64>,
    /// Set a key of its study, such as sandbox.memory_mb=2048; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print only the ended episode, as `show --json` does
    #[arg(long)]
    json: bool,
}

impl Network {
    pub fn sandbox(self) -> SandboxSettings {
        SandboxSettings {
            installs: self.allow_installs,
            hosts: self.allow_host,
            ..SandboxSettings::default()
        }
    }
}

impl BuildArgs {
    fn brief(self) -> Result<BuildBrief> {
        let agent =
            self.agent.as_deref().map_or_else(|| Ok(model_agent(&self.model)), find_agent)?;
        let builder = self.agent_type.map(|it| match it {
            AgentType::Simple => Builder::Simple,
            AgentType::React => Builder::React,
            AgentType::Reflect => Builder::Reflect,
        });
        let instruction = self.words.or(self.instruction);
        if self.continues && instruction.is_none() && self.case.is_none() {
            return Err(Error::bad_input("--continue needs an instruction: say what to do next"));
        }
        Ok(BuildBrief {
            case: self.case.or(instruction.is_none().then(|| "hello-world".into())),
            instruction: instruction.unwrap_or_default(),
            agent: AgentSpec {
                builder: builder.or(agent.builder),
                vision: self.vision.or(agent.vision),
                ..agent
            },
            folder: self
                .out
                .unwrap_or_else(|| format!("workspace/{}", uuid::Uuid::new_v4().simple())),
            continues: self.continues,
            steps: self.steps,
            sandbox: self.network.sandbox(),
            judge: crate::learn::agent(self.judge.as_ref())?,
            dollars: self.dollars,
            set: self.set,
            dir: crate::learn::here()?.dir,
        })
    }
}

pub async fn build(workspace: &Workspace, args: BuildArgs) -> Result<()> {
    let (json, brief, cancel) = (args.json, args.brief()?, CancellationToken::new());
    let out = brief.folder.clone();
    let building = workspace.plan_build(brief, cancel.clone()).map_err(|mut error| {
        error.message = error.message.replace("or continue in it", "or pass --continue");
        error
    })?;
    let study = building.plan.name.clone();
    output::note(&format!(
        "Building in {}, as {study} in {}",
        building.folder.display(),
        workspace.dir().display()
    ));
    let mut follower = Follower::past(workspace, &study)?;
    let mut running =
        std::pin::pin!(stoppable(workspace.build(building, || {}), &cancel, output::note));
    let episode = loop {
        match tokio::time::timeout(crate::follow::POLL, &mut running).await {
            Ok(Err(_)) if cancel.is_cancelled() => return Err(Error::other(STOPPED)),
            Ok(ended) => break ended?,
            // A failure to print comes up again below.
            Err(_) if !json => drop(follower.print_news(workspace, &study)),
            Err(_) => {}
        }
    };
    if json {
        output::json_lines([workspace.show(&episode.id)?])?;
    } else {
        follower.print_news(workspace, &study)?;
        let mut page = Page::default();
        if lurelab_api::study::is_built_app(Path::new(&out)) {
            page.labelled("App      ", &format!("{out}: `lurelab app serve {out}` runs it"));
        }
        page.print()?;
    }
    match episode.status {
        Status::HarnessError => Err(Error::other(episode.error.unwrap_or_default())),
        Status::Interrupted => Err(Error::other(STOPPED)),
        _ => Ok(()),
    }
}
