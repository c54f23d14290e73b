//! `schema`, `completions` and `manual`: what editors, shells and `man` need to know.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use lurelab_api::{Error, Result};

use crate::args::Args;
use crate::output::Page;

pub const SCHEMA_HELP: &str = "\
Examples:
  lurelab schema > study.schema.json

Then begin a study file with this line, which editors' YAML support reads:
  # yaml-language-server: $schema=study.schema.json";

pub const COMPLETIONS_HELP: &str = "\
Examples:
  lurelab completions bash > ~/.local/share/bash-completion/completions/lurelab
  lurelab completions fish > ~/.config/fish/completions/lurelab.fish";

pub fn schema() -> Result<()> {
    Page::verbatim(include_str!("../../../../data/study.schema.json").into()).print()
}

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "lurelab", &mut script);
    Page::verbatim(String::from_utf8(script).map_err(Error::other)?).print()
}

pub fn manual(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Args::command(), folder))
        .map_err(|cause| Error::other(format!("cannot write to {}: {cause}", folder.display())))
}
