//! Growing a library of skills: proposing tasks, attempting and judging them, writing skills from
//! what worked, testing those on new arguments, and mending them.
//!
//! All of it is episodes of one study, the writing and the judging included, so that each model
//! call can be read and counts toward one budget.

mod brief;
mod compare;
mod desk;
mod error;
mod exploring;
mod port;
mod progress;
mod propose;
mod run;
mod schedule;
mod testing;
mod transcript;
mod writing;

pub use brief::{Brief, Seeds, Site};
pub use compare::comparison_study;
pub use error::{LearnError, Result};
pub use port::{Porting, port};
pub use progress::{Ending, Iteration, IterationStep, Learning, Outcome, Watcher};
pub use run::{Job, Lesson, Practice, learn};
pub use schedule::Schedule;
