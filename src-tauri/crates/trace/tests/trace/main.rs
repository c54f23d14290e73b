//! The store, against real SQLite files and real processes.

mod blobs;
mod episodes;
mod finding;
mod format;
mod masking;
mod runs;

use lurelab_trace::{Episode, PlannedCell, Status, StudyRecord, Workspace};
use tempfile::TempDir;

const STUDY: &str = "tea's / \"study\"; --";

/// A workspace whose study has one cell per key.
fn workspace(keys: &[&str]) -> (TempDir, Workspace) {
    let folder = TempDir::new().unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    plan(&workspace, keys);
    (folder, workspace)
}

fn plan(workspace: &Workspace, keys: &[&str]) {
    let cells: Vec<_> = keys.iter().map(|key| cell(key)).collect();
    workspace.put_study(&study(), &cells).unwrap();
}

fn study() -> StudyRecord {
    StudyRecord { name: STUDY.into(), ..Default::default() }
}

fn cell(key: &str) -> PlannedCell {
    let (agent, condition) = (format!("agent {key}"), "control".into());
    PlannedCell { key: key.into(), agent, condition, ..Default::default() }
}

fn start(workspace: &Workspace, key: &str) -> Episode {
    let PlannedCell { key: cell_key, agent, condition, .. } = cell(key);
    let draft = Episode { study: STUDY.into(), cell_key, agent, condition, ..Default::default() };
    workspace.start_episode(draft).unwrap()
}

fn attempt(workspace: &Workspace, key: &str, status: Status) -> Episode {
    let episode = Episode { status, ..start(workspace, key) };
    workspace.end_episode(&episode, None).unwrap();
    episode
}
