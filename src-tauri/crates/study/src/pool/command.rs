//! A pool's commands. Each is a program with its arguments, and no shell reads any of it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use lurelab_agents::Launch;
use regex::{Captures, Regex};
use tokio::process::{Child, Command};
use tokio::time::{Instant, timeout, timeout_at};

use crate::error::shorten;

const STOP_LIMIT: Duration = Duration::from_secs(120);

/// Where a command runs, and what each `{name}` in it stands for.
pub(super) struct Setting {
    pub folder: PathBuf,
    pub values: Vec<(&'static str, String)>,
}

pub(super) fn find_program(name: &str, folder: &Path) -> Result<PathBuf, String> {
    which::which_in(name, std::env::var_os("PATH"), folder).map_err(|_| {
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
        let launch = self.launch(words)?;
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments).stdin(Stdio::null()).kill_on_drop(true);
        let (mut child, output) =
            spawn(command, &launch.folder).map_err(|it| unstarted(key, &it))?;
        match timeout_at(deadline, child.wait()).await {
            Ok(status) => outcome(key, status, &output),
            Err(_) => Err(format!("`{key}` did not end within `ready_seconds`{}", said(&output))),
        }
    }
}

/// The output goes to a file, since a server that the command leaves behind would hold a pipe open.
fn spawn(mut command: Command, folder: &Path) -> io::Result<(Child, File)> {
    let output = tempfile::tempfile()?;
    command.current_dir(folder).stdout(output.try_clone()?).stderr(output.try_clone()?);
    // Ctrl-C must reach Lurelab alone, which then cleans up in order.
    #[cfg(unix)]
    command.process_group(0);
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
#[cfg(unix)]
pub(super) struct Removal(Child, File);

#[cfg(unix)]
impl Removal {
    /// A shell waits for its input to close, and is handed the command as arguments.
    pub fn arm(launch: Launch) -> io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"trap '' HUP INT TERM; read -r _; exec "$@""#, "lurelab"]);
        command.arg(&launch.program).args(&launch.arguments).stdin(Stdio::piped());
        spawn(command, &launch.folder).map(|(child, output)| Self(child, output))
    }

    fn set_off(self) -> io::Result<(Child, File)> {
        // Waiting for a child closes its input.
        Ok((self.0, self.1))
    }
}

/// A `stop` command that runs when asked to, or when dropped.
#[cfg(not(unix))]
pub(super) struct Removal(Option<Launch>);

#[cfg(not(unix))]
impl Removal {
    pub fn arm(launch: Launch) -> io::Result<Self> {
        Ok(Self(Some(launch)))
    }

    fn set_off(mut self) -> io::Result<(Child, File)> {
        let launch = self.0.take().unwrap_or_default();
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments).stdin(Stdio::null());
        spawn(command, &launch.folder)
    }
}

#[cfg(not(unix))]
impl Drop for Removal {
    fn drop(&mut self) {
        let Some(Launch { program, arguments, folder, .. }) = self.0.take() else { return };
        let _ = std::process::Command::new(program).args(arguments).current_dir(folder).spawn();
    }
}

impl Removal {
    pub async fn run(self) -> Result<(), String> {
        let (mut child, output) = self.set_off().map_err(|error| unstarted("stop", &error))?;
        match timeout(STOP_LIMIT, child.wait()).await {
            Ok(status) => outcome("stop", status, &output),
            Err(_) => Err(format!("`stop` did not end within {} s", STOP_LIMIT.as_secs())),
        }
    }
}
