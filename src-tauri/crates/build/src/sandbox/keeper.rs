//! A sandbox's first process, which starts its commands and holds them to their limits.
//!
//! As process 1 it takes no signal from them, and when it exits the kernel kills them all. It exits
//! when its standard input closes, so nothing outlives Lurelab, however that ends.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::net::{AddressFamily, SocketFlags, SocketType};
use rustix::process::{DumpableBehavior, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::messages::{Request, receive, send};
use super::watch::{Watch, listening};
use super::{Exit, SandboxSettings};

/// It is followed by the settings, as JSON.
pub(super) const ARGUMENT: &str = "--keep-sandbox";
const TICK: Duration = Duration::from_millis(20);

struct Keeper {
    settings: SandboxSettings,
    /// The reply socket of each command under way, by its process group.
    jobs: HashMap<Pid, UnixStream>,
}

pub(super) fn keep_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    // Outside a sandbox, a breach would kill all of the user's processes.
    if arguments.next().is_none_or(|it| it != ARGUMENT) || std::process::id() != 1 {
        return;
    }
    let settings = serde_json::from_slice(arguments.next().unwrap_or_default().as_encoded_bytes());
    let Err(error) = settings
        .map_err(Into::into)
        .and_then(|settings| Keeper { settings, jobs: HashMap::new() }.keep());
    let is_dismissed = error.kind() == ErrorKind::UnexpectedEof;
    if !is_dismissed {
        eprintln!("{error}");
    }
    std::process::exit(i32::from(!is_dismissed));
}

impl Keeper {
    fn keep(mut self) -> io::Result<std::convert::Infallible> {
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let requests = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        requests.set_read_timeout(Some(TICK))?;
        let watch = Watch::start(&self.settings);
        loop {
            match receive(&requests) {
                Ok((request, files)) => self.answer(request, files)?,
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(error) => return Err(error),
            }
            if let Some(why) = watch.breach()? {
                // The group of process 1 is -1, which stands for every other process.
                let _ = rustix::process::kill_process_group(Pid::INIT, Signal::KILL);
                self.jobs
                    .drain()
                    .for_each(|(_, reply)| drop(send(reply, &Exit::Stopped(why.clone()), &[])));
            }
            self.reap();
        }
    }

    /// A reply that nobody waits for any more is no error.
    fn answer(&mut self, request: Request, files: Vec<OwnedFd>) -> io::Result<()> {
        let mut files = files.into_iter();
        let mut next =
            || files.next().ok_or_else(|| io::Error::other("a request lacks its socket"));
        let reply = UnixStream::from(next()?);
        match request {
            Request::Start { command } => match self.start(&command, next()?) {
                Ok(group) => {
                    reply.set_nonblocking(true)?;
                    self.jobs.insert(group, reply);
                }
                Err(error) => {
                    drop(send(reply, &Exit::Stopped(format!("at its start: {error}")), &[]))
                }
            },
            Request::Socket { v6 } => {
                let family = if v6 { AddressFamily::INET6 } else { AddressFamily::INET };
                let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
                let socket = rustix::net::socket_with(family, SocketType::STREAM, flags, None)?;
                let _ = send(reply, &(), &[socket.as_fd()]);
            }
            Request::Listening => drop(send(reply, &listening(), &[])),
        }
        Ok(())
    }

    fn start(&self, command: &str, output: OwnedFd) -> io::Result<Pid> {
        let shell =
            if std::path::Path::new("/bin/bash").exists() { "/bin/bash" } else { "/bin/sh" };
        let mut process = Command::new(shell);
        process.args(["-c", command]).process_group(0).stdin(Stdio::null());
        process.stdout(output.try_clone()?).stderr(output);
        // The watch names what was passed. These are roomier, and stop what outruns it.
        let SandboxSettings { memory_mb, processes, disk_mb, .. } = self.settings;
        let limits = [
            (Resource::Data, (2 * u64::from(memory_mb) + 512) << 20),
            (Resource::Nproc, 2 * u64::from(processes)),
            (Resource::Fsize, u64::from(disk_mb) << 20),
            (Resource::Core, 0),
        ];
        // SAFETY: `setrlimit` is a bare system call, which is safe between fork and exec.
        unsafe {
            process.pre_exec(move || {
                for (resource, most) in limits {
                    // It fails only where the user's own limit is lower.
                    let _ = rustix::process::setrlimit(
                        resource,
                        Rlimit { current: Some(most), maximum: Some(most) },
                    );
                }
                Ok(())
            });
        }
        Ok(Pid::from_child(&process.spawn()?))
    }

    fn reap(&mut self) {
        let end = |group| _ = rustix::process::kill_process_group(group, Signal::KILL);
        let is_given_up = |mut reply: &UnixStream| matches!(reply.read(&mut [0]), Ok(0));
        self.jobs.iter().filter(|(_, reply)| is_given_up(reply)).for_each(|(group, _)| end(*group));
        while let Ok(Some((process, status))) = rustix::process::wait(WaitOptions::NOHANG) {
            let Some(reply) = self.jobs.remove(&process) else { continue };
            end(process);
            let status = status.exit_status().or(status.terminating_signal().map(|it| 128 + it));
            let _ = send(reply, &Exit::Status(status.unwrap_or(1)), &[]);
        }
    }
}
