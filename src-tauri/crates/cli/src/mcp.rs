//! `mcp`. Stdout belongs to the protocol.

use std::num::NonZeroU32;
use std::path::PathBuf;

use lurelab_api::analysis::counted;
use lurelab_api::{McpStudy, Result, Workspace};

use crate::output;
use crate::run::cancelled_by_signal;

pub const HELP: &str = r#"An MCP client starts this command. In most clients' configuration:
  {"mcpServers": {"lurelab": {"command": "lurelab", "args": ["mcp", "/path/to/study.yaml"]}}}

In the study, the client is an agent like any other:
  agents:
    - {name: assistant, kind: mcp, observe: [aria, screenshot]}

The client calls next_task, then click, type and the other actions, then done. It is never told the condition or the score. Connecting again resumes."#;

#[derive(clap::Args)]
pub struct McpArgs {
    /// The study file
    #[arg(value_name = "STUDY.yaml")]
    file: PathBuf,
    /// The agent that the client plays [default: the study's `mcp` agent, else one named mcp]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Give a connection at most N tasks; 1 lets each task start in a fresh conversation
    #[arg(long, value_name = "N")]
    tasks: Option<NonZeroU32>,
    /// Run as if the file said this, such as limits.seconds=900; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    lending: crate::skills::Lending,
}

pub async fn serve(workspace: &Workspace, args: McpArgs) -> Result<()> {
    let McpArgs { file, agent, tasks, set, lending } = args;
    let study = McpStudy {
        file,
        overrides: set,
        agent,
        most_tasks: tasks.map(NonZeroU32::get),
        skills: lending.read(false),
    };
    let stop = cancelled_by_signal();
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        output::note("This command is for an MCP client to start: see `lurelab mcp --help`.");
    }
    let summary = workspace.serve_mcp(study, stop, output::warning).await?;
    output::note(&format!("The client completed {}", counted(summary.completed, "episode")));
    if summary.interrupted > 0 {
        output::note("An episode was interrupted: connect again to resume");
    }
    if summary.harness_errors > 0 {
        let count = counted(summary.harness_errors, "episode");
        output::error(&format!("{count} ended in a harness error: connect again to try again"));
    }
    // After a signal, returning would wait for a read of stdin that cannot be cancelled.
    std::process::exit(i32::from(summary.harness_errors > 0))
}
