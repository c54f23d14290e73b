//! How a program is started.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Stdio;

use tokio::process::Command;

/// A program with its arguments, its folder and its environment.
#[derive(Clone, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// On Windows the arguments are then not quoted, since `cmd` reads its line by its own rules.
    pub verbatim: bool,
    pub folder: PathBuf,
    /// What it does not inherit from Lurelab's environment,
    pub withheld: Vec<OsString>,
    /// and what it gets besides.
    pub variables: Vec<(String, OsString)>,
}

impl Launch {
    /// The program alone: what it starts may outlive it, and Lurelab too.
    pub fn command(&self) -> Command {
        let mut command = self.place(detached(&self.program));
        #[cfg(windows)]
        if self.verbatim {
            for argument in &self.arguments {
                command.raw_arg(argument);
            }
            return command;
        }
        command.args(&self.arguments);
        command
    }

    /// Gives a command this folder and this environment.
    pub(crate) fn place(&self, mut command: Command) -> Command {
        for name in &self.withheld {
            command.env_remove(name);
        }
        command.envs(self.variables.iter().cloned()).current_dir(&self.folder);
        command
    }
}

/// In a process group of its own, so that Ctrl-C reaches Lurelab alone and it can stop in order.
/// It has no input, and opens no console window.
pub fn detached(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    if cfg!(target_os = "macos") {
        command.envs(crate::search_path().map(|path| ("PATH", path)));
    }
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    command.creation_flags(crate::job::DETACHED);
    command
}

/// A script for `sh`, or on Windows for PowerShell, that outlives Lurelab. Its input is a pipe,
/// which closes when the child is waited for or dropped, and when Lurelab dies.
pub fn watcher(script: &str) -> Command {
    let mut command = detached(if cfg!(windows) { "powershell" } else { "/bin/sh" });
    if cfg!(windows) {
        command.args(["-NoProfile", "-NonInteractive", "-Command", script]);
    } else {
        command.args(["-c", &format!("trap '' HUP INT TERM; {script}"), "lurelab"]);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}
