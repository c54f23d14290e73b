//! Kills, a full disk, sleep, and runs that meet.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};

use super::{assert_complete, blob_files, tea};
use crate::mock_model::{MockModel, Reply};
use crate::sandbox::{Sandbox, assert_has, expect, ids};

fn start(sandbox: &Sandbox, line: &str) -> Child {
    std::fs::create_dir_all(sandbox.path("tmp")).unwrap();
    sandbox
        .command(line)
        .env("TMPDIR", sandbox.path("tmp"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Each study is killed again and again, at seeded moments within the time that a whole run takes.
fn kill_loop(rounds: u32) {
    const REPEATS: u32 = 4;
    let (mut random, began) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), Instant::now());
    tea(REPEATS).expect(0, "run tea.yaml");
    let (whole, mut kills, mut cut_off) = (began.elapsed(), 0, 0);
    while kills < rounds {
        let sandbox = tea(REPEATS);
        for _ in 0..4.min(rounds - kills) {
            let mut run = start(&sandbox, "run tea.yaml");
            // Squared, so that its first moments get their share, when the workspace is made.
            std::thread::sleep(whole.mul_f64(random.random::<f64>().powi(2)));
            if run.try_wait().unwrap().is_some() {
                break;
            }
            run.kill().and_then(|()| run.wait()).unwrap();
            kills += 1;
            if sandbox.path("workspace/lurelab.sqlite").exists() {
                sandbox.expect(0, "check");
            }
        }
        sandbox.expect(0, "run tea.yaml");
        assert_complete(&sandbox, 2 * REPEATS as usize);
        let mut attempts = sandbox.json("episodes tea --all --json");
        attempts.retain(|it| it["status"] == "interrupted");
        cut_off += attempts.len();
        for id in ids(&attempts).into_iter().take(2) {
            sandbox.expect(0, &format!("share {id} -o replay.html"));
        }
    }
    println!("{kills} kills cut off {cut_off} episodes, and every study was completed");
}

#[test]
fn a_study_that_is_killed_at_any_moment_is_completed_with_no_duplicate_or_gap() {
    kill_loop(6);
}

#[test]
#[ignore = "200 kills take minutes: npm run test:soak"]
fn soak() {
    kill_loop(200);
}

#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    let sandbox = tea(20);
    // A small disk in a namespace of the test's own.
    let script = r#"set -e; mkdir disk; mount -t tmpfs -o size=6m none disk; export LURELAB_WORKSPACE=disk/ws
        "$0" run tea.yaml --set repeats=1; head -c 4500000 /dev/zero > disk/other
        if "$0" run tea.yaml 2> full.txt; then exit 3; fi
        head -c 9000000 /dev/zero > disk/rest || true
        "$0" check; "$0" episodes tea --json > during.json
        mount -t tmpfs -o remount,size=200m none disk; "$0" run tea.yaml; cp -r disk/ws workspace"#;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_lurelab")]);
    expect(0, command.current_dir(sandbox.path("")).env("LURELAB_KEYRING", "off"));
    let read = |name| std::fs::read_to_string(sandbox.path(name)).unwrap();
    assert!(
        ["disk is full", "No space left"].iter().any(|it| read("full.txt").contains(it)),
        "{}",
        read("full.txt")
    );
    assert!((2..40).contains(&read("during.json").lines().count()));
    assert_complete(&sandbox, 40);
}

#[test]
fn an_episode_that_the_machine_slept_through_is_played_again() {
    let model =
        MockModel::start(
            |request, n| if n == 0 { Reply::Late(1, "back") } else { Reply::buying(request) },
        );
    let sandbox = tea(1);
    let agent =
        format!("agents=[{{name: buyer, kind: model, model: m, base_url: '{}'}}]", model.url);
    let mut command = sandbox.command("run tea.yaml --set limits.seconds=14 --set");
    let run = command.arg(agent).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    model.await_requests(1);
    let signal = |name| {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {name} {}", run.id())])
                .status()
                .unwrap()
                .success()
        )
    };
    signal("STOP");
    std::thread::sleep(Duration::from_secs(16));
    signal("CONT");
    assert!(run.wait_with_output().unwrap().status.success());
    let attempts = sandbox.json("episodes tea --all --json");
    let slept = attempts.iter().find(|it| it["status"] == "harness_error").unwrap();
    assert_has(slept["error"].as_str().unwrap(), &["the machine slept"]);
    assert_complete(&sandbox, 1);
}

#[test]
fn commands_share_a_workspace_and_no_cell_is_played_twice() {
    let sandbox = tea(4);
    let lines = ["run tea.yaml", "run tea.yaml", "run tea.yaml --set name=other"];
    let ended = lines.map(|line| start(&sandbox, line)).map(|run| run.wait_with_output().unwrap());
    let refused = Vec::from_iter(ended.iter().filter(|it| !it.status.success()));
    assert!(refused.len() <= 1 && ended[2].status.success());
    refused
        .iter()
        .for_each(|it| assert_has(&String::from_utf8_lossy(&it.stderr), &["already being run"]));
    assert_complete(&sandbox, 8);
}

#[test]
fn check_names_what_is_damaged_and_gc_frees_only_what_nothing_names() {
    let sandbox = tea(1);
    sandbox.expect(0, "run tea.yaml");
    let kept = blob_files(&sandbox, "workspace");
    sandbox.expect(0, "run tea.yaml --set name=other");
    assert_has(&sandbox.expect(0, "gc").stdout, &["in 0 files"]);
    sandbox.expect(0, "study delete other --yes");
    let all = blob_files(&sandbox, "workspace");
    assert_has(
        &sandbox.expect(0, "gc --dry-run").stdout,
        &[&format!("in {} files", all.len() - kept.len())],
    );
    assert_eq!(blob_files(&sandbox, "workspace"), all);
    sandbox.expect(0, "gc");
    assert_eq!(blob_files(&sandbox, "workspace"), kept);
    assert_complete(&sandbox, 2);

    std::fs::write(&kept[0], "scratched").unwrap();
    std::fs::remove_file(&kept[1]).unwrap();
    assert_has(&sandbox.expect(1, "check").stdout, &["is damaged", "has no blob"]);

    let model = MockModel::start(|_, _| Reply::Never);
    sandbox
        .write("m.yaml", &format!("{{name: m, kind: model, model: m, base_url: '{}'}}", model.url));
    let mut run = start(&sandbox, &format!("attempt {}/page Wait. --agent m.yaml", model.url));
    model.await_requests(1);
    let refusal = sandbox.expect(1, "gc").stderr;
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_has(&refusal, &["a study is running"]);
}
