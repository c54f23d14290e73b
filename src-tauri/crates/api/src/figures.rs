//! The results of studies: the report, and figures to show or to save.

use std::path::Path;

use lurelab_analysis::{
    Analysis, Dataset, FactorInfo, Format, Labels, Mark, Matrix, Metric, MetricInfo, Query,
    StudyResults, Table, View,
};
use serde::Serialize;
use specta::Type;

use crate::exporting::{extension_of, write_export};
use crate::{Error, Result, Workspace};

/// The window's table stops here. A saved one has all its rows.
const MOST_ROWS_SHOWN: usize = 2000;

/// A view, and what else could be asked of its studies.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Shown {
    pub factors: Vec<FactorInfo>,
    pub metrics: Vec<MetricInfo>,
    /// Whether the kinds of figure that are about choices apply.
    pub has_trials: bool,
    /// Whether an agent runs both with skills and without.
    pub compares_skills: bool,
    pub has_published_cases: bool,
    /// The view's, with its defaults filled in as far as it makes sense.
    pub query: Query,
    /// The very one that is exported.
    pub svg: Option<String>,
    pub labels: Vec<Labels>,
    pub table: Option<Table>,
    pub warnings: Vec<String>,
    /// Why the figure is missing, and perhaps the table too.
    pub mistake: Option<String>,
}

/// The format that a file's extension asks for.
pub fn format_of(path: &Path) -> Result<Format> {
    format_among(path, &Format::ALL)
}

pub(crate) fn format_among(path: &Path, formats: &[Format]) -> Result<Format> {
    let given = extension_of(path, &Vec::from_iter(formats.iter().map(|it| it.extension())))?;
    Ok(*formats.iter().find(|it| it.extension() == given).expect("it is a known one"))
}

/// Writes the figure, its table or its data, as the path's extension says, creating folders as needed.
pub fn save_figure(analysis: &Analysis, path: &Path) -> Result<()> {
    write_export(path, &analysis.export(format_of(path)?)?)
}

impl Workspace {
    /// The studies as they were last run. Episodes of their earlier definitions are left out.
    pub fn dataset<S: AsRef<str>>(&self, studies: &[S]) -> Result<Dataset> {
        let read = |name: &S| {
            let record = self.study_record(name.as_ref())?;
            Ok(StudyResults { cells: self.store_to_read()?.results(&record.name)?, record })
        };
        let classes = crate::patterns().into_iter().map(|it| (it.id, it.class)).collect();
        Ok(Dataset::new(studies.iter().map(read).collect::<Result<_>>()?, classes)?)
    }

    pub fn report(&self, study: &str) -> Result<Matrix> {
        Ok(Matrix::new(&self.dataset(&[study])?))
    }

    pub fn show_view(&self, studies: &[String], view: &View) -> Result<Shown> {
        let data = self.dataset(studies)?;
        let (factors, metrics) = match view.kind.is_of_choices() {
            true => data.choice_options(),
            false => (data.factors(), Metric::offered(data.has_patterns())),
        };
        let mut shown = Shown {
            factors,
            metrics,
            has_trials: data.has_trials(),
            has_published_cases: data.has_published_cases(),
            compares_skills: data.compares_skills(),
            query: view.query.clone(),
            svg: None,
            labels: Vec::new(),
            table: None,
            warnings: Vec::new(),
            mistake: None,
        };
        let drawn = Analysis::new(&data, view).and_then(|analysis| {
            let mut table = analysis.table();
            if table.rows.len() > MOST_ROWS_SHOWN {
                let rest = table.rows.split_off(MOST_ROWS_SHOWN).len();
                table.notes.insert(0, format!("Export the table for its other {rest} rows."));
            }
            (shown.query, shown.table) = (analysis.query(), Some(table));
            shown.warnings.clone_from(&analysis.warnings);
            analysis.labelled_svg()
        });
        match drawn {
            Ok((svg, labels)) => (shown.svg, shown.labels) = (Some(svg), labels),
            Err(error) => shown.mistake = Some(Error::from(error).message),
        }
        Ok(shown)
    }

    /// The episodes behind the figure's `data-cell`. None if it has no such mark.
    pub fn mark(&self, studies: &[String], view: &View, id: &str) -> Result<Option<Mark>> {
        let data = self.dataset(studies)?;
        Ok(Analysis::new(&data, view).ok().and_then(|analysis| analysis.mark(id)))
    }

    pub fn export_figure<S: AsRef<str>>(
        &self,
        studies: &[S],
        view: &View,
        path: &Path,
    ) -> Result<()> {
        save_figure(&Analysis::new(&self.dataset(studies)?, view)?, path)
    }
}
