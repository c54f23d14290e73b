//! Study files, prompt folders, plans and the runner, through the crate's public interface.

mod bindings;
mod checks;
mod choice;
mod demo;
mod factors;
mod file;
mod guard;
mod library;
mod liteagent;
mod mistakes;
mod plan;
mod prompts;
mod resume;
mod runner;
mod support;
mod text;
mod ticks;
mod vary;
mod webarena;
