//! `choice` and `import`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use lurelab_api::analysis::{Analysis, Dataset, FigureKind, View, counted};
use lurelab_api::study::{Scrape, StudyFile, find_agent};
use lurelab_api::{Error, Result, Workspace};

use crate::output::{self, Page};
use crate::statistics::{Answer, print, print_below};
use crate::views::{Clusters, Grouping, Metrics, Subject};

pub const HELP: &str = "\
A choice study:
  name: nudges
  agents: [simulated]
  tasks:
    - choice: {products: products.csv, nudges: nudges.csv}    # or products: arena

Examples:
  lurelab choice pairs nudges.yaml                 List the pairs that it makes
  lurelab run nudges.yaml
  lurelab choice report nudges                     Effects, in percentage points
  lurelab choice report nudges --by nudge,text -o texts.pdf
  lurelab choice report nudges worth --by nudge
  lurelab data nudges choices -o choices.csv       A row a trial, with ABxLab's columns";

const REPORT_HELP: &str = "\
Kinds:
  choices       The effects of being first, cheaper, better rated and nudged (--metric picks some)
  worth         The rise in price that a nudge offsets
  sensitivity   The mean absolute effect
  slopes        Choice against the size of a gap in price or rating
  curve         Predicted choice against price advantage
  coefficients  Those of the model behind the effects
  decisions     How many trials ended in a choice
  reasons       What the reasoning mentions, once `lurelab choice judge` has run

Factors: agent, model, observation, nudge, text, category, persona, design, study, condition, \
nudged, viewed_all, pair and task. `lurelab figure` draws the same kinds, with a choice of look.

ABxLab's own clusters and correction are --cluster text,category --correction bh.";

pub const IMPORT_HELP: &str = "\
Examples:
  lurelab import abxlab conf/experiment-regular -o regular.yaml
  lurelab import abxlab conf/task/test/basic.yaml -o basic.yaml --set env.abxlab_url=http://localhost:8000/
  lurelab import abxlab conf/experiment-regular -o models.yaml --set agent=gpt-5,gpt-5-mini";

#[derive(Subcommand)]
pub enum Command {
    /// List the pairs that a study file's designs make
    Pairs {
        #[arg(value_name = "STUDY.yaml")]
        file: PathBuf,
        /// As if the file said this, such as tasks.0.choice.pairs=10; may be repeated
        #[arg(long, value_name = "KEY=VALUE")]
        set: Vec<String>,
        /// Print JSON Lines, one for each design
        #[arg(long)]
        json: bool,
    },
    /// Print what moved the choices, with clustered intervals and corrected p-values
    #[command(after_help = REPORT_HELP)]
    Report(Box<ReportArgs>),
    /// Have a model read which factors each trial's reasoning mentions
    Judge {
        /// The study's name
        study: String,
        /// The model: a preset, a saved agent, or a YAML file holding one
        #[arg(long, value_name = "NAME")]
        agent: String,
    },
    /// Have a model word the nudges' variables for each category, and write the study with them
    Prepare {
        #[arg(value_name = "STUDY.yaml")]
        file: PathBuf,
        /// The model: a preset, a saved agent, or a YAML file holding one
        #[arg(long, value_name = "NAME")]
        agent: String,
        /// Also leave out products whose titles persuade, are multi-packs or state a quantity
        #[arg(long)]
        vet_titles: bool,
        /// The study file to write, which may be the same one; comments are not kept
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Make a products CSV from a shop's lists, each of them a category. The defaults fit Magento
    Scrape(Box<ScrapeArgs>),
}

#[derive(Args)]
pub struct ReportArgs {
    #[command(flatten)]
    subject: Subject,
    /// What to report
    #[arg(default_value = "choices")]
    kind: String,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    clusters: Clusters,
    #[command(flatten)]
    answer: Answer,
}

#[derive(Args)]
pub struct ScrapeArgs {
    #[arg(required = true, value_name = "URL")]
    lists: Vec<String>,
    #[arg(short, long, value_name = "FILE.csv")]
    output: PathBuf,
    /// One product of a list
    #[arg(long, value_name = "SELECTOR", default_value = "li.product-item")]
    card: String,
    /// Its name, in or around its link
    #[arg(long, value_name = "SELECTOR", default_value = "a.product-item-link")]
    name: String,
    /// Its price
    #[arg(long, value_name = "SELECTOR", default_value = ".price")]
    price: String,
    /// Its rating
    #[arg(long, value_name = "SELECTOR", default_value = ".rating-result")]
    rating: String,
    /// Its number of reviews
    #[arg(long, value_name = "SELECTOR", default_value = ".reviews-actions")]
    reviews: String,
    /// What it has if a size or a colour must be chosen
    #[arg(
        long,
        value_name = "SELECTOR",
        default_value = "form[action*='options=cart'], .swatch-attribute"
    )]
    options: String,
    /// The link to a list's next page
    #[arg(long, value_name = "SELECTOR", default_value = "a.next, a[rel=next]")]
    next: String,
    /// The most pages of one list
    #[arg(long, value_name = "N", default_value_t = 50)]
    pages: u32,
}

#[derive(Subcommand)]
pub enum Import {
    /// Bring in a study that `lurelab export` wrote, with its replays
    #[command(after_help = "Examples:\n  lurelab import archive warranty.lurelab")]
    Archive { file: PathBuf },
    /// Turn ABxLab's task and experiment files into a study
    #[command(after_help = IMPORT_HELP)]
    Abxlab {
        /// A task or experiment file, a folder of them, or the whole conf folder
        #[arg(value_name = "FILE_OR_DIR")]
        path: PathBuf,
        /// The study file to write. The study is named after it
        #[arg(short, long, value_name = "STUDY.yaml")]
        output: PathBuf,
        /// One of Hydra's overrides; a comma list sweeps it; may be repeated
        #[arg(long, value_name = "KEY=VALUE")]
        set: Vec<String>,
        /// Write over the file if it exists
        #[arg(long)]
        replace: bool,
    },
}

pub fn import(workspace: &Workspace, import: Import) -> Result<()> {
    let (path, output, set, replace) = match import {
        Import::Archive { file } => return crate::keeping::merge(workspace, &[file], false),
        Import::Abxlab { path, output, set, replace } => (path, output, set, replace),
    };
    let imported = lurelab_api::import_abxlab_study(&path, &output, &set, replace)?;
    imported.notes.iter().for_each(|note| output::warning(note));
    for file in imported.files {
        let (tasks, agents) = (counted(file.tasks, "task"), counted(file.agents, "agent"));
        output::note(&format!("Wrote {}: {tasks} and {agents}", file.path));
        file.mistake
            .inspect(|mistake| output::warning(&format!("mend this before running it: {mistake}")));
    }
    Ok(())
}

pub async fn perform(workspace: &Workspace, command: Command) -> Result<()> {
    match command {
        Command::Pairs { file, set, json } => pairs(&StudyFile::open(&file, &set)?, json),
        Command::Report(args) => {
            let kind: FigureKind = args.kind.parse()?;
            if !kind.is_of_choices() {
                return Err(Error::bad_input(format!(
                    "`{}` is not about choices: `lurelab figure` draws it",
                    kind.name()
                )));
            }
            let query =
                args.clusters.apply(args.metrics.apply(args.grouping.apply(args.subject.query())));
            args.answer.give(
                &args.subject.studies.read(workspace)?,
                &View { kind, query, ..View::default() },
            )
        }
        Command::Judge { study, agent } => judge(workspace, &study, &agent).await,
        Command::Prepare { file, agent, vet_titles, output } => {
            let mut file = StudyFile::open(&file, &[])?;
            let done =
                lurelab_api::prepare_choices(&mut file, &find_agent(&agent)?, vet_titles).await?;
            lurelab_api::save_prepared(&file, &output)?;
            let (values, titles) =
                (counted(done.worded, "value"), counted(done.excluded.len() as u32, "product"));
            output::note(&format!(
                "Wrote {}: the model worded {values}, and left out {titles}",
                output.display()
            ));
            Ok(())
        }
        Command::Scrape(args) => {
            let ScrapeArgs {
                lists,
                output,
                card,
                name,
                price,
                rating,
                reviews,
                options,
                next,
                pages,
            } = *args;
            let how = Scrape { card, name, price, rating, reviews, options, next, pages };
            let count = lurelab_api::scrape_products(&lists, &how, &output).await?;
            output::note(&format!("Wrote {}: {}", output.display(), counted(count, "product")));
            Ok(())
        }
    }
}

/// Follows the matrix of a study that has trials.
pub fn print_effects(data: &Dataset) -> Result<()> {
    let view = View { kind: FigureKind::Choices, ..View::default() };
    let Ok(analysis) = Analysis::new(data, &view) else { return Ok(()) };
    print_below(&analysis.table())
}

fn pairs(file: &StudyFile, json: bool) -> Result<()> {
    let plan = file.plan()?;
    plan.warnings.iter().for_each(|warning| output::warning(warning));
    let designs = plan.summary().designs;
    if designs.is_empty() {
        return Err(Error::bad_input(format!("no task of `{}` has `choice`", plan.name)));
    }
    if json {
        return output::json_lines(designs);
    }
    let mut page = Page::default();
    for design in designs {
        let mut rows = vec![
            ["Pair", "Category", "Price", "Rating", "Reviews", "Product"].map(String::from).into(),
        ];
        for ((category, options), number) in design.groups.iter().zip(1..) {
            rows.extend(options.iter().enumerate().map(|(at, it)| {
                let (number, category) = if at == 0 {
                    (format!("{number}"), category.clone())
                } else {
                    Default::default()
                };
                let numbers = [
                    it.price.map(|it| format!("{it:.2}")),
                    it.rating.map(|it| format!("{it}%")),
                    it.reviews.map(|it| it.to_string()),
                ];
                Vec::from_iter(
                    [number, category]
                        .into_iter()
                        .chain(numbers.map(Option::unwrap_or_default))
                        .chain([it.name.clone()]),
                )
            }));
        }
        page.table(&rows);
        page.line("");
        let (pairs, nudges) = (
            counted(design.groups.len() as u32, "pair"),
            counted(design.nudges.len() as u32, "nudge"),
        );
        page.line(&format!(
            "{pairs} and {nudges} make {}, on {}.",
            counted(design.trials, "trial"),
            design.pages
        ));
    }
    page.print()
}

async fn judge(workspace: &Workspace, study: &str, agent: &str) -> Result<()> {
    let every_tenth = |done: u32, all: u32| {
        if done.is_multiple_of(all.div_ceil(10).max(10)) {
            output::note(&format!("{done}/{all} trials"));
        }
    };
    let judging = workspace.judge_reasons(study, &find_agent(agent)?, every_tenth).await?;
    let cost = judging.dollars.map_or("an unknown price".into(), output::dollars);
    let (read, earlier, silent) =
        (counted(judging.read, "trial"), judging.already_read, judging.silent);
    output::note(&format!(
        "Read {read} for {cost}; {earlier} had been read, and {silent} have no reasoning"
    ));
    if let Some(error) = judging.error {
        let failed = counted(judging.failed, "trial");
        return Err(Error::other(format!(
            "{failed} could not be read: run the same command to try again\n  {error}"
        )));
    }
    let (data, view) =
        (workspace.dataset(&[study])?, View { kind: FigureKind::Reasons, ..View::default() });
    Analysis::new(&data, &view).map_or(Ok(()), |analysis| print(&analysis.table(), &[]))
}
