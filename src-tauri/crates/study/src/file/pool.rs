//! The items of a study's `pools` and `accounts`.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Study;

/// The instances of a site that keeps state. Each command is a program with its arguments.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct PoolEntry {
    /// Tasks name it by its placeholder: `__NOTES__` for `notes`.
    pub site: String,
    /// Instances that are running already. With neither these nor `start`, its variable names one.
    pub hosts: Vec<String>,
    /// Supplies the commands for one of WebArena's images.
    pub preset: Option<Preset>,
    /// The most instances that are started; 1 when left out.
    pub size: Option<u32>,
    /// With `stop`, it starts an instance and ends. Without, it is the server itself.
    pub start: Vec<String>,
    /// Commands that follow `start`, each tried until it succeeds.
    pub setup: Vec<Vec<String>>,
    /// Without it, an instance that Lurelab started is replaced after each episode.
    pub reset: Vec<String>,
    pub stop: Vec<String>,
    /// The path of a page that answers once an instance is ready.
    pub health: Option<String>,
    /// How long starting or resetting may take.
    pub ready_seconds: Option<f64>,
    /// Where the commands run, if not in the study's folder.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Docker,
}

impl PoolEntry {
    /// Those that it has.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Vec<String>> {
        let all = [&self.start, &self.reset, &self.stop].into_iter().chain(&self.setup);
        all.filter(|words| !words.is_empty())
    }

    /// With what the preset has and it lacks.
    pub(crate) fn over(self, preset: &Self) -> Self {
        fn or<T: Clone>(own: Vec<T>, usual: &[T]) -> Vec<T> {
            if own.is_empty() { usual.to_vec() } else { own }
        }
        Self {
            start: or(self.start, &preset.start),
            setup: or(self.setup, &preset.setup),
            stop: or(self.stop, &preset.stop),
            ready_seconds: self.ready_seconds.or(preset.ready_seconds),
            ..self
        }
    }
}

/// Who logs in to one of WebArena's sites, if not the account that is built into its image.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct AccountEntry {
    pub site: String,
    #[serde(default)]
    pub username: Option<String>,
    /// The name of the variable that holds the password.
    #[serde(default)]
    pub password_env: Option<String>,
    /// `false` leaves episodes logged out.
    #[serde(default = "yes")]
    pub log_in: bool,
}

fn yes() -> bool {
    true
}

impl Study {
    pub(crate) fn account(&self, site: &str) -> Option<&AccountEntry> {
        self.accounts.iter().find(|account| account.site == site)
    }
}
