//! A pool's commands. Each is a program with its arguments, and no shell reads any of it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::LazyLock;
use std::time::Duration;

use lurelab_process::{Epilogue, Launch, search_path};
use regex::{Captures, Regex};
use tokio::process::Child;
use tokio::time::{Instant, timeout, timeout_at};

use crate::error::shorten;

const STOP_LIMIT: Duration = Duration::from_secs(120);

/// Where a command runs, and what each `{name}` in it stands for.
pub(super) struct Setting {
    pub folder: PathBuf,
    pub values: Vec<(&'static str, String)>,
}

pub(super) fn find_program(name: &str, folder: &Path) -> Result<PathBuf, String> {
    which::which_in(name, search_path(), folder).map_err(|_| {
        let apart = "; give the program and each argument apart, as in [sh, reset.sh]";
        let advice = if name.contains(' ') { apart } else { "" };
        format!("found no program `{}`{advice}", shorten(name))
    })
}

impl Setting {
    pub fn launch(&self, words: &[String]) -> Result<Launch, String> {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\{(\w+)\}").expect("a valid regex"));
        let value = |found: &Captures| {
            let known = self.values.iter().find(|(name, _)| *name == &found[1]);
            known.map_or(&found[0], |(_, value)| value).to_owned()
        };
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        Ok(Launch {
            program: find_program(program, &self.folder)?,
            arguments: arguments.iter().map(|it| (*NAME.replace_all(it, value)).into()).collect(),
            folder: self.folder.clone(),
            ..Launch::default()
        })
    }

    /// `key` is what the command is called in errors.
    pub async fn run(&self, key: &str, words: &[String], deadline: Instant) -> Result<(), String> {
        let (mut child, output) = spawn(&self.launch(words)?).map_err(|it| unstarted(key, &it))?;
        match timeout_at(deadline, child.wait()).await {
            Ok(status) => outcome(key, status, &output),
            Err(_) => Err(format!("`{key}` did not end within `ready_seconds`{}", said(&output))),
        }
    }
}

/// The output goes to a file, since a server that the command leaves behind would hold a pipe open.
fn spawn(launch: &Launch) -> io::Result<(Child, File)> {
    let (mut command, output) = (launch.command(), tempfile::tempfile()?);
    command.stdout(output.try_clone()?).stderr(output.try_clone()?).kill_on_drop(true);
    Ok((command.spawn()?, output))
}

pub(super) fn unstarted(key: &str, error: &io::Error) -> String {
    format!("`{key}` could not be run: {error}")
}

fn outcome(key: &str, status: io::Result<ExitStatus>, output: &File) -> Result<(), String> {
    match status.map_err(|error| unstarted(key, &error))? {
        status if status.success() => Ok(()),
        status => Err(format!("`{key}` failed ({status}){}", said(output))),
    }
}

/// The end of what a command printed, to follow a sentence.
pub(super) fn said(mut output: &File) -> String {
    const KEPT: u64 = 400;
    let mut bytes = Vec::new();
    let length = output.metadata().map_or(0, |it| it.len());
    let _ = output.seek(SeekFrom::Start(length.saturating_sub(KEPT)));
    let _ = output.take(KEPT).read_to_end(&mut bytes);
    let text = Vec::from_iter(String::from_utf8_lossy(&bytes).split_whitespace()).join(" ");
    if text.is_empty() { text } else { format!(": {text}") }
}

/// A `stop` command that runs when asked to, when dropped, or when Lurelab dies.
pub(super) struct Removal(Epilogue, File);

impl Removal {
    pub fn arm(launch: &Launch) -> io::Result<Self> {
        let output = tempfile::tempfile()?;
        Ok(Self(Epilogue::arm(launch, &output)?, output))
    }

    pub async fn run(self) -> Result<(), String> {
        match timeout(STOP_LIMIT, self.0.run()).await {
            Ok(status) => outcome("stop", status, &self.1),
            Err(_) => Err(format!("`stop` did not end within {} s", STOP_LIMIT.as_secs())),
        }
    }
}
