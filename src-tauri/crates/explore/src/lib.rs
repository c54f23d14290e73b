//! Maps of sites: their states, the actions between them, and tests made from them.
//!
//! [`explore`] grows a [`SiteMap`] over episodes, each a walk from a fresh start. All else is
//! derived from the map.

mod brief;
mod compare;
mod drawing;
mod error;
mod formats;
mod guide;
mod identity;
mod layout;
mod map;
mod paths;
mod propose;
mod risk;
mod run;
mod step;
mod titles;
mod view;
mod walk;

pub use brief::{Brief, Cookies, Credentials};
pub use compare::{GoalSteps, MapComparison, StateChange, compare};
pub use drawing::draw;
pub use error::{ExploreError, Result};
pub use formats::{Output, restore};
pub use map::{MapEnding, MapSummary, Moment, SiteMap, TestCase};
pub use paths::{Goal, PathView, playwright_tests, suggest_tests, task_study};
pub use risk::Risk;
pub use run::{Exploration, Watcher, explore};
pub use titles::{TITLES_FILE, fine_tuning_lines};
pub use view::MapView;
