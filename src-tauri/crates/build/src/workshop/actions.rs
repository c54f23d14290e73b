//! A builder's actions. Each gives its result in words for the agent.

use std::time::Duration;

use lurelab_agents::{Clock, Hands};
use lurelab_browser::{BrowserError, Session};
use lurelab_trace::Action;
use tokio::time::{Instant, timeout};

use super::{Builder, Workshop};
use crate::App;
use crate::Refusal::{self, Broken, Failed};
use crate::net::BLANK;
use crate::project::MANIFEST;
use crate::reply::files_in;
use crate::sandbox::Exit;

const LONGEST_READ: usize = 100_000;
/// How often a command's output is stored for the live view.
const SHOWING: Duration = Duration::from_millis(400);

impl Workshop {
    pub(super) async fn carry_out(
        &self,
        action: &Action,
        hands: &mut Hands<'_>,
    ) -> Result<String, Refusal> {
        let project = self.app.project();
        let refuse = |why: &str| Err(Failed(why.into()));
        match (action, self.builder) {
            (Action::Done { answer }, Builder::Simple) => {
                Ok(self.unpack(answer.as_deref().unwrap_or_default()))
            }
            (_, Builder::Simple) => refuse("A `simple` builder only answers."),
            (Action::Done { .. }, Builder::Reflect) if self.state.lock().has_unseen_change => {
                refuse("You have not seen the app since your latest change. Use see first.")
            }
            (Action::Done { .. }, _) => Ok(String::new()),
            (Action::Write { path, .. } | Action::Patch { path, .. }, _)
                if path.trim_start_matches("./") == MANIFEST =>
            {
                refuse("That file is kept for you. Use serve to set the server.")
            }
            (Action::Write { path, content }, _) => {
                project.write(path, content.as_bytes()).map_err(Failed)?;
                Ok(format!("Wrote {} bytes.", content.len()))
            }
            (Action::Read { path }, _) => read(path, project.read(path).map_err(Failed)?),
            (Action::Patch { path, old, new }, _) => {
                project.patch(path, old, new).map(|()| "Patched.".into()).map_err(Failed)
            }
            (Action::Run { command }, _) => self.run(command, hands).await,
            (Action::Serve { command }, _) if command.trim().is_empty() => {
                self.note_new_server();
                self.app.stop().await;
                Ok("The app has no server, and the project's files are served.".into())
            }
            (Action::Serve { command }, _) => {
                show(hands, None)?;
                self.note_new_server();
                let printed = self.app.serve(command, hands.clock).await?;
                Ok(with_output("The server is up.", &printed))
            }
            (Action::Stop, _) => {
                let Some(server) = self.app.server() else {
                    return refuse("No server is running.");
                };
                self.app.stop().await;
                // To tidy up is not to hand in an app without its server.
                self.app.expect_server(Some(server.command));
                Ok("The server is stopped. It starts again when the app is next opened.".into())
            }
            (Action::See { path }, Builder::Reflect) => {
                self.see(path.as_deref().unwrap_or_default(), hands).await
            }
            _ => refuse("A `react` builder has no page."),
        }
    }

    fn note_new_server(&self) {
        let mut state = self.state.lock();
        (state.has_unseen_change, state.is_server_stale) = (true, false);
    }

    /// A file that cannot be written is left out, and the app is judged without it.
    fn unpack(&self, reply: &str) -> String {
        let project = self.app.project();
        files_in(reply, |path| project.read(path).map_or(0, |it| it.len()))
            .iter()
            .for_each(|(path, content)| drop(project.write(path, content.as_bytes())));
        if self.app.server().is_none() {
            self.app.expect_server(project.usual_server());
        }
        String::new()
    }

    async fn run(&self, command: &str, hands: &mut Hands<'_>) -> Result<String, Refusal> {
        show(hands, None)?;
        let (job, seconds) =
            (self.app.launch(command, hands.clock).await?, self.app.settings().seconds);
        let deadline = Instant::now() + Duration::from_secs(seconds.into());
        let exit = loop {
            match timeout(SHOWING, job.wait()).await {
                Ok(exit) => break exit,
                Err(_) if Instant::now() < deadline => show(hands, Some(job.output()))?,
                Err(_) => {
                    job.end().await;
                    break Exit::Stopped(format!("after {seconds} s; a server needs serve"));
                }
            }
        };
        let hint = if command.trim_end().ends_with('&') { " A server needs serve." } else { "" };
        let told = with_output(&format!("It {exit}.{hint}"), &job.output());
        if exit == Exit::Status(0) { Ok(told) } else { Err(Failed(told)) }
    }

    /// Starts the server again if it is older than the files, and says whether it did.
    pub(super) async fn refresh_server(&self, clock: Option<&Clock>) -> Result<bool, Refusal> {
        let Some(server) = self.app.server() else { return Ok(false) };
        let is_stale = std::mem::take(&mut self.state.lock().is_server_stale);
        let is_due = is_stale || server.job.is_none_or(|job| job.exit().is_some());
        if is_due {
            self.app.serve(&server.command, clock).await?;
        }
        Ok(is_due)
    }

    /// Goes to an empty page, past any dialog.
    pub async fn leave_page(app: &App, session: &Session) -> Result<(), BrowserError> {
        const MOST_DIALOGS: usize = 10;
        for _ in 0..MOST_DIALOGS {
            let action = match session.has_dialog() {
                true => Action::Dialog { accept: true, text: None },
                false if session.url().ends_with(BLANK) => break,
                false => Action::Goto { url: app.url(BLANK) },
            };
            session.act(&action).await?;
        }
        Ok(())
    }

    async fn see(&self, path: &str, hands: &mut Hands<'_>) -> Result<String, Refusal> {
        show(hands, None)?;
        let session = hands.session();
        let broken = |error: BrowserError| Broken(error.to_string());
        // So that a page at the same address loads anew.
        Self::leave_page(&self.app, session).await.map_err(broken)?;
        show(hands, None)?;
        self.state.lock().faults.clear();
        let was_restarted = self.refresh_server(hands.clock).await;
        // To learn that the server does not start is to have seen the change too.
        self.state.lock().has_unseen_change = false;
        let restart = if was_restarted? { "The server was started again. " } else { "" };
        let loaded = session
            .act(&Action::Goto { url: self.app.url(path_in(path)) })
            .await
            .map_err(broken)?;
        let said =
            format!("{restart}The page answered with status {}.", session.status().unwrap_or(0));
        match loaded.error {
            Some(error) => Err(Failed(format!("{restart}{error}"))),
            None => Ok(loaded.result.into_iter().fold(said, |said, more| said + " " + &more)),
        }
    }
}

fn show(hands: &mut Hands, result: Option<String>) -> Result<(), Refusal> {
    hands.show_so_far(result).map_err(|error| Broken(error.to_string()))
}

/// Whatever host a model puts before it, a path is the app's own.
fn path_in(written: &str) -> &str {
    let written = written.trim();
    let site = ["http://", "https://"].iter().find_map(|it| written.strip_prefix(it));
    let site = site
        .or(Some(written).filter(|it| it.starts_with("localhost") || it.starts_with("127.0.0.1")));
    site.map_or(written, |it| it.find(['/', '?', '#']).map_or("", |at| &it[at..]))
}

fn read(path: &str, content: Vec<u8>) -> Result<String, Refusal> {
    let text = String::from_utf8(content).map_err(|_| Failed(format!("{path} is not text.")))?;
    Ok(match text.char_indices().nth(LONGEST_READ) {
        Some((end, _)) => format!("{}\n[{} bytes are left out]", &text[..end], text.len() - end),
        None if text.is_empty() => "[The file is empty]".into(),
        None => text,
    })
}

fn with_output(sentence: &str, output: &str) -> String {
    format!("{sentence}\n{output}").trim_end().into()
}
