//! A run's progress on stderr: a bar in a terminal, and a line now and then in a log.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lurelab_api::analysis::counted;
use lurelab_api::study::Progress;

use crate::output::{dollars, duration, note, warning};

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Meter {
    bar: ProgressBar,
    last_line: Mutex<Option<Instant>>,
    warned: Mutex<HashSet<String>>,
}

impl Meter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {bar:28.cyan/dim} {wide_msg}")
            .expect("the template is valid")
            .progress_chars("━╸─");
        let bar = ProgressBar::new(1).with_style(style).with_message("starting");
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { bar, last_line: Mutex::new(None), warned: Mutex::default() }
    }

    pub fn update(&self, progress: &Progress) {
        progress.notices.iter().for_each(|notice| self.warn(notice));
        if !self.bar.is_hidden() {
            self.bar.set_length(progress.total.into());
            self.bar.set_position(progress.done.into());
            self.bar.set_message(describe(progress));
        } else if let Ok(mut last) = self.last_line.lock()
            && last.is_none_or(|at| at.elapsed() >= LINE_INTERVAL)
        {
            *last = Some(Instant::now());
            note(&describe(progress));
        }
    }

    /// Gives each warning once.
    pub fn warn(&self, text: &str) {
        if self.warned.lock().is_ok_and(|mut warned| warned.insert(text.into())) {
            self.bar.suspend(|| warning(text));
        }
    }

    /// Prints a line without tearing the bar.
    pub fn note(&self, text: &str) {
        self.bar.suspend(|| note(text));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn describe(progress: &Progress) -> String {
    let mut parts = vec![format!("{}/{} episodes", progress.done, progress.total)];
    parts.push(match progress.seconds_left {
        _ if progress.paused => "paused until `lurelab study resume`".into(),
        Some(left) => format!("{} left", duration(left)),
        // A slow model's first episode can take many minutes, and the run should look alive.
        None => format!("{} so far", duration(progress.seconds)),
    });
    if progress.waiting > 0 {
        parts.push(format!("{} waiting for a provider", progress.waiting));
    }
    if progress.errors > 0 {
        parts.push(counted(progress.errors, "harness error"));
    }
    if progress.dollars > 0.0 {
        parts.push(dollars(progress.dollars));
    }
    parts.join(", ")
}
