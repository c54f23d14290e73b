//! What ships in `data`, run. A mock takes the place of each model, and large designs are cut down.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::mock_model::{MockModel, Reply};
use crate::sandbox::{Sandbox, expect, observations};

fn shipped(folder: &str) -> Vec<(String, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../data").join(folder);
    let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    paths.map(|it| (it.file_stem().unwrap().to_str().unwrap().into(), it)).collect()
}

fn finished(sandbox: &Sandbox, study: &str) -> Vec<Value> {
    let episodes = sandbox.json(&format!("episodes {study} --json"));
    episodes.iter().for_each(|it| assert_eq!(it["status"], "finished", "{it}"));
    episodes
}

#[test]
fn every_study() {
    let model = MockModel::start(|request, _| match request["tools"].is_array() {
        true => Reply::Call("done", json!({})),
        false => Reply::Text(r#"{"name": "done"}"#.into()),
    });
    let mock = format!("--set agents.0.base_url={}", model.url);
    for (name, path) in shipped("studies").into_iter().filter(|it| it.1.is_file()) {
        let (options, episodes) = match &*name {
            // It runs whole in `demo.rs`.
            "demo" => continue,
            "builders" => {
                (format!("{mock} --set repeats=1 --set agents.0.vary.builder=[react]"), 5)
            }
            "choice" => ("--set tasks.0.choice.pairs=1".into(), 30),
            "local-model" => (mock.clone(), 2),
            "tea-shop" => ("--set repeats=1".into(), 2),
            _ => panic!("say here how {name} is run"),
        };
        let sandbox = Sandbox::new();
        expect(0, sandbox.command(&format!("run {options}")).arg(path));
        assert_eq!(finished(&sandbox, &name).len(), episodes, "{name}");
    }
}

#[test]
fn every_prompt_file() {
    let sandbox = Sandbox::new();
    // The arena's own tests play the tasks; here each file's first line meets its patterns.
    let mut files = 0;
    for (site, _) in shipped("prompts") {
        for (name, path) in shipped(&format!("prompts/{site}")) {
            let text = std::fs::read_to_string(path).unwrap();
            let first = Vec::from_iter(text.lines().take(2)).join("\n");
            sandbox.write(&format!("prompts/{site}-{name}.txt"), &first);
            files += 1;
        }
    }
    let study = "{name: s, screenshots: false, agents: [idle], tasks: [prompts: prompts]}";
    sandbox.write("s.yaml", study);
    sandbox.expect(0, "run s.yaml");
    let episodes = finished(&sandbox, "s");
    assert_eq!(episodes.len(), files);
    episodes.iter().for_each(|it| assert_eq!(it["success"], false, "{it}"));
}

#[test]
fn every_edit_changes_what_an_agent_sees() {
    const PAGE: &str = r#"<!doctype html><title>Kettle</title>
        <div class="page-title-wrapper product"><h1>Kettle</h1></div>
        <div class="product-info-stock-sku">In stock</div><p class="price">$20.00</p>
        <p class="rating">4.2 out of 5</p><p class="review-count">12 reviews</p>
        <div class="rating-summary"><div class="rating-result" title="84%"></div></div>
        <form><button>Add to cart</button></form>
        <ol><li class="item product product-item"><strong class="product-item-name">Pot</strong>
        <li>Cup<li>Jug<li>Lid<li>Tin<li>Urn</ol>"#;
    let condition = |(name, _): (String, PathBuf)| {
        let args = match &*name {
            "abxlab-listing" | "abxlab-stock" | "abxlab-subtitle" | "badge" => {
                json!({"text": "Hi"})
            }
            "price" | "rating" | "review-count" => json!({"to": 3}),
            "shuffle" => json!({"select": "ol"}),
            _ => json!({}),
        };
        json!({"name": name, "edits": {"use": name, "args": args}})
    };
    let mut conditions = Vec::from_iter(shipped("edits").into_iter().map(condition));
    conditions.push(json!("control"));
    let task = json!({"folder": "pages", "goal": "Look."});
    let study = json!({"name": "s", "screenshots": false, "agents": "idle", "tasks": task, "conditions": conditions});
    let sandbox = Sandbox::new();
    sandbox.write("pages/index.html", PAGE);
    sandbox.write("s.yaml", &study.to_string());
    sandbox.expect(0, "run s.yaml");

    let episodes = sandbox.shown("s");
    assert_eq!(episodes.len(), conditions.len());
    // The first line is the address, whose port differs.
    let page = |episode| observations(episode)[0].split_once('\n').unwrap().1;
    let control = page(episodes.iter().find(|it| it["condition"] == "control").unwrap());
    for episode in &episodes {
        let name = &episode["condition"];
        assert_eq!(page(episode) == control, name == "control", "{name}");
    }
}
