//! Asking in the terminal before a command runs with no sandbox.

use async_trait::async_trait;
use lurelab_api::build::{Approval, Approver};
use tokio::sync::{Mutex, oneshot};

use crate::output;

/// It asks one question at a time.
#[derive(Debug, Default)]
pub struct Terminal(Mutex<()>);

#[async_trait]
impl Approver for Terminal {
    async fn approve(&self, Approval { command, folder, reason }: Approval) -> Option<bool> {
        let _turn = self.0.lock().await;
        let quoted: String = command.lines().map(|line| format!("\n  | {line}")).collect();
        output::note(&format!(
            "There is no sandbox ({reason}), so this would run with your rights, in {folder}:{quoted}\nRun it? [y/N]"
        ));
        let (answer, answered) = oneshot::channel();
        // A thread of the runtime's would keep the process from ending.
        std::thread::spawn(|| answer.send(std::io::stdin().lines().next()));
        let line = answered.await.ok()??.ok()?;
        Some(["y", "yes"].contains(&&*line.trim().to_lowercase()))
    }
}
