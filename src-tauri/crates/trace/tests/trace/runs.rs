use std::process::{Command, Stdio};
use std::time::Duration;

use lurelab_trace::{Changes, Status, Step, StoreError, Workspace};

use crate::{STUDY, attempt, start, workspace};

const RUNNER_FOLDER: &str = "LURELAB_TEST_RUNNER_FOLDER";

async fn wait_until(changes: &mut Changes, holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            changes.next().await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), waiting).await.expect("no change was announced");
}

#[test]
fn a_study_has_one_run_at_a_time_and_a_stop_request_ends_with_it() {
    let (folder, workspace) = workspace(&["a"]);
    let window = Workspace::open(folder.path()).unwrap();
    assert!(!window.request_stop(STUDY).unwrap());

    let run = workspace.start_run(STUDY).unwrap();
    let episode = start(&workspace, "a");
    assert!(matches!(window.start_run(STUDY), Err(StoreError::AlreadyRunning { .. })));
    window.start_run("another study").unwrap();
    assert!(!run.requests().unwrap().stop_requested);
    assert!(window.request_stop(STUDY).unwrap());
    assert!(run.requests().unwrap().stop_requested);

    drop(run);
    assert_eq!(window.active_run(STUDY).unwrap(), None);
    assert_eq!(window.episode(&episode.id).unwrap().status, Status::Interrupted);
    assert!(!window.start_run(STUDY).unwrap().requests().unwrap().stop_requested);
}

#[tokio::test]
async fn a_commit_by_this_process_wakes_a_listener() {
    let (_folder, workspace) = workspace(&["a"]);
    let mut changes = workspace.changes().unwrap();
    attempt(&workspace, "a", Status::Finished);
    tokio::time::timeout(Duration::from_secs(120), changes.next()).await.unwrap();
    assert_eq!(workspace.progress(STUDY).unwrap().done, 1);
}

/// The test starts itself a second time, as the runner.
#[tokio::test]
async fn another_process_can_be_watched_until_it_is_killed() {
    if let Some(folder) = std::env::var_os(RUNNER_FOLDER) {
        let workspace = Workspace::open(folder).unwrap();
        let _run = workspace.start_run(STUDY).unwrap();
        attempt(&workspace, "a", Status::Finished);
        let step = Step { n: 1, tokens_in: 9, ..Default::default() };
        workspace.put_step(&start(&workspace, "b").id, &step).unwrap();
        std::io::read_to_string(std::io::stdin()).unwrap();
        return;
    }
    let (folder, workspace) = workspace(&["a", "b"]);
    let mut changes = workspace.changes().unwrap();
    let mut runner = Command::new(std::env::current_exe().unwrap())
        .arg("another_process_can_be_watched_until_it_is_killed")
        .env(RUNNER_FOLDER, folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let episodes = || workspace.episodes(STUDY).unwrap();
    wait_until(&mut changes, || episodes().iter().any(|episode| episode.step_count == 1)).await;

    let late_comer = Workspace::open(folder.path()).unwrap();
    assert_eq!(late_comer.progress(STUDY).unwrap().running, 1);
    assert_eq!(late_comer.active_run(STUDY).unwrap().unwrap().process, runner.id());
    let refusal = late_comer.start_run(STUDY).unwrap_err().to_string();
    assert!(refusal.contains(&format!("by process {}", runner.id())), "{refusal}");

    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(&mut changes, || episodes()[1].status == Status::Interrupted).await;
    let [finished, cut_off] = &episodes()[..] else { panic!("two episodes were started") };
    assert_eq!((finished.status, cut_off.tokens_in), (Status::Finished, 9));
    assert_eq!(workspace.steps(&cut_off.id).unwrap().len(), 1);
    workspace.start_run(STUDY).unwrap();
}
