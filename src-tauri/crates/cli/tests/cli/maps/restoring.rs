use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::site::{LOGIN, Shop};
use super::{texts, titles};
use crate::sandbox::{Sandbox, assert_has, assert_lacks};

/// Without Lurelab's own keys, whose numbers change as a file is read.
fn read(json: &str) -> Value {
    fn strip(value: &mut Value) {
        if let Some(object) = value.as_object_mut() {
            object.remove("lurelab");
            object.values_mut().for_each(strip);
        }
        value.as_array_mut().into_iter().flatten().for_each(strip);
    }
    let mut value = serde_json::from_str(json).unwrap();
    strip(&mut value);
    value
}

#[test]
fn a_killed_exploration_goes_on_and_so_does_one_restored_from_its_output() {
    let (sandbox, shop) = (Sandbox::new(), Shop::serve());
    let line = format!("explore {} -i 6 -o json", shop.host);
    let name = format!("{}-map", shop.host.replace(':', "-"));
    let mut run =
        sandbox.command(&line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    progress.find(|line| line.starts_with("   3  ")).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    let before = titles(&sandbox, &name);
    assert!(before.len() >= 3);

    let resumed = sandbox.expect(0, &line);
    assert_has(&resumed.stderr, &["going on from", "from 6 actions"]);
    assert_lacks(&resumed.stderr, &["   1  ", "   2  "]);
    assert_eq!(titles(&sandbox, &name)[..before.len()], before);

    // The site has moved to another port meanwhile.
    let (elsewhere, moved) = (Sandbox::new(), Shop::serve());
    elsewhere.write("map.json", &resumed.stdout);
    let same = elsewhere
        .expect(0, &format!("explore {} -r map.json --name moved -i 0 -o json", moved.host))
        .stdout;
    assert_eq!(read(&same.replace(&moved.host, &shop.host)), read(&resumed.stdout));
    let more = elsewhere.expect(0, "explore --name moved -i 3 -o json").stdout;
    let (old, new) = (texts(&read(&same), "ws_id"), texts(&read(&more), "ws_id"));
    assert!(new.len() > old.len() && new.starts_with(&old));
}

fn state(id: &str, title: &str, url: String, leads: &[(&str, &[(&str, Value)])]) -> Value {
    let action = |(to, calls): &(&str, &[(&str, Value)])| {
        let call = |(name, arguments): &(&str, Value)| json!({"id": "call_1", "function": {"arguments": arguments.to_string(), "name": name}, "type": "function"});
        let calls = Vec::from_iter(calls.iter().map(call));
        json!({"description": format!("Go to {to}"), "part": 0.0, "priority": 8.5, "status": "success", "function_calls": calls})
    };
    let transitions = leads.iter().map(|lead| json!({"action": action(lead), "state_new": lead.0}));
    json!({
        "ws_id": id, "title": title, "urls": [url], "description": [{"sections": [{}]}],
        "actions": Vec::from_iter(leads.iter().map(action)),
        "transitions": Vec::from_iter(transitions.chain([Value::Null, json!({})])),
        "title_embedding": [0.012, -0.034], "unknown": 1,
    })
}

#[test]
fn the_originals_file_is_restored_and_its_selectors_are_played() {
    let (sandbox, shop) = (Sandbox::new(), Shop::serve());
    let (user, password) = LOGIN.split_once(':').unwrap();
    let url = |path| format!("http://books.test/{path}");
    let signing_in = [
        ("fill_text_input", json!({"selector": "input[name='email']", "text": user})),
        (
            "fill_text_input",
            json!({"selector": "label:has-text('password') input", "text": password}),
        ),
        (
            "click_element",
            json!({"selector": "form >> text=Sign in", "reasoning": "It sends the form."}),
        ),
    ];
    let mut file = json!([
        state("a", "Log-in - Empty", url("login"), &[("b", &signing_in)]),
        state(
            "b",
            "Member area",
            url("account"),
            &[("c", &[("click_element", json!({"selector": "nav a:has-text(\"Cart\")"}))])]
        ),
        state("c", "Basket - Empty", url("cart"), &[]),
    ]);
    // It prints the file that it restored ahead of its result.
    sandbox.write("old.json", &format!("[{}]\n{file}", file[0]));
    let line =
        format!("explore {}/login -r old.json -l {LOGIN} -i 1 -o json --name old", shop.host);
    let restored = sandbox.expect(0, &line).stdout;
    assert_lacks(&restored, &["Zq7marrow", "books.test"]);
    assert_eq!(titles(&sandbox, "old"), ["Log-in - Empty", "Member area", "Basket - Empty"]);
    let view = &sandbox.json("map show old --json")[0];
    assert!(view["states"].as_array().unwrap().iter().all(|it| it["seen"].is_object()));
    assert_has(
        &sandbox.expect(0, "map tests old Basket").stdout,
        &[r#"getByRole("link", { name: "Cart", exact: true })"#],
    );

    assert_has(
        &sandbox.expect(2, &format!("explore {}/login --name old", shop.host)).stderr,
        &["give it again"],
    );

    // What that tool did unguarded is not done again on the way to a state.
    file[1]["transitions"][0]["action"]["function_calls"][0]["function"]["arguments"] =
        r#"{"selector": "button"}"#.into();
    sandbox.write("old.json", &file.to_string());
    sandbox.expect(0, &line.replace("--name old", "--name guarded"));
    assert_eq!(shop.requests("/erase").len(), 0);

    file[1]["transitions"][0]["state_new"] = "z".into();
    sandbox.write("old.json", &file.to_string());
    let refused = sandbox.expect(2, &format!("explore {} -r old.json", shop.host)).stderr;
    assert_has(&refused, &["old.json: state 2: a transition leads to the unknown state z"]);
}

#[test]
fn a_run_with_a_mistyped_password_costs_the_map_no_path() {
    let (sandbox, shop) = (Sandbox::new(), Shop::serve());
    let steps_to_account = || sandbox.json("map show m --json")[0]["states"][1]["steps"].clone();
    sandbox.expect(0, &format!("explore {}/login -l {LOGIN} -i 1 --name m", shop.host));
    sandbox.expect(0, "explore --name m -l ada@shop.test:mistyped -i 0");
    assert_eq!(steps_to_account(), Value::Null);
    sandbox.expect(0, &format!("explore --name m -l {LOGIN} -i 0"));
    assert_eq!(steps_to_account(), 3);
}
