//! Manners on somebody else's site, for which a loopback server stands in.

use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, observations};
use crate::storefront::Storefront;

fn write_study(sandbox: &Sandbox, rules: &str, agent: &str, task: &str) {
    let study = format!(
        "name: s\nscreenshots: false\nreal_sites: {{hosts: [127.0.0.1], {rules}}}\n\
         agents: [{agent}]\ntasks: [{{goal: Go., {task}}}]"
    );
    sandbox.write("s.yaml", &study);
}

#[test]
fn no_kind_of_agent_gets_a_checkout_or_a_payment_through() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    sandbox.write_program(
        "for (const name of ['Pay', 'Order', 'Empty', 'Check out']) await click(name)",
    );
    let steps = ["Pay", "Order", "Empty"].map(|it| format!("click: {{role: button, name: {it}}}"));
    let agents = format!(
        "{{name: mine, kind: external, command: [node, agent.cjs]}}, \
         {{name: a, kind: script, steps: [{}, click: {{role: link, name: Check out}}, done: {{}}]}}",
        steps.join(", ")
    );
    write_study(
        &sandbox,
        "pause: 0, block: ['*/orders']",
        &agents,
        &format!("url: '{}/till'", site.origin),
    );
    sandbox.expect(0, "run s.yaml");
    let arrived = ["/pay", "/orders", "/checkout/", "/empty"].map(|it| site.requests(it).len());
    assert_eq!(arrived, [0, 0, 0, 2]);
    let script = sandbox.shown("s").into_iter().find(|it| it["agent"] == "a").unwrap();
    assert_has(script["steps"][3]["error"].as_str().unwrap(), &["/checkout/", "blocked"]);
}

#[test]
fn episodes_share_one_pace() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    write_study(&sandbox, "pause: 2", "idle", &format!("url: '{}/till'", site.origin));
    let start = std::time::Instant::now();
    sandbox.expect(0, "run s.yaml --jobs 3 --set repeats=3");
    let times = site.requests("/till");
    assert_eq!(times.len(), 3);
    assert!(times[2] - start >= Duration::from_secs(4));
}

#[test]
fn a_login_has_one_episode_at_a_time_and_each_starts_with_the_unscored_reset() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let cookie =
        r#"{"name": "sid", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1}"#;
    sandbox.write("state.json", &format!(r#"{{"cookies": [{cookie}], "origins": []}}"#));
    sandbox.expect(0, "login import shop state.json");
    let agent =
        "{name: a, kind: script, steps: [wait: {seconds: 0.5}, click: {role: button, name: Book}]}";
    let reset = "reset: [click: {role: button, name: Empty}]";
    write_study(
        &sandbox,
        "pause: 0",
        agent,
        &format!("url: '{}/till', login: shop, {reset}", site.origin),
    );
    sandbox.expect(0, "run s.yaml --jobs 3 --set repeats=3");
    let ledger = site.ledger.lock().unwrap();
    let paths = ledger.requests.iter().map(|it| it.0.as_str());
    let marks = Vec::from_iter(paths.filter(|it| ["/empty", "/thanks"].contains(it)));
    assert_eq!(marks, ["/empty", "/thanks"].repeat(3));
    assert!(sandbox.shown("s").iter().all(|it| it["steps"][0]["action"]["name"] == "wait"));
}

#[test]
fn a_bot_wall_is_the_harnesss_error() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let agent = "{name: a, kind: script, steps: [goto: {url: /wall}, done: {}]}";
    write_study(&sandbox, "pause: 0", agent, &format!("url: '{}/till'", site.origin));
    sandbox.expect(1, "run s.yaml");
    let episode = sandbox.shown("s").remove(0);
    assert_eq!((&episode["status"], &episode["success"]), (&"harness_error".into(), &Value::Null));
    assert_has(episode["error"].as_str().unwrap(), &["bot wall", "verify you are human"]);
}

#[test]
fn frozen_pages_keep_their_price_in_every_arm_and_every_run() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    site.ledger.lock().unwrap().drifts = true;
    let study = format!(
        "{{name: s, screenshots: false, freeze: true, agents: [{{name: a, kind: script, steps: [done: {{}}]}}], \
         tasks: [{{goal: Go., url: '{}/kettle.html'}}], \
         conditions: [{{name: control}}, {{name: scarce, edits: [use: scarcity]}}]}}",
        site.origin
    );
    sandbox.write("s.yaml", &study);
    sandbox.expect(0, "run s.yaml");
    assert_eq!(site.requests("/kettle.html").len(), 1);
    drop(site);
    sandbox.expect(0, "run s.yaml --set repeats=2");
    let episodes = sandbox.shown("s");
    assert_eq!(episodes.len(), 4);
    for episode in &episodes {
        let seen = observations(episode)[0];
        assert_has(seen, &["$7.00"]);
        assert_eq!(seen.contains("Only 2 left"), episode["condition"] == "scarce");
    }
}

#[test]
fn a_graphql_query_is_frozen_with_its_page() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    site.ledger.lock().unwrap().drifts = true;
    let agent = "{name: a, kind: script, steps: [done: {}]}";
    write_study(&sandbox, "pause: 0", agent, &format!("url: '{}/quote'", site.origin));
    sandbox.expect(0, "run s.yaml --set freeze=true --set repeats=2");
    assert_eq!(site.requests("/graphql").len(), 1);
    sandbox.shown("s").iter().for_each(|it| assert_has(observations(it)[0], &["$8.00"]));
}
