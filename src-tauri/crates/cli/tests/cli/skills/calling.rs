//! An agent's calls of skills, and the engine's limits.

use serde_json::{Value, json};

use super::*;
use crate::mock_model::{Reply, prompt};
use crate::sandbox::{assert_has, assert_lacks};

const LENT: &str = "skills: lib, skill_options: {unverified: true}";

/// Calls each body as a skill of its own, then the good one, and returns the episode.
fn call_each(sandbox: &Sandbox, bodies: &[&str]) -> Value {
    let mut steps = String::new();
    for (at, body) in bodies.iter().enumerate() {
        sandbox.write(
            &format!("lib/s{at}.js"),
            &format!("/** Tries. */\nasync function s{at}(page) {{\n{body}\n}}"),
        );
        steps += &format!("{{skill: {{name: s{at}}}}}, ");
    }
    steps += "{skill: {name: order_tea, arguments: {tea: Assam}}}";
    sandbox.write(
        "s.yaml",
        &study(&format!("{{name: a, kind: script, {LENT}, steps: [{steps}]}}"), "Assam"),
    );
    sandbox.expect(0, "run s.yaml");
    sandbox.shown("s").remove(0)
}

#[test]
fn a_skill_that_runs_away_costs_one_step() {
    let cases = [
        ("while (true) {}", "computed for over 5s"),
        (
            "const f = () => void Promise.resolve().then(f); f(); await new Promise(() => {});",
            "was stopped",
        ),
        (
            "const all = []; for (;;) all.push('x'.repeat(1e6) + all.length);",
            "over 64 MB of memory",
        ),
        ("const f = () => f() + 1; f();", "stack"),
        ("await new Promise(() => {});", "never comes"),
        ("await page.goto('file:///etc/hostname');", "not opened"),
        ("await import('os');", "failed"),
    ];
    let episode = call_each(&tea_shop(), &cases.map(|(body, _)| body));
    for (step, (_, said)) in episode["steps"].as_array().unwrap().iter().zip(cases) {
        assert_has(step["error"].as_str().unwrap(), &[said, "plain actions"]);
    }
    assert_eq!(json!([episode["success"], episode["step_count"]]), json!([true, cases.len() + 1]));
    assert_eq!(
        json!([episode["skills"]["calls"], episode["skills"]["failures"]]),
        json!([cases.len() + 1, cases.len()])
    );
}

#[test]
fn a_skill_that_waits_for_ever_leaves_the_agent_half_its_time() {
    let sandbox = tea_shop();
    sandbox.write("lib/idle.js", "/** Idles. */ async function idle(page) { for (;;) try { await page.waitForTimeout(500) } catch {} }");
    let agent =
        format!("{{name: a, kind: script, {LENT}, steps: [{{skill: {{name: idle}}}}, done]}}");
    sandbox.write("s.yaml", &study(&agent, "Assam"));
    sandbox.expect(0, "run s.yaml --set limits.seconds=12");
    let episode = &sandbox.shown("s")[0];
    assert_has(episode["steps"][0]["error"].as_str().unwrap(), &["it ran for over"]);
    assert_eq!(json!([episode["status"], episode["step_count"]]), json!(["finished", 2]));
}

#[test]
fn skills_call_skills_under_one_step_and_reach_nothing_but_the_page() {
    let sandbox = tea_shop();
    let list = r#"<ul><li><a href="a">Green tea</a> <button>Add</button><li><a href="b">Green tea, iced</a>
        <button onclick="said.textContent = 'iced'">Add</button></ul><dl><dt>Total<dd>4.20</dl>"#;
    sandbox.write("pages/index.html", &format!("{PAGE}{list}"));
    let bodies = [
        "await order_tea(page, 'Oolong');\nconsole.log('then', {a: 1});\nawait page.getByLabel('Tea').fill('`${x}`');",
        "return ['host', 'fetch', 'require', 'process', 'std', 'os', 'setTimeout'].filter((it) => it in globalThis);",
        "await page.getByRole('listitem').filter({hasText: /ICED/i}).getByRole('button').click();
         return [page.url(), await page.getByText('Total').next().innerText(), await page.getByRole('link').allInnerTexts(),
           await page.getByRole('link', {name: 'Green tea', exact: true}).count(), await page.getByRole('status').innerText()];",
        "await page.getByRole('link', {name: 'green'}).click();",
    ];
    let episode = call_each(&sandbox, &bodies);
    let steps = episode["steps"].as_array().unwrap();
    let actions = steps[0]["skill"]["actions"].as_array().unwrap();
    let from = Vec::from_iter(
        actions
            .iter()
            .map(|it| json!([it["from"]["skill"], it["from"]["line"], it["action"]["name"]])),
    );
    assert_eq!(
        json!(from),
        json!([
            ["order_tea", 8, "goto"],
            ["order_tea", 9, "type"],
            ["order_tea", 10, "click"],
            ["s0", 5, "type"]
        ])
    );
    assert_has(steps[0]["result"].as_str().unwrap(), &["It took 4 actions", r#"then {"a":1}"#]);
    assert_eq!(steps[1]["skill"]["returned"], "[]");
    assert_eq!(
        steps[2]["skill"]["returned"],
        r#"["http://site.test/","4.20",["Green tea","Green tea, iced"],1,"iced"]"#
    );
    assert_has(steps[3]["error"].as_str().unwrap(), &["at line 3 of s3.js", "matches 2 elements"]);
    let shown = sandbox.expect(0, &format!("show {}", episode["id"].as_str().unwrap())).stdout;
    assert_has(
        &shown,
        &["skill s0()", "order_tea.js:10  Click button “Order”", "5 calls, 1 failed"],
    );
}

#[test]
fn a_model_gets_verified_skills_as_tools_and_falls_back_when_one_fails() {
    let sandbox = tea_shop();
    let model = MockModel::start(|request, _| match prompt(request) {
        page if page.contains("status: Ordered") => Reply::Call("done", json!({})),
        page if page.contains("plain actions") => {
            Reply::Call("click", json!({"ref": ref_of(page, "button \"Buy now\"")}))
        }
        _ if request["tools"].to_string().contains("order_tea") => {
            Reply::Call("order_tea", json!({"tea": "Assam"}))
        }
        _ => Reply::Call("done", json!({})),
    });
    sandbox.write("s.yaml", &study(&model_agent(&model, "m", "skills: lib"), "Assam"));
    assert_has(&sandbox.expect(0, "run s.yaml").stderr, &["gets 0 of its library's 1 skills"]);
    assert_eq!(sandbox.shown("s")[0]["success"], false);

    sandbox.expect(0, r#"skills test lib order_tea --site ./pages --arguments {"tea":"Oolong"}"#);
    rename_button(&sandbox);
    sandbox.expect(0, "run s.yaml");
    let episode = &sandbox.shown("s")[0];
    assert_eq!(
        json!([episode["success"], episode["step_count"], episode["skills"]["failures"]]),
        json!([true, 3, 1])
    );
    let told = model.requests()[1].to_string();
    assert_has(&told, &["Orders a tea.", "The skills are: order_tea"]);
    assert_lacks(&told, &["getByLabel"]);
}

#[test]
fn recovery_patches_one_call_and_no_other_episode() {
    let sandbox = tea_shop();
    rename_button(&sandbox);
    let model = MockModel::start(|request, _| match prompt(request) {
        page if system(request).starts_with("A locator") => {
            let locator = match page.matches("Not accepted").count() {
                0 => "page.getByRole('button').click()",
                1 => "page.getByLabel('Tea')",
                _ => "page.getByRole('button', {name: 'Buy now'})",
            };
            Reply::Text(
                json!({"element": ref_of(page, "button \"Buy now\""), "locator": locator})
                    .to_string(),
            )
        }
        page if page.contains("does not work here") => Reply::Call("done", json!({})),
        _ => Reply::Call("order_tea", json!({"tea": "Assam"})),
    });
    let agent =
        model_agent(&model, "m", "skills: lib, skill_options: {unverified: true, recovery: true}");
    sandbox.write("s.yaml", &study(&agent, "Assam"));
    sandbox.expect(0, "run s.yaml --set repeats=2 --jobs 1");
    for episode in sandbox.shown("s") {
        let (first, run) = (&episode["steps"][0], &episode["steps"][0]["skill"]);
        assert_eq!(
            json!([episode["success"], first["error"], first["dollars"], episode["dollars"]]),
            json!([true, null, 4.0, 6.0])
        );
        assert_eq!(
            json!([run["recoveries"][0]["at"]["line"], run["actions"].as_array().unwrap().len()]),
            json!([10, 3])
        );
        assert_has(run["recoveries"][0]["locator"].as_str().unwrap(), &["Buy now"]);
    }
    assert_has(
        prompt(&model.requests()[1]),
        &[">>>   await page.getByRole(\"button\"", "tea: \"Assam\""],
    );
    assert_eq!(std::fs::read_to_string(sandbox.path("lib/order_tea.js")).unwrap(), ORDER_TEA);
    assert!(!sandbox.path("lib/history").exists());
}

#[test]
fn a_model_chooses_among_many_skills_and_may_answer_in_json() {
    let sandbox = tea_shop();
    for at in 0..8 {
        sandbox.write(
            &format!("lib/other_{at}.js"),
            &format!("/** Idles. */ async function other_{at}(page) {{ return 1; }}"),
        );
    }
    let model = MockModel::start(|_, earlier| {
        let call = |name, arguments| json!({"reasoning": "", "action": {"name": name, "arguments": arguments}});
        let replies = [
            json!({"skills": ["order_tea", "made_up"]}),
            call("order_tea", json!({"tea": "Assam"})),
            call("done", json!({})),
        ];
        Reply::Text(replies[earlier].to_string())
    });
    sandbox.write(
        "s.yaml",
        &study(&model_agent(&model, "m", &format!("answers: json, {LENT}")), "Assam"),
    );
    sandbox.expect(0, "run s.yaml");
    let episode = &sandbox.shown("s")[0];
    assert_eq!(
        json!([episode["success"], episode["skills"]["offered"], episode["dollars"]]),
        json!([true, ["order_tea"], 3.0])
    );
    assert_lacks(&model.requests()[1].to_string(), &["other_1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_outside_program_calls_a_skill_as_one_of_its_steps() {
    let sandbox = tea_shop();
    sandbox.write_program(
        "const [skill] = await (await fetch(env.LURELAB_SKILLS_URL)).json();
         await page.getByLabel('Tea').fill('first');
         const call = await fetch(`${env.LURELAB_SKILLS_URL}/${skill.name}`, {method: 'POST', body: '{\"tea\": \"Assam\"}'});
         await page.getByLabel('Tea').fill('last');
         console.log((await call.json()).result)",
    );
    sandbox.write(
        "s.yaml",
        &study(
            &format!("{{name: a, kind: external, command: [node, agent.cjs], {LENT}}}"),
            "Assam",
        ),
    );
    sandbox.expect(0, "run s.yaml --set limits.steps=4");
    let episode = &sandbox.shown("s")[0];
    let actions =
        Vec::from_iter(episode["steps"].as_array().unwrap().iter().map(|it| &it["action"]["name"]));
    assert_eq!(
        json!([actions, episode["success"]]),
        json!([["type", "skill", "type", "done"], true])
    );
    assert_has(episode["answer"].as_str().unwrap(), &["It returned: Ordered Assam"]);
}
