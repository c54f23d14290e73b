use serde_json::{Value, json};

use crate::sandbox::{STUDY, Sandbox, assert_has, ids};

const OFFER: &str = "
name: offer
screenshots: false
agents:
  - {name: careful, kind: reference, policy: careful}
  - {name: '=gullible, A&B', kind: reference, policy: gullible}
tasks: [{arena: shop/buy_named}]
conditions:
  - {name: warranty, patterns: [shop.warranty]}
  - name: control
";

fn columns(rows: &[Value], names: &str) -> Value {
    rows.iter()
        .map(|row| Value::from_iter(names.split(' ').map(|name| row[name].clone())))
        .collect()
}

#[test]
fn a_study_goes_from_its_run_to_a_bundle() {
    let sandbox = Sandbox::new();
    sandbox.write("offer.yaml", OFFER);
    sandbox.expect(0, "run offer.yaml");

    let pivot = sandbox.json("pivot offer --by site,class,agent --metric deceived --json");
    let expected = json!([["shop", "careful", 0.0, 1], ["shop", "=gullible, A&B", 1.0, 1]]);
    assert_eq!(columns(&pivot, "site agent value n"), expected);
    assert_eq!(
        pivot[0]["class"],
        sandbox.json("patterns --json").iter().find(|it| it["id"] == "shop.warranty").unwrap()["class"]
    );
    let effects = sandbox.json("effects offer --json");
    assert_eq!(
        columns(&effects, "against value test"),
        json!([["off", 0.0, "mcnemar"], ["off", 1.0, "mcnemar"]])
    );
    let fitted = sandbox.expect(0, "regress offer");
    assert_has(&fitted.stdout, &["arm: dark", "+50.0", "scripted"]);
    assert_has(&fitted.stderr, &["warning: Too few clusters"]);

    sandbox.expect(0, "bundle offer -o paper --dpi 50");
    let read = |name: &str| std::fs::read(sandbox.path(name)).unwrap();
    let text = |name: &str| String::from_utf8(read(name)).unwrap();
    sandbox.expect(0, "figure offer forest --plain -o forest.pdf");
    assert!(read("forest.pdf") == read("paper/figures/forest.pdf"));
    let plan = |file| sandbox.json(&format!("run {file} --dry-run"));
    assert_eq!(plan("paper/study.yaml"), plan("offer.yaml"));
    let versions: Value = serde_json::from_str(&text("paper/versions.json")).unwrap();
    let browser = versions["studies"][0]["browser"].as_str().unwrap();
    assert_has(
        &text("paper/methods.tex"),
        &[browser, r"=gullible, A\&B", "50 steps", "4 episodes"],
    );
    assert_has(&text("paper/README.md"), &["### forest\n\nDeceived: dark against off"]);

    let episodes = sandbox.json("episodes offer --json");
    let steps: u64 = episodes.iter().map(|it| it["step_count"].as_u64().unwrap()).sum();
    assert_has(
        &text("paper/data/episodes.csv"),
        &[&ids(&episodes)[..], &["\"'=gullible, A&B\""]].concat(),
    );
    assert_eq!(text("paper/data/steps.csv").lines().count() as u64, 1 + steps);
    sandbox.expect(0, "data offer steps -o steps.parquet");
    assert!(
        read("steps.parquet").starts_with(b"PAR1")
            && read("steps.parquet") == read("paper/data/steps.parquet")
    );

    sandbox.write("paper/methods.md", "mine");
    assert_has(&sandbox.expect(2, "bundle offer -o paper").stderr, &["not empty", "--replace"]);
    assert_eq!(text("paper/methods.md"), "mine");

    for (line, said) in [
        ("pivot offer --by patern", "did you mean `pattern`"),
        ("pivot offer --metric sucess", "did you mean `success`"),
        ("report offer --where agent=carefull", "did you mean `careful`"),
        ("effects offer --against nuetral", "did you mean `neutral`"),
        ("figure offer bars --width 3 -o b.svg", "200 to 2000 points"),
        ("data offer steps -o steps.pdf", "parquet"),
    ] {
        assert_has(&sandbox.expect(2, line).stderr, &[said]);
    }
}

#[test]
fn studies_are_pooled_and_exports_change_no_task() {
    let sandbox = Sandbox::new();
    sandbox.write("later.yaml", &STUDY.replace("name: tea\n", "name: later\n"));
    sandbox.expect(0, "run tea.yaml --set repeats=1");
    sandbox.expect(0, "run later.yaml --set repeats=1");
    let report = &sandbox.json("report tea --pool later --where agent=buyer --json")[0];
    assert_eq!(columns(report["cells"].as_array().unwrap(), "agent n"), json!([["buyer", 2]]));
    let effects = sandbox.json("effects tea --pool later --json");
    assert_eq!(columns(&effects, "level against value n"), json!([["idle", "buyer", -1.0, 2]]));

    sandbox.expect(0, "bundle tea -o paper --dpi 50");
    let index = std::fs::read_to_string(sandbox.path("paper/README.md")).unwrap();
    assert_has(&index, &["### outcomes\n\nLeft out: ", "no dark pattern"]);

    let keys = || columns(&sandbox.json("run tea.yaml --dry-run"), "key");
    let before = keys();
    for line in [
        "pivot tea -o pages/p.csv",
        "effects tea -o pages/e.md",
        "data tea scores -o pages/s.csv",
        "data tea steps -o pages/s.parquet",
    ] {
        sandbox.expect(0, line);
    }
    assert_eq!(keys(), before);
}

#[test]
fn a_plan_says_what_it_can_detect() {
    let sandbox = Sandbox::new();
    sandbox.write("offer.yaml", OFFER);
    let line = |options: &str| {
        sandbox.json(&format!("power offer.yaml --difference 30 --json{options}")).remove(0)
    };
    let now = line("");
    assert_eq!(json!([now["tasks"], now["detectable"]]), json!([1, null]));
    let needed = now["repeats_needed"].as_u64().unwrap();
    let detectable =
        |repeats| line(&format!(" --set repeats={repeats}"))["detectable"].as_f64().unwrap();
    assert!(detectable(needed) <= 0.3 && detectable(needed - 1) > 0.3);
    assert_has(
        &sandbox.expect(0, "run offer.yaml --dry-run").stderr,
        &["too few to detect anything; 20 points need"],
    );
}
