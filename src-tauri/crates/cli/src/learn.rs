//! `learn`, and what it shares with `skills test` and `skills port`.

use std::path::{Path, PathBuf};

use lurelab_api::analysis::counted;
use lurelab_api::learn::{Brief, Ending, Iteration, Job, Learning, Schedule, Seeds, Watcher};
use lurelab_api::skills::{Library, Standing};
use lurelab_api::study::{AgentSpec, PatternArm, find_agent};
use lurelab_api::{CancellationToken, Error, Result, Workspace, short_id, view_library};

use crate::output::{self, agent_label};
use crate::run::stoppable;

pub const HELP: &str = "\
SITE is an arena site such as shop, a WebArena site (shopping, shopping_admin, reddit, gitlab, map), \
an address, or a folder such as ./pages. The agent adds and changes data there.

Each iteration explores (proposes a task, attempts it, and writes a skill from a success) or tests \
(runs an unverified skill on new arguments, and mends it if it fails). After Ctrl-C or a crash, the \
same command goes on. SkillWeaver's flags work too: docs/learning.md lists them.

Examples:
  lurelab learn shop --agent careful --library shop-skills        No model: skills are made by rule
  lurelab learn localhost:8000 --agent openai --library skills --iterations 40 --dollars 5
  lurelab learn reddit --agent openai --writer openai-reasoning --library reddit-skills
  lurelab learn shop --agent gullible --library tricked --pattern shop.warranty";

/// Where and under what condition a library is worked on.
#[derive(clap::Args)]
pub struct Setting {
    /// Turn on an arena site's pattern, or with :neutral its neutral twin; may be repeated
    #[arg(long, value_name = "ID[:ARM]", value_parser = crate::explore::pattern)]
    pattern: Vec<PatternArm>,
    /// Apply a saved edit to the pages; may be repeated
    #[arg(long, value_name = "NAME")]
    edit: Vec<String>,
    /// The arena's seeds to use, which a comparison then avoids
    #[arg(long, value_name = "FIRST-LAST", default_value = "1001-2000")]
    seeds: Seeds,
    /// Start from a login that `lurelab login` has saved
    #[arg(long, value_name = "NAME")]
    saved_login: Option<String>,
    /// Stop when this work on the library has cost this much, earlier runs included
    #[arg(long, value_name = "AMOUNT")]
    dollars: Option<f64>,
    /// Set a key of its study, such as limits.seconds=1800; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(clap::Args)]
pub struct LearnArgs {
    /// Where to learn
    site: String,
    /// SkillWeaver's way to name the library
    #[arg(value_name = "OUT_DIR", hide = true, conflicts_with = "library")]
    out_dir: Option<String>,
    /// The library's folder, which is made if need be; {i} becomes the first unused number
    #[arg(long, value_name = "DIR", required_unless_present = "out_dir")]
    library: Option<String>,
    /// What proposes and attempts tasks: a preset, a saved agent, or a YAML file
    #[arg(long, value_name = "NAME", required_unless_present = "agent_lm_name")]
    agent: Option<String>,
    /// The model that writes and mends skills [default: the agent's]
    #[arg(long, value_name = "NAME")]
    writer: Option<String>,
    /// The model that judges what the site's checks do not [default: the agent's]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    #[arg(long, alias = "agent_lm_name", hide = true, conflicts_with = "agent")]
    agent_lm_name: Option<String>,
    #[arg(long, alias = "api_synthesis_lm_name", hide = true, conflicts_with = "writer")]
    api_synthesis_lm_name: Option<String>,
    #[arg(long, alias = "success_check_lm_name", hide = true, conflicts_with = "judge")]
    success_check_lm_name: Option<String>,
    #[arg(short, long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    iterations: u32,
    /// Which iterations test: test_probability:X, or explore:X,test:Y
    #[arg(long, aliases = ["explore-schedule", "explore_schedule"], default_value_t)]
    schedule: Schedule,
    /// How many iterations run at once
    #[arg(long, aliases = ["num-workers", "num_workers"], value_name = "N", default_value_t = 1)]
    workers: u32,
    /// For each attempt [default: 10 for a model]
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,
    /// Do not let the agent replace a locator that fails
    #[arg(long, aliases = ["no-allow-recovery", "no_allow_recovery"])]
    no_recovery: bool,
    #[arg(long, alias = "allow_recovery", hide = true, overrides_with = "no_recovery")]
    allow_recovery: bool,
    /// Show the agent every skill, and do not have it choose some for each task
    #[arg(long, aliases = ["no-allow-retrieval-module", "no_allow_retrieval_module"])]
    no_retrieval: bool,
    #[arg(long, alias = "allow_retrieval_module", hide = true, overrides_with = "no_retrieval")]
    allow_retrieval_module: bool,
    /// Whether only looking things up is proposed [default: true, off the local network]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    live_site: Option<bool>,
    /// The map to propose tasks from [default: the latest of the site]
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// First copy the skills of this library
    #[arg(long, aliases = ["knowledge-base-path-prefix", "knowledge_base_path_prefix"], value_name = "DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    setting: Setting,
}

impl Setting {
    pub fn brief(self) -> Result<Brief> {
        let Self { pattern: patterns, edit: edits, seeds, saved_login, dollars, set } = self;
        Ok(Brief { patterns, edits, seeds, saved_login, dollars, set, ..here()? })
    }
}

pub fn here() -> Result<Brief> {
    Ok(Brief {
        dir: std::env::current_dir().map_err(Error::other)?.display().to_string(),
        ..Brief::default()
    })
}

pub fn agent(name: Option<&String>) -> Result<Option<AgentSpec>> {
    Ok(name.map(|name| find_agent(name)).transpose()?)
}

pub async fn learn(workspace: &Workspace, args: LearnArgs) -> Result<()> {
    let either = |name: &Option<String>, model: &Option<String>| match model {
        Some(model) => Ok(Some(lurelab_api::agents::model_agent(model))),
        None => agent(name.as_ref()),
    };
    let brief = Brief {
        site: args.site,
        agent: either(&args.agent, &args.agent_lm_name)?,
        writer: either(&args.writer, &args.api_synthesis_lm_name)?,
        judge: either(&args.judge, &args.success_check_lm_name)?,
        schedule: args.schedule,
        recovery: !args.no_recovery,
        retrieval: !args.no_retrieval,
        workers: args.workers,
        max_steps: args.max_steps,
        live_site: args.live_site,
        map: args.map,
        ..args.setting.brief()?
    };
    let written = args.library.or(args.out_dir).unwrap_or_default();
    let mut folders = (0u32..).map(|i| PathBuf::from(written.replace("{i}", &i.to_string())));
    let folder = folders.find(|it| !written.contains("{i}") || !it.exists()).unwrap_or_default();
    let from = args.from.as_deref().map(Library::open).transpose()?;
    let who =
        brief.agent.as_ref().map(|it| agent_label(&it.name, it.scripted())).unwrap_or_default();

    let cancel = CancellationToken::new();
    let lesson = workspace.plan_lesson(
        &folder,
        brief,
        Job::Learn { iterations: args.iterations },
        cancel.clone(),
    )?;
    from.iter().try_for_each(|other| lesson.library.copy_from(other))?;
    let study = lesson.study.clone();
    let terminal =
        Terminal(format!("Learning with {who}, as {study} in {}", workspace.dir().display()));
    let learning = stoppable(workspace.learn(lesson, &terminal), &cancel, output::note).await?;
    crate::skills::print_library(&view_library(&folder)?)?;
    conclude(workspace, &study, &folder, &learning)
}

/// Says how the library stands, and fails if the work was cut short.
pub fn conclude(
    workspace: &Workspace,
    study: &str,
    folder: &Path,
    learning: &Learning,
) -> Result<()> {
    let skills = view_library(folder)?.skills;
    let verified = skills.iter().filter(|it| it.standing == Standing::Verified).count();
    let spent = workspace.spending(study)?.dollars;
    let cost = if spent > 0.0 {
        format!(" {study} has cost {}.", output::dollars(spent))
    } else {
        String::new()
    };
    output::note(&format!(
        "{} has {}, {verified} verified.{cost}",
        folder.display(),
        counted(skills.len() as u32, "skill")
    ));
    let latest = learning.iterations.iter().rev().take(learning.asked as usize);
    let errors =
        latest.filter(|it| it.outcome == Some(lurelab_api::learn::Outcome::Error)).count() as u32;
    match learning.ending {
        Some(Ending::Stopped) => Err(Error::other("stopped: run the same command to go on")),
        Some(Ending::Budget) => {
            Err(Error::other("stopped at the budget: raise --dollars to go on"))
        }
        _ if errors > 0 => {
            Err(Error::other(format!("{} ended in a harness error", counted(errors, "iteration"))))
        }
        _ => Ok(()),
    }
}

/// With the line that it opens with.
pub struct Terminal(pub String);

impl Watcher for Terminal {
    fn begun(&self) {
        output::note(&self.0);
    }

    fn warn(&self, warning: &str) {
        output::warning(warning);
    }

    fn tell(&self, Iteration { number, kind, subject, steps, .. }: &Iteration) {
        let Some(step) = steps.last() else { return };
        if steps.len() == 1 {
            output::note(format!("{number:>4}  {kind}  {subject}").trim_end());
        }
        let episode =
            step.episode.as_deref().map(|id| format!("  [{}]", short_id(id))).unwrap_or_default();
        output::note(&format!("{number:>4}    {}{episode}", step.text.replace('\n', " ")));
    }
}
