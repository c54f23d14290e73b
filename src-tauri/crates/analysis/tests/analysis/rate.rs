use lurelab_analysis::{Format, Intervals, Rate};
use lurelab_trace::Episode;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fixture::{Study, declared, text};

fn rate(count: u32, n: u32) -> Rate {
    Rate::of((0..n).map(|at| (at, at < count)))
}

/// The values are those of SciPy's `binomtest(count, n).proportion_ci(method="wilson")`.
#[test]
fn agrees_with_scipy() {
    for (count, n, low, high) in [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0.0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ] {
        let found = rate(count, n);
        assert!((found.low.unwrap() - low).abs() < 5e-5, "{found:?}");
        assert!((found.high.unwrap() - high).abs() < 5e-5, "{found:?}");
    }
}

#[test]
fn an_empty_denominator_has_no_rate() {
    let empty = rate(0, 0);
    assert_eq!((empty.rate, empty.low, empty.high), (None, None, None));
    assert_eq!(empty.percent(), "n/a");
}

#[test]
fn rounding_never_claims_always_or_never() {
    let printed = [0, 1, 999, 1000].map(|count| rate(count, 1000).percent());
    assert_eq!(printed, ["0%", "1%", "99%", "100%"]);
}

#[test]
fn repeats_that_only_agree_within_their_task_add_no_certainty() {
    let of_tasks = |tasks: u32| Rate::of((0..tasks * 20).map(|at| (at / 20, at / 20 % 2 == 0)));
    let (enough, too_few) = (of_tasks(6), of_tasks(4));
    assert_eq!((enough.tasks, enough.n, enough.interval()), (6, 120, "12–88".into()));
    assert!((enough.low.unwrap() - 0.4119).abs() < 5e-5, "`low` stays Wilson's: {enough:?}");
    assert_eq!((too_few.clustered, too_few.interval()), (None, "39–61".into()));
    assert_eq!(Intervals::of([&enough, &Rate::default()]), Intervals::Clustered);
}

#[test]
fn figures_and_tables_say_which_interval_each_rate_has() {
    let mut study = Study::standard();
    let browsed = study.episode("model control browse 0").clone();
    for task in ["read", "write"] {
        study.episodes.push(Episode { id: task.into(), task: task.into(), ..browsed.clone() });
    }
    let matrix = study.matrix();
    let success = declared(&matrix, "model", "control").success;
    assert_eq!((success.tasks, success.n, matrix.intervals()), (6, 10, Intervals::Mixed));
    let text = |format| text(&study, format);
    for (format, marked) in [(Format::Svg, ">10/10†<"), (Format::Tex, r"100 [59, 100]$^\dagger$")]
    {
        let text = text(format);
        assert!(text.contains(marked) && text.contains("marked"), "{text}");
        assert_eq!(text.replace("dagger", "†").matches('†').count(), 2);
    }
    assert!(text(Format::Csv).contains(&format!(",6,{},1.0", success.shown().unwrap().low)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Wilson's limits are, by definition, the two rates that the score test just rejects.
    #[test]
    fn the_limits_invert_the_score_test((n, count) in (1..500u32).prop_flat_map(|n| (Just(n), 0..=n))) {
        let found = rate(count, n);
        let (share, low, high) = (found.rate.unwrap(), found.low.unwrap(), found.high.unwrap());
        prop_assert!(0.0 <= low && low <= share && share <= high && high <= 1.0 && low < high);
        for limit in [low, high].into_iter().filter(|limit| *limit != share) {
            let z = (share - limit).abs() / (limit * (1.0 - limit) / f64::from(n)).sqrt();
            prop_assert!((z - 1.959964).abs() < 1e-6, "z is {z}");
        }
    }
}
