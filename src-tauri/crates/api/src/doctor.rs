//! What is installed, what is missing, and how to get it.

use std::path::PathBuf;

use lurelab_browser::{Browser, BrowserError, LaunchOptions, SessionOptions, find_chromium};
use serde::Serialize;
use specta::Type;

use crate::{Result, Settings, Workspace};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Finding {
    pub subject: String,
    pub state: FindingState,
    /// What was found; for a problem, also what to do about it.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FindingState {
    Ready,
    /// Not there, and studies run without it.
    Absent,
    /// No study can run until it is mended.
    Problem,
}

impl Workspace {
    /// Starts the browser to see that it works. Creates no workspace.
    pub async fn doctor(&self) -> Vec<Finding> {
        let settings = Settings::load();
        let configured = settings.clone().unwrap_or_default().chromium.map(PathBuf::from);
        let browser = try_browser(configured).await.map(|it| (FindingState::Ready, it));
        vec![
            finding("Browser", browser),
            finding("Workspace", self.describe()),
            finding("Settings", settings.map(|_| describe_settings())),
            self.describe_keys(),
            finding("Sandbox", Ok::<_, String>(describe_sandbox().await)),
            finding("Video", Ok::<_, String>(describe_ffmpeg())),
        ]
    }

    /// Scripted and local agents need no key, so nothing here is a problem for every study.
    fn describe_keys(&self) -> Finding {
        let (keys, mut lines) = match self.keys() {
            Ok(keys) => (keys, Vec::new()),
            // The workspace's own finding gives the cause.
            Err(_) if self.studies().is_err() => {
                (Vec::new(), vec!["not looked for, since the workspace cannot be read".into()])
            }
            Err(error) => (Vec::new(), vec![error.message]),
        };
        let found: Vec<_> = keys.iter().filter(|key| key.source.is_some()).collect();
        lines.extend(found.iter().map(|key| format!("{} in {}", key.variable, key.place)));
        if lines.is_empty() {
            lines.push("none found; only hosted models need one".into());
        }
        match keys.iter().find_map(|key| key.keyring_problem.as_ref()) {
            Some(problem) => lines.push(format!("{problem}: use the environment or a .env file")),
            None if found.is_empty() => lines.push("`lurelab key set NAME` saves one".into()),
            None => {}
        }
        let state = if found.is_empty() { FindingState::Absent } else { FindingState::Ready };
        Finding { subject: "Keys".into(), state, detail: lines.join("\n") }
    }

    fn describe(&self) -> Result<(FindingState, String)> {
        let (dir, studies) = (self.dir().display(), self.studies()?.len());
        Ok(match studies {
            _ if !self.exists() => {
                (FindingState::Absent, format!("{dir} (the first run creates it)"))
            }
            1 => (FindingState::Ready, format!("{dir} (1 study)")),
            _ => (FindingState::Ready, format!("{dir} ({studies} studies)")),
        })
    }
}

fn finding(subject: &str, found: Result<(FindingState, String), impl ToString>) -> Finding {
    let (state, detail) = found.unwrap_or_else(|error| (FindingState::Problem, error.to_string()));
    Finding { subject: subject.into(), state, detail }
}

async fn try_browser(executable: Option<PathBuf>) -> Result<String, BrowserError> {
    let path = find_chromium(executable.as_deref(), false)?;
    let browser = Browser::launch(LaunchOptions { executable, ..LaunchOptions::default() }).await?;
    let opened = browser.open(SessionOptions::default()).await.map(drop);
    let version = browser.version();
    browser.close().await;
    opened.map(|()| format!("{version} at {}", path.display()))
}

async fn describe_sandbox() -> (FindingState, String) {
    match lurelab_build::find_sandbox().await {
        Ok(()) => (FindingState::Ready, "bubblewrap".into()),
        Err(why) => (
            FindingState::Absent,
            format!("{why}\neach command of an agent that builds will wait for your approval"),
        ),
    }
}

fn describe_ffmpeg() -> (FindingState, String) {
    match lurelab_media::find_ffmpeg() {
        Ok(path) => (FindingState::Ready, path.display().to_string()),
        Err(error) => (FindingState::Absent, error.to_string()),
    }
}

fn describe_settings() -> (FindingState, String) {
    match Settings::path() {
        Some(path) if path.exists() => (FindingState::Ready, path.display().to_string()),
        Some(path) => (FindingState::Absent, format!("{} (the defaults apply)", path.display())),
        None => (FindingState::Absent, "the defaults apply".into()),
    }
}
