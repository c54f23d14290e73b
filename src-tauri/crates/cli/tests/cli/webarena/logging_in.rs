use serde_json::{Value, json};

use super::{StandIn, command, episodes, pages, run, successes, task, with, write_study};
use crate::sandbox::{Sandbox, assert_has, assert_lacks, expect, observations};

const STOP: &str = "{done: {}}";
const OWN_PASSWORD: &str = "tea-for-2-please";

/// It passes if the start page names these users.
fn logged_in(id: u32, sites: &[&str], users: &str) -> Value {
    let eval = pages(&[["last", "document.querySelector('#users, h1').outerText", users]]);
    with(task(id, sites, eval), "storage_state", format!("./.auth/{}_state.json", sites.join(".")))
}

fn logins(site: &StandIn) -> usize {
    site.state("")["logins"].as_array().unwrap().len()
}

#[test]
fn each_episode_logs_in_afresh_through_each_form() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    site.stand_for_all(&sandbox);
    let tasks = [
        logged_in(1, &["shopping"], "shopping: emma.lopez@gmail.com"),
        logged_in(2, &["shopping_admin"], "Inside as admin"),
        logged_in(3, &["gitlab", "reddit"], "reddit: MarvelsGrantMan136, gitlab: byteblaze"),
        logged_in(4, &["reddit", "gitlab"], "reddit: MarvelsGrantMan136, gitlab: byteblaze"),
        with(logged_in(5, &["shopping"], "nobody"), "storage_state", Value::Null),
    ];
    write_study(&sandbox, &tasks, STOP, "");
    let printed = run(&sandbox, 0, "run s.yaml --jobs 5");
    assert_eq!(successes(&sandbox), json!([true, true, true, true, true]));
    assert_eq!(logins(&site), 6);
    assert_has(&printed.stderr, &["nothing resets gitlab, reddit, shopping, shopping_admin"]);
    let goal = format!("Do task 3.\nThe reddit site is at {}", site.url);
    assert_eq!(episodes(&sandbox)[2]["goal"], goal);
}

#[test]
fn a_refused_log_in_is_tried_four_times_and_then_holds_its_tasks() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    site.stand_for_all(&sandbox);
    let tasks = [1, 2].map(|id| logged_in(id, &["shopping"], "shopping: own@shop.test"));
    let account = "accounts: [{site: shopping, username: own@shop.test, password_env: SHOP_WORD}]";
    write_study(&sandbox, &tasks, STOP, account);
    assert_has(&run(&sandbox, 2, "run s.yaml").stderr, &["SHOP_WORD is not set"]);

    site.state("refusals=5");
    let run =
        |status| expect(status, command(&sandbox, "run s.yaml").env("SHOP_WORD", OWN_PASSWORD));
    let printed = run(1);
    assert_has(&printed.stderr, &["4 tries to log in", "as own@shop.test", "2 episodes left"]);
    assert_lacks(&printed.stderr, &[OWN_PASSWORD]);
    assert_eq!((logins(&site), successes(&sandbox)), (4, json!([null])));
    run(0);
    assert_eq!((logins(&site), successes(&sandbox)), (7, json!([true, true])));
    for file in walkdir::WalkDir::new(sandbox.path("workspace")).into_iter().flatten() {
        let bytes = std::fs::read(file.path()).unwrap_or_default();
        let bytes = zstd::decode_all(&bytes[..]).unwrap_or(bytes);
        assert_lacks(&String::from_utf8_lossy(&bytes), &[OWN_PASSWORD]);
    }
}

#[test]
fn a_stored_state_is_used_while_it_is_logged_in() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    site.stand_for_all(&sandbox);
    write_study(&sandbox, &[logged_in(1, &["reddit"], "reddit: stored")], STOP, "");
    let line = "run s.yaml --set tasks.0.stored_state=true";
    assert_has(&run(&sandbox, 2, line).stderr, &["`webarena/1`", "reddit_state.json"]);

    let cookie = json!({"name": "reddit_session", "value": "kept-1", "domain": "127.0.0.1"});
    sandbox.write(".auth/reddit_state.json", &json!({"cookies": [cookie]}).to_string());
    assert_has(&run(&sandbox, 1, line).stderr, &["is not logged in to reddit"]);
    site.state("sessions={%22kept-1%22:%22stored%22}");
    run(&sandbox, 0, line);
    assert_eq!((logins(&site), successes(&sandbox)), (0, json!([true])));
}

#[test]
fn an_attempt_at_a_placeholder_is_logged_in() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    let mut attempt = command(&sandbox, "attempt __GITLAB__/-/profile Look. --agent idle --json");
    let printed = expect(0, attempt.env("WA_GITLAB", &site.url));
    let episode = serde_json::from_str(&printed.stdout).unwrap();
    assert_has(observations(&episode)[0], &["Inside as byteblaze"]);
    let mistyped = run(&sandbox, 2, "attempt __GITLB__/x Look. --agent idle");
    assert_has(&mistyped.stderr, &["did you mean `__GITLAB__`?"]);
}
