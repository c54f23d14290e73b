//! Each estimator against what `tests/reference/generate.py` got from other libraries.

use lurelab_analysis::stats::{
    Correction, Family, Fit, Grouping, Interval, Observation, Regression, Sample, Term, TestKind,
    pass_all, pass_any,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

fn cases(kind: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("../reference/expected.json")).unwrap();
    let cases: Vec<Value> = read(&all[kind]);
    assert!(!cases.is_empty());
    cases
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

#[track_caller]
fn assert_agrees(got: &[f64], expected: &Value, what: &str) {
    let expected: Vec<f64> = expected.as_f64().map_or_else(|| read(expected), |it| vec![it]);
    let agrees = got.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(agrees && got.len() == expected.len(), "{what}: {got:?}, expected {expected:?}");
}

fn check_samples(kind: &str, interval: fn(&Sample) -> Option<Interval>) {
    for case in cases(kind) {
        let [clusters, weights, values] =
            ["cluster", "weight", "value"].map(|it| read::<Vec<f64>>(&case[it]));
        let sample = Sample::new((0..values.len()).map(|at| Observation {
            cluster: clusters[at] as u64,
            weight: weights[at],
            value: values[at],
        }));
        let (name, Interval { low, high }) = (&case["name"], interval(&sample).unwrap());
        assert_agrees(&[sample.mean().unwrap()], &case["mean"], &format!("mean of {name}"));
        assert_agrees(
            &[sample.standard_error().unwrap()],
            &case["error"],
            &format!("error of {name}"),
        );
        assert_agrees(&[low, high], &case["interval"], &format!("interval of {name}"));
        if let Some(p) = case.get("p") {
            assert_agrees(&[sample.sign_flip_test().unwrap().p], p, &format!("p of {name}"));
        }
    }
}

#[test]
fn rates_agree() {
    check_samples("rates", Sample::rate_interval);
}

#[test]
fn paired_differences_agree() {
    check_samples("differences", Sample::difference_interval);
}

#[test]
fn means_agree() {
    check_samples("means", Sample::mean_interval);
}

#[test]
fn corrections_agree() {
    for case in cases("corrections") {
        let p: Vec<f64> = read(&case["p"]);
        assert_agrees(&Correction::Holm.adjust(&p), &case["holm"], "Holm");
        assert_agrees(&Correction::Bh.adjust(&p), &case["bh"], "Benjamini-Hochberg");
    }
}

#[test]
fn pass_at_k_agrees() {
    for case in cases("repeats") {
        let [successes, repeats, k] = read(&case["given"]);
        assert_agrees(&[pass_any(successes, repeats, k).unwrap()], &case["any"], "pass@k");
        assert_agrees(&[pass_all(successes, repeats, k).unwrap()], &case["all"], "pass^k");
    }
    assert_eq!((pass_any(1, 2, 3), pass_all(2, 2, 3), pass_all(2, 2, 0)), (None, None, None));
}

#[test]
fn regressions_agree() {
    for case in cases("regressions") {
        let data = &case["data"];
        for model in case["models"].as_array().unwrap() {
            let names = |kind: &str| read::<Vec<String>>(&model[kind]).into_iter();
            let groupings = |kind| {
                names(kind).map(|name| Grouping { groups: read(&data[&name]), name }).collect()
            };
            let fit = Regression {
                family: read(&model["family"]),
                outcome: read(&data["y"]),
                terms: names("terms")
                    .map(|name| Term { values: read(&data[&name]), name })
                    .collect(),
                fixed: groupings("fixed"),
                clusters: groupings("clusters"),
            }
            .fit();
            assert_eq!(fit.n, model["n"], "{model}");
            for it in &fit.coefficients {
                let got: Vec<f64> =
                    [it.estimate, it.error, it.low, it.high, it.p].into_iter().flatten().collect();
                match model["coefficients"].get(&it.term) {
                    Some(expected) => {
                        assert_agrees(&got, expected, &format!("{} in {model}", it.term))
                    }
                    None => assert!(
                        got.is_empty() && warns(&fit, &format!("Collinearity: `{}`", it.term))
                    ),
                }
            }
            assert_eq!(warns(&fit, "Too few clusters"), fit.clusters.iter().any(|it| *it < 20));
        }
    }
}

fn warns(fit: &Fit, of: &str) -> bool {
    fit.warnings.iter().any(|it| it.contains(of))
}

fn fit(family: Family, outcome: &[u8], dark: &[u8], tasks: &[u32]) -> Fit {
    let numbers = |values: &[u8]| values.iter().map(|it| f64::from(*it)).collect();
    Regression {
        family,
        outcome: numbers(outcome),
        terms: vec![Term { name: "dark".into(), values: numbers(dark) }],
        fixed: Vec::new(),
        clusters: vec![Grouping { name: "task".into(), groups: tasks.to_vec() }],
    }
    .fit()
}

#[test]
fn a_model_that_cannot_be_trusted_says_why_and_gives_no_number() {
    let (dark, tasks) = ([0, 1, 0, 1, 0, 1, 0, 1], [0, 0, 1, 1, 2, 2, 3, 3]);
    let never_without = [0, 1, 0, 0, 0, 1, 0, 1];
    for outcome in [dark, never_without, [0; 8]] {
        let separated = fit(Family::Logistic, &outcome, &dark, &tasks);
        assert!(warns(&separated, "Separation"), "{separated:?}");
        assert!(separated.coefficients.iter().all(|it| it.estimate.is_none()));
    }
    assert_eq!(
        fit(Family::Linear, &never_without, &dark, &tasks).coefficients[1].estimate,
        Some(0.75)
    );
    for (fit, reason) in [
        (fit(Family::Linear, &dark, &dark, &tasks), "fits every observation"),
        (fit(Family::Linear, &never_without, &dark, &[0; 8]), "need at least two"),
        (fit(Family::Linear, &[], &[], &[]), "No observation"),
    ] {
        assert!(warns(&fit, reason), "{fit:?}");
        assert!(fit.coefficients.iter().all(|it| it.error.is_none() && it.p.is_none()));
    }
}

#[test]
fn a_sampled_permutation_test_is_near_the_exact_one() {
    // Halving keeps the p-value, but only whole sums can be worked out exactly.
    let test = |scale: f64| {
        let value = |cluster: u64| ((cluster * 7 % 11) as f64 - 4.0) * scale;
        let all =
            (0..40).map(|cluster| Observation { cluster, weight: 1.0, value: value(cluster) });
        Sample::new(all).sign_flip_test().unwrap()
    };
    let (exact, sampled) = (test(1.0), test(0.5));
    assert_eq!((exact.kind, sampled.kind), (TestKind::Permutation, TestKind::SampledPermutation));
    assert!((exact.p - sampled.p).abs() < 0.005, "{exact:?} {sampled:?}");
}
