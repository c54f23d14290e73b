//! Skills: documented JavaScript functions over a small page API, which an agent calls as one action.
//!
//! A [`Library`] is a folder of them with their history, a [`Kit`] is what a library offers at one
//! moment, and a [`Belt`] lends a kit to one episode. Nothing here knows of studies or of learning.

mod belt;
mod engine;
mod kit;
mod library;
mod make;
mod python;
mod skill;
mod syntax;

pub use belt::{Belt, FALL_BACK, Retrieval, SkillOptions, Testing};
pub use kit::{Kit, Kitted};
pub use library::{
    Entry, Library, LibraryError, Origin, Provenance, Shelf, Standing, Test, TestOutcome, Version,
};
pub use make::{MadeSkill, make_skill};
pub use python::{PythonFunction, PythonLibrary, PythonParameter};
pub use skill::{Fault, Kind, Parameter, Skill, check_name};

/// How to write a skill, for a model or a person.
pub const MANUAL: &str = include_str!("../prompts/api.txt");
