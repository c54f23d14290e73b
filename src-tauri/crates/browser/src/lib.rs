//! Chromium: launch, observe, act, record.
//!
//! A [`Browser`] is one Chromium process, and a [`Session`] one episode's context in it. This is the
//! only crate that speaks the DevTools protocol. The scripts that it puts into pages are in `page/`.

mod browser;
mod budget;
mod cdp;
mod edit;
mod error;
mod freezer;
mod hosts;
mod keys;
mod locate;
mod login;
mod manners;
mod marks;
mod observation;
mod options;
mod process;
mod session;
mod structure;
mod url_pattern;

pub use browser::Browser;
pub use budget::estimate_tokens;
pub use edit::{Change, Editing, PageEdit, check_function, check_json_path};
pub use error::{BrowserError, Result};
pub use freezer::Freezer;
pub use hosts::is_own_host;
pub use locate::find_chromium;
pub use login::{Cookie, OriginStorage, SignIn, StorageEntry, StorageState};
pub use manners::{Manners, RealSites};
pub use observation::*;
pub use options::*;
pub use session::outside::{Brief, Gate, Look, Panel, PanelChoice, Sighting, Takeover, Watch};
pub use session::{Direct, Picked, Press, Selector, Session};
pub use structure::{Control, INVALID_FIELD, Layer, Structure};
pub use url_pattern::{ALIAS_HOST, UrlPattern};
