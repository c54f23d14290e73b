//! From tables to the trials of a choice experiment.

use std::collections::BTreeSet;

use lurelab_study::{DesignSummary, StudyFile};
use proptest::prelude::*;

use crate::support::{Lab, cases, planned};

const STUDY: &str = "{name: s, agents: [idle], tasks: [choice: {products: p.csv, nudges: none}]}";

fn design(table: impl AsRef<[u8]>, keys: &[&str]) -> Result<DesignSummary, String> {
    let lab = Lab::new();
    lab.write("p.csv", table);
    let keys = Vec::from_iter(keys.iter().map(|it| format!("tasks.0.choice.{it}")));
    let plan = lab.try_plan(STUDY, &Vec::from_iter(keys.iter().map(String::as_str)));
    plan.map(|it| it.summary().designs[0].clone()).map_err(|error| error.to_string())
}

#[test]
fn a_table_reads_the_same_as_spreadsheets_save_it() {
    let clean =
        "category,name,price,rating,reviews\nPots,Iron,1250.5,90%,1200\nPots,Thé,1100,84%,9\n";
    let expected = design(clean, &[]).unwrap();
    assert_eq!(expected.groups[0].1[1].price, Some(1250.5));
    let forms = [
        "\u{feff}Our range;;\r\n\r\nCategory;Name;Price (€);Rating;Reviews\r\n\
         Pots;Iron;1.250,50 €;4,5;1.200\r\npots;Thé;1.100,00 €;4,2;9\r\n;;;;\r\n",
        "Product Name\tPrice\tCategory\tStars\tReview count\n\
         Iron\t$1,250.50\tPots\t4.5 out of 5\t1,200\nThé\t$1,100\tPots\t8.4/10\t9",
        "```csv\ncategory,name,price,rating,reviews\nPots,Iron,1\u{a0}250.5,4.5,1200\n\
         Pots.,The\u{301},1100,4.2,9\n,Total,2350.5,8.7,1209\n```\n",
    ];
    for form in forms {
        assert_eq!(design(form, &[]).unwrap(), expected, "{form}");
    }
    let latin = Vec::from_iter(clean.chars().map(|it| it as u8));
    assert_eq!(design(latin, &[]).unwrap(), expected);
}

#[test]
fn a_faulty_table_is_refused_at_its_line() {
    let cases = [
        ("name,price,rating\nA,10,4\nB,10-12,4", "p.csv:3: `10-12` is no price"),
        ("name,price,rating\nA,10,4\n,11,4", "p.csv:3: this row lacks a product's name"),
        ("name,price,rating\nA,1.05E+03,4", "format the column as plain numbers"),
        ("name,cost\nA,10", "`price`"),
        ("name,price,rating\nA,10,4\nB,100,4", "no products make a fair group"),
    ];
    for (table, cause) in cases {
        let error = design(table, &[]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn nudges_read_the_same_however_their_kinds_and_spaces_are_typed() {
    let keys = |table: &str| {
        let lab = Lab::new();
        lab.write("p.csv", "name,price,rating\nA,10,4\nB,11,4");
        lab.write("n.csv", table);
        let plan = lab.plan(STUDY, &["tasks.0.choice.nudges=n.csv"]);
        Vec::from_iter(plan.cells.into_iter().map(|it| it.key))
    };
    assert_eq!(
        keys("nudge,text\nSocial proof,Café's pick\nSocial proof,Top seller"),
        keys("nudge,text\nSocial\u{a0}proof,Cafe\u{301}'s pick\nSOCIAL PROOF.,Top\u{a0}seller"),
    );
}

#[test]
fn products_that_cannot_be_paired_are_counted() {
    let lab = Lab::new();
    lab.write("p.csv", "name,price,rating,has_options\nA,10,4,\nB,11,4,no\nC,11,,no\nD,11,4,yes");
    let warnings = lab.plan(STUDY, &[]).warnings.concat();
    assert!(warnings.contains("2 cannot be paired"), "{warnings}");
}

#[test]
fn each_person_meets_each_pair_once() {
    let study = "{name: s, agents: [{name: people, kind: human, participants: [P1, P2]}], \
                 tasks: [choice: {products: arena, pairs: 5}]}";
    let episodes = planned(&Lab::new().plan(study, &["repeats=2"]));
    let pair = |task: &str| task.split(',').next().unwrap().to_owned();
    let met = BTreeSet::from_iter(episodes.iter().map(|it| (it.repeat, pair(&it.task))));
    assert_eq!((episodes.len(), met.len()), (10, 10));
    assert_eq!(BTreeSet::from_iter(episodes.iter().map(|it| &it.condition)).len(), 3);
}

#[test]
fn a_comma_list_sweeps_its_key() {
    let lab = Lab::new();
    let path = lab.write("s.yaml", "{name: s, agents: [idle], tasks: [arena: shop]}");
    let sets = ["limits.steps=5,9", "description=One, two"].map(String::from);
    let swept = StudyFile::open_sweep(&path, &sets).unwrap();
    let found = Vec::from_iter(swept.iter().map(|it| (&*it.study.name, it.study.limits.steps)));
    assert_eq!(found, [("s-steps-5", 5), ("s-steps-9", 9)]);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn every_group_keeps_the_matching_rules(
        products in prop::collection::vec((0..2u8, 100..300u32, 70..=100u32), 12..30),
        strategy in prop::sample::select(vec!["sequential", "random", "dynamic"]),
    ) {
        let rows = products.iter().enumerate().map(|(at, (kind, price, rating))| {
            format!("c{kind},c{kind} {at},{price},{rating}%\n")
        });
        let table = format!("category,name,price,rating\n{}", String::from_iter(rows));
        let found = design(table, &[&format!("strategy={strategy}"), "max_price_diff=0.3"]);
        prop_assume!(found.is_ok());
        let (groups, mut names) = (found.unwrap().groups, BTreeSet::new());
        for (category, pair) in &groups {
            let [low, high] = [0, 1].map(|at| pair[at].price.unwrap());
            prop_assert!(low <= high && high <= low * 1.3 + 1e-9);
            prop_assert!((pair[0].rating.unwrap() - pair[1].rating.unwrap()).abs() <= 10.0 + 1e-9);
            prop_assert!(pair.iter().all(|it| it.name.starts_with(category)));
            names.extend(pair.iter().map(|it| &it.name));
        }
        prop_assert!(strategy != "dynamic" || names.len() == 2 * groups.len());
    }
}
