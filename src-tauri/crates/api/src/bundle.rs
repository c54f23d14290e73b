//! "Export for paper": figures, tables, data, the study file, versions and methods in one folder.

use std::path::{Path, PathBuf};

use lurelab_analysis::stats::Correction;
use lurelab_analysis::{
    Analysis, AnalysisError, Dataset, FigureKind, Format, Look, MARK, Query, Records, View,
    markdown_text, methods, summary_view, tex_text,
};
use serde_json::json;

use crate::exporting::write_export;
use crate::names::file_stem;
use crate::studies::stored_design;
use crate::{Error, Result, Workspace};

pub(crate) const INDEX: &str = "README.md";
const FIGURES: [Format; 3] = [Format::Pdf, Format::Svg, Format::Png];
const TABLES: [Format; 3] = [Format::Tex, Format::Markdown, Format::Csv];
/// Its columns are too many for a figure.
const SUMMARY: &str = "summary";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundle {
    /// The file that lists the others, and holds the captions.
    pub index: PathBuf,
    pub files: u32,
    pub warnings: Vec<String>,
}

/// Whether a bundle there could take the place of something.
pub(crate) fn is_taken(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

impl Workspace {
    /// Each of `chosen` takes the place of the default figure of its kind. With `replace`, the folder
    /// may hold files already: those with a bundle's names are replaced, and no other is touched.
    pub fn bundle(
        &self,
        data: &Dataset,
        look: &Look,
        chosen: &[View],
        folder: &Path,
        replace: bool,
    ) -> Result<Bundle> {
        look.check()?;
        if folder.is_file() {
            return Err(Error::bad_input(format!(
                "{} is a file, and a bundle is a folder",
                folder.display()
            )));
        }
        if is_taken(folder) && !replace {
            let message = "is not empty: choose another folder, or pass --replace";
            return Err(Error::bad_input(format!("{} {message}", folder.display())));
        }
        let mut contents = Contents::default();
        for (name, view) in views(data, look, chosen) {
            contents.add_view(data, name, &view)?;
        }
        let Contents { mut files, stale, captions, warnings, correction } = contents;
        files.extend(texts(data, correction).map(|(name, text)| (name, text.into_bytes())));
        files.push((INDEX.into(), index(data, &captions, &warnings).into_bytes()));
        files.iter().try_for_each(|(name, bytes)| write_export(&folder.join(name), bytes))?;
        let count = files.len() as u32 + self.export_all_records(data, folder)?;
        // What an earlier bundle left under these names would pass for this one's.
        stale.iter().for_each(|name| drop(std::fs::remove_file(folder.join(name))));
        Ok(Bundle { index: folder.join(INDEX), files: count, warnings })
    }

    /// Returns how many files that makes.
    fn export_all_records(&self, data: &Dataset, folder: &Path) -> Result<u32> {
        let mut count = 0;
        for records in
            Records::ALL.into_iter().filter(|it| data.has_trials() || !it.is_of_choices())
        {
            for extension in ["csv", "parquet"] {
                let path = folder.join(format!("data/{}.{extension}", records.name()));
                self.export_records(data, records, &path)?;
                count += 1;
            }
        }
        Ok(count)
    }
}

/// What a bundle's views have come to so far.
#[derive(Default)]
struct Contents {
    /// Each with its path in the folder.
    files: Vec<(String, Vec<u8>)>,
    /// The paths of the files that could not be made.
    stale: Vec<String>,
    captions: Vec<String>,
    warnings: Vec<String>,
    /// That of the first view with effects.
    correction: Option<Correction>,
}

impl Contents {
    /// A view that makes no sense for the data is left out, and its caption says why.
    fn add_view(&mut self, data: &Dataset, name: &str, view: &View) -> Result<()> {
        let figures = FIGURES.iter().filter(|_| name != SUMMARY).map(|it| ("figures", *it));
        let paths = figures.chain(TABLES.map(|it| ("tables", it)));
        let paths = paths.map(|(part, it)| (format!("{part}/{name}.{}", it.extension()), it));
        let analysis = match Analysis::new(data, view) {
            Err(error @ (AnalysisError::Refused(_) | AnalysisError::Unknown { .. })) => {
                self.caption(name, &format!("Left out: {error}."));
                self.stale.extend(paths.map(|(path, _)| path));
                return Ok(());
            }
            analysis => analysis?,
        };
        for (path, format) in paths {
            match analysis.export(format) {
                Ok(bytes) => self.files.push((path, bytes)),
                Err(error) => {
                    self.warn(format!("{path} is left out: {error}."));
                    self.stale.push(path);
                }
            }
        }
        let table = analysis.table();
        self.caption(name, &format!("{}. {}", table.title, table.notes.join(" ")));
        if matches!(view.kind, FigureKind::Forest | FigureKind::Choices) {
            self.correction.get_or_insert(view.query.correction);
        }
        analysis.font_warning().into_iter().for_each(|warning| self.warn(warning));
        for warning in analysis.warnings {
            let is_of_study = data.warnings().contains(&warning);
            self.warn(if is_of_study { warning } else { format!("{name}: {warning}") });
        }
        Ok(())
    }

    fn caption(&mut self, name: &str, text: &str) {
        self.captions.push(format!("### {name}\n\n{}", markdown_text(text)));
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Each with the name of its files. They are plain, since a paper gives them captions.
fn views(data: &Dataset, look: &Look, chosen: &[View]) -> Vec<(&'static str, View)> {
    let view = |kind, query| View { kind, query, look: look.clone() };
    let of_kind = |kind: FigureKind| {
        let own = chosen.iter().find(|it| it.kind == kind).cloned();
        (kind.name(), own.unwrap_or_else(|| view(kind, Query::default())))
    };
    // A choice study that has no pattern has no use for the figures about them.
    let is_of_choices_alone = data.has_trials() && !data.has_patterns();
    let fits = |kind: &FigureKind| match kind {
        FigureKind::Cases => data.has_published_cases(),
        FigureKind::Skills => data.compares_skills(),
        _ if kind.is_of_choices() => data.has_trials(),
        _ => !is_of_choices_alone,
    };
    let mut views = Vec::from_iter(FigureKind::ALL.into_iter().filter(fits).map(of_kind));
    let correction = of_kind(FigureKind::Forest).1.query.correction;
    let effect = |between: &str, against: Option<&str>, metric: &str| {
        let (between, against) = (Some(between.into()), against.map(Into::into));
        view(
            FigureKind::Forest,
            Query {
                between,
                against,
                metrics: vec![metric.into()],
                correction,
                ..Query::default()
            },
        )
    };
    let forests = [
        ("forest-control", effect("arm", Some("off"), "deceived")),
        ("forest-success", effect("arm", Some("off"), "success")),
        ("forest-agents", effect("agent", None, "success")),
    ];
    views.extend(forests.into_iter().filter(|_| !is_of_choices_alone));
    views.extend(choice_views(data, &of_kind(FigureKind::Choices).1));
    views.push((SUMMARY, View { look: look.clone(), ..summary_view(data) }));
    views.iter_mut().for_each(|(_, view)| view.look.plain = true);
    views
}

/// The effects by each factor that varies, with the look, clusters and correction of `main`.
fn choice_views(data: &Dataset, main: &View) -> Vec<(&'static str, View)> {
    let varying = Vec::from_iter(data.choice_options().0.into_iter().map(|factor| factor.name));
    let breakdowns: [(&str, &[&str]); 5] = [
        ("choices-nudge", &["nudge"]),
        ("choices-text", &["nudge", "text"]),
        ("choices-category", &["category"]),
        ("choices-persona", &["persona", "agent"]),
        ("choices-design", &["design", "agent"]),
    ];
    let varies =
        |by: &[&str]| by.iter().all(|name| *name == "agent" || varying.iter().any(|it| it == name));
    let view = |(name, by): (_, &[&str])| {
        let (by, main) = (Some(by.iter().map(|it| (*it).into()).collect()), main.clone());
        (
            name,
            View { query: Query { by, across: None, metrics: Vec::new(), ..main.query }, ..main },
        )
    };
    breakdowns.into_iter().filter(|(_, by)| varies(by)).map(view).collect()
}

fn texts(data: &Dataset, correction: Option<Correction>) -> impl Iterator<Item = (String, String)> {
    let designs = data.studies.iter().filter_map(stored_design);
    let limits = Vec::from_iter(designs.map(|it| (it.limits.steps, it.limits.seconds)));
    let paragraph = methods(data, &limits, correction);
    let studies = data.studies.iter().map(
        |it| json!({"name": it.name, "lurelab": it.lurelab_version, "browser": it.browser_version}),
    );
    let agents = data.agents.iter().enumerate().map(|(at, it)| {
        json!({"name": it.name, "scripted": it.scripted, "settings": it.factors, "models": data.models(at)})
    });
    let versions = json!({
        "generator": format!("{MARK} {}", env!("CARGO_PKG_VERSION")),
        "studies": Vec::from_iter(studies),
        "agents": Vec::from_iter(agents),
    });
    let sources = data.studies.iter().enumerate().map(|(at, it)| match at {
        0 => ("study.yaml".into(), it.source.clone()),
        _ => (format!("study-{}-{}.yaml", at + 1, file_stem(&it.name)), it.source.clone()),
    });
    sources.chain([
        ("versions.json".into(), format!("{versions:#}\n")),
        ("methods.md".into(), format!("<!-- {MARK} -->\n\n{}\n", markdown_text(&paragraph))),
        ("methods.tex".into(), format!("% {MARK}.\n{}\n", tex_text(&paragraph))),
    ])
}

fn index(data: &Dataset, captions: &[String], warnings: &[String]) -> String {
    let warnings =
        String::from_iter(warnings.iter().map(|it| format!("- {}\n", markdown_text(it))));
    let warnings =
        if warnings.is_empty() { warnings } else { format!("## Warnings\n\n{warnings}\n") };
    format!(
        "<!-- {MARK} -->\n\n# {}\n\n\
         | Path | Holds |\n|---|---|\n\
         | `figures/` | Each figure as PDF, SVG and PNG, at its size in print |\n\
         | `tables/` | Its numbers as a LaTeX `booktabs` table, as Markdown and as CSV |\n\
         | `data/` | Episodes, their scores by pattern, their steps and any choices, as CSV and Parquet |\n\
         | `study.yaml` | The study as it last ran. Files that it names are not copied. |\n\
         | `versions.json` | The versions of Lurelab, the browser and the models |\n\
         | `methods.md`, `methods.tex` | A methods paragraph |\n\n\
         {warnings}## Captions\n\n{}\n",
        markdown_text(&data.name()),
        captions.join("\n\n"),
    )
}
