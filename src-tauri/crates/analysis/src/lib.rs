//! Statistics, tables and figures, derived from episodes.
//!
//! Nothing here touches the store or a clock: the same data gives the same bytes.

mod cell;
mod comparison;
mod export;
mod factors;
mod figure;
mod matrix;
mod rate;
pub mod stats;
mod table;

pub use cell::{Cell, arm_name, counted};
pub use export::{ExportError, Format, Style};
pub use factors::Factors;
pub use matrix::{Group, Matrix, Row};
pub use rate::{Intervals, Rate};

/// What figures are drawn with, for filmstrips and videos to look like them.
pub mod drawing {
    pub use crate::export::MARK;
    pub use crate::figure::{Anchor, Canvas, Font, Paragraph, Rect, pdf, pixels, png};
}
