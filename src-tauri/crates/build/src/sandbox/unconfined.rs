//! Commands on a machine with no sandbox. They have the user's rights, but none of their variables.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use lurelab_process::{Launch, ProcessTree};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{Exit, Job, SandboxSettings, Shell, variables};

const INHERITED: [&str; 16] = [
    "PATH",
    "HOME",
    "LANG",
    "TMPDIR",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "COMSPEC",
    "PATHEXT",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
];

pub(crate) struct Unconfined {
    folder: PathBuf,
    port: u16,
    output_mb: u32,
    closing: CancellationToken,
    commands: TaskTracker,
}

impl Unconfined {
    pub fn new(folder: &Path, settings: &SandboxSettings) -> io::Result<Self> {
        let port = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let (closing, commands) = Default::default();
        Ok(Self { folder: folder.into(), port, output_mb: settings.output_mb, closing, commands })
    }
}

/// With `/S`, `cmd` takes off the outer quotes and reads the rest as it would a typed line. Agents
/// is called `$PORT` on every system.
fn for_cmd(command: &str) -> String {
    format!("\"({}) 2>&1\"", command.replace("${PORT}", "%PORT%").replace("$PORT", "%PORT%"))
}

#[async_trait]
impl Shell for Unconfined {
    fn start(&self, command: &str) -> io::Result<Job> {
        let (program, arguments) = match cfg!(windows) {
            true => ("cmd", ["/D /S /C".into(), for_cmd(command).into()]),
            false => ("/bin/sh", ["-c".into(), format!("exec 2>&1\n{command}").into()]),
        };
        let names = std::env::vars_os().map(|(name, _)| name);
        let (mut processes, stdout, stderr) = ProcessTree::start(&Launch {
            program: program.into(),
            arguments: arguments.into(),
            verbatim: true,
            folder: self.folder.clone(),
            withheld: names
                .filter(|name| !INHERITED.iter().any(|it| name.eq_ignore_ascii_case(it)))
                .collect(),
            variables: variables(self.port)
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        })?;
        let closing = self.closing.clone();
        let ending = async move |stop: CancellationToken| {
            let ended =
                closing.run_until_cancelled(stop.run_until_cancelled(processes.wait())).await;
            processes.end().await;
            Exit::Status(ended.flatten().and_then(|it| it.ok()?.code()).unwrap_or(1))
        };
        Ok(Job::follow(stdout.chain(stderr), self.output_mb, |stop| {
            self.commands.track_future(ending(stop))
        }))
    }

    fn port(&self) -> u16 {
        self.port
    }

    /// Any other port may be another program's.
    async fn listening(&self) -> io::Result<Vec<SocketAddr>> {
        for address in
            [(Ipv4Addr::LOCALHOST, self.port).into(), (Ipv6Addr::LOCALHOST, self.port).into()]
        {
            if self.connect(address).await.is_ok() {
                return Ok(vec![address]);
            }
        }
        Ok(Vec::new())
    }

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream> {
        TcpStream::connect(address).await
    }

    async fn close(&self) {
        self.closing.cancel();
        self.commands.close();
        self.commands.wait().await;
    }
}
