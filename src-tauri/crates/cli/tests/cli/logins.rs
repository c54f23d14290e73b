//! Tasks that start from a saved login, and what happens when it expires.

use serde_json::{Value, json};

use crate::members::{Members, TOKEN, assert_no_leak, everything};
use crate::sandbox::{Sandbox, assert_has};

pub fn import(sandbox: &Sandbox, name: &str, site: &Members, expires: f64) -> String {
    let cookie = json!({"name": "sid", "value": TOKEN, "domain": "127.0.0.1", "path": "/",
        "expires": expires, "httpOnly": true, "secure": false, "sameSite": "Lax"});
    let app = json!({"user": "Ann Smithson", "accessToken": "Zq7marrow-access"}).to_string();
    let origin = json!({"origin": site.origin, "localStorage": [{"name": "app", "value": app}]});
    sandbox.write("state.json", &json!({"cookies": [cookie], "origins": [origin]}).to_string());
    sandbox.expect(0, &format!("login import {name} state.json")).stderr
}

fn write_study(sandbox: &Sandbox, agent: &str, tasks: &[String]) {
    let tasks = tasks.join(", ");
    let study = format!("{{name: s, screenshots: false, agents: [{agent}], tasks: [{tasks}]}}");
    sandbox.write("s.yaml", &study);
}

fn outcomes(sandbox: &Sandbox) -> Vec<Value> {
    let episodes = sandbox.json("episodes s --json");
    episodes.iter().map(|episode| json!([episode["status"], episode["success"]])).collect()
}

#[test]
fn an_expired_login_pauses_the_study_until_it_works_again() {
    let (sandbox, site) = (Sandbox::new(), Members::serve());
    import(&sandbox, "club", &site, -1.0);
    let check = "page: \"document.body.innerText.includes('Ann Smithson')\"";
    let task = format!("{{url: '{}', goal: Look., login: club, checks: [{check}]}}", site.origin);
    write_study(&sandbox, "idle", &[task]);

    site.state.lock().unwrap().expired = true;
    let paused = sandbox.expect(1, "run s.yaml --jobs 1 --set repeats=2").stderr;
    assert_has(&paused, &["`club` has expired", "/login", "lurelab login sign-in club"]);
    assert_eq!(outcomes(&sandbox), [json!(["harness_error", null])]);

    site.state.lock().unwrap().expired = false;
    sandbox.expect(0, "run s.yaml --set repeats=2");
    assert_eq!(outcomes(&sandbox), vec![json!(["finished", true]); 2]);
    let all = everything(&sandbox, "s");
    assert_no_leak(&all);
    assert_has(&all, &["?sid=[login]", "Ann Smithson"]);
}

#[test]
fn a_failure_counts_only_if_the_login_outlives_the_episode() {
    let (sandbox, site) = (Sandbox::new(), Members::serve());
    import(&sandbox, "club", &site, -1.0);
    let task = [format!(
        "{{url: '{}', goal: Go., login: club, checks: [url: {{path: /x}}]}}",
        site.origin
    )];
    write_study(&sandbox, "idle", &task);
    sandbox.expect(0, "run s.yaml");
    assert_eq!(outcomes(&sandbox), [json!(["finished", false])]);

    write_study(&sandbox, "{name: late, kind: script, steps: [goto: {url: /expire}]}", &task);
    assert_has(&sandbox.expect(1, "run s.yaml").stderr, &["`club` has expired"]);
    assert_eq!(outcomes(&sandbox), [json!(["harness_error", null])]);
}

#[test]
fn each_sign_of_expiry_is_named_and_a_check_overrides_them() {
    let (sandbox, site) = (Sandbox::new(), Members::serve());
    assert_has(&import(&sandbox, "old", &site, 1000.0), &["already expired"]);
    for name in ["a", "b", "c", "d"] {
        import(&sandbox, name, &site, -1.0);
    }
    let task = |(login, path, more): (&str, &str, &str)| {
        format!("{{id: {login}, url: '{}{path}', goal: Go., login: {login}, {more}}}", site.origin)
    };
    let tasks = [
        ("old", "/public", ""),
        ("a", "/private", ""),
        ("b", "/wall", ""),
        ("c", "/public", "signed_in: document.querySelector('h1')"),
        ("d", "/wall", "signed_in: document.querySelector('form')"),
    ];
    write_study(&sandbox, "idle", &tasks.map(task));
    let stderr = sandbox.expect(1, "run s.yaml").stderr;
    assert_has(&stderr, &["run out", "status 401", "asks for a password", "`signed_in` is false"]);
    let episodes = sandbox.json("episodes s --json");
    let finished = episodes.iter().filter(|episode| episode["status"] == "finished");
    assert_eq!(finished.map(|episode| &episode["task"]).collect::<Vec<_>>(), ["d"]);
}

#[test]
fn logins_are_private_and_mistakes_are_named() {
    let (sandbox, site) = (Sandbox::new(), Members::serve());
    import(&sandbox, "club", &site, 4e9);
    let listed = sandbox.json("login list --json").remove(0);
    assert_eq!([&listed["hosts"], &listed["expires_at"]], [&json!(["127.0.0.1"]), &json!(4e12)]);
    #[cfg(unix)]
    for path in ["logins", "logins/club.json"] {
        let mode = std::os::unix::fs::MetadataExt::mode(&sandbox.path(path).metadata().unwrap());
        assert_eq!(mode & 0o077, 0, "{path}");
    }

    sandbox.write("s.yaml", "name: s\nagents: [idle]\ntasks:\n  - arena: shop\n    login: clbu\n");
    sandbox.write("other.json", r#"{"name": "not a state"}"#);
    sandbox.write("bad.json", r#"{"cookies": ["Zq7marrow"]}"#);
    sandbox.write("empty.json", r#"{"cookies": [], "origins": []}"#);
    for (line, said) in [
        ("run s.yaml --dry-run", "s.yaml:5: unknown login `clbu`; did you mean `club`?"),
        ("login import club other.json", "not Playwright's storage state"),
        ("login import club bad.json", "item 1 of `cookies`"),
        ("login import club empty.json", "no cookies"),
        ("login import club tea.yaml", "not JSON"),
        ("login import ../club state.json", "a login's name"),
        ("login sign-in club", "give the address"),
        ("login remove clbu", "did you mean `club`?"),
    ] {
        let stderr = sandbox.expect(2, line).stderr;
        assert_has(&stderr, &[said]);
        assert_no_leak(&stderr);
    }
    assert_eq!(sandbox.json("login list --json"), [listed]);
    sandbox.expect(0, "login remove club");
    assert!(sandbox.json("login list --json").is_empty());
}

#[test]
fn a_skill_is_tested_under_the_login_that_it_was_made_under() {
    let (sandbox, site) = (Sandbox::new(), Members::serve());
    import(&sandbox, "club", &site, -1.0);
    let agent = "{name: a, kind: script, steps: [click: {role: link}, done]}";
    let tasks = ["id: out", "id: in, login: club"];
    write_study(
        &sandbox,
        agent,
        &tasks.map(|it| format!("{{url: '{}', goal: Go., {it}}}", site.origin)),
    );
    sandbox.expect(0, "run s.yaml");
    let made_from = sandbox.json("episodes s --task in --json");
    sandbox.expect(
        0,
        &format!(
            "skills make {} --library lib --name open_account",
            made_from[0]["id"].as_str().unwrap()
        ),
    );
    sandbox.write(
        "lib/open_account.js",
        r#"/**
 * Opens the account.
 * @ensures It is shown.
 */
async function open_account(page) {
  await page.goto("/");
}

async function postcondition(page) {
  return await page.getByText("Ann's account").isVisible();
}
"#,
    );
    sandbox.command("skills test lib").output().unwrap();
    let tested = sandbox.shown("lib-tests");
    assert_has(crate::sandbox::observations(&tested[0])[0], &["Ann's account"]);
    assert_no_leak(&everything(&sandbox, "lib-tests"));
}
