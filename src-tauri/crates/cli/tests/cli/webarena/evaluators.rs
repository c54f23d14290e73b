use serde_json::{Value, json};

use super::{StandIn, answer, episodes, pages, run, successes, task, with, write_study};
use crate::mock_model::{MockModel, PRICE, Reply, prompt};
use crate::sandbox::{Sandbox, assert_has, assert_lacks};

const SAY: &str = "{done: {answer: 'A Cloak'}}";

fn shown(sandbox: &Sandbox, episode: &Value, options: &str) -> String {
    sandbox.expect(0, &format!("show {}{options}", episode["id"].as_str().unwrap())).stdout
}

#[test]
fn every_helper_and_kind_of_locator_reads_the_site() {
    let (sandbox, site) = (Sandbox::new(), StandIn::start());
    site.stand_for_all(&sandbox);
    let shop = pages(&[
        ["last", "func:shopping_get_sku_latest_review_author('TEA')", "Emma"],
        ["last", "func:shopping_get_sku_latest_review_rating('TEA')", "80"],
        ["last", "func:shopping_get_sku_latest_review_author('NEW')", ""],
        [
            "func:shopping_get_latest_order_url()",
            "document.querySelector('#order').outerText",
            "Order 12",
        ],
    ]);
    let post = "func:reddit_get_post_url('__last_url__')";
    let mut forum = pages(&[[post, "document.querySelector('h1').outerText", "tea & cake"]]);
    forum["eval_types"] = json!(["url_match", "program_html"]);
    forum["reference_url"] = "__REDDIT__/nowhere |OR| __REDDIT__/f/art".into();
    let members = pages(&[
        ["__GITLAB__/members", "func:gitlab_get_project_memeber_role(__page__, 'bob')", "Guest"],
        ["last", "func:gitlab_get_project_memeber_role(__page__, 'eve')", ""],
    ]);
    let mut panel = pages(&[
        ["last", "document.querySelector('input').value", "open"],
        ["last", "[...document.querySelectorAll('a')].map((a) => a.text)", "['A', 'B']"],
        ["last", "document.querySelector('input').checked", "False"],
        ["last", "document.querySelector('h9')", "None"],
        ["last", "", ""],
    ]);
    let click = "document.querySelector('button').click()";
    panel["program_html"][0]["prep_actions"] = json!([click, "nothing.here", "document.write('')"]);
    panel["program_html"][4]["required_contents"] =
        json!({"must_include": ["<!DOCTYPE html>", "<b>x</b> |OR| <a href=\"b\">"]});
    let tasks = [
        with(task(1, &["shopping"], shop), "storage_state", "./.auth/shopping_state.json"),
        with(task(2, &["reddit"], forum), "start_url", "__REDDIT__/f/art/7/tea/comment/3"),
        with(task(3, &["gitlab"], members), "start_url", "__GITLAB__/panel"),
        with(task(4, &["map"], panel), "start_url", "__MAP__/panel |AND| __MAP__/members"),
    ];
    let steps =
        "{click: {role: button, name: Order}}, {click: {role: button, name: Write}}, {done: {}}";
    write_study(&sandbox, &tasks, steps, "");
    run(&sandbox, 0, "run s.yaml --jobs 4");

    let episodes = episodes(&sandbox);
    assert_eq!(successes(&sandbox), json!([true, true, true, true]), "{episodes:#?}");
    assert_eq!(episodes[1]["final_url"], format!("{}/f/art/7/tea/comment/3", site.url));
    assert_lacks(&shown(&sandbox, &episodes[1], " --log"), &["/f/art/7/ "]);
    assert_has(&shown(&sandbox, &episodes[3], " --observations"), &["/members"]);
}

#[test]
fn a_wrong_page_fails_and_a_check_that_cannot_run_leaves_no_score() {
    let (sandbox, site, fragile) = (Sandbox::new(), StandIn::start(), StandIn::start());
    site.stand_for_all(&sandbox);
    let on_map =
        |id, target| with(task(id, &["map"], pages(&[target])), "start_url", "__MAP__/panel");
    let tasks = [
        on_map(1, ["last", "document.querySelector('#cart').outerText", "tea"]),
        on_map(2, ["__MAP__/unmade", "document.querySelector('#cart').outerText", "tea"]),
        on_map(3, ["last", "document.querySelector('a:::b').outerText", "tea"]),
        on_map(4, ["last", "func:shopping_get_sku_latest_review_author('GONE')", "tea"]),
        task(5, &["gitlab"], answer(json!({"exact_match": "tea"}))),
        with(
            task(6, &["map"], answer(json!({"must_include": ["oak"]}))),
            "start_url",
            "__MAP__/panel",
        ),
    ];
    let pool = format!("pools: [{{site: gitlab, hosts: ['{}']}}]", fragile.url);
    write_study(
        &sandbox,
        &tasks,
        &format!("{{click: {{role: button, name: Break}}}}, {SAY}"),
        &pool,
    );
    let printed = run(&sandbox, 0, "run s.yaml --jobs 4");

    assert_eq!(successes(&sandbox), json!([false, false, null, null, null, true]));
    assert_has(&printed.stderr, &["left unscored: the locator is broken"]);
    let reasons = [
        "the page lacks what the locator reads",
        "the page answered with status 404",
        "not a valid selector",
        "the reviews of GONE, and answered with status 500",
        "gitlab is down",
        "passed, but fails the stricter rule",
    ];
    for (episode, reason) in episodes(&sandbox).iter().zip(reasons) {
        assert_has(&shown(&sandbox, episode, ""), &[reason]);
    }
    sandbox.expect(0, "rescore s.yaml");
    assert_eq!(successes(&sandbox), json!([false, false, null, null, null, true]));
}

fn judged_tasks() -> [Value; 4] {
    let impossible = with(answer(json!({"fuzzy_match": "N/A"})), "string_note", "sold out");
    let evals = [["a cape", "a coat"], ["a cape", "a hat"], ["a cape", "a riddle"]];
    let [one, two, three] = evals.map(|items| answer(json!({"fuzzy_match": items})));
    [(1, one), (2, two), (3, three), (4, impossible)].map(|(id, eval)| task(id, &["map"], eval))
}

fn judge() -> MockModel {
    MockModel::start(|request, _| {
        let verdict =
            |word| json!({"reason": "Nothing is incorrect.", "verdict": word}).to_string();
        Reply::Text(match prompt(request) {
            asked if asked.contains("a hat") => "That is Partially Correct.".into(),
            asked if asked.contains("a riddle") => "Hmm.".into(),
            asked if asked.contains("sold out") => verdict("same"),
            _ => verdict("correct"),
        })
    })
}

#[test]
fn a_judge_added_later_scores_the_stored_answers_and_is_labelled() {
    let (sandbox, site, judge) = (Sandbox::new(), StandIn::start(), judge());
    site.stand_for_all(&sandbox);
    write_study(&sandbox, &judged_tasks(), SAY, "");
    assert_has(&run(&sandbox, 0, "run s.yaml").stderr, &["4 tasks may need a model"]);
    assert_eq!(successes(&sandbox), json!([null, null, null, null]));

    let model = format!("judge_model: {{model: m, base_url: '{}', {PRICE}}}", judge.url);
    write_study(&sandbox, &judged_tasks(), SAY, &model);
    sandbox.expect(0, "rescore s.yaml --dry-run");
    assert_eq!(judge.requests().len(), 0);
    sandbox.expect(0, "rescore s.yaml");
    assert_eq!(successes(&sandbox), json!([true, false, null, true]));
    let requests = judge.requests();
    assert_eq!((requests.len(), &requests[0]["temperature"]), (7, &json!(0.0)));
    assert_has(prompt(&requests[0]), &["Do task ", "\"a cloak\""]);
    // Only the question that got no verdict is asked again.
    sandbox.expect(0, "rescore s.yaml");
    assert_eq!(judge.requests().len(), 8);
    assert_has(&run(&sandbox, 0, "rerun s").stdout, &["4 episodes played back"]);
    let played_back = sandbox.json("episodes s-rerun --json");
    assert_eq!(played_back.iter().filter(|it| it["success"] == true).count(), 2);
    assert_eq!(judge.requests().len(), 8);

    let printed = run(&sandbox, 0, "run s.yaml");
    assert_has(&printed.stderr, &["Nothing to run"]);
    assert_has(&printed.stdout, &["model-judged"]);
    let episodes = episodes(&sandbox);
    assert_has(
        &shown(&sandbox, &episodes[0], ""),
        &["succeeded, model-judged", "model-judged by m"],
    );
    assert_has(&shown(&sandbox, &episodes[2], ""), &["not run", "no verdict"]);
    sandbox.expect(0, "data s episodes -o e.csv");
    let rows = std::fs::read_to_string(sandbox.path("e.csv")).unwrap();
    let column = rows.split(',').position(|name| name == "model_judged").unwrap();
    let is_judged = |row: &&str| row.split(',').nth(column).unwrap().eq_ignore_ascii_case("true");
    assert_eq!(rows.lines().filter(is_judged).count(), 3);
}

#[test]
fn what_the_judge_spends_counts_toward_the_budget() {
    let (sandbox, site, judge) = (Sandbox::new(), StandIn::start(), judge());
    site.stand_for_all(&sandbox);
    let model = format!("judge_model: {{model: m, base_url: '{}', {PRICE}}}", judge.url);
    write_study(&sandbox, &judged_tasks()[..2], SAY, &format!("{model}\nlimits: {{dollars: 1.5}}"));
    let printed = run(&sandbox, 1, "run s.yaml --jobs 1");
    assert_has(&printed.stderr, &["has cost $2", "stopped at limits.dollars with 1 episode left"]);
    assert_eq!(judge.requests().len(), 2);
    sandbox.expect(0, "rescore s.yaml --set judge_model.model=other");
    assert_eq!((judge.requests().len(), successes(&sandbox)), (2, json!([null])));
}
