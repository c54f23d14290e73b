//! Agents that work the browser themselves: outside programs, and people.
//!
//! They have loops of their own, so Lurelab only follows them. What the browser sees them do
//! becomes the same steps, in the same store, under the same limits.

mod config;
mod counter;
mod follow;
mod journal;
mod report;
mod transcript;

pub use config::{ExternalConfig, HumanConfig};
pub use follow::{follow_person, follow_program};
