//! What a workspace survives, and how studies move between workspaces.

mod limits;
mod mishaps;
mod moving;

use serde_json::Value;

use crate::sandbox::{STUDY, Sandbox};

/// The tea study, with screenshots.
fn tea(repeats: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tea.yaml",
        &STUDY
            .replace("screenshots: false\n", "")
            .replace("repeats: 2", &format!("repeats: {repeats}")),
    );
    sandbox
}

/// Every cell has exactly one attempt with an outcome, and that is the right one.
#[track_caller]
fn assert_complete(sandbox: &Sandbox, cells: usize) {
    sandbox.expect(0, "check");
    let mut finished = sandbox.json("episodes tea --all --json");
    finished
        .retain(|it| !["interrupted", "harness_error"].map(Value::from).contains(&it["status"]));
    let keys = std::collections::HashSet::<_>::from_iter(
        finished.iter().map(|it| it["cell_key"].to_string()),
    );
    assert_eq!((finished.len(), keys.len()), (cells, cells));
    finished.iter().for_each(|it| assert_eq!(it["success"], it["agent"] == "buyer", "{it}"));
}

fn blob_files(sandbox: &Sandbox, workspace: &str) -> Vec<std::path::PathBuf> {
    let files = walkdir::WalkDir::new(sandbox.path(workspace).join("blobs"))
        .sort_by_file_name()
        .into_iter()
        .flatten();
    files.filter(|it| it.file_type().is_file()).map(|it| it.into_path()).collect()
}
