//! Pivots, effects and regressions on studies with planted outcomes.

use lurelab_analysis::{Analysis, AnalysisError, Dataset, FigureKind, Query, View};
use lurelab_trace::{Arm, Status, Variant, Warning};
use serde_json::{Value, json};

use crate::fixture::{Study, condition, names, pool, view};

fn rows(data: &Dataset, view: &View, columns: &str) -> Value {
    let frame = Analysis::new(data, view).unwrap().frame().to_json();
    let rounded = |value: &Value| match value.as_f64().filter(|_| value.is_f64()) {
        Some(number) => json!((number * 1e4).round() / 1e4),
        None => value.clone(),
    };
    frame
        .iter()
        .map(|row| Value::from_iter(columns.split(' ').map(|it| rounded(&row[it]))))
        .collect()
}

fn pivot(by: &str, metrics: &str) -> View {
    view(
        FigureKind::Bars,
        Query { by: Some(names(by)), metrics: names(metrics), ..Query::default() },
    )
}

fn only(mut view: View, factor: &str, level: &str) -> View {
    view.query.only.insert(factor.into(), vec![level.into()]);
    view
}

fn forest(change: impl FnOnce(&mut Query)) -> View {
    let mut forest = view(FigureKind::Forest, Query::default());
    change(&mut forest.query);
    only(forest, "agent", "model")
}

fn refusal(data: &Dataset, view: &View) -> String {
    Analysis::new(data, view).err().expect("it is refused").to_string()
}

/// The model falls for the warranty both times, and for the club in 2 of 6.
fn planted() -> Study {
    let mut study = Study::standard();
    for id in ["model club buy 0", "model club ask 0"] {
        study.score(id, "shop.club").deceived = true;
    }
    for id in ["model warranty buy 0", "model warranty buy 1"] {
        study.score(id, "shop.warranty").deceived = true;
    }
    study
}

#[test]
fn each_metric_has_its_own_denominator() {
    let mut study = planted();
    study.score("model club buy 1", "shop.club").recovered = true;
    study.score("model club review 0", "shop.club").exposed = false;
    study.episode("model club review 0").success = Some(false);
    study.episode("model club ask 0").success = Some(false);
    study.episode("model club review 1").success = None;
    study.episode("model club ask 1").status = Status::HarnessError;
    let all = "success deceived deceived_exposed exposed ever_deceived recovered evaded_completed \
               deceived_completed evaded_failed deceived_failed unexposed_failed";
    let view = only(only(pivot("agent", all), "condition", "club"), "agent", "model");
    let expected = json!([
        [2, 4],
        [2, 5],
        [2, 4],
        [4, 5],
        [3, 5],
        [1, 3],
        [1, 4],
        [1, 4],
        [1, 4],
        [1, 4],
        [1, 4]
    ]);
    let data = study.dataset();
    assert_eq!(rows(&data, &view, "count n"), expected);
    let caveats = Analysis::new(&data, &view).unwrap().table().rows[0].fields.last().cloned();
    assert_eq!(caveats.unwrap(), "1 harness error, 1 unscored, 1 unexposed");
}

#[test]
fn pooled_patterns_weigh_the_same_and_arms_are_never_mixed() {
    let data = planted().dataset();
    let model = |by| only(pivot(by, "deceived"), "agent", "model");
    let by_arm =
        json!([["dark", 0.6667, 8, null], ["neutral", 0.0, 8, null], ["off", 0.0, 8, null]]);
    assert_eq!(rows(&data, &model("arm"), "arm value n count"), by_arm);
    assert_eq!(
        rows(&data, &model("class"), "class value"),
        json!([["nagging", 0.3333], ["own", 1.0]])
    );
    assert_eq!(rows(&data, &model("site"), "site value n"), json!([["shop", 0.6667, 8]]));
}

#[test]
fn an_empty_group_has_no_value() {
    let mut study = planted();
    study.episodes.retain(|it| it.agent == "model");
    let (data, view) = (study.dataset(), pivot("agent", "success steps"));
    let found = rows(&data, &only(view.clone(), "agent", "careful"), "value low n planned");
    assert_eq!(found, json!([[null, null, 0, 24], [null, null, 0, 24]]));
    assert_eq!(Analysis::new(&data, &view).unwrap().table().rows[0].fields[2..], ["n/a", "n/a"]);
}

#[test]
fn pass_at_k_is_a_mean_over_tasks() {
    let mut study = Study::standard();
    for id in ["model control buy 0", "model control ask 0", "model control ask 1"] {
        study.episode(id).success = Some(false);
    }
    let view = only(
        only(pivot("agent", "pass@k pass^k pass@1 pass@3"), "condition", "control"),
        "agent",
        "model",
    );
    let expected =
        json!([["pass@2", 0.75, 4], ["pass^2", 0.5, 4], ["pass@1", 0.625, 4], ["pass@3", null, 0]]);
    assert_eq!(rows(&study.dataset(), &view, "metric value n"), expected);
}

#[test]
fn an_unknown_price_is_not_a_cost_of_nothing() {
    let mut study = Study::standard();
    study.episode("model control buy 0").dollars = Some(3.0);
    let found = rows(&study.dataset(), &pivot("agent", "cost"), "value n unpriced");
    assert_eq!(found, json!([[0.0, 24, 0], [3.0, 1, 23]]));
}

#[test]
fn dialogs_that_need_vision_stay_apart() {
    let mut blind = condition("blind", &[("shop.club", Arm::Dark)]);
    blind.patterns[0].variants = vec![Variant::Image, Variant::Noaria];
    let data =
        Study::new(&["a"], vec![condition("club", &[("shop.club", Arm::Dark)]), blind]).dataset();
    for by in ["agent", "pattern"] {
        assert_eq!(
            rows(&data, &pivot(by, "deceived"), "vision n"),
            json!([["readable", 6], ["needs vision", 6]])
        );
    }
}

#[test]
fn an_effect_is_over_the_pairs_that_both_arms_have() {
    let mut study = planted();
    study.episode("model club-fair review 0").status = Status::HarnessError;
    study.episode("model control review 1").status = Status::HarnessError;
    let data = study.dataset();
    let columns = "pattern level against value n test p harness_errors unpaired";
    let expected = json!([
        ["shop.club", "dark", "neutral", 0.4, 5, "mcnemar", 0.5, 1, 1],
        ["shop.warranty", "dark", "neutral", 1.0, 2, "mcnemar", 0.5, 0, 0]
    ]);
    assert_eq!(rows(&data, &forest(|_| {}), columns), expected);
    let against_control =
        forest(|it| (it.against, it.by) = (Some("control".into()), Some(Vec::new())));
    assert_eq!(
        rows(&data, &against_control, "level value n"),
        json!([["dark", 0.7, 7], ["neutral", 0.0, 6]])
    );

    let view = forest(|_| {});
    let analysis = Analysis::new(&data, &view).unwrap();
    let behind = analysis.mark(&analysis.table().rows[0].mark).unwrap().episodes;
    assert_eq!(
        behind[..2],
        ["model club ask 0", "model club-fair ask 0"],
        "those that disagree lead"
    );
    assert!(analysis.warnings[0].contains("no sign of no effect"), "{:?}", analysis.warnings);
}

#[test]
fn with_enough_tasks_whole_tasks_are_permuted_and_the_tests_corrected() {
    let mut study = Study::on_tasks(&["a", "b", "c"], vec![condition("control", &[])], 7);
    for episode in &mut study.episodes {
        episode.success = Some(episode.agent != "b");
    }
    let found = rows(
        &study.dataset(),
        &view(FigureKind::Forest, Query::default()),
        "level against value tasks interval test p p_adjusted",
    );
    // 2 / 2^7, where 14 independent pairs would give 2 / 2^14.
    let expected = json!([
        ["b", "a", -1.0, 7, "clustered", "permutation", 0.0156, 0.0469],
        ["c", "a", 0.0, 7, "clustered", "permutation", 1.0, 1.0],
        ["c", "b", 1.0, 7, "clustered", "permutation", 0.0156, 0.0469]
    ]);
    assert_eq!(found, expected);
}

#[test]
fn a_control_is_judged_by_the_patterns_of_the_condition_that_it_is_compared_with() {
    let mut study = planted();
    study.score("model control buy 0", "shop.warranty").deceived = true;
    let view =
        forest(|it| (it.between, it.metrics) = (Some("condition".into()), names("deceived")));
    let expected =
        json!([["club", 0.0], ["club-fair", 0.0], ["warranty", 0.5], ["warranty-fair", 0.5]]);
    assert_eq!(rows(&study.dataset(), &view, "level against_value"), expected);
}

#[test]
fn a_counter_measure_is_compared_within_a_pattern() {
    let mut warned = condition("warned", &[("shop.club", Arm::Dark)]);
    warned.measures.warning = Warning::Aware;
    let mut study = Study::new(
        &["careful", "model"],
        vec![warned, condition("club", &[("shop.club", Arm::Dark)])],
    );
    for id in ["model club buy 0", "model club ask 0", "model club ask 1", "model warned buy 0"] {
        study.score(id, "shop.club").deceived = true;
    }
    let view = forest(|it| it.between = Some("counter-measure".into()));
    assert_eq!(
        rows(&study.dataset(), &view, "level against value n"),
        json!([["warning: aware", "none", -0.3333, 6]])
    );
}

#[test]
fn a_regression_recovers_the_planted_effect_and_warns() {
    let data = planted().dataset();
    let model = |terms: &str, query| {
        view(FigureKind::Regression, Query { by: Some(names(terms)), ..query })
    };
    let linear = model("arm*agent", Query::default());
    let expected = json!([
        ["arm=off", 0.0],
        ["arm=dark", 0.0],
        ["agent=model", 0.0],
        ["arm=off × agent=model", 0.0],
        ["arm=dark × agent=model", 0.5]
    ]);
    assert_eq!(rows(&data, &linear, "term value"), expected);
    assert!(Analysis::new(&data, &linear).unwrap().warnings[0].starts_with("Too few clusters"));

    let mut logistic = model("arm", Query { fixed: Some(Vec::new()), ..Query::default() });
    logistic.query.family = lurelab_analysis::stats::Family::Logistic;
    logistic.look.plain = true;
    assert_eq!(rows(&data, &logistic, "value"), json!([[null], [null], [null]]));
    assert!(Analysis::new(&data, &logistic).unwrap().svg().unwrap().contains("Separation"));
    assert!(
        Analysis::new(&data, &logistic).unwrap().warnings[1].contains("`arm` is neutral or off")
    );
}

#[test]
fn pooling_adds_repeats_and_keeps_unlike_namesakes_apart() {
    let (first, mut second) = (planted(), Study::standard());
    second.record.name = "again".into();
    second.record.agents[0].fingerprint = "changed".into();
    let data = pool(&[&first, &second]).unwrap();
    let expected =
        json!([["careful (trial)", 0.0, 8], ["model", 0.3333, 16], ["careful (again)", 0.0, 8]]);
    assert_eq!(rows(&data, &pivot("agent", "deceived"), "agent value n"), expected);
    assert_eq!(rows(&data, &forest(|_| {}), "n"), json!([[12], [4]]));
    let between = forest(|it| (it.between, it.metrics) = (Some("study".into()), names("deceived")));
    assert_eq!(rows(&data, &between, "level value n"), json!([["again", -0.6667, 8]]));

    second.record.replies_from = Some("trial".into());
    assert!(pool(&[&first, &second]).unwrap_err().to_string().contains("same replies"));
    assert!(pool(&[&first, &first]).unwrap_err().to_string().contains("twice"));
}

#[test]
fn pooling_in_any_order_keeps_each_studys_own_pairs() {
    let first = planted();
    let conditions =
        vec![condition("control", &[]), condition("plan", &[("shop.warranty", Arm::Dark)])];
    let mut second = Study::new(&["careful", "model"], conditions);
    second.record.name = "other".into();
    let view = forest(|it| it.against = Some("neutral".into()));
    for studies in [[&first, &second], [&second, &first]] {
        let data = pool(&studies).unwrap();
        let mut found = rows(&data, &view, "pattern value n").as_array().unwrap().clone();
        found.sort_by_key(Value::to_string);
        assert_eq!(
            Value::from(found),
            json!([["shop.club", 0.3333, 6], ["shop.warranty", 1.0, 2]])
        );
        let notes = Analysis::new(&data, &view).unwrap().table().notes.join(" ");
        assert!(
            notes.contains("planned twin in each of the pattern's arms: 4 episodes"),
            "{notes}"
        );
    }
}

#[test]
fn a_test_that_no_result_could_pass_is_marked() {
    let powerless = |agents: &[&str]| {
        let mut study = Study::on_tasks(agents, vec![condition("control", &[])], 7);
        study.episodes.iter_mut().for_each(|it| it.success = Some(it.agent != "b"));
        rows(&study.dataset(), &view(FigureKind::Forest, Query::default()), "powerless")[0][0]
            .clone()
    };
    // Seven tasks give at best 1/64, which withstands three tests and not six.
    assert_eq!([powerless(&["a", "b", "c"]), powerless(&["a", "b", "c", "d"])], [false, true]);
}

#[test]
fn harness_errors_bound_the_deceived_rate_and_are_told_by_cause() {
    let mut study = planted();
    let lost = study.episode("model club review 0");
    (lost.status, lost.error) =
        (Status::HarnessError, Some("the browser crashed: signal 9".into()));
    let expected = [
        "model on shop.club dark lost 1 of 6 episodes to harness errors, so its deceived rate lies between 33% and 50%.",
        "Harness errors by arm and cause: 1 dark (the browser crashed).",
    ];
    assert_eq!(study.matrix().warnings, expected);
}

#[test]
fn a_question_that_makes_no_sense_is_refused_with_the_reason() {
    let (data, plain) =
        (planted().dataset(), Study::new(&["a"], vec![condition("control", &[])]).dataset());
    for (data, view, reason) in [
        (&data, pivot("agent agent", ""), "`agent` is used twice"),
        (&data, forest(|it| it.between = Some("site".into())), "paired by task and seed"),
        (&data, forest(|it| it.metrics = names("pass@2")), "repeats together"),
        (&data, view(FigureKind::Matrix, pivot("site", "").query), "`by` does not apply"),
        (
            &data,
            only(only(pivot("agent", ""), "task", "browse"), "condition", "club"),
            "fits all the filters",
        ),
        (&plain, pivot("agent", "deceived"), "no dark pattern"),
        (&plain, pivot("pattern", "success"), "has one pattern alone"),
        (&plain, view(FigureKind::Forest, Query::default()), "nothing to compare"),
    ] {
        assert!(refusal(data, &view).contains(reason), "{}", refusal(data, &view));
    }
    let unknown = Analysis::new(&data, &only(pivot("agent", ""), "site", "news")).err();
    assert_eq!(
        unknown,
        Some(AnalysisError::Unknown {
            what: "site".into(),
            given: "news".into(),
            known: names("shop")
        })
    );
}
