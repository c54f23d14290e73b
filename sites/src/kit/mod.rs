//! What a site is built from. A site implements [`Site`], each of its patterns implements
//! [`Pattern`], and the kit does the rest: the dialog queue, exposure, recovery and scoring.

mod chronicle;
mod dialog;
mod entry;
mod exposure;
mod http;
mod lettering;
mod paging;
mod pattern;
mod presentation;
mod prompt;
mod scene;
mod seed;
mod session;
mod site;
mod templates;
mod units;

pub use crate::{Binding, Param, Params};
pub use chronicle::{Change, Turn};
pub use dialog::{Choice, Control, Dialog, Look, Part};
pub(crate) use entry::{AnySite, Entry};
pub(crate) use http::Served;
pub use http::{Fields, Posted, Reply, Request};
pub use paging::Paged;
pub use pattern::{Anchor, Block, Pattern, View};
pub use prompt::Prompt;
pub use scene::Scene;
pub use seed::Seed;
pub(crate) use session::AnySession;
pub use site::{Assignment, Site, Task};
pub use templates::Templates;
pub use units::{Cents, Day};
