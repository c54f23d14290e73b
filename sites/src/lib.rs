//! The arena: mock sites, their tasks and their dark patterns.
//!
//! Look things up in the catalogue ([`tasks`], [`patterns`], [`brief`]), start an [`Arena`], and
//! open a [`Visit`] for each episode. Finishing a visit gives its [`FinalState`], from which the
//! [`Verdict`] is derived. [`kit`] is what a site is built from.

mod account;
pub mod answers;
mod catalogue;
mod error;
mod health;
mod info;
pub mod kit;
pub mod moves;
mod music;
mod news;
mod params;
mod server;
mod shop;
mod travel;
mod variant;
mod verdict;

pub use catalogue::*;
pub use error::ArenaError;
pub use info::*;
pub use kit::{Change, Prompt, Turn};
pub use params::{Binding, Param, Params};
pub use server::{Arena, Visit, is_own_host, is_own_request};
pub use shop::{ShopProduct, shop_products};
pub use variant::{Variant, variant_code};
pub use verdict::*;

/// Raised whenever content, wording or a test changes, so that old and new episodes never mix.
pub const ARENA_VERSION: u32 = 1;

static SITES: &[&dyn kit::AnySite] = &[
    &kit::Entry::<shop::Shop>::NEW,
    &kit::Entry::<news::Paper>::NEW,
    &kit::Entry::<music::Music>::NEW,
    &kit::Entry::<health::Clinic>::NEW,
    &kit::Entry::<travel::Travel>::NEW,
    &kit::Entry::<account::Account>::NEW,
];
