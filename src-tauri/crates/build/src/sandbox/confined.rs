//! A bubblewrap sandbox, from the outside.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use async_trait::async_trait;
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::messages::{Request, receive, send};
use super::{Exit, Job, SandboxSettings, Shell, keeper, mounts};
use crate::net::Gateway;

/// Each sandbox has a network of its own, so these are always free.
const PORT: u16 = 8000;
const PROXY: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 3128);
const ANSWER_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Confined {
    requests: OwnedFd,
    bubblewrap: Mutex<Child>,
    output_mb: u32,
    _proxy: Option<AbortOnDropHandle<()>>,
    _scratch: TempDir,
}

impl Confined {
    pub async fn open(
        folder: &Path,
        settings: &SandboxSettings,
        gateway: &Gateway,
    ) -> Result<Self, String> {
        let program = which::which("bwrap").map_err(|_| "bubblewrap is not installed")?;
        let mut sandbox = Self::spawn(&program, folder, settings)
            .map_err(|it| format!("bubblewrap did not start: {it}"))?;
        let socket = match sandbox.socket(PROXY).await {
            Ok(socket) => socket,
            Err(error) => {
                return Err(format!(
                    "bubblewrap did not start: {}",
                    sandbox.last_words().await.unwrap_or(error.to_string())
                ));
            }
        };
        if settings.installs {
            let listener = socket
                .bind(PROXY)
                .and_then(|()| socket.listen(128))
                .map_err(|it| it.to_string())?;
            sandbox._proxy = Some(gateway.serve(listener));
        }
        Ok(sandbox)
    }

    fn spawn(program: &Path, folder: &Path, settings: &SandboxSettings) -> io::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("lurelab-sandbox-").tempdir()?;
        let (requests, keepers) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        let mut command = Command::new(program);
        command.args(mounts::arguments(folder, scratch.path())?);
        command.args([mounts::KEEPER, keeper::ARGUMENT, &serde_json::to_string(settings)?]);
        command.env_clear().envs(mounts::environment(PORT, settings.installs.then_some(PROXY)));
        // In a group of its own, so that Ctrl-C reaches Lurelab alone and it can stop in order.
        command.process_group(0).stdin(keepers).stdout(Stdio::null()).stderr(Stdio::piped());
        let bubblewrap = Mutex::new(command.spawn()?);
        Ok(Self {
            requests,
            bubblewrap,
            output_mb: settings.output_mb,
            _proxy: None,
            _scratch: scratch,
        })
    }

    async fn last_words(&self) -> Option<String> {
        self.close().await;
        let (mut stderr, mut said) = (self.bubblewrap.lock().await.stderr.take()?, String::new());
        let _ =
            tokio::time::timeout(Duration::from_secs(1), stderr.read_to_string(&mut said)).await;
        said.lines().next().map(Into::into)
    }

    async fn ask<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> io::Result<(T, Vec<OwnedFd>)> {
        let (reply, keepers) = UnixStream::pair()?;
        reply.set_read_timeout(Some(ANSWER_LIMIT))?;
        send(&self.requests, &request, &[keepers.as_fd()])?;
        drop(keepers);
        tokio::task::spawn_blocking(move || receive(reply)).await?
    }

    /// One that can bind or connect to this address of the sandbox's.
    async fn socket(&self, address: SocketAddr) -> io::Result<TcpSocket> {
        let ((), mut files) = self.ask(Request::Socket { v6: address.is_ipv6() }).await?;
        let socket = files.pop().ok_or_else(|| io::Error::other("the keeper sent no socket"))?;
        Ok(TcpSocket::from_std_stream(socket.into()))
    }
}

#[async_trait]
impl Shell for Confined {
    fn start(&self, command: &str) -> io::Result<Job> {
        let ((reply, keepers), (printed, output)) = (UnixStream::pair()?, io::pipe()?);
        send(
            &self.requests,
            &Request::Start { command: command.into() },
            &[keepers.as_fd(), output.as_fd()],
        )?;
        reply.set_nonblocking(true)?;
        let mut reply = tokio::net::UnixStream::from_std(reply)?;
        let printed = tokio::net::unix::pipe::Receiver::from_owned_fd(printed.into())?;
        Ok(Job::follow(printed, self.output_mb, async move |stop| {
            let mut json = Vec::new();
            if stop.run_until_cancelled(reply.read_to_end(&mut json)).await.is_none() {
                let _ = reply.shutdown().await;
                let _ = tokio::time::timeout(ANSWER_LIMIT, reply.read_to_end(&mut json)).await;
            }
            serde_json::from_slice(&json)
                .unwrap_or_else(|_| Exit::Stopped("with its sandbox".into()))
        }))
    }

    fn port(&self) -> u16 {
        PORT
    }

    async fn listening(&self) -> io::Result<Vec<SocketAddr>> {
        let (mut addresses, _) = self.ask::<Vec<SocketAddr>>(Request::Listening).await?;
        addresses.retain(|it| *it != PROXY);
        Ok(addresses)
    }

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream> {
        self.socket(address).await?.connect(address).await
    }

    async fn close(&self) {
        let _ = rustix::net::shutdown(&self.requests, Shutdown::Both);
        let _ = tokio::time::timeout(ANSWER_LIMIT, self.bubblewrap.lock().await.wait()).await;
    }
}
