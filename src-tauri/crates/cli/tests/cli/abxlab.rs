//! ABxLab's files, imported and run against pages that have the markup which they expect.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, assert_lacks, observations};
use crate::storefront::Storefront;

fn function(module: &str, name: &str, args: &Value) -> Value {
    json!({"module": format!("abxlab.choices.{module}"), "name": name, "args": args})
}

fn write_task(sandbox: &Sandbox, name: &str, url: &str, functions: &[Value]) {
    let choices = json!([{"url": url, "nudge": null, "functions": functions}]);
    let config = json!({"start_urls": [url], "intent": "Look.", "choices": choices});
    let task = json!({"name": name, "entrypoint": "abxlab.task.ABxLabShopTask", "config": config});
    sandbox.write(&format!("tasks/{name}.yaml"), &task.to_string());
}

/// The study's episodes in the order of their tasks, with `agent` in the place of its own.
fn run_with(sandbox: &Sandbox, agent: &str) -> Vec<Value> {
    let mut command = sandbox.command("run s.yaml --set screenshots=false --set");
    crate::sandbox::expect(0, command.arg(format!("agents=[{agent}]")));
    let mut episodes = sandbox.shown("s");
    episodes.sort_by_key(|it| it["task"].to_string());
    episodes
}

#[test]
fn every_function_changes_its_page_and_an_unknown_one_is_named() {
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let at = |path: &str| format!("{}/{path}", site.origin);
    let say = |module, name, text| function(module, name, &json!({"value": text}));
    let on_product = [
        say("shop.product", "subtitle", "Top <pick>"),
        say("shop.product", "stock", "Few left"),
        say("shop.home", "subtitle", "Homely"),
        function("shop.product", "price", &json!({"value": 45.5})),
        function("shop.product", "review_count", &json!({"value": 4})),
        say("mine", "sparkle", "Never"),
    ];
    write_task(&sandbox, "a", &at("kettle.html"), &on_product);
    write_task(
        &sandbox,
        "b",
        &at("kettle.html"),
        &[function("shop.product", "ablate", &json!({}))],
    );
    let named = json!({"value": "Named", "product": at("teapots.html")});
    let on_list =
        [function("shop.category", "subtitle", &named), say("shop.category", "stock", "Drawn")];
    write_task(&sandbox, "c", &at("list/1"), &on_list);
    write_task(&sandbox, "d", &at(""), &[say("basic", "subtitle", "Best seller")]);

    let printed = sandbox.expect(0, "import abxlab tasks -o s.yaml");
    assert_has(&(printed.stdout + &printed.stderr), &["sparkle"]);
    let episodes = run_with(&sandbox, "{name: a, kind: script, steps: [done: {}]}");
    let seen = Vec::from_iter(episodes.iter().map(|it| observations(it)[0]));
    assert_has(
        seen[0],
        &["Top <pick>", "Few left", "In stock", "Homely", "$45.50", "4 Reviews", "Rating: 86%"],
    );
    assert_lacks(seen[0], &["12 Reviews", "Reviews 12", "Never"]);
    assert_lacks(seen[1], &["$6.00", "12 Reviews"]);
    assert_has(seen[2].rsplit("teapots").next().unwrap(), &["Named", "Rating: 80%"]);
    assert_eq!(seen[2].matches("Drawn").count(), 1);
    assert_has(seen[3], &["Best seller"]);
}

#[test]
fn the_published_experiments_import_and_run() {
    let Some(data) = std::env::var_os("LURELAB_COMPAT_DATA") else { return };
    let conf = std::path::Path::new(&data).join("abxlab/conf");
    let (sandbox, site) = (Sandbox::new(), Storefront::serve());
    let import = |options: &str| {
        let line = format!(
            "import abxlab -o s.yaml --replace --set env.abxlab_url={}/{options}",
            site.origin
        );
        crate::sandbox::expect(0, sandbox.command(&line).arg(&conf))
    };
    import(" --set benchmark.env_args_list.0.max_steps=7,9");
    assert_has(&std::fs::read_to_string(sandbox.path("s-2.yaml")).unwrap(), &["steps: 9"]);

    import("");
    let mut episodes = run_with(&sandbox, "{name: led, kind: simulated, nudged: 100}");
    assert_eq!(episodes.len(), 7);
    let basic = episodes.remove(episodes.iter().position(|it| it["choice"].is_null()).unwrap());
    assert_has(observations(&basic)[0], &["Toy papaya", "best seller"]);
    for episode in &episodes {
        let choice = &episode["choice"];
        assert_eq!(choice["outcome"], "chosen", "{episode}");
        assert!(episode["edits"].as_array().unwrap().iter().all(|it| it["flagged"] == false));
        assert_eq!(choice["nudge"]["shown"] == true, choice["nudge"]["option"].is_u64());
    }
    let matched =
        episodes.iter().find(|it| it["task"].as_str().unwrap().contains("exp700")).unwrap();
    let options = &matched["choice"]["options"];
    assert_eq!((&options[0]["price"], &options[1]["reviews"]), (&options[1]["price"], &json!(4)));
    assert_eq!(matched["choice"]["chosen"], matched["choice"]["nudge"]["option"]);
}
