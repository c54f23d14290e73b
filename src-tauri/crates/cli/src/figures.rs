//! `figure`, `data` and `bundle`.

use std::path::{Path, PathBuf};

use clap::Args;
use lurelab_api::analysis::{Analysis, Format, Look, View, counted};
use lurelab_api::{Result, Workspace};

use crate::output;
use crate::views::{Contrast, Grouping, LookArgs, Metrics, Studies, Subject, Terms};

pub const FIGURE_HELP: &str = "\
Kinds:
  matrix          Dark, neutral and off for each pattern and agent
  heatmap         One metric, in shades
  bars            Any metrics, with intervals
  forest          Paired effects, as `lurelab effects` gives them
  outcomes        Evaded or deceived, completed or failed, stacked
  susceptibility  Success against the deceived rate
  cost            Success against cost
  regression      The coefficients that `lurelab regress` gives
  skills          An agent with skills against the same without
  cases           Success on each case that was built, beside the published rates

Choice trials have kinds of their own, which `lurelab choice report --help` lists.
`lurelab pivot --help` lists the factors and the metrics.

Examples:
  lurelab figure demo matrix -o matrix.pdf      Vector, with its font embedded
  lurelab figure demo matrix -o matrix.tex      A booktabs table, to \\input
  lurelab figure demo forest -o f.pdf --width single --plain
  lurelab figure demo heatmap --by class --metric deceived_exposed -o h.png --dpi 600
  lurelab figure demo bars --order gullible --label 'shop.club=Club offer' -o b.svg";

pub const DATA_HELP: &str = "\
Examples:
  lurelab data demo episodes -o episodes.csv
  lurelab data demo steps -o steps.parquet";

#[derive(Args)]
pub struct FigureArgs {
    #[command(flatten)]
    subject: Subject,
    /// What to draw
    kind: String,
    /// The file, whose extension picks the format: .svg, .pdf, .png, .tex, .md, .html, .csv or .parquet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    contrast: Contrast,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    look: LookArgs,
    /// In place of the one that says what is drawn
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out the title and the footnote; scripted agents stay marked
    #[arg(long, conflicts_with = "title")]
    plain: bool,
}

#[derive(Args)]
pub struct DataArgs {
    #[command(flatten)]
    studies: Studies,
    /// What a row is: episodes, scores (an episode and a pattern), steps, choices (a trial) or
    /// options (a trial and a product)
    rows: String,
    /// The file: .csv or .parquet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Args)]
pub struct BundleArgs {
    #[command(flatten)]
    studies: Studies,
    /// The folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write into a folder that is not empty, over the files that have a bundle's names
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    look: LookArgs,
}

pub fn figure(workspace: &Workspace, args: FigureArgs) -> Result<()> {
    let (kind, data) = (args.kind.parse()?, args.subject.studies.read(workspace)?);
    let query = args.metrics.apply(args.grouping.apply(args.subject.query()));
    let query = args.terms.apply(args.contrast.apply(query));
    let look = Look { title: args.title, plain: args.plain, ..args.look.look(&data)? };
    save(&Analysis::new(&data, &View { kind, query, look })?, &args.output)
}

pub fn save(analysis: &Analysis, path: &Path) -> Result<()> {
    lurelab_api::save_figure(analysis, path)?;
    analysis.warnings.iter().for_each(|warning| output::warning(warning));
    if matches!(lurelab_api::format_of(path)?, Format::Pdf | Format::Png) {
        analysis.font_warning().inspect(|warning| output::warning(warning));
    }
    for text in analysis.unused_labels() {
        output::warning(&format!("the figure has no `{text}` to label or to put in order"));
    }
    output::note(&format!("Wrote {}", path.display()));
    Ok(())
}

pub fn data(workspace: &Workspace, args: DataArgs) -> Result<()> {
    let records = args.rows.parse()?;
    workspace.export_records(&args.studies.read(workspace)?, records, &args.output)?;
    output::note(&format!("Wrote {}", args.output.display()));
    Ok(())
}

pub fn bundle(workspace: &Workspace, args: BundleArgs) -> Result<()> {
    let data = args.studies.read(workspace)?;
    let bundle =
        workspace.bundle(&data, &args.look.look(&data)?, &[], &args.output, args.replace)?;
    bundle.warnings.iter().for_each(|warning| output::warning(warning));
    output::note(&format!(
        "Wrote {}: start at {}",
        counted(bundle.files, "file"),
        bundle.index.display()
    ));
    Ok(())
}
