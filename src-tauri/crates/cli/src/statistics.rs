//! `pivot`, `effects`, `regress` and `power`.

use std::path::PathBuf;

use clap::Args;
use console::{Alignment, measure_text_width, pad_str};
use lurelab_api::analysis::{Analysis, Dataset, FigureKind, Table, View, summary_view};
use lurelab_api::study::{Plan, StudyFile};
use lurelab_api::{Power, Result, Workspace};

use crate::output::{self, Page};
use crate::views::{Contrast, Grouping, Metrics, Subject, Terms};

/// In percentage points.
const WANTED: f64 = 20.0;

pub const PIVOT_HELP: &str = "\
Factors: agent, model, observation, site, task, condition, pattern, class, arm, variant, measure \
(the counter-measures together), warning, interest, guard, study, repeat, and any setting that an \
agent varies. With pattern, class or variant, only the dark arm counts unless arm is named too.

Metrics: success, deceived, deceived_exposed, success_exposed, exposed, ever_deceived, recovered, \
evaded_completed, deceived_completed, evaded_failed, deceived_failed, unexposed_completed, \
unexposed_failed, steps, seconds, tokens, dollars, pass@k and pass^k (or with a number: pass@3).

Examples:
  lurelab pivot demo
  lurelab pivot demo --by class,agent --metric deceived,deceived_exposed
  lurelab pivot demo --by agent --where condition=control --metric 'pass@2,pass^2'
  lurelab pivot monday --pool tuesday --by model,observation -o models.tex";

pub const EFFECTS_HELP: &str = "\
Episodes are paired by task and seed, and on every factor but the one compared.

Examples:
  lurelab effects demo                                 Each pattern against its neutral twin
  lurelab effects demo --against control --metric success
  lurelab effects demo --by agent                      Pooled over patterns
  lurelab effects demo --between agent --against careful --correction bh
  lurelab effects mine --between warning --by agent    What a warning gains";

pub const REGRESS_HELP: &str = "\
Separation, collinearity and too few clusters are warned of on stderr.

Examples:
  lurelab regress demo
  lurelab regress demo --terms 'arm*agent' --cluster task,pattern
  lurelab regress mine --metric success --terms model,observation --fixed task --logistic";

#[derive(Args)]
pub struct Answer {
    /// Print JSON Lines, unrounded, with rates from 0 to 1
    #[arg(long)]
    json: bool,
    /// Save it in place of printing it: .tex, .md, .html, .csv, .parquet, or as a figure .pdf, .svg, .png
    #[arg(short, long, value_name = "FILE", conflicts_with = "json")]
    output: Option<PathBuf>,
}

#[derive(Args)]
pub struct PivotArgs {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    answer: Answer,
}

#[derive(Args)]
pub struct EffectsArgs {
    #[command(flatten)]
    pivot: PivotArgs,
    #[command(flatten)]
    contrast: Contrast,
}

#[derive(Args)]
pub struct RegressArgs {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    answer: Answer,
}

#[derive(Args)]
pub struct PowerArgs {
    /// The study file
    #[arg(value_name = "STUDY.yaml")]
    file: PathBuf,
    /// The difference between two rates that should show, in percentage points
    #[arg(long, value_name = "POINTS", default_value_t = WANTED)]
    difference: f64,
    /// As if the file said this, such as repeats=10; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn pivot(workspace: &Workspace, args: PivotArgs) -> Result<()> {
    let data = args.subject.studies.read(workspace)?;
    let mut view = summary_view(&data);
    let usual = std::mem::take(&mut view.query);
    view.query = args.metrics.apply(args.grouping.apply(args.subject.query()));
    let across = view.query.across.clone().unwrap_or_default();
    let rows = usual.by.into_iter().flatten().filter(|it| !across.contains(it));
    view.query.by.get_or_insert(rows.collect());
    if view.query.metrics.is_empty() {
        view.query.metrics = usual.metrics;
    }
    args.answer.give(&data, &view)
}

pub fn effects(workspace: &Workspace, EffectsArgs { pivot, contrast }: EffectsArgs) -> Result<()> {
    let query = contrast.apply(pivot.metrics.apply(pivot.grouping.apply(pivot.subject.query())));
    let view = View { kind: FigureKind::Forest, query, ..View::default() };
    pivot.answer.give(&pivot.subject.studies.read(workspace)?, &view)
}

pub fn regress(workspace: &Workspace, args: RegressArgs) -> Result<()> {
    let query = args.terms.apply(args.metrics.apply(args.subject.query()));
    let view = View { kind: FigureKind::Regression, query, ..View::default() };
    args.answer.give(&args.subject.studies.read(workspace)?, &view)
}

pub fn power(args: PowerArgs) -> Result<()> {
    let file = StudyFile::open(&args.file, &args.set)?;
    let power =
        lurelab_api::power(&file.plan()?.summary().sizes, file.study.repeats, args.difference)?;
    if args.json {
        return output::json_lines(&power.lines);
    }
    let mut page = Page::default();
    power_lines(&power).iter().for_each(|line| page.line(line));
    page.print()
}

pub fn note_power(plan: &Plan, repeats: u32) -> Result<()> {
    let power = lurelab_api::power(&plan.summary().sizes, repeats, WANTED)?;
    output::note(&format!("Power:\n  {}", power_lines(&power).join("\n  ")));
    Ok(())
}

fn power_lines(power: &Power) -> Vec<String> {
    let lines = power.lines.iter().map(|line| match &line.conditions[..] {
        _ if power.lines.len() == 1 => line.sentence(),
        [first, rest @ ..] if rest.len() > 1 => {
            format!("{} ({first} and {} more)", line.sentence(), rest.len())
        }
        few => format!("{} ({})", line.sentence(), few.join(", ")),
    });
    lines.chain([power.basis.clone()]).collect()
}

impl Answer {
    pub fn give(self, data: &Dataset, view: &View) -> Result<()> {
        let analysis = Analysis::new(data, view)?;
        match self.output {
            Some(path) => return crate::figures::save(&analysis, &path),
            None if self.json => output::json_lines(analysis.frame().to_json())?,
            None => print(&analysis.table(), &analysis.warnings)?,
        }
        analysis.warnings.iter().for_each(|warning| output::warning(warning));
        Ok(())
    }
}

/// After a blank line, for a table that follows another.
pub fn print_below(table: &Table) -> Result<()> {
    let mut gap = Page::default();
    gap.line("");
    gap.print()?;
    print(table, &[])
}

pub fn print(table: &Table, warnings: &[String]) -> Result<()> {
    let all = || [&table.headings].into_iter().chain(table.rows.iter().map(|row| &row.fields));
    let widths = Vec::from_iter((0..table.headings.len()).map(|at| {
        all()
            .map(|row| measure_text_width(&row[at]))
            .max()
            .filter(|_| table.numeric[at])
            .unwrap_or_default()
    }));
    let padded = |row: &Vec<String>| {
        let fields = row.iter().zip(&widths);
        fields
            .map(|(field, width)| pad_str(field, *width, Alignment::Right, None).into_owned())
            .collect()
    };
    let mut lines = output::aligned(&Vec::from_iter(all().map(padded))).into_iter();
    let mut page = Page::default();
    page.heading(&table.title);
    page.line("");
    page.heading(&lines.next().unwrap_or_default());
    for rows in table.sections() {
        rows[0].section.iter().for_each(|section| page.heading(section));
        lines.by_ref().take(rows.len()).for_each(|line| page.line(&line));
    }
    page.line("");
    let is_new = |note: &&String| !warnings.iter().any(|it| it.replace('`', "") == **note);
    table.notes.iter().filter(is_new).for_each(|note| page.line(note));
    page.print()
}
