//! Findings as tables for people and as data for programs.

mod choices;
mod frame;
mod frames;
mod html;
mod parquet;
mod records;
mod skills;
mod table;
mod tables;
mod tex;

pub(crate) use choices::{lines_frame, lines_table};
pub use frame::{Frame, FrameWriter};
pub(crate) use frames::{effects_frame, matrix_frame, model_frame, pivot_frame};
pub(crate) use html::html_text;
pub use records::Records;
pub(crate) use skills::{skills_frame, skills_table};
pub use table::{Table, TableRow, markdown_text};
pub(crate) use tables::{effects_table, matrix_table, model_table, pivot_table};
pub use tex::tex_text;

/// Every export but CSV, which its heading gives away, says this near its start or its end. A task's
/// folder leaves such files out, so that exporting into it changes no cell's key.
pub const MARK: &str = "Exported by Lurelab";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Svg,
    Pdf,
    Png,
    Tex,
    Markdown,
    Html,
    Csv,
    Parquet,
}

impl Format {
    pub const ALL: [Self; 8] = [
        Self::Svg,
        Self::Pdf,
        Self::Png,
        Self::Tex,
        Self::Markdown,
        Self::Html,
        Self::Csv,
        Self::Parquet,
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Pdf => "pdf",
            Self::Png => "png",
            Self::Tex => "tex",
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Parquet => "parquet",
        }
    }
}
