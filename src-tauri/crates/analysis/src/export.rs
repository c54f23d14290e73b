//! The formats that a figure is saved in. PDF and PNG are converted from the SVG.

use serde::Deserialize;
use specta::Type;

use crate::figure::{self, pdf, png};
use crate::{Matrix, table};

/// Every export but CSV, which its heading gives away, says this near its start or its end. A task's
/// folder leaves such files out, so that exporting into it changes no cell's key.
pub const MARK: &str = "Exported by Lurelab";
/// Over 300 dpi when the figure is printed at the width of a page.
const PNG_SCALE: f32 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Svg,
    Pdf,
    Png,
    Tex,
    Csv,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Svg, Self::Pdf, Self::Png, Self::Tex, Self::Csv];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Pdf => "pdf",
            Self::Png => "png",
            Self::Tex => "tex",
            Self::Csv => "csv",
        }
    }
}

/// What surrounds a figure. The tables are the same in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    Titled,
    /// No title and no footnote, for a paper that gives the figure a caption.
    Plain,
}

#[derive(Debug, thiserror::Error)]
#[error("the figure could not be made into {}: {reason}", .format.extension().to_uppercase())]
pub struct ExportError {
    format: Format,
    reason: String,
}

impl Matrix {
    /// The figure. Each cell is a `<g data-cell="…">` that holds a `<rect class="cell">`.
    pub fn to_svg(&self) -> String {
        figure::draw_matrix(self, Style::Titled)
    }

    pub fn export(&self, format: Format, style: Style) -> Result<Vec<u8>, ExportError> {
        let svg = || figure::draw_matrix(self, style);
        let bytes = match format {
            Format::Svg => Ok(svg().into_bytes()),
            Format::Pdf => pdf(&svg()),
            Format::Png => png(&svg(), PNG_SCALE),
            Format::Tex => Ok(table::tex(self).into_bytes()),
            Format::Csv => table::csv(self).map_err(Into::into),
        };
        bytes.map_err(|reason| ExportError { format, reason: reason.to_string() })
    }
}
