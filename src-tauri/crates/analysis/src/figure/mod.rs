//! Figures, drawn as SVG.

mod canvas;
mod convert;
mod fonts;
mod matrix;
mod text;

pub use canvas::{Anchor, Canvas, Rect};
pub use convert::{pdf, pixels, png};
pub(crate) use matrix::draw_matrix;
pub use text::{Font, Paragraph};
