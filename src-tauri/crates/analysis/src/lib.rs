//! Statistics, tables and figures, derived from episodes.
//!
//! A [`Dataset`] holds the results of studies, and an [`Analysis`] answers one [`View`] of them.
//! Nothing here touches the store or a clock: the same data gives the same bytes.

mod analysis;
mod choice;
mod data;
mod defaults;
mod error;
mod figure;
mod findings;
mod methods;
mod output;
mod rate;
pub mod stats;
mod view;
mod wording;

pub use analysis::{Analysis, Mark};
pub use data::{Dataset, FactorInfo, Metric, MetricInfo, StudyResults};
pub use defaults::summary_view;
pub use error::AnalysisError;
pub use findings::{Cell, EditTally, Factors, Group, Matrix, Row};
pub use methods::methods;
pub use output::{
    Format, Frame, FrameWriter, MARK, Records, Table, TableRow, markdown_text, tex_text,
};
pub use rate::{Intervals, Rate};
pub use view::{FigureKind, Look, Palette, Query, View};
pub use wording::{Labels, arm_name, counted};

/// What figures are drawn with, for filmstrips and videos to look like them.
pub mod drawing {
    pub use crate::figure::{
        Anchor, Canvas, Font, Paragraph, Rect, fonts_in_base64, pdf, pixels, png,
    };
    pub use crate::output::MARK;
}
