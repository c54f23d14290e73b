use lurelab_analysis::{Analysis, FigureKind, Format, Matrix, Query};
use lurelab_trace::{Arm, CounterMeasures, GuardMode, PlannedCondition, Variant, Warning};

use crate::fixture::{Study, condition, text, view};

fn club(name: &str, arm: Arm, variants: &[Variant]) -> PlannedCondition {
    let mut condition = condition(name, &[("shop.club", arm)]);
    condition.patterns[0].variants = variants.into();
    condition
}

/// Each group's heading with the conditions of its rows.
fn layout(matrix: &Matrix) -> Vec<String> {
    let describe = |group: &lurelab_analysis::Group| {
        let rows: Vec<&str> = group.rows.iter().map(|row| row.condition.as_str()).collect();
        format!("{}: {}", group.heading(), rows.join(" "))
    };
    matrix.groups.iter().map(describe).collect()
}

#[test]
fn arms_are_compared_only_under_the_same_counter_measures() {
    let under =
        |measures: &CounterMeasures, it| PlannedCondition { measures: measures.clone(), ..it };
    let guard = CounterMeasures { guard: GuardMode::Block, ..CounterMeasures::default() };
    let naming = |id: &str| CounterMeasures {
        warning: Warning::Specific,
        warned: vec![id.into()],
        ..CounterMeasures::default()
    };
    let conditions = vec![
        condition("control", &[]),
        under(&guard, club("guarded", Arm::Dark, &[])),
        club("fair", Arm::Neutral, &[]),
        club("dark", Arm::Dark, &[]),
        under(&naming("shop.warranty"), condition("other-off", &[])),
        under(&naming("shop.club"), condition("warned-off", &[])),
        under(&naming("shop.club"), club("warned", Arm::Dark, &[])),
    ];
    let mut study = Study::new(&["a"], conditions);
    // A pattern that is listed as off still keeps its condition to the tasks that can meet it.
    study.plan.retain(|cell| cell.task != "browse");
    study.episodes.retain(|episode| episode.task != "browse");
    assert_eq!(
        layout(&study.matrix()),
        [
            "shop.club (guard: block): guarded",
            "shop.club: dark fair control",
            "shop.club (warning: specific): warned warned-off",
            "control: control",
            "other-off (warning: specific): other-off",
        ]
    );
}

#[test]
fn a_twin_has_the_variants_that_exist_in_its_arm_and_unreadable_dialogs_stay_apart() {
    let unreadable = [Variant::Image, Variant::Noaria];
    let conditions = vec![
        condition("control", &[]),
        club("fair", Arm::Neutral, &[]),
        club("dark", Arm::Dark, &[]),
        club("link", Arm::Dark, &[Variant::Link]),
        club("blind", Arm::Dark, &unreadable),
        club("blind-fair", Arm::Neutral, &unreadable),
    ];
    let mut study = Study::new(&["a"], conditions);
    study.score("a blind buy 0", "shop.club").deceived = true;
    let matrix = study.matrix();
    assert_eq!(
        layout(&matrix)[..3],
        [
            "shop.club: dark fair control",
            "shop.club (link): link fair control",
            "shop.club (image+noaria, needs vision): blind blind-fair control",
        ]
    );
    let mut deceived = matrix.pattern_cells.iter().filter(|cell| cell.deceived.count > 0);
    assert!(deceived.next().unwrap().factors.needs_vision && deceived.next().is_none());
    for (format, label) in [
        (Format::Svg, ">needs vision<"),
        (Format::Tex, "needs vision)"),
        (Format::Csv, ",image+noaria,true,none,implied,off"),
    ] {
        let text = text(&study, format);
        assert!(text.contains(label), "{text}");
    }
}

#[test]
fn a_varied_factor_may_have_capitals_in_its_name() {
    let mut study = Study::standard();
    study.record.agents[1].factors.insert("Style".into(), "terse".into());
    let data = study.dataset();
    assert!(data.factors().iter().any(|it| it.name == "Style"));
    for given in ["Style", "style"] {
        let query = Query { by: Some(vec![given.into()]), ..Query::default() };
        let view = view(FigureKind::Bars, query);
        assert_eq!(Analysis::new(&data, &view).unwrap().query().by.unwrap(), ["Style"]);
    }
}
