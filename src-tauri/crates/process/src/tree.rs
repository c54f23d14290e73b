//! A program and all that it starts, which end together however Lurelab ends.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{Child, ChildStderr, ChildStdout};

use crate::Launch;

const ENDING_LIMIT: Duration = Duration::from_secs(10);

/// The processes end when it closes.
#[cfg(unix)]
type Leash = tokio::process::ChildStdin;
#[cfg(windows)]
type Leash = crate::Job;

/// Dropping it ends the processes too.
pub struct ProcessTree {
    /// It exits when the program does, and with its status.
    child: Child,
    leash: Option<Leash>,
}

impl ProcessTree {
    pub fn start(launch: &Launch) -> io::Result<(Self, ChildStdout, ChildStderr)> {
        let (mut child, leash) = spawn(launch)?;
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        Ok((Self { child, leash: Some(leash) }, stdout, stderr))
    }

    /// Returns when the program has exited by itself, which ends all that it left behind.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.wait().await;
        self.leash.take();
        status
    }

    /// Returns once the processes are gone.
    pub async fn end(mut self) {
        self.leash.take();
        let _ = tokio::time::timeout(ENDING_LIMIT, self.child.wait()).await;
    }
}

/// Runs the program until it exits or the keeper's input closes, and then kills what is left. On
/// Linux every orphan becomes the keeper's child, so a daemon is found too. Where there is no list
/// of children, the subshell that watches the input kills the process group at once.
#[cfg(unix)]
const KEEPER: &str = r#"exec 3<&0 </dev/null; trap : HUP INT TERM
    list=/proc/$$/task/$$/children; rounds=0
    (trap '' HUP TERM; read -r _ <&3
     [ -r $list ] && kill -s TERM $$ && /bin/sleep 2; kill -s KILL 0) >/dev/null 2>&1 &
    "$@" 3<&- &
    exec >/dev/null 2>&1; wait $!; status=$?
    while [ -r $list ] && [ $((rounds += 1)) -lt 500 ]; do
        read -r children <$list; [ -n "$children" ] || break
        kill -s KILL $children; (:)
    done
    exit $status"#;

#[cfg(unix)]
fn spawn(launch: &Launch) -> io::Result<(Child, Leash)> {
    let mut command = launch.place(crate::detached("/bin/sh"));
    command.args(["-c", KEEPER, "lurelab"]).arg(&launch.program).args(&launch.arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is a bare system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            Ok(())
        });
    }
    let mut keeper = command.spawn()?;
    let leash = keeper.stdin.take().expect("it was piped");
    Ok((keeper, leash))
}

#[cfg(windows)]
fn spawn(launch: &Launch) -> io::Result<(Child, Leash)> {
    crate::Job::spawn(launch.command().stdout(Stdio::piped()).stderr(Stdio::piped()))
}
