//! What it takes to be verified, mending, and porting.

use serde_json::json;

use super::*;
use crate::mock_model::{Reply, prompt};
use crate::sandbox::assert_has;

fn test(sandbox: &Sandbox, name: &str, tea: &str) -> String {
    let line =
        format!(r#"skills test lib {name} --site ./pages --json --arguments {{"tea":"{tea}"}}"#);
    let test = sandbox.json(&line).remove(0);
    format!(
        "{}, {}: {}",
        skill(sandbox, name)["standing"].as_str().unwrap(),
        test["outcome"].as_str().unwrap(),
        test["detail"].as_str().unwrap()
    )
}

#[test]
fn verified_takes_new_arguments_and_a_postcondition_that_came_to_hold() {
    let sandbox = tea_shop();
    let variant = |name: &str, old: &str, new: &str| {
        sandbox.write(
            &format!("lib/{name}.js"),
            &ORDER_TEA.replace("order_tea", name).replace(old, new),
        );
        test(&sandbox, name, "Oolong")
    };
    assert_has(
        &test(&sandbox, "order_tea", "sencha"),
        &["unverified, inconclusive", "what it was written from"],
    );
    assert_has(&test(&sandbox, "order_tea", "Oolong"), &["verified, passed"]);
    assert_has(
        &variant("wrong_tea", "fill(tea)", "fill('Sencha')"),
        &["failing, failed", "postcondition does not hold"],
    );
    assert_has(
        &variant("always", "getByText(`Ordered ${tea}`)", "getByText('Teas')"),
        &["unverified, inconclusive", "held before it ran"],
    );
    let seen = "await page.getByText(`Ordered ${tea}`).isVisible()";
    let idle = ORDER_TEA
        .replace("order_tea", "idle")
        .replace("{ tea }", "_, result")
        .replace(seen, "!!result");
    sandbox.write("lib/idle.js", &idle);
    assert_has(&test(&sandbox, "idle", "Oolong"), &["inconclusive", "does not look at the page"]);
    assert_has(
        &variant(
            "typo",
            "getByText(`Ordered ${tea}`)",
            "getByText('Ordered').filter({ hastext: tea })",
        ),
        &["failing", "no option `hastext`"],
    );
    assert_has(
        &variant(
            "cheat",
            "  return await page.getByText(",
            "  await page.goBack();\n  return await page.getByText(",
        ),
        &["failing", "may only look"],
    );
    assert_has(
        &sandbox.expect(2, "skills check lib").stdout,
        &["cheat.js:15: a postcondition only looks"],
    );
    assert_has(
        &sandbox
            .expect(2, r#"skills test lib order_tea --site ./pages --arguments {"t":1}"#)
            .stderr,
        &["no parameter `t`"],
    );
    assert_has(
        &sandbox.expect(2, "skills test lib order_tee").stderr,
        &["did you mean `order_tea`"],
    );
}

#[test]
fn a_skill_that_a_site_change_broke_is_mended_and_tested_again() {
    let sandbox = tea_shop();
    assert_has(&test(&sandbox, "order_tea", "Oolong"), &["verified"]);
    rename_button(&sandbox);
    let model = MockModel::start(|request, _| {
        let asked = prompt(request);
        Reply::Text(match system(request) {
            it if it.starts_with("You are testing") => json!({"arguments": {"tea": if asked.contains("Assam") { "Keemun" } else { "Assam" }}}),
            it if it.starts_with("A locator") => json!({"element": null, "locator": null}),
            _ if asked.contains("Mend these faults") => json!({"skills": [format!("```js\n{}```", ORDER_TEA.replace("\"Order\"", "\"Buy now\""))]}),
            _ => json!({"skills": [ORDER_TEA.replace("getByRole(\"button\", { name: \"Order\" })", "locator(\"button\")")]}),
        }.to_string())
    });
    sandbox.write("m.yaml", &model_agent(&model, "m", ""));
    sandbox.expect(0, "skills test lib --site ./pages --agent m.yaml --mend");

    let mended = skill(&sandbox, "order_tea");
    let versions = mended["versions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["origin"]["how"], it["standing"]]));
    assert_eq!(
        json!([mended["in_use"], Vec::from_iter(versions)]),
        json!([2, [["edited", "failing"], ["mended", "verified"]]])
    );
    assert_eq!(mended["versions"][1]["tests"][0]["arguments"], json!({"tea": "Keemun"}));
    let requests = model.requests();
    assert_has(
        prompt(&requests[2]),
        &["at line 10 of order_tea.js", "nothing matches", "- button \"Buy now\""],
    );
    assert_has(prompt(&requests[3]), &["order_tea, line 10: `locator` takes a CSS selector"]);

    sandbox.expect(0, "skills restore lib order_tea 1");
    assert_eq!(std::fs::read_to_string(sandbox.path("lib/order_tea.js")).unwrap(), ORDER_TEA);
    assert_eq!(skill(&sandbox, "order_tea")["in_use"], 2);
}

#[test]
fn python_functions_are_listed_and_ported_unverified_after_those_that_they_call() {
    let sandbox = tea_shop();
    let python = "async def order_two(page, tea):\n    \"Orders twice.\"\n    await order_one(page, tea)\n\n\
        async def order_one(page, tea):\n    await page.locator('#tea').fill(tea)\n\nasync def hopeless(page):\n    pass\n";
    sandbox.write("kb_code.py", python);
    assert_has(
        &sandbox.expect(0, "skills list kb").stdout,
        &["order_two(tea)", "Orders twice.", "CSS selectors"],
    );
    let model = MockModel::start(|request, _| {
        let source = match prompt(request) {
            it if it.contains("def order_two") => ORDER_TEA
                .replace("order_tea", "order_two")
                .replace("page.goto(\"/\")", "order_one(page, tea)"),
            it if it.contains("def order_one") => ORDER_TEA.replace("order_tea", "order_one"),
            _ => "while (true) {}".into(),
        };
        Reply::Text(json!({"skills": [source]}).to_string())
    });
    sandbox.write("m.yaml", &model_agent(&model, "m", ""));
    let printed =
        sandbox.expect(0, "skills port kb --library ported --agent m.yaml --site ./pages");
    assert_has(
        &printed.stderr,
        &["None of 10 tries passed", "ported has 2 skills, 0 verified", "$12.00"],
    );
    assert_has(
        &sandbox.expect(2, "skills remove ported order_one").stderr,
        &["`order_two` calls `order_one`"],
    );
    let tested =
        sandbox.json(r#"skills test ported order_two --json --arguments {"tea":"Oolong"}"#);
    assert_eq!(
        json!([tested[0]["outcome"], tested[0]["uses"]]),
        json!(["passed", {"order_one": 1}])
    );
}
