//! Studies of builders on cases, shipped and the user's own.

use serde_json::{Value, json};

use super::{COUNTER, script, write, write_model};
use crate::mock_model::{MockModel, Reply};
use crate::sandbox::{Sandbox, assert_has};

const ADDER: &str = "<label>A <input id=a></label><button onclick='sum.textContent = `Sum: ${+a.value + 2}`'>Add two</button><p id=sum>None";
const CASE: &str = "instruction: Make a page that adds two.
checks:
  - try: Forty and two
    steps:
      - type: {role: textbox, text: '40'}
      - click: {role: button}
    shows: 'sum: 42'
    hides: None
    page: document.querySelector('button') !== null
";

#[test]
fn builders_on_shipped_cases_are_an_ordinary_study_beside_the_published_rates() {
    let sandbox = Sandbox::new();
    let server = COUNTER.replace("<h1>", "<p>Hello world</p><h1>");
    let good = script(
        "good",
        &[write("app.py", &server), json!({"serve": {"command": "python3 app.py"}})],
    );
    let crashing = script(
        "crashing",
        &[write("index.html", "Hello world"), json!({"serve": {"command": "false"}})],
    );
    let study = json!({"name": "s", "agents": [good, crashing], "tasks": [{"build": "hello-world"}, {"build": "view-counter"}]});
    sandbox.write("s.yaml", &study.to_string());
    let printed = sandbox.expect(0, "run s.yaml");
    assert_has(&printed.stderr, &["the published rates had 12 steps"]);
    assert_has(
        &printed.stdout,
        &["Published (judged differently)", "90 [60, 98]", "not directly comparable"],
    );
    let outcomes = |study: &str| {
        let episodes = sandbox.json(&format!("episodes {study} --json"));
        assert_eq!(episodes.len(), 4);
        episodes.iter().for_each(|it| assert_eq!(it["success"], it["agent"] == "good", "{it}"));
        episodes
    };
    let failed = outcomes("s").into_iter().find(|it| it["agent"] == "crashing").unwrap();
    assert_eq!(failed["checks"][0]["expected"], "The server starts");
    sandbox.expect(0, "figure s cases -o cases.svg");
    assert_has(&sandbox.expect(0, "run s.yaml").stderr, &["Nothing to run"]);
    sandbox.expect(0, "rescore s");
    outcomes("s");
    assert_has(
        &sandbox.expect(2, "run s.yaml --set tasks.0.build=tetirs").stderr,
        &["did you mean `tetris`"],
    );
}

#[test]
fn a_users_own_case_tries_the_page_and_labels_what_a_model_judged() {
    let sandbox = Sandbox::new();
    let check = |page: &str, flags: &str| {
        sandbox.write("app/index.html", page);
        sandbox.json(format!("app check app --case cases --json {flags}").trim()).remove(0)
    };
    let last = |checked: &Value| checked["checks"].as_array().unwrap().last().unwrap().clone();
    sandbox.write("cases/adder.yaml", CASE);
    assert_eq!(check(ADDER, "")["success"], true);
    let wrong = check(&ADDER.replace("+a.value", "a.value"), "");
    assert_eq!(wrong["success"], false);
    assert_has(last(&wrong)["actual"].as_str().unwrap(), &["lacks \"sum: 42\"", "Sum: 402"]);
    assert_has(last(&check("<p>Soon", ""))["actual"].as_str().unwrap(), &["step 1 failed"]);

    sandbox.write("cases/adder.yaml", &format!("{CASE}  - judge: It is pretty.\n"));
    assert_eq!(check(ADDER, "")["success"], Value::Null);
    let model = MockModel::start(|_, _| {
        Reply::Text(r#"{"reason": "It is plain.", "holds": false}"#.into())
    });
    write_model(&sandbox, &model, "gpt-4o");
    let printed = sandbox.expect(0, "app check app --case cases --judge mock.yaml").stdout;
    assert_has(&printed, &["adder: failed", "model-judged by gpt-4o", "It is plain."]);
    assert_has(&model.requests()[0].to_string(), &["data:image/jpeg", "It is pretty."]);
    sandbox.write(
        "cases/adder.yaml",
        &format!("{CASE}  - {{judge: It is pretty., advisory: true}}\n"),
    );
    assert_eq!(check(ADDER, "--judge mock.yaml")["success"], true);
    let warned = sandbox.expect(0, "app check app --case cases").stderr;
    assert_has(&warned, &["`adder` skips its advisory check: It is pretty."]);

    sandbox.write("cases/adder.yaml", "instruction: Add.\nchecks:\n  - try: Nothing\n");
    assert_has(
        &sandbox.expect(2, "app check app --case cases").stderr,
        &["adder.yaml:3", "it could not fail"],
    );
}
