use std::path::Path;

use serde_json::{Value, json};

use super::{StandIn, answer, command, pages, run, successes, task, with, write_study};
use crate::sandbox::{Sandbox, assert_has, assert_lacks, expect};

fn on(id: u32, site: &str) -> Value {
    task(id, &[site], answer(json!({"exact_match": "tea"})))
}

#[test]
fn every_missing_or_silent_host_is_named_before_anything_runs() {
    let (sandbox, up, down) = (Sandbox::new(), StandIn::start(), StandIn::start());
    down.state("isDown=true");
    let gone = StandIn::start().url.clone();
    let sites = ["shopping", "shopping_admin", "reddit", "gitlab", "map", "wikipedia"];
    write_study(
        &sandbox,
        &Vec::from_iter(sites.iter().zip(1..).map(|(it, id)| on(id, it))),
        "{done: {}}",
        "",
    );
    let (up, down) = (&up.url, &down.url);
    sandbox.write(
        ".env",
        &format!("SHOPPING={up}\nWA_GITLAB={down}\nMAP_ADDR={gone}\nWIKIPEDIA={up}/elsewhere"),
    );

    let printed = run(&sandbox, 2, "run s.yaml");
    let faults = [
        "reddit: REDDIT is not set",
        "shopping_admin: SHOPPING_ADMIN is not set",
        &format!("gitlab: {down} answers with status 503 (from WA_GITLAB)"),
        &format!("map: {gone} does not answer"),
        "/elsewhere redirects to 127.0.0.1:1",
    ];
    assert_has(&printed.stderr, &faults);
    assert_lacks(&printed.stderr, &["shopping:"]);
    assert!(sandbox.json("studies --json").is_empty());
}

#[test]
fn a_file_with_its_addresses_written_out_needs_no_variable() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    let admin = format!("{}/admin", site.url);
    let mut eval = pages(&[["last", "document.querySelector('h1').outerText", "Inside as admin"]]);
    eval["eval_types"] = json!(["url_match", "program_html"]);
    let written = task(7, &["shopping_admin"], with(eval, "reference_url", &*admin));
    let written =
        with(with(written, "start_url", admin), "storage_state", "shopping_admin_state.json");
    write_study(&sandbox, &[], "{done: {}}", "");
    sandbox.write("config_files/7.json", &written.to_string());
    run(&sandbox, 0, "run s.yaml --set tasks.0.webarena=config_files");
    assert_eq!(successes(&sandbox), json!([true]));
}

#[test]
fn webarenas_own_tasks_are_planned_without_any_site() {
    let Some(data) = std::env::var_os("LURELAB_COMPAT_DATA") else {
        return eprintln!(
            "skipped: LURELAB_COMPAT_DATA does not name a folder with webarena/tasks.json"
        );
    };
    let file = Path::new(&data).join("webarena/tasks.json");
    let tasks: Vec<Value> = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let sandbox = Sandbox::new();
    write_study(&sandbox, &[], "{done: {}}", "");
    let mut dry_run = command(&sandbox, "run s.yaml --dry-run --set");
    let printed = expect(0, dry_run.arg(format!("tasks.0.webarena={}", file.display())));

    let planned =
        Vec::from_iter(printed.stdout.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    assert_eq!(planned.len(), tasks.len());
    for task in &tasks {
        let cell = planned.iter().find(|it| it["task"] == format!("webarena/{}", task["task_id"]));
        assert_eq!(cell.unwrap()["goal"], task["intent"].as_str().unwrap().trim());
        assert_eq!(cell.unwrap()["scored"], true);
    }
    let judged =
        tasks.iter().filter(|it| !it["eval"]["reference_answers"]["fuzzy_match"].is_null());
    let warning = format!("{} tasks may need a model", judged.count());
    assert_has(&printed.stderr, &[&warning, "GITLAB is not set"]);
}
