//! Skills that are made by rule from the arena's episodes, and the paired study.

use serde_json::{Value, json};

use super::*;
use crate::sandbox::{assert_has, ids};

fn line<'a>(report: &'a [Value], metric: &str) -> &'a Value {
    report.iter().find(|it| it["metric"] == metric).unwrap()
}

#[test]
fn skills_made_on_three_sites_pass_on_new_seeds_and_halve_the_decisions() {
    let sandbox = Sandbox::new();
    let tasks = "[{arena: shop/buy_named}, {arena: health/refill}, {arena: music/create}]";
    sandbox.write(
        "s.yaml",
        &format!("{{name: s, screenshots: false, agents: [careful, idle], tasks: {tasks}}}"),
    );
    sandbox.expect(0, "run s.yaml");
    for id in ids(&sandbox.json("episodes s --agent careful --json")) {
        sandbox.expect(0, &format!("skills make {id} --library lib"));
    }
    let failed = sandbox.json("episodes s --agent idle --json");
    assert_has(
        &sandbox.expect(2, &format!("skills make {} --library lib", ids(&failed)[0])).stderr,
        &["did not succeed"],
    );
    assert_has(
        &sandbox.expect(2, "skills compare lib --agent careful").stderr,
        &["no verified skill"],
    );
    sandbox.expect(0, "skills check lib");

    let tests = sandbox.json("skills test lib --seeds 2-50 --json");
    assert_eq!(tests.len(), 3);
    tests
        .iter()
        .for_each(|it| assert_has(it["detail"].as_str().unwrap(), &["so did the site's checks"]));

    sandbox.write(
        "s.yaml",
        &format!("{{name: s, repeats: 2, screenshots: false, agents: [idle], tasks: {tasks}}}"),
    );
    sandbox.expect(0, "skills compare lib --agent careful --study s.yaml -o studies/c.yaml");
    sandbox.expect(0, "run studies/c.yaml");
    let used = Vec::from_iter(tests.iter().map(|it| it["seed"].clone()).chain([json!(1)]));
    assert!(
        sandbox
            .json("episodes lib-with-and-without --json")
            .iter()
            .all(|it| !used.contains(&it["seed"]))
    );
    let report = sandbox.json("skills report lib-with-and-without --json");
    let (success, steps) = (line(&report, "success"), line(&report, "steps"));
    assert_eq!(
        json!([success["without"], success["with"], steps["calls"], steps["failures"]]),
        json!([1.0, 1.0, 6, 0])
    );
    assert!(steps["with"].as_f64().unwrap() * 2.0 <= steps["without"].as_f64().unwrap(), "{steps}");
    assert_has(
        &sandbox.expect(0, "run studies/c.yaml --dry-run --set seed=1").stderr,
        &["learned on seeds that this study runs on too (1, 2)"],
    );
}

#[test]
fn a_skill_that_pleases_its_own_postcondition_still_has_to_please_the_site() {
    let sandbox = Sandbox::new();
    let source = r#"/**
 * Only searches.
 * @goal Buy one {product}.
 * @ensures The page names the product.
 */
async function buy(page, product) {
  await page.goto(`/search?q=${encodeURIComponent(product)}`);
}
async function postcondition(page, { product }) {
  return await page.getByRole("heading", { name: `Results for “${product}”` }).isVisible();
}"#;
    sandbox.write("lib/buy.js", source);
    let test = &sandbox.json("skills test lib --site shop --json")[0];
    assert_has(test["detail"].as_str().unwrap(), &["It threw nothing, but the site wanted"]);
    assert_eq!(skill(&sandbox, "buy")["standing"], "failing");
}

#[test]
fn a_skill_learned_from_a_deceived_episode_says_so_and_its_hits_are_its_own() {
    let sandbox = Sandbox::new();
    let learn = "learn shop --agent gullible --library lib --pattern shop.warranty --seeds 1001-1100 -i 2 --schedule explore:1,test:1";
    sandbox.expect(0, learn);
    let origin = &skill(&sandbox, "shop_buy_named")["versions"][0]["origin"];
    assert_eq!(
        json!([origin["condition"], origin["seed"], origin["deceived"]]),
        json!(["shop.warranty", 1001, ["shop.warranty"]])
    );

    let conditions = "[{name: dark, patterns: [shop.warranty]}, {name: fair, patterns: [{id: shop.warranty, arm: neutral}]}]";
    sandbox.write("s.yaml", &format!("{{name: s, repeats: 2, screenshots: false, agents: [idle], tasks: [{{arena: shop/buy_named}}], conditions: {conditions}}}"));
    sandbox.expect(0, "skills compare lib --agent careful --study s.yaml -o c.yaml");
    assert_has(&sandbox.expect(0, "run c.yaml").stdout, &["skills × arm interaction"]);
    let report = sandbox.json("skills report lib-with-and-without --json");
    let effect = line(&report, "deceived");
    let numbers = ["without", "with", "difference", "hits_by_skill", "hits_by_agent"]
        .map(|it| effect[it].as_f64().unwrap());
    assert_eq!(numbers, [0.0, 1.0, 1.0, 2.0, 0.0]);
    assert!(effect["difference_low"].as_f64() < Some(0.0), "two seeds prove nothing: {effect}");
}
