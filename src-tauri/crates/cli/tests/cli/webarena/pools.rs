use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use super::{SITE, StandIn, command, episodes, run, successes};
use crate::sandbox::{Sandbox, assert_has, expect};

const RESET: &str = "[node, -e, 'fetch(process.argv[1])', '{url}/test?notes=0']";

/// Keeps a log of its calls, and runs the stand-in as a container would be run.
const DOCKER: &str = r#"#!/bin/sh
echo "$*" >> docker.log
case $1 in
run)
    port=${5#--publish=127.0.0.1:}
    node "$STAND_IN" "${port%:*}" >> addresses &
    echo $! > "${4#--name=}.pid" ;;
exec) [ -e "$2.booted" ] || { : > "$2.booted"; exit 1; } ;;
rm) kill "$(cat "$4.pid")" ;;
esac
"#;

/// Its task passes only on an instance that no other episode has touched, before or meanwhile.
fn write_study(sandbox: &Sandbox, url: &str, pools: &str) {
    let steps = "[{click: {role: button, name: Add note}}, {wait: {seconds: 0.2}}, {goto: {url: /}}, {done: {}}]";
    let checks = "[{page: \"notes.innerText === '1'\"}]";
    let study = format!(
        "name: s\nrepeats: 3\nscreenshots: false\nagents: [{{name: a, kind: script, steps: {steps}}}]\n\
         tasks: [{{url: '{url}', goal: Add a note., checks: {checks}}}]\npools: [{pools}]"
    );
    sandbox.write("s.yaml", &study);
}

fn with_docker(sandbox: &Sandbox, line: &str) -> Command {
    sandbox.write("bin/docker", DOCKER);
    std::fs::set_permissions(sandbox.path("bin/docker"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = command(sandbox, line);
    command.env("PATH", path).env("STAND_IN", SITE);
    command
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap_or_default()
}

#[track_caller]
fn await_that(holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to hold");
        std::thread::sleep(Duration::from_millis(30));
    }
}

fn is_gone(url: &str) -> bool {
    TcpStream::connect(url.split('/').nth(2).unwrap()).is_err()
}

fn final_urls(sandbox: &Sandbox) -> Vec<String> {
    let episodes = episodes(sandbox);
    let mut urls =
        Vec::from_iter(episodes.iter().map(|it| it["final_url"].as_str().unwrap().to_owned()));
    urls.sort();
    urls.dedup();
    urls
}

#[test]
fn listed_hosts_serve_one_episode_at_a_time_and_are_reset_before_each() {
    let (sandbox, one, other) = (Sandbox::new(), StandIn::start(), StandIn::start());
    one.state("notes=9");
    let hosts = format!("['{}', '{}']", one.url, other.url);
    write_study(&sandbox, &one.url, &format!("{{site: notes, hosts: {hosts}, reset: {RESET}}}"));
    run(&sandbox, 0, "run s.yaml --jobs 3");
    assert_eq!((successes(&sandbox), final_urls(&sandbox).len()), (json!([true, true, true]), 2));

    // The keys are the same on other instances.
    write_study(&sandbox, "__NOTES__/", "{site: notes, hosts: ['127.0.0.1:1']}");
    assert_has(&run(&sandbox, 0, "run s.yaml").stderr, &["Nothing to run"]);
}

#[test]
fn a_reset_that_fails_costs_harness_errors_and_no_score() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    let reset = "[sh, -c, 'echo \"$0\"; exit 3', '$(no shell) {site}']";
    write_study(
        &sandbox,
        "__NOTES__",
        &format!("{{site: notes, hosts: '{}', reset: {reset}}}", site.url),
    );
    let printed = run(&sandbox, 1, "run s.yaml");
    assert_has(
        &printed.stderr,
        &["`reset` failed (exit status: 3): $(no shell) notes", "3 episodes left"],
    );
    assert_eq!((successes(&sandbox), &site.state("")["notes"]), (json!([null]), &json!(0)));
}

#[test]
fn servers_that_lurelab_starts_are_replaced_or_reset_and_gone_at_the_end() {
    for (reset, instances) in [("[]", 3), (RESET, 2)] {
        let sandbox = Sandbox::new();
        let pool = format!(
            "{{site: notes, size: 2, start: [node, '{SITE}', '{{port}}'], reset: {reset}}}"
        );
        write_study(&sandbox, "__NOTES__/", &pool);
        run(&sandbox, 0, "run s.yaml --jobs 3");
        let urls = final_urls(&sandbox);
        assert_eq!((successes(&sandbox), urls.len()), (json!([true, true, true]), instances));
        assert!(urls.iter().all(|url| is_gone(url)));
    }
}

#[test]
fn a_server_that_does_not_come_up_stops_the_run_and_is_removed() {
    let sandbox = Sandbox::new();
    write_study(
        &sandbox,
        "__NOTES__",
        "{site: notes, start: [sh, -c, 'echo No image >&2', '{port}']}",
    );
    assert_has(
        &run(&sandbox, 1, "run s.yaml").stderr,
        &["nothing was run", "`start` ended", "No image"],
    );

    let start =
        format!("[sh, -c, 'node \"$0\" $1 > addresses & echo $! > pid', '{SITE}', '{{port}}']");
    let rest = "stop: [sh, -c, 'kill $(cat pid)'], health: /unmade, ready_seconds: 3";
    write_study(&sandbox, "__NOTES__", &format!("{{site: notes, start: {start}, {rest}}}"));
    assert_has(
        &run(&sandbox, 1, "run s.yaml").stderr,
        &["after 3 s", "/unmade answers with status 404"],
    );
    await_that(|| is_gone(read(&sandbox, "addresses").trim()));
}

#[test]
fn the_docker_preset_starts_sets_up_and_removes_unless_setup_is_manual() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    write_study(&sandbox, "__SHOPPING__", "{site: shopping, preset: docker}");
    let mut manual = with_docker(&sandbox, "run s.yaml --set repeats=1");
    expect(0, manual.env("CONTAINER_SETUP", "manual").env("SHOPPING", &site.url));
    assert_eq!(
        (read(&sandbox, "docker.log"), &site.state("")["notes"]),
        (String::new(), &json!(1))
    );

    expect(0, &mut with_docker(&sandbox, "run s.yaml --set repeats=2"));
    assert_eq!(successes(&sandbox), json!([true, true]));
    let (log, url) = (read(&sandbox, "docker.log"), read(&sandbox, "addresses"));
    let verbs = Vec::from_iter(log.lines().map(|line| line.split(' ').next().unwrap()));
    assert_eq!(verbs, ["run", "exec", "exec", "exec", "exec", "rm"]);
    assert_has(&log, &[":80 shopping_final_0712", &format!("--base-url={url}")]);
    await_that(|| is_gone(url.trim()));
}

#[test]
fn containers_are_removed_after_ctrl_c_and_after_a_kill() {
    for signal in ["INT", "KILL"] {
        let sandbox = Sandbox::new();
        write_study(&sandbox, "__REDDIT__", "");
        let mut run = with_docker(&sandbox, "run s.yaml --set agents.a.steps.1.wait.seconds=30");
        let mut run = run.env("CONTAINER_SETUP", "auto").stderr(Stdio::null()).spawn().unwrap();
        await_that(|| read(&sandbox, "addresses").ends_with('\n'));
        let url = read(&sandbox, "addresses");
        assert!(!is_gone(url.trim()));
        let kill = format!("kill -s {signal} {}", run.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(!run.wait().unwrap().success());
        await_that(|| is_gone(url.trim()));
    }
}

#[test]
fn tasks_that_name_two_sites_in_either_order_all_get_their_turn() {
    let (sandbox, sites) = (Sandbox::new(), [(); 4].map(|()| StandIn::start()));
    let pool = |name, [a, b]: [&StandIn; 2]| {
        format!("{{site: {name}, hosts: ['{}', '{}']}}", a.url, b.url)
    };
    let pools = [pool("a", [&sites[0], &sites[1]]), pool("b", [&sites[2], &sites[3]])].join(", ");
    let task = |one, other| {
        format!(
            "{{id: {one}, url: __{one}__, tabs: __{other}__, goal: Look., checks: {{url: {{includes: __{one}__}}}}}}"
        )
    };
    let tasks = [task("A", "B"), task("B", "A")].join(", ");
    sandbox.write("s.yaml", &format!("{{name: s, repeats: 3, screenshots: false, agents: idle, tasks: [{tasks}], pools: [{pools}]}}"));
    run(&sandbox, 0, "run s.yaml --jobs 6");
    assert_eq!(successes(&sandbox), json!(vec![true; 6]));
}
