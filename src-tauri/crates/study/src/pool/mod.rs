//! Sites that a task names by a placeholder: where their instances come from, and who has each.
//!
//! An episode gets a [`Lease`] on an instance of each of its sites. One that keeps state is leased
//! to one episode at a time, and reset before the next.

mod command;
mod hosting;
mod instance;
mod leasing;
mod names;
mod probe;
mod supply;
mod validate;

pub(crate) use hosting::{Entrance, Hosting};
pub(crate) use leasing::{Lease, LeaseError, Pools};
pub use names::begins_with_placeholder;
pub(crate) use names::{Addresses, SiteNames, placeholder};
pub(crate) use probe::client_for;
pub use supply::{SiteSupply, asks_for_containers};
pub(crate) use validate::read_address;
