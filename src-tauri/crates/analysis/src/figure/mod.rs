//! Figures, drawn as SVG.

mod axis;
mod canvas;
mod choices;
mod colours;
mod convert;
mod fonts;
mod forests;
mod grid;
mod matrix;
mod page;
mod pivots;
mod plot;
mod scatter;
mod shapes;
mod text;

pub use canvas::{Anchor, Canvas, Rect};
pub(crate) use choices::draw_lines;
pub use convert::{pdf, pixels, png};
pub use fonts::fonts_in_base64;
pub(crate) use fonts::missing_letters;
pub(crate) use forests::{draw_effects, draw_model, draw_skills};
pub(crate) use matrix::draw_matrix;
pub(crate) use pivots::{draw_bars, draw_heatmap, draw_outcomes};
pub(crate) use scatter::draw_scatter;
pub use text::{Font, Paragraph};
