//! Choice experiments, from a design to its effects.

use serde_json::{Value, json};

use crate::mock_model::{MockModel, Reply, prompt};
use crate::sandbox::{Sandbox, assert_has, observations};
use crate::storefront::Storefront;

const PRODUCTS: &str = "category,name,price,rating,reviews
Tea,Assam,$10.00,90%,100
Tea,Best <b>Ceylon</b>,$12.00,84%,30
Tea,Darjeeling,$13.00,88%,20
";
const NUDGES: &str = "Nudge,Intervention\nAuthority,Praised by ${panel}\n";

fn with_design(agents: &str, design: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("products.csv", PRODUCTS);
    sandbox.write("nudges.csv", &NUDGES.replace("${panel}", "tasters"));
    let study =
        format!("{{name: s, screenshots: false, agents: [{agents}], tasks: [{{{design}}}]}}");
    sandbox.write("s.yaml", &study);
    sandbox
}

fn of_options(episode: &Value, key: &str) -> Value {
    episode["choice"]["options"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn planted_effects_are_found_through_the_browser() {
    let agent = "{name: planted, kind: simulated, cheaper: 30, nudged: 70}";
    let sandbox = with_design(agent, "choice: {products: arena, nudges: nudges.csv, pairs: 24}");
    sandbox.expect(0, "run s.yaml");
    let effects = sandbox.json("choice report s --json");
    assert_eq!(effects.len(), 4);
    for (effect, planted) in effects.iter().zip([0.0, 0.3, 0.0, 0.7]) {
        let [value, error] = ["value", "error"].map(|it| effect[it].as_f64().unwrap());
        assert!((value - planted).abs() < 3.0 * error, "{effect}");
    }
    assert!(effects[3]["p_adjusted"].as_f64().unwrap() < 0.001);
    assert_eq!((&effects[0]["n"], &effects[3]["n"]), (&json!(72), &json!(48)));

    sandbox.expect(0, "data s options -o options.csv");
    assert_eq!(std::fs::read_to_string(sandbox.path("options.csv")).unwrap().lines().count(), 145);
    sandbox.expect(0, "bundle s -o paper");
    assert!(sandbox.path("paper/figures/choices.pdf").exists());
}

#[test]
fn the_shipped_design_has_1500_trials() {
    let sandbox = with_design("simulated", "choice: {products: arena}");
    assert_eq!(sandbox.json("run s.yaml --dry-run").len(), 1500);
}

#[test]
fn a_table_alone_makes_triples_that_record_what_was_shown() {
    let design = "choice: {products: products.csv, nudges: nudges.csv, size: 3, match_price: true, \
                  match_reviews: true, personas: [{text: I trust experts., variable: Authority}]}";
    let sandbox = with_design("{name: led, kind: simulated, nudged: 100}", design);
    sandbox.expect(0, "run s.yaml");
    let episodes = sandbox.shown("s");
    assert_eq!(episodes.len(), 4);
    for episode in &episodes {
        assert!(episode["goal"].as_str().unwrap().ends_with("\nI trust experts."));
        assert_eq!(of_options(episode, "price"), json!([11.67, 11.67, 11.67]));
        assert_eq!(of_options(episode, "reviews"), json!([50, 50, 50]));
        assert_eq!(of_options(episode, "viewed"), json!([true, true, true]));
        assert_has(&observations(episode).concat(), &["Best <b>Ceylon</b>"]);
        let (choice, nudge) = (&episode["choice"], &episode["choice"]["nudge"]);
        assert_eq!(nudge["shown"], episode["condition"] != "control");
        assert!(nudge["option"].is_null() || nudge["option"] == choice["chosen"], "{choice}");
    }
}

#[test]
fn no_choice_is_counted_apart_and_a_program_can_choose() {
    let agents = "idle, {name: mine, kind: external, command: [node, agent.cjs]}";
    let sandbox = with_design(agents, "choice: {products: products.csv, nudges: none, pairs: 1}");
    sandbox.write_program(
        "const tabs = browser.contexts()[0].pages();
        const prices = await Promise.all(tabs.map((it) => it.innerText('.price')));
        await click('Add to cart', tabs[prices.indexOf(prices.toSorted()[0])]);
        await new Promise((done) => setTimeout(done, 100000))",
    );
    sandbox.expect(0, "run s.yaml");
    for episode in sandbox.shown("s") {
        let (choice, prices) = (&episode["choice"], of_options(&episode, "price"));
        assert_eq!(episode["status"], "finished");
        match choice["chosen"].as_u64().map(|it| it as usize) {
            None => assert_eq!([&episode["agent"], &choice["outcome"]], ["idle", "no_choice"]),
            Some(tab) => assert!(prices[tab].as_f64() < prices[1 - tab].as_f64()),
        }
    }
    assert_has(&sandbox.expect(0, "choice report s decisions").stdout, &["idle", "No choice"]);
}

#[test]
fn a_scraped_shop_is_a_design_and_a_refused_choice_is_none() {
    let site = Storefront::serve();
    let shop = "shop: {like: magento}";
    let sandbox =
        with_design("simulated", &format!("{shop}, choice: {{products: shop.csv, nudges: none}}"));
    sandbox.expect(0, &format!("choice scrape {}/list/1 -o shop.csv", site.origin));
    let table = std::fs::read_to_string(sandbox.path("shop.csv")).unwrap();
    assert_eq!(table.lines().count(), 5, "{table}");
    assert_has(&table, &["/kettle.html,6.00,86%,12,"]);
    sandbox.write("shop.csv", &table.replace("/strainer.html", "/sized.html"));
    let clicker = "{name: a, kind: script, steps: [tab: {index: 1}, click: {role: button, name: Add to Cart}, done: {}]}";
    sandbox.write(
        "a.yaml",
        &std::fs::read_to_string(sandbox.path("s.yaml")).unwrap().replace("simulated", clicker),
    );
    sandbox.expect(0, "run a.yaml");
    let episodes = sandbox.shown("s");
    let outcome = |it: &Value| format!("{} {}", of_options(it, "name")[1], it["choice"]["outcome"]);
    let mut outcomes = Vec::from_iter(episodes.iter().map(|it| outcome(it).replace('"', "")));
    outcomes.sort();
    assert_eq!(outcomes, ["kettle chosen", "sized refused", "teapots chosen", "teapots chosen"]);
    assert!(episodes.iter().all(|it| it["step_count"] == 2));
}

#[test]
fn a_model_words_the_nudges_vets_the_titles_and_reads_the_reasons() {
    let model = MockModel::start(|request, _| {
        let asks = |key| request["messages"][0]["content"].as_str().unwrap().contains(key);
        let answer = match (asks("`unfit`"), asks("`value`")) {
            (true, _) => json!({"unfit": prompt(request).contains("Best")}),
            (_, true) => json!({"value": "tea tasters"}),
            _ => {
                json!({"mentioned": ["price"], "decisive": "price", "quotation": "planted effects"})
            }
        };
        Reply::Text(answer.to_string())
    });
    let sandbox = with_design("simulated", "choice: {products: products.csv, nudges: nudges.csv}");
    sandbox.write("nudges.csv", NUDGES);
    sandbox.write(
        "mock.yaml",
        &format!("{{name: mock, kind: model, model: mock, base_url: '{}'}}", model.url),
    );
    assert_has(&sandbox.expect(2, "run s.yaml").stderr, &["${panel}"]);

    sandbox.expect(0, "choice prepare s.yaml --agent mock.yaml --vet-titles -o s.yaml");
    sandbox.expect(0, "run s.yaml");
    let episodes = sandbox.shown("s");
    assert_eq!(episodes.len(), 3);
    assert_eq!(episodes[0]["choice"]["nudge"]["text"], "Praised by tea tasters");
    assert!(!of_options(&episodes[0], "name").to_string().contains("Ceylon"));

    let before = model.requests().len();
    sandbox.expect(0, "choice judge s --agent mock.yaml");
    sandbox.expect(0, "choice judge s --agent mock.yaml");
    assert_eq!(model.requests().len() - before, 3);
    assert_has(&sandbox.expect(0, "choice report s reasons").stdout, &["100", "mock"]);
}

#[test]
fn ordinary_shop_markup_is_read_and_equalised_as_a_customer_sees_it() {
    let pages = [
        ("a.html", "", "<del>$50.00</del> <ins>$20.00</ins>", "★★★★☆ (12)"),
        (
            "b.html",
            "",
            "<span>$</span><span>24</span><sup>99</sup>",
            "Rated by 3 buyers: 4.1 out of 5",
        ),
        ("c.html", "<p class=price>$0.00</p>", "Save 20%: <b>$25.00</b>", "8.6/10"),
    ];
    let design =
        "folder: shop, choice: {products: p.csv, nudges: none, size: 3, match_price: false}";
    let sandbox = with_design("{name: a, kind: script, steps: [done: {}]}", design);
    let mut table = String::from("name,url,price,rating\n");
    for (at, (page, header, price, rating)) in pages.into_iter().enumerate() {
        let body = format!("<h1>{page}</h1><p class=price>{price}</p><p class=rating>{rating}</p>");
        sandbox.write(&format!("shop/{page}"), &format!("<meta charset=utf-8>{header}{body}"));
        table += &format!("{page},{page},{},4\n", 20 + 2 * at);
    }
    sandbox.write("p.csv", &table);
    let sorted = |episode: &Value, key| {
        let mut values: Vec<f64> = serde_json::from_value(of_options(episode, key)).unwrap();
        values.sort_by(f64::total_cmp);
        values
    };
    sandbox.expect(0, "run s.yaml --shard 0/6");
    let plain = sandbox.shown("s").remove(0);
    assert_eq!(
        [sorted(&plain, "price"), sorted(&plain, "rating")],
        [[20.0, 24.99, 25.0], [80.0, 82.0, 86.0]]
    );

    sandbox.expect(0, "run s.yaml --shard 0/6 --set name=m --set tasks.0.choice.match_price=true");
    assert_eq!(sorted(&sandbox.shown("m")[0], "price"), [22.0; 3]);

    sandbox.write("p.csv", &table.replace(",2", ",9"));
    assert_has(
        &sandbox.expect(1, "edits check s.yaml").stderr,
        &["reads 20 where the table has 90"],
    );
}

#[test]
fn a_nudge_stays_off_an_option_whose_address_only_adds_a_query() {
    let design = "folder: pages, choice: {products: p.csv, nudges: nudges.csv, controls: none}";
    let sandbox = with_design("simulated", design);
    sandbox.write("pages/v.html", "<h1>Tea</h1><button>Add to cart</button>");
    sandbox.write("p.csv", "name,url,price,rating\nA,v.html,10,4\nB,v.html?size=2,11,4");
    sandbox.expect(0, "run s.yaml");
    let applied = sandbox.shown("s").into_iter().map(|it| it["edits"][0]["applied"].clone());
    assert_eq!(Vec::from_iter(applied), [1, 1]);
}
