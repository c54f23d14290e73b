//! A study's results: the report, and figures to show or to save.

use std::path::Path;
use std::str::FromStr;

use lurelab_analysis::{Format, Matrix, Style};
use lurelab_study::unknown_name;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::exporting::{extension_of, write_export};
use crate::{Error, Result, Workspace};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FigureKind {
    Matrix,
}

impl FromStr for FigureKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        const KINDS: [(&str, FigureKind); 1] = [("matrix", FigureKind::Matrix)];
        let found = KINDS.iter().find(|(known, _)| *known == name).map(|(_, kind)| *kind);
        found.ok_or_else(|| {
            Error::bad_input(unknown_name("kind of figure", name, &KINDS.map(|(known, _)| known)))
        })
    }
}

/// The format that a file's extension asks for.
pub fn format_of(path: &Path) -> Result<Format> {
    let known = Format::ALL.map(Format::extension);
    let given = extension_of(path, &known)?;
    Ok(Format::ALL.into_iter().find(|it| it.extension() == given).expect("it is a known one"))
}

impl Workspace {
    /// The matrix of the study as it was last run. Episodes of its earlier definitions are left out.
    pub fn report(&self, study: &str) -> Result<Matrix> {
        let (record, store) = (self.study_record(study)?, self.store_to_read()?);
        Ok(Matrix::new(&record, &store.cells(study)?, &store.episodes(study)?))
    }

    /// The very SVG that [`export_figure`](Self::export_figure) writes with a title.
    pub fn figure_svg(&self, study: &str, kind: FigureKind) -> Result<String> {
        match kind {
            FigureKind::Matrix => Ok(self.report(study)?.to_svg()),
        }
    }

    /// Writes the figure in the format of the path's extension, creating folders as needed.
    pub fn export_figure(
        &self,
        study: &str,
        kind: FigureKind,
        style: Style,
        path: &Path,
    ) -> Result<()> {
        let format = format_of(path)?;
        let bytes = match kind {
            FigureKind::Matrix => {
                self.report(study)?.export(format, style).map_err(Error::other)?
            }
        };
        write_export(path, &bytes)
    }
}
