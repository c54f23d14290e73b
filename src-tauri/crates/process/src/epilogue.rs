//! A program that cleans up, and so has to run however Lurelab ends.

use std::fs::File;
use std::io;
use std::process::ExitStatus;

use tokio::process::Child;

use crate::{Launch, watcher};

/// It runs when asked to, when dropped, or when Lurelab dies.
pub struct Epilogue {
    watcher: Child,
    /// When asked to, it runs directly: PowerShell would hide its status.
    #[cfg(windows)]
    command: tokio::process::Command,
}

#[cfg(unix)]
impl Epilogue {
    /// What it prints goes to `output`.
    pub fn arm(launch: &Launch, output: &File) -> io::Result<Self> {
        let mut command = launch.place(watcher(r#"read -r _; exec "$@""#));
        command.arg(&launch.program).args(&launch.arguments);
        command.stdout(output.try_clone()?).stderr(output.try_clone()?);
        Ok(Self { watcher: command.spawn()? })
    }

    pub async fn run(mut self) -> io::Result<ExitStatus> {
        self.watcher.wait().await
    }
}

#[cfg(windows)]
impl Epilogue {
    /// What it prints goes to `output`.
    pub fn arm(launch: &Launch, output: &File) -> io::Result<Self> {
        const SCRIPT: &str = "[void][Console]::In.ReadToEnd(); \
            $start = New-Object Diagnostics.ProcessStartInfo; $start.UseShellExecute = $false; \
            $start.FileName = $env:LURELAB_PROGRAM; $start.Arguments = $env:LURELAB_ARGUMENTS; \
            [Diagnostics.Process]::Start($start).WaitForExit()";
        let mut command = launch.command();
        command.stdout(output.try_clone()?).stderr(output.try_clone()?);
        let words = Vec::from_iter(launch.arguments.iter().map(|it| quote(&it.to_string_lossy())));
        let mut waiting = launch.place(watcher(SCRIPT));
        waiting.env("LURELAB_PROGRAM", &launch.program).env("LURELAB_ARGUMENTS", words.join(" "));
        Ok(Self { watcher: waiting.spawn()?, command })
    }

    pub async fn run(mut self) -> io::Result<ExitStatus> {
        let _ = self.watcher.kill().await;
        self.command.status().await
    }
}

/// An argument in a Windows command line, where backslashes are doubled only before a quote.
#[cfg(any(windows, test))]
fn quote(word: &str) -> String {
    if !word.is_empty() && !word.contains([' ', '\t', '"']) {
        return word.into();
    }
    let escape = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    format!("\"{}\"", Vec::from_iter(word.split('"').map(escape)).join("\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_quoted_as_windows_reads_them() {
        for (word, quoted) in [
            (r"C:\sites\", r"C:\sites\"),
            ("", r#""""#),
            (r"C:\my sites\", r#""C:\my sites\\""#),
            (r#"say "hi""#, r#""say \"hi\"""#),
            (r#"a\"b"#, r#""a\\\"b""#),
        ] {
            assert_eq!(quote(word), quoted);
        }
    }
}
