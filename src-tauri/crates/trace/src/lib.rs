//! The record of episodes: types, SQLite store, blobs and live events.
//!
//! This is the only crate that knows SQL, and it knows nothing of browsers, models or sites.
//! Start at [`Workspace`].

mod action;
mod annotation;
mod cell_result;
mod check;
mod describe;
mod episode;
mod error;
mod factors;
mod files;
mod guard;
mod log;
mod mask;
mod query;
mod recording;
mod skill;
mod step;
mod store;
mod study;
mod text;
mod trial;
mod work;

pub use action::*;
pub use annotation::*;
pub use cell_result::*;
pub use check::*;
pub use episode::*;
pub use error::*;
pub use factors::*;
pub use files::{is_device_name, open_lock};
pub use guard::*;
pub use log::*;
pub use mask::{Mask, Passwords, protect_key, protect_variable, secret_variables};
pub use query::*;
pub use recording::*;
pub use skill::*;
pub use step::*;
pub use store::{
    Changes, Checkup, FORMAT_VERSION, Freed, HttpReply, MapEntry, Merged, Problem, Rescored, Run,
    RunInfo, Workspace, search_terms,
};
pub use study::*;
pub use text::{decode_text, write_text};
pub use trial::*;
pub use work::*;

/// Unix time in milliseconds, the clock of every record.
pub fn now_ms() -> f64 {
    let since_epoch = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_epoch.as_micros() as f64 / 1000.0
}
