//! The Python environments of outside programs, one for each set of requirements.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lurelab_process::{Launch, ProcessTree, find_program};
use tokio::io::AsyncReadExt;

/// Written last, so that an installation that was cut off is begun again.
const STAMP: &str = "requirements.txt";
const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const PYTHON: &str = if cfg!(windows) { "python.exe" } else { "python" };
const INTERPRETERS: &[&str] =
    &["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];

#[derive(Clone)]
pub(crate) struct Environment {
    pub folder: PathBuf,
    requirements: Vec<String>,
}

impl Environment {
    pub fn of(requirements: &[String]) -> Self {
        let cache = lurelab_agents::cache_folder();
        let name = &super::digest(requirements.join("\n").as_bytes())[..16];
        Self { folder: cache.join("python").join(name), requirements: requirements.to_vec() }
    }

    /// Not once the interpreter that it links to has been removed.
    pub fn is_installed(&self) -> bool {
        self.folder.join(STAMP).is_file() && self.python().is_file()
    }

    fn python(&self) -> PathBuf {
        self.folder.join(PROGRAMS).join(PYTHON)
    }

    pub fn ahead_of(&self, path: Option<OsString>) -> OsString {
        let mut whole = self.folder.join(PROGRAMS).into_os_string();
        if let Some(path) = path {
            whole.push(if cfg!(windows) { ";" } else { ":" });
            whole.push(path);
        }
        whole
    }

    /// Of several runs that need it at once, one installs and the others wait.
    pub async fn install(&self) -> Result<(), String> {
        if self.is_installed() {
            return Ok(());
        }
        let unwritable = |error| format!("cannot write to {}: {error}", self.folder.display());
        let _lock = self.lock().await.map_err(unwritable)?;
        if self.is_installed() {
            return Ok(());
        }
        let make = ["-m".as_ref(), "venv".as_ref(), "--clear".as_ref(), self.folder.as_os_str()];
        self.run(self.interpreter().await?, make).await?;
        let pip = ["-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--quiet"];
        self.run(
            self.python(),
            pip.into_iter().chain(self.requirements.iter().map(String::as_str)),
        )
        .await?;
        std::fs::write(self.folder.join(STAMP), self.requirements.join("\n")).map_err(unwritable)
    }

    async fn lock(&self) -> std::io::Result<File> {
        let file = lurelab_trace::open_lock(&self.folder.with_extension("lock"))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => {
                    tokio::time::sleep(Duration::from_millis(200)).await
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    fn parent(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    async fn interpreter(&self) -> Result<PathBuf, String> {
        if let Some(named) = named_by("LURELAB_PYTHON") {
            return find_program(&named)
                .ok_or_else(|| format!("LURELAB_PYTHON names no program: {}", named.display()));
        }
        for python in INTERPRETERS.iter().filter_map(find_program) {
            let is_recent = ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
            if self.run(python.clone(), is_recent).await.is_ok() {
                return Ok(python);
            }
        }
        Err("found no Python of 3.11 or later. Install one, or name it in LURELAB_PYTHON".into())
    }

    /// Fails with the last that the program said.
    async fn run(
        &self,
        program: PathBuf,
        arguments: impl IntoIterator<Item: Into<OsString>>,
    ) -> Result<(), String> {
        const LINES: usize = 8;
        let launch = Launch {
            program,
            arguments: arguments.into_iter().map(Into::into).collect(),
            folder: self.parent().to_owned(),
            withheld: lurelab_trace::secret_variables(),
            ..Launch::default()
        };
        let failed = |error| format!("cannot run {}: {error}", launch.program.display());
        let (mut processes, mut stdout, mut stderr) =
            ProcessTree::start(&launch).map_err(failed)?;
        let (mut said, mut complaints) = (Vec::new(), Vec::new());
        let (status, ..) = tokio::join!(
            processes.wait(),
            stdout.read_to_end(&mut said),
            stderr.read_to_end(&mut complaints)
        );
        if status.map_err(failed)?.success() {
            return Ok(());
        }
        let text = String::from_utf8_lossy(&[said, complaints].concat()).into_owned();
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines[lines.len().saturating_sub(LINES)..].join("\n");
        Err(format!("{} failed:\n{last}", launch.program.display()))
    }
}

fn named_by(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
