//! A command under way: what it prints, and how it ends.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// Of long output, the start and the end are kept.
const START: usize = 3000;
const END: usize = 7000;
/// A daemon may keep the pipe open for good.
const LAST_OUTPUT: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Status(i32),
    /// Why, to follow "It was stopped".
    Stopped(String),
}

/// Dropping it ends the command.
pub(crate) struct Job {
    output: Arc<Mutex<Output>>,
    exit: watch::Receiver<Option<Exit>>,
    stop: CancellationToken,
}

#[derive(Default)]
struct Output {
    start: Vec<u8>,
    end: VecDeque<u8>,
    bytes: usize,
}

impl Job {
    /// `ending` waits for the command, and ends it if the token is cancelled first.
    pub fn follow<F: Future<Output = Exit> + Send + 'static>(
        mut printed: impl AsyncRead + Unpin + Send + 'static,
        most_mb: u32,
        ending: impl FnOnce(CancellationToken) -> F,
    ) -> Self {
        let (output, stop) = (Arc::<Mutex<Output>>::default(), CancellationToken::new());
        let (announce, exit) = watch::channel(None);
        let (kept, stopper, ending) = (output.clone(), stop.clone(), ending(stop.clone()));
        let mut reading = tokio::spawn(async move {
            let (mut part, mut total) = (vec![0; 64 << 10], 0);
            while let Ok(length @ 1..) = printed.read(&mut part).await {
                kept.lock().add(&part[..length]);
                total += length as u64;
                if total > u64::from(most_mb) << 20 {
                    stopper.cancel();
                    return Some(Exit::Stopped(format!("for printing more than {most_mb} MB")));
                }
            }
            None
        });
        tokio::spawn(async move {
            let exit = ending.await;
            let flood = tokio::time::timeout(LAST_OUTPUT, &mut reading).await;
            reading.abort();
            announce.send_replace(flood.ok().and_then(Result::ok).flatten().or(Some(exit)));
        });
        Self { output, exit, stop }
    }

    /// None while it runs.
    pub fn exit(&self) -> Option<Exit> {
        self.exit.borrow().clone()
    }

    pub async fn wait(&self) -> Exit {
        let mut exit = self.exit.clone();
        let ended = exit.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        ended.unwrap_or_else(|| Exit::Stopped("with its episode".into()))
    }

    pub async fn end(&self) {
        self.stop.cancel();
        self.wait().await;
    }

    /// What it has printed since the last `take_output`.
    pub fn output(&self) -> String {
        self.output.lock().text()
    }

    pub fn take_output(&self) -> String {
        std::mem::take(&mut *self.output.lock()).text()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

impl Output {
    fn add(&mut self, part: &[u8]) {
        let (early, late) = part.split_at(part.len().min(START - self.start.len()));
        self.start.extend(early);
        self.end.extend(&late[late.len().saturating_sub(END)..]);
        self.end.drain(..self.end.len().saturating_sub(END));
        self.bytes += part.len();
    }

    fn text(&self) -> String {
        let gap = match self.bytes - self.start.len() - self.end.len() {
            0 => String::new(),
            bytes => format!("\n[{bytes} bytes are left out]\n"),
        };
        let all = Vec::from_iter(self.start.iter().chain(gap.as_bytes()).chain(&self.end).copied());
        console::strip_ansi_codes(&String::from_utf8_lossy(&all)).trim_end().into()
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Status(status) => write!(out, "ended with status {status}"),
            Self::Stopped(why) => write!(out, "was stopped {why}"),
        }
    }
}
