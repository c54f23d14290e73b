//! `skills`.

mod lending;
mod printing;

use std::path::{Path, PathBuf};

use lurelab_api::analysis::{FigureKind, View, counted};
use lurelab_api::learn::{Brief, Job, Practice};
use lurelab_api::skills::{MANUAL, PythonLibrary};
use lurelab_api::study::{StudyFile, find_agent};
use lurelab_api::trace::Arguments;
use lurelab_api::{CancellationToken, Error, Result, Workspace, view_library};
use serde_json::json;

pub use self::lending::Lending;
pub use self::printing::print_library;
use self::printing::{check, list_python, print_text, show};
use crate::learn::{Setting, Terminal, agent, conclude, here};
use crate::output;
use crate::run::stoppable;
use crate::statistics::Answer;
use crate::views::Subject;

pub const HELP: &str = "\
A library is a folder with a NAME.js for each skill, which you may edit. `lurelab learn` grows one, \
and an agent with `skills: DIR` gets its verified skills as actions.

Examples:
  lurelab skills make 3f9c21ab --library shop-skills
  lurelab skills test shop-skills
  lurelab skills test skills search --arguments '{\"query\": \"oolong\"}'
  lurelab skills compare shop-skills --agent careful -o compare.yaml
  lurelab skills port iter_159/kb_post --library ported --agent openai --site reddit";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List a library's skills, or the functions of a SkillWeaver library
    List {
        /// A folder, or the prefix of a SkillWeaver library's files
        library: PathBuf,
        #[arg(long)]
        json: bool,
    },
    /// Show a skill's source, its versions and their tests
    Show {
        library: PathBuf,
        name: String,
        /// The version whose source is shown [default: the newest]
        #[arg(long, value_name = "N")]
        version: Option<u32>,
        #[arg(long)]
        json: bool,
    },
    /// Run the static checks on each skill
    Check { library: PathBuf },
    /// Turn a successful episode into a skill, with no model
    Make {
        episode: String,
        #[arg(long, value_name = "DIR")]
        library: PathBuf,
        /// An existing skill's name makes its next version [default: from the task]
        #[arg(long)]
        name: Option<String>,
    },
    /// Run skills from a fresh start, which is how they come to be verified
    Test(Box<TestArgs>),
    /// Have a model rewrite a SkillWeaver library's functions as unverified skills
    Port(PortArgs),
    /// Write the paired study of an agent with and without the library
    Compare(CompareArgs),
    /// Say what skills changed in such a study, and whether they made the agent easier to trick
    Report {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        answer: Answer,
    },
    /// Make an earlier version the newest again, with its tests
    Restore { library: PathBuf, name: String, version: u32 },
    /// Take a skill out of the library. Its history stays
    Remove { library: PathBuf, name: String },
    /// Print how a skill is written, and the page's methods
    Manual,
}

#[derive(clap::Args)]
pub struct TestArgs {
    library: PathBuf,
    /// The skills to test [default: all]
    names: Vec<String>,
    /// For one skill, as a JSON object; may be repeated [default: from the site's tasks, else the agent]
    #[arg(long, alias = "args", value_name = "JSON", value_parser = arguments)]
    arguments: Vec<Arguments>,
    /// Where to test [default: where each was learned]
    #[arg(long)]
    site: Option<String>,
    /// A model that invents arguments
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Have the agent, or the writer, mend a skill that fails, and test that too
    #[arg(long)]
    mend: bool,
    /// The model that mends [default: the agent's]
    #[arg(long, value_name = "NAME", requires = "mend")]
    writer: Option<String>,
    /// Print each test as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setting: Setting,
}

#[derive(clap::Args)]
pub struct PortArgs {
    /// The prefix of its files, or its _code.py
    prefix: PathBuf,
    /// The functions to port [default: all that the library lacks]
    functions: Vec<String>,
    #[arg(long, value_name = "DIR")]
    library: PathBuf,
    /// The model that ports
    #[arg(long, value_name = "NAME")]
    agent: String,
    /// Where the skills will be tested
    #[arg(long)]
    site: Option<String>,
    /// Stop when porting into this library has cost this much
    #[arg(long, value_name = "AMOUNT")]
    dollars: Option<f64>,
}

#[derive(clap::Args)]
pub struct CompareArgs {
    library: PathBuf,
    #[arg(long, value_name = "NAME")]
    agent: String,
    /// Take the tasks and conditions of this study [default: the arena's tasks that the skills are for]
    #[arg(long, value_name = "STUDY.yaml")]
    study: Option<PathBuf>,
    /// Where to write it [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn arguments(text: &str) -> Result<Arguments, String> {
    serde_json::from_str(text)
        .map_err(|error| format!("write a JSON object, such as '{{\"query\": \"tea\"}}' ({error})"))
}

pub async fn perform(workspace: &Workspace, command: Command) -> Result<()> {
    match command {
        Command::List { library, json } if PythonLibrary::is_at(&library) => {
            list_python(&library, json)
        }
        Command::List { library, json: true } => output::json_lines(view_library(&library)?.skills),
        Command::List { library, .. } => print_library(&view_library(&library)?),
        Command::Show { library, name, version, json } => show(&library, &name, version, json),
        Command::Check { library } => check(&view_library(&library)?),
        Command::Make { episode, library, name } => {
            let made = workspace.make_skill(&episode, &library, name.as_deref(), true)?;
            made.notes.iter().for_each(|note| output::warning(note));
            print_text(&made.skill.source)?;
            let (name, folder) = (&made.skill.name, library.display());
            let what = if made.replaces { "a new version of " } else { "" };
            output::note(&format!(
                "Made {what}{name}. It is unverified until `lurelab skills test {folder} {name}` passes."
            ));
            Ok(())
        }
        Command::Test(args) => test(workspace, *args).await,
        Command::Port(args) => port(workspace, args).await,
        Command::Compare(args) => compare(workspace, args),
        Command::Report { subject, answer } => {
            let view = View { kind: FigureKind::Skills, query: subject.query(), ..View::default() };
            answer.give(&subject.studies.read(workspace)?, &view)
        }
        Command::Restore { library, name, version } => {
            let number = lurelab_api::restore_skill(&library, &name, version)?;
            output::note(&format!("Version {version} of {name} is now its version {number}"));
            Ok(())
        }
        Command::Remove { library, name } => lurelab_api::remove_skill(&library, &name),
        Command::Manual => print_text(MANUAL),
    }
}

async fn test(workspace: &Workspace, args: TestArgs) -> Result<()> {
    if args.mend && args.agent.is_none() && args.writer.is_none() {
        return Err(Error::bad_input("--mend needs a model: give --agent or --writer"));
    }
    let (agent, writer) = (agent(args.agent.as_ref())?, agent(args.writer.as_ref())?);
    let brief = Brief {
        site: args.site.unwrap_or_default(),
        agent,
        writer,
        recovery: args.mend,
        ..args.setting.brief()?
    };
    let (cancel, since) = (CancellationToken::new(), lurelab_api::trace::now_ms());
    let job =
        Job::Test(Practice { skills: args.names, arguments: args.arguments, mend: args.mend });
    let lesson = workspace.plan_lesson(&args.library, brief, job, cancel.clone())?;
    let study = lesson.study.clone();
    let terminal = Terminal(format!("Testing, as {study} in {}", workspace.dir().display()));
    let learning = stoppable(workspace.learn(lesson, &terminal), &cancel, output::note).await?;
    let library = view_library(&args.library)?;
    if args.json {
        let versions = library.skills.iter().flat_map(|skill| &skill.versions);
        output::json_lines(versions.flat_map(|it| {
            it.version.tests.iter().filter(|test| test.at >= since).map(|test| {
                let mut line = json!(test);
                (line["skill"], line["version"]) = (json!(it.skill.name), json!(it.version.number));
                line
            })
        }))?;
    } else {
        print_library(&library)?;
    }
    conclude(workspace, &study, &args.library, &learning)
}

async fn port(workspace: &Workspace, args: PortArgs) -> Result<()> {
    let brief = Brief {
        site: args.site.unwrap_or_default(),
        writer: agent(Some(&args.agent))?,
        dollars: args.dollars,
        ..here()?
    };
    let cancel = CancellationToken::new();
    let porting = workspace.plan_porting(
        (&args.library, &args.prefix),
        brief,
        args.functions,
        cancel.clone(),
    )?;
    porting.python.warnings.iter().for_each(|warning| output::warning(warning));
    let study = porting.study.clone();
    let terminal = Terminal(format!("Porting, as {study} in {}", workspace.dir().display()));
    let learning = stoppable(workspace.port(porting, &terminal), &cancel, output::note).await?;
    print_library(&view_library(&args.library)?)?;
    conclude(workspace, &study, &args.library, &learning)
}

fn compare(workspace: &Workspace, args: CompareArgs) -> Result<()> {
    let base = args.study.as_deref().map(|path| StudyFile::open(path, &[])).transpose()?;
    let base = base.map(|file| file.moved_to(Path::new(".")).study);
    let study = workspace.comparison_study(&args.library, find_agent(&args.agent)?, base)?;
    if study.tasks.is_empty() {
        return Err(Error::bad_input(
            "these skills are not the arena's: give --study a study file with the tasks to compare them on",
        ));
    }
    let file = StudyFile::new(study, ".");
    let plan = file.plan()?;
    let Some(path) = args.output else { return print_text(&file.study.to_yaml()) };
    if path.exists() {
        return Err(Error::bad_input(format!("{} exists: name another file", path.display())));
    }
    lurelab_api::save_text(&path, &file.moved_to(path.parent().unwrap_or(&path)).study.to_yaml())?;
    output::note(&format!(
        "{} has {}. Run it with `lurelab run {}`.",
        plan.name,
        counted(plan.cells.len() as u32, "episode"),
        path.display()
    ));
    Ok(())
}
