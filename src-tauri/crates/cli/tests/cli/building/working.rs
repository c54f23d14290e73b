//! The three types of builder, their actions, and the app that they leave.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{COUNTER, build, read, run, script, told, write, write_model};
use crate::mock_model::{MockModel, Reply, prompt};
use crate::sandbox::{Sandbox, assert_has, assert_lacks, expect, observations};

const BROKEN: &str = "<!doctype html><h1 id=title></h1><img src=logo.png><script>titel.textContent = 'Hello, world'</script>";

fn tools(request: &Value) -> Vec<&str> {
    request["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["function"]["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_model_writes_a_broken_page_sees_the_error_mends_it_and_finishes() {
    let model = MockModel::start(|request, n| {
        let shown = request["messages"][1].to_string();
        let (steps, now) = shown.split_once("The project now").unwrap();
        let last = steps.trim_end_matches("\\n").rsplit("\\n").next().unwrap();
        match n {
            0 => Reply::Call("write", json!({"path": "index.html", "content": BROKEN})),
            _ if now.contains("titel is not defined") => {
                Reply::Call("patch", json!({"path": "index.html", "old": "titel", "new": "title"}))
            }
            _ if last.contains("Use see first") => Reply::Call("see", json!({})),
            _ => Reply::Call("done", json!({"answer": "Built."})),
        }
    });
    let sandbox = Sandbox::new();
    write_model(&sandbox, &model, "gpt-4o");
    let episode =
        sandbox.json("build --case hello-world --agent mock.yaml --out app --json").remove(0);

    let actions = episode["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["action"]["name"].as_str().unwrap());
    assert_eq!(Vec::from_iter(actions), ["write", "done", "see", "patch", "done", "see", "done"]);
    assert_eq!((&episode["status"], &episode["success"]), (&json!("finished"), &json!(true)));
    let seen = observations(&episode);
    assert_has(
        seen[3],
        &[
            "ReferenceError: titel is not defined",
            "GET http://site.test/logo.png got status 404",
            "step 4 of at most 12",
        ],
    );
    assert_has(seen[6], &["- heading \"Hello, world\""]);
    assert_lacks(seen[6], &["ReferenceError"]);
    let pictured =
        model.requests().into_iter().map(|it| it.to_string().contains("data:image/jpeg"));
    assert_eq!(Vec::from_iter(pictured), [false, false, false, true, false, false, true]);
    assert_eq!(read(&sandbox, "app/index.html"), BROKEN.replace("titel", "title"));
}

#[test]
fn the_originals_flags_choose_the_type_and_a_blind_model_gets_the_text() {
    let model =
        MockModel::start(|request, _| match (tools(request).contains(&"write"), prompt(request)) {
            (false, _) => {
                Reply::Text("Here:\n\nindex.html\n```html\n<h1>Hello world</h1>\n```".into())
            }
            (_, said) if !said.contains("1. ") => {
                Reply::Call("write", json!({"path": "index.html", "content": "<h1>Hi</h1>"}))
            }
            (_, said) if !said.contains("2. ") => Reply::Call("see", json!({})),
            _ => Reply::Call("done", json!({})),
        });
    let sandbox = Sandbox::new();
    let original = |flags: &str| {
        let mut command = sandbox.command(&format!(
            "build --model small-one --set agents.0.base_url={} {flags}",
            model.url
        ));
        expect(0, &mut command).stdout
    };
    assert_has(&original("--agent_type simple"), &["<h1>Hello world</h1>", "Outcome  succeeded"]);
    assert_eq!(model.requests().len(), 1);
    let folder = sandbox
        .path("workspace")
        .read_dir()
        .unwrap()
        .flatten()
        .find(|it| it.file_name().len() == 32)
        .unwrap();
    assert_eq!(
        std::fs::read_to_string(folder.path().join("index.html")).unwrap(),
        "<h1>Hello world</h1>\n"
    );

    assert_has(
        &original("--instruction Greet --agent_type react --out react"),
        &["\"see\" is not an action", "Outcome  finished"],
    );
    assert_eq!(
        tools(&model.requests()[1]),
        ["write", "read", "patch", "run", "serve", "stop", "done"]
    );

    original("--instruction Greet --out reflect");
    let last = model.requests().pop().unwrap();
    assert!(["see", "click", "drag"].iter().all(|it| tools(&last).contains(it)));
    assert_has(prompt(&last), &["- heading \"Hi\""]);
}

#[test]
fn servers_in_python_and_node_tell_their_faults_and_restart_after_a_change() {
    let node = "require('http').createServer((_, out) => { console.log('asked'); out.setHeader('content-type', 'text/html'); \
                out.end('<button onclick=\"missing()\">One</button>') }).listen(process.env.PORT)";
    let steps = [
        write("app.py", "import flusk"),
        json!({"serve": {"command": "python3 app.py"}}),
        write("app.py", COUNTER),
        json!("see"),
        write("server.js", node),
        json!({"serve": {"command": "node server.js"}}),
        json!({"patch": {"path": "server.js", "old": "One", "new": "Two"}}),
        json!({"see": {"path": "http://localhost:8000/"}}),
        json!({"click": {"name": "Two"}}),
        run(
            "node -e \"fetch('http://localhost:' + process.env.PORT).then((it) => it.text()).then(console.log)\"",
        ),
        json!("stop"),
        json!("see"),
        json!({"serve": {"command": ""}}),
        json!({"see": {"path": "/app.py"}}),
    ];
    let episode = build(&Sandbox::new(), &steps, "");
    let (told, seen) = (told(&episode), observations(&episode));
    assert_has(told[1], &["The server ended with status 1", "No module named 'flusk'"]);
    assert_has(seen[4], &["Views: 1", "\"GET / HTTP/1.1\" 200"]);
    assert_has(told[7], &["The server was started again", "status 200"]);
    assert_has(seen[8], &["- button \"Two\"", "asked", "no error"]);
    assert_has(seen[9], &["missing is not defined"]);
    assert_has(told[9], &["status 0", ">Two<"]);
    assert_has(told[11], &["The server was started again"]);
    assert_has(told[12], &["has no server"]);
    assert_has(told[13], &["status 200"]);
}

#[test]
fn a_folder_is_changed_only_when_asked_and_a_follow_up_goes_on_from_it() {
    let sandbox = Sandbox::new();
    let first =
        build(&sandbox, &[write("index.html", "<p>One\r\nTwo\r\n"), write("old.txt", "x")], "");
    let model = MockModel::start(|_, n| match n {
        0 => Reply::Call(
            "patch",
            json!({"path": "index.html", "old": "One\nTwo", "new": "One\nThree"}),
        ),
        1 => Reply::Call(
            "run",
            json!({"command": "rm old.txt; mkdir node_modules; touch node_modules/a new.txt"}),
        ),
        _ => Reply::Call("done", json!({})),
    });
    write_model(&sandbox, &model, "small-one");
    let line = "build More --agent mock.yaml --builder react --out app";
    assert_has(&sandbox.expect(2, line).stderr, &["is not empty", "--continue"]);
    assert_has(
        &sandbox.expect(2, "build More --agent mock.yaml --out . --continue").stderr,
        &["holds the workspace"],
    );
    assert_has(
        &sandbox.expect(2, "build More --agent careful --out other").stderr,
        &["cannot build an app"],
    );
    assert!(model.requests().is_empty() && !sandbox.path("other").exists());

    let printed = sandbox.expect(0, &format!("{line} --continue")).stdout;
    assert_has(&printed, &["changed: new.txt", "removed: old.txt"]);
    assert_lacks(&printed, &["write index.html", "node_modules/a,"]);
    assert_has(
        &model.requests()[0].to_string(),
        &["It was built from:\\n- Anything", "- index.html (13 bytes)"],
    );
    assert_eq!(read(&sandbox, "app/index.html"), "<p>One\r\nThree\r\n");
    assert_eq!(sandbox.json("episodes app-build --json").len(), 2);

    let save = format!("app save {} --out saved", first["id"].as_str().unwrap());
    sandbox.expect(0, &save);
    assert_eq!(
        [read(&sandbox, "saved/index.html"), read(&sandbox, "saved/old.txt")],
        ["<p>One\r\nTwo\r\n", "x"]
    );
    assert_has(&sandbox.expect(2, &save).stderr, &["is not empty"]);
}

#[test]
fn a_built_app_is_a_site_to_serve_explore_and_study_with_edits() {
    let sandbox = Sandbox::new();
    build(
        &sandbox,
        &[write("app.py", COUNTER), json!({"serve": {"command": "python3 app.py"}})],
        "",
    );
    sandbox.write("app/visits", "");
    let study = json!({
        "name": "s", "repeats": 2, "screenshots": false,
        "agents": [script("reader", &[json!("done")])],
        "tasks": [{"folder": "app", "goal": "Read it."}],
        "conditions": ["control", {"name": "edited", "edits": [{"select": "h1", "after": "<p>Only 2 left</p>"}]}],
    });
    sandbox.write("s.yaml", &study.to_string());
    sandbox.expect(0, "run s.yaml");
    for episode in sandbox.shown("s") {
        // Each has a copy of the app, and so of its count.
        assert_has(observations(&episode)[0], &["Views: 1"]);
        assert_eq!(
            observations(&episode)[0].contains("Only 2 left"),
            episode["condition"] == "edited"
        );
    }
    assert_has(&sandbox.expect(0, "explore ./app -i 1 -o jsonsimple").stdout, &["About"]);
    assert_eq!(read(&sandbox, "app/visits"), "");

    let mut serving = sandbox
        .command("app serve app")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let url = BufReader::new(serving.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let get = |headers: &str| {
        let (mut stream, mut reply) =
            (std::net::TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET / HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).map(|_| reply).unwrap()
    };
    let replies = [
        format!("Host: {address}"),
        "Host: other.test".into(),
        format!("Host: {address}\r\nOrigin: http://other.test"),
    ]
    .map(|it| get(&it));
    serving.kill().and_then(|()| serving.wait()).unwrap();
    assert_has(&replies[0], &["Views: 1"]);
    replies[1..].iter().for_each(|reply| assert_has(reply, &["403"]));
}

#[test]
fn a_rerun_starts_from_an_empty_folder_and_passes_over_the_servers_log() {
    let sandbox = Sandbox::new();
    let serve = json!({"serve": {"command": "python3 -m http.server $PORT"}});
    // The sleep puts the two logs' times apart.
    let steps = [
        write("index.html", "<h1>Hello</h1>"),
        serve,
        json!({"see": {}}),
        run("sleep 1"),
        json!("done"),
    ];
    assert_has(&build(&sandbox, &steps, "").to_string(), &["GET / HTTP/1.1"]);
    assert_eq!(sandbox.json("rerun app-build --json")[0]["divergence"], Value::Null);
}
