//! `learn`, with a mock in each of its three roles.

use serde_json::{Value, json};

use super::*;
use crate::mock_model::{Reply, prompt};
use crate::sandbox::{assert_has, assert_lacks};

const LEARN: &str = "learn ./pages --library new --agent a.yaml --writer w.yaml --judge j.yaml --explore-schedule explore:1,test:1";

fn play(request: &Value) -> Reply {
    let (asked, role) = (prompt(request), system(request));
    let task = |task, usefulness| json!({"task": task, "usefulness": usefulness, "actions": 2});
    let answer = match request["model"].as_str().unwrap() {
        "j" => json!({"reasoning": "It says so.", "success": asked.contains("status: Ordered")}),
        "w" => json!({"skills": [ORDER_TEA]}),
        _ if role.starts_with("You choose") => {
            json!({"tasks": [task("Admire the page.", 1), task("Order Sencha.", 4)]})
        }
        _ if role.starts_with("You are testing") => json!({"arguments": {"tea": "Assam"}}),
        _ if role.starts_with("A web agent is about") => json!({"skills": []}),
        _ if asked.contains("Admire") || asked.contains("status: Ordered") => {
            return Reply::Call("done", json!({}));
        }
        _ if asked.contains("Your steps") => {
            return Reply::Call("click", json!({"ref": ref_of(asked, "button \"Order\"")}));
        }
        _ => {
            return Reply::Call(
                "type",
                json!({"ref": ref_of(asked, "textbox \"Tea\""), "text": "Sencha"}),
            );
        }
    };
    Reply::Text(answer.to_string())
}

fn with_models(model: &MockModel) -> Sandbox {
    let sandbox = tea_shop();
    ["a", "w", "j"]
        .iter()
        .for_each(|name| sandbox.write(&format!("{name}.yaml"), &model_agent(model, name, "")));
    sandbox
}

#[test]
fn a_skill_is_learned_and_verified_within_a_budget_and_the_same_command_goes_on() {
    let model = MockModel::start(|request, _| play(request));
    let sandbox = with_models(&model);
    sandbox.expect(0, "explore ./pages -i 1");
    sandbox.write("new/notes.md", "Teas are typed.");
    let stopped = sandbox.expect(1, &format!("{LEARN} -i 3 --dollars 6")).stderr;
    assert_has(
        &stopped,
        &[
            "Proposed: Order Sencha.",
            "Model-judged a success",
            "Wrote order_tea(tea: string)",
            "1 skill, 0 verified",
            "at the budget",
        ],
    );
    let models =
        Vec::from_iter(model.requests().iter().map(|it| it["model"].as_str().unwrap().to_owned()));
    assert_eq!(models.concat(), "aaaajw");
    assert_has(
        prompt(&model.requests()[0]),
        &["Teas are typed.", "from its map:\n- Teas", "- textbox \"Tea\""],
    );
    assert_lacks(system(&model.requests()[0]), &["live site"]);

    let resumed = sandbox.expect(0, &format!("{LEARN} -i 3 --live-site")).stderr;
    assert_has(
        &resumed,
        &[
            "2  test  order_tea(tea: \"Assam\")",
            "Version 1 passed",
            "3    Proposed: Admire",
            "Model-judged a failure",
            "1 verified",
        ],
    );
    assert_lacks(&resumed, &["   1  ", "   4  "]);
    assert_has(system(&model.requests()[7]), &["live site"]);

    // Every call is a step of some episode, so the study's cost is whole.
    let episodes = sandbox.shown("new-learning");
    let dollars: f64 = episodes.iter().map(|it| it["dollars"].as_f64().unwrap()).sum();
    assert_eq!(dollars, model.requests().len() as f64);
    let origin = &sandbox.json("skills list new --json")[0]["versions"][0]["origin"];
    assert_eq!(
        json!([origin["model"], origin["site"], origin["episode"]]),
        json!(["w", "./../pages", episodes[1]["id"]])
    );
    assert_has(
        &sandbox.expect(2, "run tea.yaml --set name=new-learning").stderr,
        &["does not run as a study"],
    );
}

#[test]
fn a_writer_that_never_passes_the_checks_adds_nothing_and_a_bad_key_ends_the_run() {
    let model = MockModel::start(|request, earlier| match request["model"].as_str() {
        _ if earlier >= 15 => Reply::Error(401, "invalid_api_key"),
        Some("w") => Reply::Text(
            json!({"skills": [ORDER_TEA.replace("await page.goto(\"/\");", "")]}).to_string(),
        ),
        _ => play(request),
    });
    let sandbox = with_models(&model);
    let printed = sandbox.expect(1, &format!("{LEARN} -i 5"));
    assert_has(&printed.stderr, &["None of 10 tries passed the static checks", "invalid_api_key"]);
    assert_eq!((model.requests().len(), sandbox.json("skills list new --json").len()), (16, 0));
}

#[test]
fn mistakes_are_told_before_anything_is_made() {
    let sandbox = Sandbox::new();
    for (line, said) in [
        ("shpo --agent careful", "did you mean `shop`"),
        ("./pages --agent careful", "learning takes a model"),
        ("shop --agent human", "is no model"),
        ("shop --agent careful --writer careful", "is no model"),
        ("shop --agent careful --schedule often", "is no schedule"),
        ("shop --agent careful --seeds 9-1", "no range of seeds"),
        ("shop --agent careful --pattern shop.waranty", "did you mean `shop.warranty`"),
        ("shop --agent careful --map none", "unknown map"),
    ] {
        assert_has(&sandbox.expect(2, &format!("learn {line} --library new")).stderr, &[said]);
        assert!(!sandbox.path("new").exists(), "{line}");
    }
}
