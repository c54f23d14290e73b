//! WebArena: its sites, its task files and its evaluators.

mod calls;
mod evaluation;
mod file;
mod judge;
mod log_in;
mod page;
mod python;
mod scoring;
mod selection;
mod shop;
mod sites;
mod tasks;
mod text;
mod urls;
mod written;

pub(crate) use evaluation::Evaluation;
pub(crate) use judge::Judge;
pub(crate) use log_in::{Account, confirm_login, log_in};
pub(crate) use page::LivePages;
pub(crate) use scoring::{Evidence, KnownPages};
pub use sites::site_placeholder;
pub(crate) use sites::{Site, site, sites};
pub(crate) use tasks::tasks;
pub use tasks::{SiteTasks, WebarenaReview};
