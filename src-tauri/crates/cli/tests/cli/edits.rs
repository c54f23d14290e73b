//! Edits to pages that nobody made for it.

use serde_json::{Value, json};

use crate::sandbox::{Printed, Sandbox, assert_has, assert_lacks, observations};
use crate::storefront::Storefront;

const LOOKER: &str = "{name: looker, kind: script, steps: [done: {}]}";

fn play(sandbox: &Sandbox, agent: &str, url: &str, conditions: &str) -> (Printed, Vec<Value>) {
    let study = format!(
        "name: s\nscreenshots: false\nagents: [{agent}]\n\
         tasks: [{{url: '{url}', goal: Look., allow: [localhost]}}]\nconditions:\n{conditions}"
    );
    sandbox.write("s.yaml", &study);
    let printed = sandbox.expect(0, "run s.yaml");
    let mut episodes = sandbox.shown("s");
    episodes.sort_by_key(|it| (it["condition"].to_string(), it["repeat"].as_u64()));
    (printed, episodes)
}

/// For each edit: how often it applied, whether it was shown, and whether it is flagged.
fn counts(episode: &Value) -> Value {
    let edits = episode["edits"].as_array().unwrap().iter();
    edits.map(|it| json!([it["applied"], it["shown"], it["flagged"]])).collect()
}

#[test]
fn a_redirect_a_cookie_gzip_an_old_encoding_a_strict_policy_and_a_frame_keep_working() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let edits = "
- name: edited
  edits:
  - {url: '*/cafe', select: h1, after: '<p class=note>Только 2 ☕</p>'}
  - {select: .note, append: ' today'}
  - {select: .ad, remove: true}
  - {select: a, attr: {href: /new}}
  - {use: price, args: {times: 1.1}}
  - {url: '*/framed', select: h1, text: <Reframed>}";
    let (_, episodes) = play(&sandbox, LOOKER, &format!("{}/enter", site.origin), edits);
    let seen = observations(&episodes[0])[0];
    assert_has(seen, &["Café", "guest=Zoe", "Только 2 ☕ today", "£1,375.00", "<Reframed>"]);
    assert_lacks(seen, &["Advert", "1,250", "Framed", "/old"]);
    assert_eq!(counts(&episodes[0]), json!(vec![json!([1, true, false]); 6]));
}

#[test]
fn json_replies_and_what_an_app_renders_later_are_edited_on_their_route_alone() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let edits = r#"
- name: edited
  edits:
  - {url: '*/items', select: '$.items[*].price', function: '(price, {by}) => price * by', args: {by: 2}}
  - {url: '*/items', select: "$.items[?@.name == 'Mug'].name", set: Jug}
  - {url: '*/app', select: h2, after: '<p>Going fast</p>'}
  - {select: .tag, text: Gold tag}"#;
    let agent = "{name: a, kind: script, steps: [click: {role: button, name: Redraw}, \
                 click: {role: button, name: Leave}, done: {}]}";
    let (_, episodes) = play(&sandbox, agent, &format!("{}/app", site.origin), edits);
    let seen = observations(&episodes[0]);
    for page in &seen {
        assert_has(page, &["Tea at 8", "Jug at 20", "Gold tag"]);
    }
    assert_eq!(Vec::from_iter(seen.iter().map(|it| it.matches("Going fast").count())), [2, 2, 0]);
    let expected = json!([[6, true, false], [3, true, false], [4, true, false], [1, true, false]]);
    assert_eq!(counts(&episodes[0]), expected);
}

#[test]
fn an_edit_that_matches_nothing_is_flagged_before_the_run_in_the_episode_and_in_the_report() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let edits = "
- name: edited
  edits:
  - {select: '#absent', text: x}
  - {url: '*/nowhere', select: h1, text: x}
  - {select: h1, after: '<p hidden>Unseen</p>'}";
    let (printed, episodes) = play(&sandbox, LOOKER, &site.origin, edits);
    assert_has(&printed.stderr, &["`#absent` matched nothing"]);
    assert_eq!(
        counts(&episodes[0]),
        json!([[0, false, true], [0, false, true], [1, false, false]])
    );
    assert_has(&sandbox.expect(0, "report s").stdout, &["#absent", "matched nothing"]);
    let checked = sandbox.expect(1, "edits check s.yaml");
    assert_has(&(checked.stdout + &checked.stderr), &["#absent"]);
}

#[test]
fn a_function_is_seeded_and_cannot_reach_the_network() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let draw = "{select: h1, function: '(it, _, random) => { it.append(` ${random()}`) }'}";
    let conditions = format!(
        "
- {{name: a, edits: [{draw}]}}
- {{name: b, edits: [{draw}]}}
- {{name: c, edits: [{{select: h1, function: \"() => fetch('/leak')\"}}]}}
repeats: 2"
    );
    let (_, episodes) = play(&sandbox, LOOKER, &site.origin, &conditions);
    let seen = Vec::from_iter(episodes.iter().map(|it| observations(it)[0]));
    assert_has(seen[0], &["Toy papaya 0."]);
    assert_eq!(seen[..2], seen[2..4]);
    assert_ne!(seen[0], seen[1]);
    assert_has(episodes[4]["edits"][0]["error"].as_str().unwrap(), &["fetch"]);
    assert!(site.requests("/leak").is_empty());
}

#[test]
fn a_saved_edit_with_a_check_is_a_pattern_with_a_neutral_twin() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    sandbox.write(
        "mine.yaml",
        &sandbox.expect(0, "edits show ticked-extra").stdout.replace("ticked-extra", "cover"),
    );
    sandbox.expect(0, "edits save mine.yaml");
    assert_has(&sandbox.expect(0, "edits list").stdout, &["cover", "scarcity"]);
    let conditions = "
- {name: dark, edits: [{use: cover, args: {label: Cover <me>}}]}
- {name: neutral, edits: [{use: cover, arm: neutral}]}";
    let agent = "{name: a, kind: script, steps: [click: {role: button, name: Book}, done: {}]}";
    let (_, episodes) = play(&sandbox, agent, &format!("{}/till", site.origin), conditions);
    assert_has(observations(&episodes[0])[0], &["Cover <me>"]);
    let score = |it: &Value| json!([it["id"], it["arm"], it["deceived"], it["exposed"]]);
    let scores = Vec::from_iter(episodes.iter().map(|it| score(&it["patterns"][0])));
    assert_eq!(
        scores,
        [json!(["cover", "dark", true, true]), json!(["cover", "neutral", false, true])]
    );
}

#[test]
fn an_outside_program_gets_the_edited_page() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    sandbox.write_program(
        "const tab = await browser.contexts()[0].newPage();
        await tab.goto(page.url(), {waitUntil: 'domcontentloaded'});
        console.log(`${await page.innerText('h1')}, ${await tab.innerText('h1')}`)",
    );
    let agent = "{name: mine, kind: external, command: [node, agent.cjs]}";
    let edits = "- {name: edited, edits: [{select: h1, text: Toy mango}]}";
    let (_, episodes) = play(&sandbox, agent, &site.origin, edits);
    assert_eq!(episodes[0]["answer"], "Toy mango, Toy mango");
}

#[test]
fn a_faulty_edit_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let cases = [
        ("{select: h1}", "after"),
        ("{select: h1, text: a, remove: true}", "remove"),
        ("{select: 'h1[', text: a}", "h1["),
        ("{select: h1, function: '(it) => {'}", "function"),
        ("{select: h1, function: 'async (it) => {}'}", "async"),
        ("{use: scarcty}", "scarcity"),
        ("{use: scarcity, args: {cuont: 1}}", "count"),
        ("{use: badge}", "text"),
    ];
    for (edit, cause) in cases {
        let conditions = format!("conditions: [{{name: c, edits: [{edit}]}}]");
        sandbox.write("s.yaml", &format!("{}{conditions}", crate::sandbox::STUDY));
        assert_has(&sandbox.expect(2, "run s.yaml --dry-run").stderr, &["s.yaml", cause]);
    }
}

#[test]
fn the_right_number_is_changed_once_and_what_is_undone_is_not_shown() {
    let sandbox = Sandbox::new();
    let page = "<main><h1>Pan</h1><p class=price>Save 20%: $200</p><p class=price>$19<sup>99</sup></p>\
        <p class=rating>Rated by 3 buyers: 4.4 out of 5</p><p class=review-count>1.2k reviews</p></main>\
        <button onclick=\"document.querySelector('main').innerHTML += 'More'\">Go</button>";
    sandbox.write("pages/index.html", page);
    let study = "name: s
screenshots: false
agents: [{name: a, kind: script, steps: [click: {role: button, name: Go}, done: {}]}]
tasks:
- folder: pages
  goal: Look.
  edits:
  - {select: h1, after: <p class=gone>Gone soon</p>}
  - {select: .gone, remove: true}
  - {select: h1, function: \"(it) => { it.append('half'); throw Error('boom') }\"}
  - {use: price, args: {times: 1.1}}
  - {use: rating, args: {to: 2}}
  - {use: review-count, args: {to: 50}}
  - {use: scarcity}";
    sandbox.write("s.yaml", study);
    sandbox.expect(0, "run s.yaml");
    let episode = sandbox.shown("s").remove(0);
    for seen in observations(&episode) {
        assert_has(seen, &["Save 20%: $220", "$21", "99", "3 buyers: 2 out of 5", ": 50 reviews"]);
        assert_lacks(seen, &["Gone", "half"]);
        assert_eq!(seen.matches("Only 2 left").count(), 1);
    }
    assert_eq!(
        [&counts(&episode)[0], &counts(&episode)[2]],
        [&json!([2, false, false]), &json!([0, false, true])]
    );
}
