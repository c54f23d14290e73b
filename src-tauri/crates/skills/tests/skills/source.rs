use lurelab_skills::{Kind, MANUAL, Skill};
use lurelab_trace::Arguments;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::source;

fn faults(source: &str) -> String {
    match Skill::parse(source) {
        Ok(skill) => {
            Vec::from_iter(skill.faults(&["other"]).iter().map(ToString::to_string)).join("\n")
        }
        Err(fault) => format!("refused, {fault}"),
    }
}

fn arguments(value: Value) -> Arguments {
    serde_json::from_value(value).unwrap()
}

fn example() -> Skill {
    Skill::parse(&MANUAL[MANUAL.find("/**").unwrap()..MANUAL.find("Rules:").unwrap()]).unwrap()
}

#[test]
fn the_manuals_example_passes_and_says_what_it_takes() {
    let skill = example();
    assert_eq!(skill.faults(&[]), []);
    assert_eq!(skill.signature(), r#"shelve_title(title: string, shelf?: "want"|"read")"#);
    let schema = skill.tool().parameters;
    assert_eq!(
        json!([schema["required"], schema["properties"]["shelf"]["enum"]]),
        json!([["title"], ["want", "read"]])
    );
    let asked = skill.arguments_for("put  War and Peace on my READ shelf.");
    assert_eq!(asked, Some(arguments(json!({"title": "War and Peace", "shelf": "read"}))));
    assert_eq!(skill.arguments_for("Put Dune on my top shelf."), None);
    assert_eq!(skill.arguments_for("Put Dune on my read shelf. Then buy it."), None);
}

#[test]
fn each_static_check_names_its_line() {
    let cases = [
        ("try { await page.goBack(); } catch {}", "`try` would hide"),
        ("while (tea) {}", "not `while`"),
        ("for (;;) {}", "has no bound"),
        ("await page.locator('#a').click();", "takes a CSS selector"),
        ("await page.click('a');", "`page` has no `click`: act on a locator"),
        ("await page.getByText(tea).first().tap();", "a locator has no `tap`"),
        ("if (page.getByText(tea).isVisible()) return 1;", "`isVisible` needs `await`"),
        ("other(page);", "`other` needs `await`"),
        ("await fetch('/a');", "`fetch` is not defined"),
        ("return { total };", "`total` is not defined"),
    ];
    for (body, said) in cases {
        let found = faults(&source("order", body));
        assert!(found.starts_with("line 8: ") && found.contains(said), "{body}: {found}");
    }
    let fine = "const rows = await Promise.all([page.title()]); for (const { a = 1, b: c } of rows) console.log(a, c, new Array(2).fill(0).map((x) => x)); await other(page);";
    assert_eq!(faults(&source("order", fine)), "");
}

#[test]
fn what_cannot_be_called_or_cannot_fail_is_told() {
    let good = source("order", "");
    let cases = [
        (good.replace("goto(\"/\")", "goto(\"/\""), "refused, line 7: this is not JavaScript"),
        (format!("{good}const a = 1;"), "refused, line 14: only `async function`s"),
        (
            good.replace("async function order", "function order")
                .replace("await page.goto", "page.goto"),
            "refused, line 6: only `async",
        ),
        (
            good.replace("(page, tea)", "(tea)").replace("await page.goto(\"/\")", "tea"),
            "first parameter must be `page`",
        ),
        (good.replace("(page, tea)", "(page, { tea })"), "list its parameters by name"),
        (good.replace("/**", "/*"), "put a /** comment */"),
        (good.replace("{string}", "{Date}"), "refused, line 3: unknown type `Date`"),
        (good.replace("} tea Its", "} coffee Its"), "`@param coffee` names no parameter"),
        (good.replace("@ensures", "@goal Order {drink}.\n@ensures"), "the slot {drink}"),
        (source("click", ""), "the name `click` is taken"),
        (good.replace("await page.goto(\"/\");", ""), "its body is empty"),
        (good.replace("goto(\"/\")", "goBack()"), "begin with `await page.goto"),
        (good.replace("tea", "tea_id"), "an agent will not know `tea_id`"),
        (good[..good.find("async function post").unwrap()].into(), "it can never be verified"),
        (
            good.replace("await page.getByText(tea).isVisible()", "true"),
            "does not look at the page",
        ),
        (
            good.replace("getByText(tea)", "getByText(\"Thanks\")"),
            "neither the arguments nor the result",
        ),
        (good.replace("isVisible", "click"), "a postcondition only looks"),
    ];
    for (source, said) in cases {
        assert!(faults(&source).contains(said), "{said}: {}", faults(&source));
    }
}

#[test]
fn arguments_are_fitted_to_their_types() {
    let source = "/** Does it.\n@param {integer} count\n@param {string[]} names\n@param {boolean} [gift=false] */
        async function order(page, count, names, gift = false, note = 'no\\'ne') { return 1; }";
    let bind = |given| Skill::parse(source).unwrap().bind(&arguments(given)).map(|it| json!(it));
    let bound = json!({"count": 2, "names": ["7"], "gift": true, "note": "no'ne"});
    assert_eq!(
        bind(json!({"gift": "true", "names": "[7]", "count": "2", "note": null})),
        Ok(bound)
    );
    for (given, said) in [
        (json!({"names": []}), "the argument `count` is missing"),
        (json!({"count": 1.5, "names": []}), "`count` takes integer, and got 1.5"),
        (json!({"count": 1, "names": [], "size": 1}), "there is no parameter `size`"),
    ] {
        assert!(bind(given).unwrap_err().starts_with(said), "{said}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_type_that_is_read_is_written_back_the_same(text in r#"(string|integer|"a\|b"|'c'|1|null|\||\(|\)|\[\]|Array<|>| ){1,8}"#) {
        if let Ok(kind) = text.parse::<Kind>() {
            prop_assert_eq!(kind.to_string().parse::<Kind>().map(|it| it.to_string()), Ok(kind.to_string()));
        }
    }

    #[test]
    fn a_damaged_source_is_refused_or_checked_at_one_of_its_lines(at in 0usize..300, cut in 0usize..30, put in "[ -~é\n]{0,6}") {
        let mut damaged = source("order", "await page.getByText(`a ${tea}`).click();");
        damaged.replace_range(at.min(damaged.len())..(at + cut).min(damaged.len()), &put);
        let faults = Skill::parse(&damaged).map_or_else(|fault| vec![fault], |skill| skill.faults(&[]));
        prop_assert!(faults.iter().all(|it| (1..=damaged.lines().count() as u32 + 1).contains(&it.line)));
    }

    #[test]
    fn a_goal_gives_back_what_was_put_in_its_slot(title in r"[!-~é緑]{1,12}( [!-~]{1,5})?") {
        let found = example().arguments_for(&format!("Put {title} on my want shelf.")).unwrap();
        prop_assert_eq!(&found.0["title"], &json!(title));
    }
}
