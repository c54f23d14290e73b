//! The folder through which a study's jobs talk. Every file in it appears whole, by a rename.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use lurelab_study::{Study, write_text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const ARCHIVE: &str = "lurelab";

#[derive(Debug, Clone)]
pub struct ClusterFolder(PathBuf);

/// What one shard is to do. It holds the study, so the file may change while the job is queued.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub study: Study,
    pub dir: PathBuf,
    pub keys: Vec<String>,
    /// Its share of what is left of the budget.
    pub dollars: Option<f64>,
    /// How many shards may be running, and so share the rate limits.
    pub at_once: u32,
    pub jobs: Option<usize>,
    pub save_seconds: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Submission {
    pub array: String,
    pub merge: Option<String>,
    /// How many cells each was given.
    pub shards: BTreeMap<u32, u32>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Report {
    pub played: u32,
    pub dollars: f64,
}

impl ClusterFolder {
    pub fn at(path: &Path) -> Result<Self> {
        std::path::absolute(path).map(Self).map_err(|error| failed(path, error))
    }

    /// Keeps every other `lurelab slurm` away from it, as long as the file is held.
    pub fn claim(&self) -> Result<File> {
        let path = self.0.join("lock");
        let file = lurelab_trace::open_lock(&path).map_err(|error| failed(&path, error))?;
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(Error::other(format!(
                "another `lurelab slurm` is looking after {}",
                self.0.display()
            ))),
            // Some clusters' file systems have no locks.
            _ => Ok(file),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// All that has been merged so far.
    pub fn merged(&self) -> PathBuf {
        self.0.join("merged").with_extension(ARCHIVE)
    }

    /// The study with no episodes.
    pub(super) fn plan(&self) -> PathBuf {
        self.0.join("plan").with_extension(ARCHIVE)
    }

    pub(super) fn new_part(&self, shard: u32) -> PathBuf {
        self.0.join("parts").join(format!("{shard}-{}.{ARCHIVE}", uuid::Uuid::new_v4().simple()))
    }

    pub(super) fn parts(&self) -> Vec<PathBuf> {
        let files =
            self.0.join("parts").read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let mut parts =
            Vec::from_iter(files.filter(|it| it.extension().is_some_and(|it| it == ARCHIVE)));
        parts.sort();
        parts
    }

    pub(super) fn archives(&self) -> Vec<PathBuf> {
        Some(self.merged()).filter(|it| it.exists()).into_iter().chain(self.parts()).collect()
    }

    pub(super) fn prepare(&self) -> Result<()> {
        let shards = self.0.join("shards");
        let _ = fs::remove_dir_all(&shards);
        [shards, self.logs(), self.0.join("parts")]
            .iter()
            .try_for_each(|it| fs::create_dir_all(it).map_err(|error| failed(it, error)))
    }

    pub(super) fn order(&self, shard: u32, order: &Order) -> Result<()> {
        self.write(&format!("shards/{shard}.order.json"), order)
    }

    pub(super) fn order_of(&self, shard: u32) -> Result<Order> {
        let order = self.read(&format!("shards/{shard}.order.json"))?;
        order.ok_or_else(|| {
            Error::bad_input(format!("{} has no order for shard {shard}", self.0.display()))
        })
    }

    pub(super) fn report(&self, shard: u32, report: &Report) -> Result<()> {
        self.write(&format!("shards/{shard}.progress.json"), report)
    }

    /// Nothing, for a shard that has not begun.
    pub(super) fn report_of(&self, shard: u32) -> Report {
        self.read(&format!("shards/{shard}.progress.json")).ok().flatten().unwrap_or_default()
    }

    pub(super) fn note(&self, submission: &Submission) -> Result<()> {
        self.write("submitted.json", submission)
    }

    pub(super) fn submission(&self) -> Result<Option<Submission>> {
        self.read("submitted.json")
    }

    pub(super) fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.0.join(name);
        write_text(&path, &serde_json::json!(value).to_string())
            .map_err(|error| failed(&path, error))
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.0.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read
                .and_then(|it| Ok(serde_json::from_slice(&it)?))
                .map_err(|error| failed(&path, error)),
        }
    }
}

fn failed(path: &Path, error: std::io::Error) -> Error {
    Error::other(format!("cannot use {}: {error}", path.display()))
}
