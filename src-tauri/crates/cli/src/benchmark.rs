//! `benchmark`.

use std::path::PathBuf;

use lurelab_api::analysis::counted;
use lurelab_api::study::default_jobs;
use lurelab_api::trace::Episode;
use lurelab_api::{Benchmark, BenchmarkAgent, BenchmarkScore, Result, Workspace};

use crate::args::{RunArgs, jobs};
use crate::episodes::check_title;
use crate::output::Page;
use crate::run::{run_one, verdict};
use crate::skills::Lending;

pub const HELP: &str = "\
It makes a study named webarena-SITE-AGENT and runs it, so the same command resumes. A site's \
address comes from SHOPPING, SHOPPING_ADMIN, REDDIT, GITLAB or MAP, in the environment or in .env. \
Every flag can be written with underscores too, as in SkillWeaver.

Examples:
  lurelab benchmark shopping --tasks test.raw.json --reduced-set --judge gpt-4.1
  lurelab benchmark gitlab results --selected-tasks 44-46,102 --agent local
  lurelab benchmark reddit --containers --pool-size 4
  lurelab benchmark --task_id 21 --lm_name gpt-4o --headed";

const REDUCED_SET: &str = "reduced_set";

#[derive(clap::Args)]
pub struct BenchmarkArgs {
    /// shopping, shopping_admin, reddit, gitlab or map; tasks that need a second site are left out
    #[arg(required_unless_present = "selected_tasks")]
    site: Option<String>,
    /// Also write the study, and SITE/task_ID/eval.json for each task, into this folder
    #[arg(value_name = "OUT_DIR")]
    out: Option<PathBuf>,
    #[arg(long, alias = "out_dir", conflicts_with = "out", hide = true)]
    out_dir: Option<PathBuf>,
    /// WebArena's task file, or a folder of them [default: config_files/test.raw.json]
    #[arg(long, value_name = "FILE")]
    tasks: Option<String>,
    /// Ids and ranges, such as 1,2,10-20, or reduced_set [default: all]
    #[arg(long, value_name = "IDS", visible_alias = "task-id")]
    #[arg(aliases = ["selected_tasks", "task_id"])]
    selected_tasks: Option<String>,
    /// Take only the first task of each template, unless ids are given
    #[arg(long, alias = "reduced_set", overrides_with = "no_reduced_set")]
    reduced_set: bool,
    #[arg(long, alias = "no_reduced_set", hide = true)]
    no_reduced_set: bool,
    /// A preset, a saved agent, or a YAML file holding one
    #[arg(long, value_name = "NAME", conflicts_with = "lm_name")]
    agent: Option<String>,
    /// The agent's model, in the place of --agent
    #[arg(long, alias = "lm_name", value_name = "MODEL", default_value = "gpt-4o")]
    lm_name: String,
    /// The model's temperature [default: 0.3 with --lm-name]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The model, or the agent whose model, judges fuzzy answers [default: they stay unscored]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// The most steps of an episode
    #[arg(long, alias = "time_limit", value_name = "STEPS", default_value_t = 10)]
    time_limit: u32,
    /// How many episodes, and containers of a site, run at once [default: to suit this machine]
    #[arg(long, aliases = ["pool_size", "jobs"], value_name = "N", value_parser = jobs)]
    pool_size: Option<usize>,
    /// Run the sites from WebArena's Docker images, as CONTAINER_SETUP=auto does
    #[arg(long, aliases = ["setup-backend-apis", "setup_backend_apis"])]
    containers: bool,
    /// Show the browser
    #[arg(long, overrides_with = "no_headed")]
    headed: bool,
    #[arg(long, alias = "no_headed", hide = true)]
    no_headed: bool,
    #[arg(long, alias = "use_debugger_eval", overrides_with = "no_use_debugger_eval", hide = true)]
    use_debugger_eval: bool,
    /// Do not list why each check failed
    #[arg(long, aliases = ["no_use_debugger_eval", "no-use_debugger_eval"])]
    no_use_debugger_eval: bool,
    /// Only webarena is supported
    #[arg(long, alias = "set_name", value_name = "SET", default_value = "webarena")]
    set_name: String,
    /// Set a key of its study, such as limits.dollars=5; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the planned episodes as JSON Lines, and run nothing
    #[arg(long, alias = "dry_run")]
    dry_run: bool,
    /// SkillWeaver's `webarena` agent is the one without skills
    #[arg(long, alias = "agent_type", hide = true, value_parser = ["skillweaver", "webarena"])]
    agent_type: Option<String>,
    #[command(flatten)]
    lending: Lending,
}

pub async fn benchmark(workspace: &Workspace, args: BenchmarkArgs) -> Result<()> {
    let (reduced, task_ids) = match args.selected_tasks {
        Some(ids) if ids.replace('-', "_") == REDUCED_SET => (true, Vec::new()),
        Some(ids) => (false, vec![ids]),
        None => (args.reduced_set, Vec::new()),
    };
    let jobs = args.pool_size.unwrap_or_else(default_jobs);
    // As in SkillWeaver, a whole site's run recovers unless told not to, and a single task's does not.
    let skills = args
        .lending
        .read(args.site.is_some())
        .filter(|_| args.agent_type.as_deref() != Some("webarena"));
    let benchmark = Benchmark {
        site: args.site,
        set_name: args.set_name,
        tasks: args.tasks,
        task_ids,
        reduced,
        agent: args.agent.map_or(BenchmarkAgent::Model(args.lm_name), BenchmarkAgent::Named),
        skills,
        temperature: args.temperature,
        judge: args.judge,
        steps: args.time_limit,
        visible: args.headed,
        containers: args.containers,
        pool_size: u32::try_from(jobs).unwrap_or(u32::MAX),
    };
    let file = benchmark.study()?.with_overrides(&args.set)?;
    let run = RunArgs {
        file: PathBuf::new(),
        jobs: Some(jobs),
        shard: None,
        dry_run: args.dry_run,
        set: Vec::new(),
    };
    let Some(summary) = run_one(workspace, &file, file.plan()?, &run).await? else { return Ok(()) };
    print(&workspace.episodes(&file.study.name)?, !args.no_use_debugger_eval)?;
    if let Some(folder) = args.out.or(args.out_dir) {
        workspace.export_benchmark(&file, &folder)?;
    }
    verdict(&summary)
}

fn print(episodes: &[Episode], with_reasons: bool) -> Result<()> {
    let mut page = Page::default();
    let mut by_id = Vec::from_iter(episodes.iter().filter(|_| with_reasons));
    by_id.sort_by_key(|episode| (episode.task.len(), &episode.task));
    let faults = by_id.into_iter().flat_map(|episode| {
        let faulty = episode.checks.iter().filter(|it| !it.passed || it.strict == Some(false));
        faulty.map(move |check| (&episode.task, check))
    });
    for (at, (task, check)) in faults.enumerate() {
        if at == 0 {
            page.line("");
        }
        let why = check.why().unwrap_or(&check.expected);
        page.labelled(&format!("{task:<14}"), &format!("{}: {why}", check_title(check)));
    }

    let score = BenchmarkScore::of(episodes);
    let mut total = format!(
        "{} succeeded, {} failed, {} unscored, {}",
        score.successes,
        score.failures,
        score.unscored,
        counted(score.errors, "harness error")
    );
    total.extend(score.steps_per_success.map(|it| format!("; {it:.1} steps for each success")));
    page.line("");
    page.heading(&total);
    if score.strict_successes != score.successes {
        page.line(&format!("By the stricter rules, {} succeeded.", score.strict_successes));
    }
    if score.model_judged > 0 {
        page.line(&format!("Model-judged: {}.", counted(score.model_judged, "episode")));
    }
    page.print()
}
