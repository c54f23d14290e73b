//! Asking in the terminal, as before a command runs with no sandbox.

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
        Some(is_yes(&answer().await?))
    }
}

/// The next line that is typed, or None at the end of the input.
pub async fn answer() -> Option<String> {
    let (sender, line) = oneshot::channel();
    // Tokio's own stdin would keep the process from ending while it waits.
    std::thread::spawn(|| sender.send(std::io::stdin().lines().next()));
    Some(line.await.ok()??.ok()?.trim().into())
}

pub fn is_yes(answer: &str) -> bool {
    matches!(&*answer.to_lowercase(), "y" | "yes")
}
