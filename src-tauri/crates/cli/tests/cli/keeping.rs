//! Annotating, running again, rescoring, and what is done to a study as a whole.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{STUDY, Sandbox, assert_has, expect, ids};

const CHECK: &str = "page: document.querySelector('#count').textContent === '1'";

/// One repeat of the study, with this in place of its check.
fn with_check(sandbox: &Sandbox, check: &str) {
    sandbox.write("tea.yaml", &STUDY.replace("repeats: 2", "repeats: 1").replace(CHECK, check));
}

/// Those of `buyer` and `idle`.
fn rates(sandbox: &Sandbox, study: &str) -> Value {
    let report = sandbox.json(&format!("report {study} --json")).remove(0);
    report["cells"].as_array().unwrap().iter().map(|cell| cell["success"]["rate"].clone()).collect()
}

#[test]
fn a_verdict_changes_the_rate_and_an_extra_episode_does_not() {
    let sandbox = Sandbox::new();
    with_check(&sandbox, CHECK);
    sandbox.expect(0, "run tea.yaml");
    let idle = sandbox.json("episodes tea --outcome failed --json");
    let id = ids(&idle)[0];

    let words = ["--tag", " odd  one ", "--note", "=Never looked <b>", "--success", "yes"];
    expect(0, sandbox.command(&format!("annotate {id}")).args(words));
    assert_eq!(rates(&sandbox, "tea"), json!([1.0, 1.0]));
    assert_has(&sandbox.expect(0, "report tea").stdout, &["1 overridden"]);
    let found = sandbox.json("episodes tea --search looked --outcome overridden --json").remove(0);
    assert_eq!(
        (&found["tags"], &found["original"]["success"]),
        (&json!(["odd one"]), &json!(false))
    );
    assert_has(&sandbox.expect(2, "episodes tea --tag odd").stderr, &["odd one"]);
    assert_has(&sandbox.expect(2, &format!("annotate {id} --deceived x")).stderr, &["no pattern"]);
    sandbox.expect(0, &format!("annotate {id} --clear-verdict"));
    assert_has(&sandbox.expect(0, &format!("show {id}")).stdout, &["=Never looked <b>", "failed"]);

    let before = sandbox.json("report tea --json");
    let extra = sandbox.json(&format!("again {id} --json")).remove(0);
    assert_eq!((&extra["again_of"], &extra["status"]), (&json!(id), &json!("finished")));
    assert_eq!(sandbox.json("report tea --json"), before);
    assert_eq!(
        ["", " --all"].map(|it| sandbox.json(&format!("episodes tea --json{it}")).len()),
        [2, 3]
    );
}

#[test]
fn a_mended_check_rescores_the_record_and_runs_nothing() {
    let sandbox = Sandbox::new();
    let typo = CHECK.replace("#count", "#cuont");
    with_check(&sandbox, &typo);
    sandbox.expect(0, "run tea.yaml");
    assert_eq!(rates(&sandbox, "tea"), json!([0.0, 0.0]));
    let played = sandbox.json("episodes tea --json");

    with_check(&sandbox, CHECK);
    assert_has(&sandbox.expect(0, "run tea.yaml --dry-run").stderr, &["lurelab rescore"]);
    assert_has(&sandbox.expect(0, "rescore tea.yaml").stdout, &["was failed, now succeeded"]);
    assert_eq!(rates(&sandbox, "tea"), json!([1.0, 0.0]));
    assert_has(&sandbox.expect(0, "run tea.yaml").stderr, &["Nothing to run"]);

    for (check, cause) in [
        ("page: window.cart === undefined", "reads `cart`"),
        ("page: document.querySelector('#count').cached !== 1", "reads `cached`"),
    ] {
        with_check(&sandbox, check);
        assert_has(&sandbox.expect(2, "rescore tea.yaml").stderr, &["nothing was rescored", cause]);
    }
    with_check(&sandbox, "answer: {equals: nothing}");
    assert_has(&sandbox.expect(2, "rescore tea.yaml --set seed=9").stderr, &["more than checks"]);
    assert_has(&sandbox.expect(0, "rescore tea.yaml --dry-run").stdout, &["2 would get"]);
    assert_eq!(rates(&sandbox, "tea"), json!([1.0, 0.0]));
    sandbox.expect(0, "rescore tea.yaml");
    assert_eq!(rates(&sandbox, "tea"), json!([0.0, 1.0]));

    // What the first check read in the episode's own browser was kept all along.
    with_check(&sandbox, &typo);
    sandbox.expect(0, "rescore tea.yaml");
    assert_eq!(sandbox.json("episodes tea --json"), played);
}

#[test]
fn a_study_is_paused_resumed_renamed_copied_and_deleted() {
    let sandbox = Sandbox::new();
    sandbox
        .write("tea.yaml", &STUDY.replace("steps: [{done", "steps: [{wait: {seconds: 1}}, {done"));
    let mut run = sandbox.command("run tea.yaml --jobs 1").stdout(Stdio::null()).spawn().unwrap();
    let until = |holds: &dyn Fn(&Value) -> bool| loop {
        match sandbox.json("studies --json").pop().filter(holds) {
            Some(study) => break study["progress"]["done"].clone(),
            None => std::thread::sleep(Duration::from_millis(50)),
        }
    };
    until(&|study| study["running"] == true);
    sandbox.expect(0, "study pause tea");
    std::thread::sleep(Duration::from_millis(300));
    let done = until(&|study| study["progress"]["running"] == 0);
    assert_has(&sandbox.expect(1, "study rename tea green").stderr, &["being run"]);
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(sandbox.json("episodes tea --json").len(), done, "an episode started in the pause");
    assert_has(&sandbox.expect(0, "studies").stdout, &["paused"]);
    sandbox.expect(0, "study resume tea");
    assert!(run.wait().unwrap().success());
    assert_has(&sandbox.expect(2, "study pause tea").stderr, &["not running"]);

    sandbox.expect(0, "study rename tea green");
    assert_eq!(rates(&sandbox, "green"), json!([1.0, 0.0]));
    assert_has(&sandbox.expect(0, "study resume green").stderr, &["Nothing to run"]);
    assert_has(
        &sandbox.expect(2, "study duplicate green green -o x.yaml").stderr,
        &["already has"],
    );
    sandbox.expect(0, "study duplicate green -o pages/copy.yaml");
    assert_has(
        &sandbox.expect(0, "run pages/copy.yaml --dry-run").stderr,
        &["green-copy: 4 episodes"],
    );
    assert_has(&sandbox.expect(2, "study delete green").stderr, &["4 episodes", "--yes"]);
    sandbox.expect(0, "study delete green --yes");
    assert_eq!(sandbox.json("studies --json"), [Value::Null; 0]);
}
