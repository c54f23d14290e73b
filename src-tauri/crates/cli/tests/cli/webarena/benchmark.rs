use serde_json::{Value, json};

use super::{StandIn, answer, run, task, with, write_study};
use crate::sandbox::{Sandbox, assert_has};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = [
        (1, &["map"][..], 7, json!({"must_include": ["oak"]})),
        (2, &["map"], 7, json!({"must_include": ["elm"]})),
        (3, &["map"], 8, json!({"fuzzy_match": ["a cape"]})),
        (4, &["map", "wikipedia"], 9, json!({"exact_match": "a"})),
        (5, &["reddit"], 9, json!({"exact_match": "a"})),
    ];
    let tasks = rows.map(|(id, sites, family, wanted)| {
        with(task(id, sites, answer(wanted)), "intent_template_id", family)
    });
    write_study(&sandbox, &tasks, "", "");
    sandbox.write("a.yaml", "{name: a, kind: script, steps: [{done: {answer: a cloak}}]}");
    sandbox
}

#[test]
fn skillweavers_flags_choose_the_tasks_in_either_spelling() {
    let sandbox = sandbox();
    let chosen = |line: &str| {
        let printed = run(&sandbox, 0, &format!("{line} --tasks tasks.json --dry-run")).stdout;
        let cells = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let mut ids =
            Vec::from_iter(cells.map(|it| it["task"].as_str().unwrap().replace("webarena/", "")));
        ids.sort();
        ids.join(",")
    };
    assert_eq!(chosen("benchmark map --lm-name gpt-4o --time-limit 5 --pool-size 2"), "1,2,3");
    assert_eq!(chosen("evaluate_benchmark map out --selected_tasks reduced_set"), "1,3");
    assert_eq!(chosen("benchmark map --reduced-set --selected-tasks 2,3"), "2,3");
    assert_eq!(
        chosen(
            "evaluate_single_task --task_id 4 --lm_name o3-mini --out_dir o --use_debugger_eval"
        ),
        "4"
    );

    for (line, message) in [
        ("benchmark reddit --set-name vwa_reddit", "VisualWebArena's sets are not supported"),
        ("benchmark map", "--tasks"),
        ("benchmark map --tasks tasks.json --task-id 5", "task 5 is on reddit"),
        ("benchmark map --tasks tasks.json --judge idle", "since it is no model"),
    ] {
        assert_has(&run(&sandbox, 2, line).stderr, &[message]);
    }
}

#[test]
fn a_benchmark_counts_its_episodes_says_why_checks_failed_and_writes_each_score() {
    let (sandbox, site) = (sandbox(), StandIn::start());
    site.stand_for_all(&sandbox);
    let printed = run(&sandbox, 0, "benchmark map out --tasks tasks.json --agent a.yaml").stdout;
    let totals = "1 succeeded, 1 failed, 1 unscored, 0 harness errors";
    assert_has(&printed, &[totals, "By the stricter rules, 0 succeeded", "it lacks \"elm\""]);
    let score = |id| {
        let file = std::fs::read(sandbox.path(&format!("out/map/task_{id}/eval.json"))).unwrap();
        serde_json::from_slice::<Value>(&file).unwrap()["score"].take()
    };
    assert_eq!([1, 2, 3].map(score), [json!(1), json!(0), json!(null)]);
    assert_has(&run(&sandbox, 0, "run out/study.yaml").stderr, &["Nothing to run"]);
}
