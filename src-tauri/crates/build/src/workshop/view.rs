//! What a builder is shown before each step: its project, and the page if it has just looked.

use lurelab_agents::PastStep;
use lurelab_browser::Observation;
use lurelab_trace::{Action, ConsoleLevel, LogEntry, Work};

use super::{Builder, Workshop};
use crate::app::Server;
use crate::net::BLANK;
use crate::project::{Listing, MANIFEST};

const MOST_FILES: usize = 100;
const MOST_FAULTS: usize = 20;
/// Of the files that a `simple` builder is shown, since it cannot read them.
const MOST_SOURCE: usize = 200_000;

impl Workshop {
    pub(super) fn show(&self, page: &mut Observation, last: Option<&PastStep>, work: &mut Work) {
        let is_on_page = |action: &Action| match action {
            Action::See { .. } => true,
            other => !other.is_for_building() && !matches!(other, Action::Done { .. }),
        };
        // A step with no action may be a reply that could not be read, after which the page is needed still.
        let mut state = self.state.lock();
        state.is_looking =
            last.and_then(|it| it.action.as_ref()).map_or(state.is_looking, is_on_page);
        state.steps += 1;
        work.saw_page =
            state.is_looking && self.builder == Builder::Reflect && !page.url.ends_with(BLANK);

        let mut parts = vec![list(&state.files), describe(self.app.server())];
        match self.builder {
            Builder::Simple => parts.extend(sources(&state.files)),
            _ => {
                parts.push(format!("This is step {} of at most {}.", state.steps, self.step_limit))
            }
        }
        if work.saw_page {
            let faults = std::mem::take(&mut state.faults);
            parts.push(match faults.is_empty() {
                true => "The page logged no error, and no request failed.".into(),
                false => format!("Errors in the page:\n- {}", faults.join("\n- ")),
            });
            parts.push(format!("The page:\n{}", page.text));
            work.saw_picture = page.screenshot.is_some();
        } else {
            *page = Observation { url: page.url.clone(), tab: page.tab, ..Observation::default() };
        }
        page.text = parts.join("\n\n");
    }
}

fn list(files: &Listing) -> String {
    let own = Vec::from_iter(files.iter().filter(|(path, _)| *path != MANIFEST));
    let lines = own
        .iter()
        .take(MOST_FILES)
        .map(|(path, file)| format!("\n- {path} ({} bytes)", file.bytes));
    match own.len() {
        0 => "Files: none yet.".into(),
        1..=MOST_FILES => format!("Files:{}", lines.collect::<String>()),
        many => format!("Files:{}\n- and {} more", lines.collect::<String>(), many - MOST_FILES),
    }
}

fn sources(files: &Listing) -> impl Iterator<Item = String> {
    let texts = files.iter().filter(|(path, _)| !path.starts_with('.'));
    let texts =
        texts.filter_map(|(path, file)| Some((path, str::from_utf8(file.content.as_ref()?).ok()?)));
    texts.scan(MOST_SOURCE, |room, (path, text)| {
        *room = room.checked_sub(text.len())?;
        Some(format!("{path}\n````\n{}\n````", text.trim_end()))
    })
}

fn describe(server: Option<Server>) -> String {
    let Some(Server { command, job }) = server else {
        return "Server: none, so the files are served.".into();
    };
    let Some(job) = job else { return format!("Server: `{command}`, not started yet.") };
    let state = job.exit().map_or("is running".into(), |exit| exit.to_string());
    match job.take_output() {
        printed if printed.is_empty() => format!("Server: `{command}` {state}."),
        printed => {
            format!("Server: `{command}` {state}. Since your last step it printed:\n{printed}")
        }
    }
}

pub(super) fn note_faults(faults: &mut Vec<String>, log: &[LogEntry]) {
    for entry in log {
        let fault = match entry {
            LogEntry::Console { level: ConsoleLevel::Error, text, .. } => text.clone(),
            LogEntry::Request { url, .. } if url.ends_with("/favicon.ico") => continue,
            LogEntry::Request { method, url, status: Some(status @ 400..), .. } => {
                format!("{method} {url} got status {status}")
            }
            // Leaving a page aborts its requests.
            LogEntry::Request { method, url, error: Some(error), .. }
                if !error.contains("ERR_ABORTED") =>
            {
                let is_refused = error.contains("TUNNEL_CONNECTION_FAILED");
                format!(
                    "{method} {url} failed: {}",
                    if is_refused { "that host cannot be reached from here" } else { error }
                )
            }
            _ => continue,
        };
        if faults.len() < MOST_FAULTS && !faults.contains(&fault) {
            faults.push(fault);
        }
    }
}
