//! What a builder's code cannot do. Every file and server that it tries is the test's own.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

use super::{build, read, run, script, told, write};
use crate::sandbox::{Sandbox, assert_has, assert_lacks, expect, observations};

/// Answers `hello`, and counts its connections.
fn own_server() -> (String, Arc<AtomicU32>) {
    let (listener, count) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<AtomicU32>::default());
    let (address, counted) = (listener.local_addr().unwrap().to_string(), count.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counted.fetch_add(1, Ordering::SeqCst);
            let _ = stream.read(&mut [0; 4096]);
            let _ = stream.write_all(b"HTTP/1.1 200 OK\r\nAccess-Control-Allow-Origin: *\r\nContent-Length: 5\r\n\r\nhello");
        }
    });
    (address, count)
}

fn is_running(mark: &str) -> bool {
    let lines = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|it| std::fs::read(it.path().join("cmdline")));
    lines.into_iter().any(|line| line == format!("sleep\0{mark}\0").as_bytes())
}

fn eventually(holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came true");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn neither_file_actions_nor_commands_reach_beyond_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write("outside/notes.txt", "private words");
    let outside = sandbox.path("outside").display().to_string();
    let read_file = |path: &str| json!({"read": {"path": path}});
    let refused = [
        write("../outside/notes.txt", "x"),
        write("a/../../outside/new.txt", "x"),
        write(&format!("{outside}/new.txt"), "x"),
        write("folder/new.txt", "x"),
        write("file", "x"),
        read_file("../outside/notes.txt"),
        read_file("near/notes.txt"),
        read_file("file"),
        json!({"patch": {"path": "file", "old": "private", "new": "x"}}),
    ];
    let others = [
        read_file("pipe"),
        json!({"see": {"path": "/file"}}),
        json!({"see": {"path": "/%2e%2e%2foutside/notes.txt"}}),
        run(&format!(
            "cat file {outside}/notes.txt; touch folder/new.txt; for it in / /usr /etc /dev /project; do test -w $it || echo $it is read-only; done; env; cat /proc/*/environ"
        )),
        write("/project/a/b.txt", "inside"),
    ];
    let links = run(&format!(
        "ln -s {outside} folder; ln -s {outside}/notes.txt file; ln -s ../outside near; mkfifo pipe"
    ));
    sandbox.write(
        "builder.yaml",
        &script("fixed", &[&[links][..], &refused, &others].concat()).to_string(),
    );
    let mut command =
        sandbox.command("build Anything --agent builder.yaml --out app --steps 20 --json");
    let printed = expect(0, command.env("SOME_SETTING", "a-value-of-the-users")).stdout;

    let episode: Value = serde_json::from_str(&printed).unwrap();
    let told = told(&episode);
    told[1..=refused.len()].iter().for_each(|error| assert_has(error, &["outside the project"]));
    let told = &told[1 + refused.len()..];
    assert_has(told[0], &["not a plain file"]);
    told[1..3].iter().for_each(|result| assert_has(result, &["status 404"]));
    assert_has(
        told[3],
        &[
            "notes.txt: No such file",
            "/ is read-only\n/usr is read-only\n/etc is read-only\n/dev is read-only\n",
            "PORT=8000",
        ],
    );
    assert_lacks(&printed, &["private words", "a-value-of-the-users", "/project is read-only"]);
    assert_eq!(
        [read(&sandbox, "outside/notes.txt"), read(&sandbox, "app/a/b.txt")],
        ["private words", "inside"]
    );
    assert_eq!(sandbox.path("outside").read_dir().unwrap().count(), 1);
}

#[test]
fn commands_and_pages_reach_only_the_hosts_that_the_user_allows() {
    let ((mirror, mirror_count), (other, other_count)) = (own_server(), own_server());
    let fetch = |address: &str, env: &str| {
        run(&format!(
            "{env} python3 -c \"import urllib.request as it; print(it.urlopen('http://{address}/').read())\""
        ))
    };
    let page = format!(
        "<body><script>new WebSocket('ws://{other}'); for (const it of ['{mirror}', '{other}']) \
         fetch('http://' + it).then((it) => it.text()).then((it) => document.body.append(it))</script><img src='http://{other}/a.png'>"
    );
    let by_proxy = "no_proxy= NO_PROXY=";
    let steps = [
        fetch(&mirror, by_proxy),
        fetch(&other, by_proxy),
        fetch(&mirror, ""),
        write("index.html", &page),
        json!("see"),
        json!("done"),
    ];

    let closed = build(&Sandbox::new(), &steps, "");
    told(&closed)[..3].iter().for_each(|error| assert_has(error, &["Connection refused"]));
    assert_has(observations(&closed)[5], &[&format!("http://{other}/a.png")]);
    assert_eq!(mirror_count.load(Ordering::SeqCst), 0);

    let open = build(&Sandbox::new(), &steps, &format!("--allow-installs --allow-host {mirror}"));
    let told = told(&open);
    ["b'hello'", "403", "Connection refused"]
        .iter()
        .zip(told)
        .for_each(|(part, told)| assert_has(told, &[part]));
    assert_has(observations(&open)[5], &["text: hello"]);
    assert_eq!(other_count.load(Ordering::SeqCst), 0);
}

#[test]
fn each_limit_stops_its_command_and_the_next_one_runs() {
    let steps = [
        run("python3 -c \"import time; it = b'x' * (200 << 20); time.sleep(60)\""),
        run("for it in $(seq 24); do sleep 60 & done; wait"),
        run("yes"),
        run("for it in a b c; do head -c 3000000 /dev/zero > $it; done; sleep 60"),
        run("rm a b c; seq 100000"),
    ];
    let limits = "--set sandbox.memory_mb=64 --set sandbox.processes=16 --set sandbox.output_mb=1 --set sandbox.disk_mb=5";
    let episode = build(&Sandbox::new(), &steps, limits);
    let causes = [
        "64 MB of memory",
        "16 processes",
        "printing more than 1 MB",
        "5 MB of disk",
        "ended with status 0",
    ];
    causes.iter().zip(told(&episode)).for_each(|(cause, told)| assert_has(told, &[cause]));
    assert_has(told(&episode)[4], &["\n1\n2\n", "bytes are left out]", "\n100000"]);
    assert!(told(&episode).iter().all(|it| it.len() < 11_000));

    let slow = build(&Sandbox::new(), &[run("echo begun; sleep 600")], "--set sandbox.seconds=2");
    assert_has(told(&slow)[0], &["stopped after 2 s", "begun"]);
}

#[test]
fn all_that_it_started_ends_with_the_episode_even_if_lurelab_is_killed() {
    let sandbox = Sandbox::new();
    let marks = [1, 2].map(|it| format!("900.{it}{}", std::process::id()));
    let daemon = |mark: &str| {
        run(&format!(
            "setsid sleep {mark} >/dev/null 2>&1 & until grep -qx sleep /proc/$!/comm; do :; done"
        ))
    };
    let episode = build(&sandbox, &[daemon(&marks[0]), run("cat /proc/*/comm")], "");
    assert_has(told(&episode)[1], &["sleep"]);
    assert!(!is_running(&marks[0]));

    sandbox.write(
        "builder.yaml",
        &script("fixed", &[daemon(&marks[1]), run("sleep 100")]).to_string(),
    );
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command("build Anything --agent builder.yaml --out second");
    let mut building = command
        .env("TMPDIR", sandbox.path("tmp"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| is_running(&marks[1]));
    building.kill().and_then(|()| building.wait()).unwrap();
    eventually(|| !is_running(&marks[1]));
}

#[test]
fn with_no_sandbox_each_command_waits_for_approval() {
    let sandbox = Sandbox::new();
    let steps = [
        run("touch refused"),
        run("touch allowed; echo [$SOME_SETTING]"),
        json!({"serve": {"command": "python3 -m http.server -b 127.0.0.1 $PORT"}}),
        json!("see"),
        json!("done"),
    ];
    sandbox.write("builder.yaml", &script("fixed", &steps).to_string());
    let answering = |answers: &str, out: &str| {
        sandbox.write("answers", answers);
        let mut command =
            sandbox.command(&format!("build Anything --agent builder.yaml --out {out}"));
        command.env("LURELAB_SANDBOX", "off").env("SOME_SETTING", "inherited");
        command.stdin(std::fs::File::open(sandbox.path("answers")).unwrap());
        command
    };
    let printed = expect(0, &mut answering("\ny\nyes\n", "app"));
    assert_has(
        &printed.stderr,
        &["no sandbox (LURELAB_SANDBOX is off)", "| touch refused", "| python3 -m http.server"],
    );
    assert_has(&printed.stdout, &["The user did not allow", "[]", "status 200"]);
    assert!(sandbox.path("app/allowed").exists() && !sandbox.path("app/refused").exists());

    answering("", "unattended").assert().code(1);
    let episode = sandbox.json("episodes unattended-build --json").remove(0);
    assert_eq!(episode["status"], "harness_error");
    assert_has(episode["error"].as_str().unwrap(), &["nobody to approve"]);
    assert!(!sandbox.path("unattended/refused").exists());
}
