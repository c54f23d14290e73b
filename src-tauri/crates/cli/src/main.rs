//! The `lurelab` command. It reads its arguments, calls the API and presents the result.

mod agents;
mod annotate;
mod approval;
mod apps;
mod args;
mod attempt;
mod benchmark;
mod build;
mod choice;
mod compare;
mod doctor;
mod edits;
mod episodes;
mod explore;
mod exports;
mod figures;
mod find;
mod follow;
mod keeping;
mod keys;
mod learn;
mod lists;
mod logins;
mod maps;
mod mcp;
mod output;
mod progress;
mod reference;
mod report;
mod rerun;
mod run;
mod sites;
mod skills;
mod slurm;
mod statistics;
mod study;
mod templates;
mod views;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use lurelab_api::{ErrorCode, Medium, Result, Workspace};

use crate::args::{Args, Command};

fn main() -> ExitCode {
    lurelab_api::build::keep_sandbox_if_asked();
    run()
}

#[tokio::main]
async fn run() -> ExitCode {
    match perform(Args::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error.message);
            ExitCode::from(if error.code == ErrorCode::BadInput { 2 } else { 1 })
        }
    }
}

async fn perform(args: Args) -> Result<()> {
    let workspace = args.workspace.map_or_else(Workspace::locate, |dir| Ok(Workspace::at(dir)))?;
    // An MCP client has the standard input.
    let workspace = match args.command {
        Command::Mcp(_) => workspace,
        _ => workspace.asking(Arc::new(approval::Terminal::default())),
    };
    match args.command {
        Command::Demo { output, jobs } => run::demo(&workspace, output, jobs).await,
        Command::Run(args) => run::run(&workspace, args).await,
        Command::Mcp(args) => mcp::serve(&workspace, args).await,
        Command::Attempt(args) => attempt::attempt(&workspace, args).await,
        Command::Benchmark(args) => benchmark::benchmark(&workspace, *args).await,
        Command::Rerun { study, jobs, json } => rerun::rerun(&workspace, &study, jobs, json).await,
        Command::Templates { output, agent } => templates::templates(output, agent),
        Command::Studies { json } => lists::studies(&workspace, json),
        Command::Episodes(args) => find::list(&workspace, args),
        Command::Show { episode, observations, exchanges, log, json } => {
            let parts = episodes::Parts { observations, exchanges, log };
            episodes::show(&workspace, &episode, parts, json)
        }
        Command::Compare { chosen, json } => compare::compare(&workspace, chosen, json),
        Command::Annotate(args) => annotate::annotate(&workspace, args),
        Command::Again { episode, json } => compare::again(&workspace, episode, json).await,
        Command::Rescore(args) => study::rescore(&workspace, args).await,
        Command::Study(command) => study::perform(&workspace, command).await,
        Command::Video { export, seconds } => {
            exports::export(&workspace, export, Medium::Video { seconds }).await
        }
        Command::Filmstrip { export, steps, columns } => {
            exports::export(&workspace, export, Medium::Filmstrip { steps, columns }).await
        }
        Command::Share(export) => exports::export(&workspace, export, Medium::Share).await,
        Command::Report { subject, json } => report::report(&workspace, &subject, json),
        Command::Pivot(args) => statistics::pivot(&workspace, args),
        Command::Effects(args) => statistics::effects(&workspace, args),
        Command::Regress(args) => statistics::regress(&workspace, args),
        Command::Power(args) => statistics::power(args),
        Command::Figure(args) => figures::figure(&workspace, *args),
        Command::Data(args) => figures::data(&workspace, args),
        Command::Bundle(args) => figures::bundle(&workspace, args),
        Command::Choice(command) => choice::perform(&workspace, command).await,
        Command::Explore(args) => explore::explore(&workspace, *args).await,
        Command::Map(command) => maps::perform(&workspace, command).await,
        Command::Learn(args) => learn::learn(&workspace, *args).await,
        Command::Skills(command) => skills::perform(&workspace, command).await,
        Command::Build(args) => build::build(&workspace, *args).await,
        Command::App(command) => apps::perform(&workspace, command).await,
        Command::Check { json } => keeping::check(&workspace, json),
        Command::Gc { dry_run } => keeping::gc(&workspace, dry_run),
        Command::Merge { sources, json } => keeping::merge(&workspace, &sources, json),
        Command::Export { study, output } => keeping::export(&workspace, &study, &output),
        Command::Slurm(args) => slurm::slurm(&workspace, args).await,
        Command::SlurmJob(args) => slurm::job(args).await,
        Command::Import(import) => choice::import(&workspace, import),
        Command::Edits { command } => edits::perform(&workspace, command).await,
        Command::Agents(args) => agents::run(args).await,
        Command::Patterns { json } => lists::patterns(json),
        Command::Sites { port } => sites::serve(port).await,
        Command::Key(command) => keys::perform(&workspace, command),
        Command::Login(command) => logins::perform(command).await,
        Command::Schema => reference::schema(),
        Command::Completions { shell } => reference::completions(shell),
        Command::Manual { output } => reference::manual(&output),
        Command::Doctor { json } => doctor::print(&workspace.doctor().await, json),
    }
}
