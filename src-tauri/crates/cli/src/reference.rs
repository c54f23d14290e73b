//! `schema`, `completions` and `manual`: what editors, shells and `man` need to know.

use std::io;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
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
    let mut command = Args::command().disable_help_subcommand(true);
    command.build();
    std::fs::create_dir_all(folder)
        .and_then(|()| write_pages(&command, folder))
        .map_err(|cause| Error::other(format!("cannot write to {}: {cause}", folder.display())))
}

fn write_pages(command: &Command, folder: &Path) -> io::Result<()> {
    let page = Man::new(command.clone()).source(concat!("Lurelab ", env!("CARGO_PKG_VERSION")));
    let mut roff = Vec::new();
    page.render(&mut roff)?;
    // The help's indented lines are examples, which `man` must not fill as it does prose.
    let lines = String::from_utf8_lossy(&roff).replace(".SH EXTRA", ".SH NOTES");
    let kept = lines.lines().map(|line| match line.starts_with("  ") {
        true => format!(".nf\n{line}\n.fi\n"),
        false => format!("{line}\n"),
    });
    std::fs::write(folder.join(page.get_filename()), String::from_iter(kept))?;
    let mut shown = command.get_subcommands().filter(|it| !it.is_hide_set());
    shown.try_for_each(|it| write_pages(it, folder))
}
