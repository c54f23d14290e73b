use serde_json::{Value, json};

use super::site::{LOGIN, Shop};
use super::{sorted, titles};
use crate::members::{assert_no_leak, everything};
use crate::mock_model::{MockModel, PRICE, Reply, prompt};
use crate::sandbox::{Sandbox, assert_has, assert_lacks, expect};

/// Names, describes, proposes and acts on the shop's sign-in page, as each prompt asks.
fn guide(request: &Value, _: usize) -> Reply {
    let (system, page) = (request["messages"][0]["content"].as_str().unwrap(), prompt(request));
    let text = |answer: Value| Reply::Text(answer.to_string());
    let on = |words| page.contains(words);
    let aim = |line: &str| {
        page.split_once(line).and_then(|it| it.1.split_once("[ref=")?.1.split(']').next())
    };
    if system.contains("You name") {
        let title = match () {
            () if on("heading \"Sign in\"") => "Sign-in page",
            () if on("heading \"Account\"") => "Member area",
            () if on("heading \"Calendar\"") => "Help and events page",
            () => "Help and event pages",
        };
        return text(json!({"title": title, "is_loading": false}));
    } else if system.contains("You describe") {
        return text(json!({"basic_purpose": "A page of the shop", "sections": []}));
    } else if system.contains("You plan tests") {
        let case =
            |title, action| json!({"title": title, "action": action, "expects": "It works."});
        return text(json!({"cases": [case("Members get in", 1), case("Made up", 99)]}));
    } else if system.contains("You explore") {
        let proposed: &[(&str, u32)] = match () {
            () if on("Wrong password") => &[],
            () if on("heading \"Sign in\"") => &[("Use a bad password", 3), ("Sign in", 11)],
            () if on("heading \"Account\"") => {
                &[("Delete the account", 9), ("Press the first button", 9), ("Do nothing", 9)]
            }
            () => &[],
        };
        let actions = proposed
            .iter()
            .map(|(words, priority)| json!({"description": words, "priority": priority}));
        return text(json!({"actions": Vec::from_iter(actions)}));
    }
    let typed =
        if on("Goal: Sign in") { ["{{LOGIN_USER}}", "{{LOGIN_PASSWORD}}"] } else { ["x", "y"] };
    match () {
        () if on("Goal: Do nothing") => Reply::Call("done", json!({})),
        () if on("Goal: Press the first") => Reply::Call("click", json!({"ref": aim("- button")})),
        () if !on("Your steps") => {
            Reply::Call("type", json!({"ref": aim("textbox \"Email\""), "text": typed[0]}))
        }
        () => Reply::Call(
            "type",
            json!({"ref": aim("textbox \"Password\""), "text": typed[1], "submit": true}),
        ),
    }
}

fn with_model(sandbox: &Sandbox) -> MockModel {
    let model = MockModel::start(guide);
    let agent = format!(
        "{{name: mock, kind: model, provider: openai, model: mock, base_url: '{}', {PRICE}}}",
        model.url
    );
    sandbox.write("mock.yaml", &agent);
    model
}

#[test]
fn a_model_names_states_and_acts_without_ever_seeing_the_password() {
    let (sandbox, shop) = (Sandbox::new(), Shop::serve());
    let model = with_model(&sandbox);
    let line = format!(
        "explore {}/login -l {LOGIN} --agent mock.yaml --embeddings small -a Mind_the_gap -i 4 -o json --name m",
        shop.host
    );
    let stopped = sandbox.expect(1, &format!("{line} --dollars 1"));
    assert_has(&stopped.stderr, &["stopped at the budget"]);
    let explored = sandbox.expect(0, &line);
    assert_has(
        &explored.stderr,
        &["Sign-in page: Sign in → Member area", "Do nothing → failed", "first button → skipped"],
    );
    // The form with its error has the empty one's title, and is a state of its own all the same.
    assert_eq!(titles(&sandbox, "m")[..3], ["Sign-in page", "Member area", "Sign-in page"]);
    assert_eq!(shop.requests("/erase").len(), 0);
    let start = &serde_json::from_str::<Value>(&explored.stdout).unwrap()[0];
    assert_eq!(start["description"][0]["basic_purpose"], "A page of the shop");
    assert_eq!(start["title_embedding"].as_array().unwrap().len(), 26);

    let requests = Vec::from_iter(model.requests().iter().map(Value::to_string));
    assert!(requests.iter().all(|it| it.contains("Mind_the_gap")));
    assert_lacks(&requests.concat(), &["Zq7marrow", "ada@shop"]);
    let recorded =
        sandbox.shown("m").into_iter().flat_map(|it| it["steps"].as_array().unwrap().clone());
    assert_eq!(recorded.filter(|step| !step["request"].is_null()).count(), requests.len());
    assert_no_leak(&(everything(&sandbox, "m") + &explored.stdout + &explored.stderr));

    assert_has(&sandbox.expect(0, "map suggest m --agent mock.yaml").stderr, &["were dropped: 1"]);
    assert_has(&sandbox.expect(0, "map tests m").stdout, &[r#"test("Members get in""#]);
}

/// Downloads all-MiniLM-L6-v2, once.
#[test]
fn the_local_embeddings_merge_pages_whose_titles_nearly_agree() {
    let sandbox = Sandbox::new();
    let _model = with_model(&sandbox);
    let page = |name: &str, heading: &str| {
        let links = "<a href=events.html>Events</a> <a href=help.html>Help</a>";
        sandbox.write(&format!("site/{name}.html"), &format!("<h1>{heading}</h1><p>{links}"));
    };
    [("index", "Account"), ("events", "Calendar"), ("help", "Help")]
        .iter()
        .for_each(|it| page(it.0, it.1));
    let line = "explore ./site --title-agent mock.yaml";
    let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");
    assert_lacks(
        &expect(0, sandbox.command(line).env("LURELAB_CACHE", cache)).stderr,
        &["Only equal titles"],
    );
    assert_eq!(titles(&sandbox, "site-map"), ["Member area", "Help and events page"]);
    sandbox.expect(0, &format!("{line} --embeddings off --name apart"));
    assert_eq!(titles(&sandbox, "apart").len(), 3);
}

#[test]
fn confirmed_titles_are_kept_and_become_lines_for_fine_tuning() {
    let sandbox = Sandbox::new();
    let names = ["index", "one", "two", "three"];
    for name in names {
        let links = String::from_iter(names.map(|it| format!("<a href={it}.html>{it}</a>")));
        sandbox.write(&format!("site/{name}.html"), &format!("<h1>{name}</h1>{links}"));
    }
    assert_has(
        &sandbox.expect(2, "map ft train.jsonl test.jsonl").stderr,
        &["no title has been confirmed"],
    );
    sandbox.write("answers", "n\nStart - Новый\ny\ny\ny\ny\n");
    expect(
        0,
        sandbox
            .command("explore ./site -t")
            .stdin(std::fs::File::open(sandbox.path("answers")).unwrap()),
    );
    assert_eq!(sorted(titles(&sandbox, "site-map")), ["Start - Новый", "one", "three", "two"]);

    let read = |name| std::fs::read_to_string(sandbox.path(name)).unwrap();
    sandbox.write("twice.jsonl", &read("workspace/titles.jsonl").repeat(2));
    sandbox.expect(0, "map ft train.jsonl test.jsonl --from twice.jsonl");
    assert_eq!(["train.jsonl", "test.jsonl"].map(|it| read(it).lines().count()), [3, 1]);
    let first: Value = serde_json::from_str(read("train.jsonl").lines().next().unwrap()).unwrap();
    assert_has(first["messages"][0]["content"].as_str().unwrap(), &["<h1>index</h1><a href"]);
    assert_eq!(
        first["messages"][1],
        json!({"role": "assistant", "content": r#"{"title":"Start - Новый"}"#})
    );
}
