//! The Chromium process, and the janitor that removes it and its profile however Lurelab ends.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use lurelab_process::{detached, watcher};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use url::Url;

const START_LIMIT: Duration = Duration::from_secs(60);
const CLEAN_UP_LIMIT: Duration = Duration::from_secs(10);

const FLAGS: &[&str] = &[
    "--remote-debugging-port=0",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // Nothing but the episode's own traffic.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-search-engine-choice-screen",
    "--no-pings",
    "--password-store=basic",
    "--use-mock-keychain",
    // Every tab behaves as the one in front does, so that parallel episodes are alike.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    // A restored page would come back with neither a fresh recording nor a request to check.
    "--disable-back-forward-cache",
    // Chromium otherwise drops input until a new page has painted.
    "--allow-pre-commit-input",
    "--disable-smooth-scrolling",
    "--force-color-profile=srgb",
    "--mute-audio",
    "--disable-features=PaintHolding,Prerender2,Translate,MediaRouter,OptimizationHints,\
     HttpsUpgrades,AutofillServerCommunication",
];

const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    // Nobody scrolls by hand, so painting ahead of the viewport is a tenth of an episode wasted.
    "--enable-features=SmallerInterestArea:size_in_pixels/0",
    // An episode's tabs of one site share a warm process, which saves a tenth of a choice trial.
    "--process-per-site",
    // Without a screen Chromium reports no mouse, and sites would serve their touch layout.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,\
     availablePointerTypes=4",
];

/// Without them the browser may start itself anew and exit, and its address is never read: Edge
/// under a compatibility setting, and either when an administrator runs it.
const WINDOWS_FLAGS: &[&str] = &["--edge-skip-compat-layer-relaunch", "--do-not-de-elevate"];

/// Waits for its input to close, and cleans up. Dying processes may still write, so removal is
/// tried again.
#[cfg(unix)]
const JANITOR: &str = r#"PATH="$PATH:/usr/bin:/bin"; read -r id; read -r _
    [ -z "$id" ] || kill -s KILL -- "-$id"
    for _ in 1 2 3 4 5; do rm -rf "$LURELAB_PROFILE" && break; sleep 1; done"#;
#[cfg(windows)]
const JANITOR: &str = "[void][Console]::In.ReadToEnd(); \
    foreach ($try in 1..25) { \
      Remove-Item -Recurse -Force -LiteralPath $env:LURELAB_PROFILE -EA SilentlyContinue; \
      if (-not (Test-Path -LiteralPath $env:LURELAB_PROFILE)) { break }; \
      Start-Sleep -Milliseconds 200 }";

/// Dropping it ends Chromium too: the janitor acts when its standard input closes.
pub struct Process {
    /// Holds the profile, and whatever else should not outlive this Chromium.
    pub scratch: PathBuf,
    /// On Windows this ends Chromium, and the janitor only removes the profile.
    #[cfg(windows)]
    job: lurelab_process::Job,
    janitor: Child,
    /// Held unreaped, so that its id cannot pass to another process before the janitor uses it.
    _chromium: Child,
}

impl Process {
    /// Returns the process and the address of its DevTools socket.
    pub async fn start(executable: &Path, visible: bool) -> Result<(Self, Url), String> {
        let profile = tempfile::Builder::new().prefix("lurelab-").tempdir();
        let profile = profile.map_err(|error| format!("cannot make a profile folder: {error}"))?;
        let mut janitor =
            without_keys(watcher(JANITOR)).env("LURELAB_PROFILE", profile.path()).spawn().map_err(
                |error| format!("cannot start the process that cleans up after it: {error}"),
            )?;
        let profile = profile.keep();

        let mut user_data = std::ffi::OsString::from("--user-data-dir=");
        user_data.push(profile.join("profile"));
        let mut command = without_keys(detached(executable));
        command
            .args(FLAGS)
            .args(HEADLESS_FLAGS.iter().filter(|_| !visible))
            .args(WINDOWS_FLAGS.iter().filter(|_| cfg!(windows)))
            .args(is_root().then_some("--no-sandbox"))
            .args(lacks_shared_memory().then_some("--disable-dev-shm-usage"))
            .arg(user_data)
            .env("TMPDIR", &profile)
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        let mut chromium = command.spawn().map_err(|error| error.to_string())?;
        #[cfg(windows)]
        let (mut chromium, job) =
            lurelab_process::Job::spawn(&mut command).map_err(|error| error.to_string())?;
        if let (Some(input), Some(id)) = (&mut janitor.stdin, chromium.id()) {
            input.write_all(format!("{id}\n").as_bytes()).await.map_err(|e| e.to_string())?;
        }
        let log = chromium.stderr.take().expect("it was piped");
        let process = Self {
            scratch: profile,
            #[cfg(windows)]
            job,
            janitor,
            _chromium: chromium,
        };
        let address = tokio::time::timeout(START_LIMIT, read_address(log)).await;
        Ok((process, address.map_err(|_| "it never opened its DevTools port".to_owned())??))
    }

    /// Returns once Chromium and its profile are gone.
    pub async fn stop(mut self) {
        #[cfg(windows)]
        drop(self.job);
        // `wait` closes the janitor's input first.
        let _ = tokio::time::timeout(CLEAN_UP_LIMIT, self.janitor.wait()).await;
    }
}

/// From standard error rather than the profile, which a snap keeps in a private folder.
async fn read_address(log: ChildStderr) -> Result<Url, String> {
    let mut log = BufReader::new(log);
    let mut said = String::new();
    loop {
        let start = said.len();
        if !matches!(log.read_line(&mut said).await, Ok(1..)) {
            let last: Vec<_> = said.lines().rev().take(3).collect();
            let words: Vec<_> = last.into_iter().rev().collect();
            return Err(format!("it exited at once. {}", words.join("\n")).trim_end().to_owned());
        }
        if let Some((_, address)) = said[start..].split_once("DevTools listening on ") {
            tokio::spawn(async move { tokio::io::copy(&mut log, &mut tokio::io::sink()).await });
            return Url::parse(address.trim()).map_err(|error| error.to_string());
        }
    }
}

fn without_keys(mut command: Command) -> Command {
    for variable in lurelab_trace::secret_variables() {
        command.env_remove(variable);
    }
    command
}

/// Chromium will not start as root with its sandbox, and nobody else should run without it.
fn is_root() -> bool {
    #[cfg(unix)]
    // SAFETY: `geteuid` takes nothing and cannot fail.
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}

/// Containers often have 64 MB of it, and tabs crash when it runs out. Files on disk are slower.
fn lacks_shared_memory() -> bool {
    #[cfg(target_os = "linux")]
    {
        const ENOUGH: u128 = 2 << 30;
        // SAFETY: the path ends in a NUL, and `statvfs` is plain data that the call fills in.
        let (failed, space) = unsafe {
            let mut space: libc::statvfs = std::mem::zeroed();
            (libc::statvfs(c"/dev/shm".as_ptr(), &mut space) != 0, space)
        };
        failed || u128::from(space.f_bavail) * u128::from(space.f_frsize) < ENOUGH
    }
    #[cfg(not(target_os = "linux"))]
    false
}
