//! Choice experiments: from tables of products and nudges to trials, and from a trial to its choice.

mod chooser;
mod design;
mod nudges;
mod numbers;
mod pairs;
mod place;
mod plan;
mod prepare;
mod products;
mod reasons;
mod scrape;
mod sheet;
mod shop;
mod stall;
mod table;
mod trial;
mod trials;

pub(crate) use chooser::Chooser;
pub use chooser::ChooserConfig;
pub use design::*;
pub use nudges::shipped_personas;
pub(crate) use nudges::{is_negative, template_of};
pub use prepare::Preparation;
pub(crate) use products::{Catalogue, Product};
pub use reasons::{Judging, judge_reasons};
pub use scrape::{Scrape, scrape_products};
pub use shop::Shop;
pub(crate) use table::Table;
pub(crate) use trial::{NUDGE, Trial};
pub use trials::DesignSummary;
pub(crate) use trials::{design_tasks, prepare_choice};
