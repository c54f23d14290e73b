//! Where an agent's commands run: in bubblewrap, or with the user's approval of each.

#[cfg(target_os = "linux")]
mod confined;
mod job;
#[cfg(target_os = "linux")]
mod keeper;
#[cfg(target_os = "linux")]
mod messages;
#[cfg(target_os = "linux")]
mod mounts;
mod unconfined;
#[cfg(target_os = "linux")]
mod watch;

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
pub(crate) use job::{Exit, Job};
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio::net::TcpStream;
pub(crate) use unconfined::Unconfined;

use crate::net::Gateway;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct SandboxSettings {
    /// Whether commands and pages may reach the public web, as installing packages takes.
    pub installs: bool,
    /// With `installs`: hosts on your own network that they may reach too, as `host` or `host:port`.
    pub hosts: Vec<String>,
    /// For one `run`.
    pub seconds: u32,
    /// For all its processes together.
    pub memory_mb: u32,
    /// Each thread counts.
    pub processes: u32,
    /// For what one command prints.
    pub output_mb: u32,
    /// For the project and its temporary files.
    pub disk_mb: u32,
}

impl Default for SandboxSettings {
    fn default() -> Self {
        Self {
            installs: false,
            hosts: Vec::new(),
            seconds: 120,
            memory_mb: 1024,
            processes: 256,
            output_mb: 10,
            disk_mb: 2048,
        }
    }
}

impl SandboxSettings {
    /// The key at fault, and why.
    pub fn validate(&self) -> Result<(), (&'static str, String)> {
        let least = [
            ("seconds", self.seconds, 1),
            ("memory_mb", self.memory_mb, 32),
            ("processes", self.processes, 8),
            ("output_mb", self.output_mb, 1),
            ("disk_mb", self.disk_mb, 1),
        ];
        if let Some((key, _, least)) = least.into_iter().find(|(_, given, least)| given < least) {
            return Err((key, format!("`{key}` must be at least {least}")));
        }
        match self.hosts.is_empty() || self.installs {
            true => Ok(()),
            false => Err(("hosts", "`hosts` has no effect without `installs: true`".into())),
        }
    }
}

/// A command that would run with the user's own rights.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Approval {
    pub command: String,
    pub folder: String,
    /// Why there is no sandbox.
    pub reason: String,
}

#[async_trait]
pub trait Approver: std::fmt::Debug + Send + Sync {
    /// None when nobody is there to answer.
    async fn approve(&self, asked: Approval) -> Option<bool>;
}

/// Runs commands in a project. Dropping it ends all that they started.
#[async_trait]
pub(crate) trait Shell: Send + Sync {
    fn start(&self, command: &str) -> io::Result<Job>;

    /// What `$PORT` holds.
    fn port(&self) -> u16;

    /// Where its processes listen.
    async fn listening(&self) -> io::Result<Vec<SocketAddr>>;

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream>;

    /// Returns once its processes are gone.
    async fn close(&self);
}

/// A sandbox on the folder, or why there can be none.
pub(crate) async fn confine(
    folder: &Path,
    settings: &SandboxSettings,
    gateway: &Gateway,
) -> Result<Arc<dyn Shell>, String> {
    if std::env::var_os("LURELAB_SANDBOX").is_some_and(|it| it == "off") {
        return Err("LURELAB_SANDBOX is off".into());
    }
    #[cfg(target_os = "linux")]
    return Ok(Arc::new(confined::Confined::open(folder, settings, gateway).await?));
    #[cfg(not(target_os = "linux"))]
    {
        let _ = (folder, settings, gateway);
        Err("only Linux has one".into())
    }
}

/// Starts a sandbox, to see whether this machine has one. The error says why not.
pub async fn find_sandbox() -> Result<(), String> {
    let (folder, settings) =
        (tempfile::tempdir().map_err(|it| it.to_string())?, SandboxSettings::default());
    confine(folder.path(), &settings, &Gateway::new(&settings)).await?.close().await;
    Ok(())
}

/// Every program that builds calls this first: a sandbox's first process is that program again.
pub fn keep_sandbox_if_asked() {
    #[cfg(target_os = "linux")]
    keeper::keep_if_asked();
}

/// What a command is told, with or without a sandbox.
fn variables(port: u16) -> Vec<(&'static str, String)> {
    let plain = [
        ("PYTHONUNBUFFERED", "1"),
        ("PYTHONDONTWRITEBYTECODE", "1"),
        ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
        ("npm_config_update_notifier", "false"),
        ("npm_config_fund", "false"),
        ("npm_config_audit", "false"),
        ("NO_COLOR", "1"),
        ("TERM", "dumb"),
    ];
    plain
        .into_iter()
        .map(|(name, value)| (name, value.into()))
        .chain([("PORT", port.to_string())])
        .collect()
}
