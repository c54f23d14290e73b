//! Other programs: finding them, starting them, and ending them however Lurelab ends.
//!
//! Lurelab may be killed outright, so nothing here counts on a destructor. Cleaning up is left to
//! a shell that waits for a pipe to close, or on Windows to a job object.

mod epilogue;
#[cfg(windows)]
mod job;
mod launch;
mod search;
mod tree;

pub use epilogue::Epilogue;
#[cfg(windows)]
pub use job::Job;
pub use launch::{Launch, detached, watcher};
pub use search::{find_program, search_path};
pub use tree::ProcessTree;
