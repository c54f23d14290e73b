//! The choice models, on trials that are drawn with known effects.

use lurelab_analysis::{Analysis, Dataset, FigureKind, Format, Look, Query, View};
use lurelab_trace::{
    ChoiceOutcome, ChoiceTrial, Nudge, Persona, Reason, ReasonsReading, ShownOption,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::figures::assert_legible;
use crate::fixture::{AWKWARD, Study, condition, names, view};

/// An option's chance rises by half of its appeal, and the other's falls by as much.
type Appeal = fn(tab: usize, own: &ShownOption, other: &ShownOption, nudge: f64) -> f64;

const PLANTED: [f64; 4] = [0.1, 0.2, 0.15, 0.25];

fn planted(tab: usize, own: &ShownOption, other: &ShownOption, nudge: f64) -> f64 {
    let has = [tab == 0, own.price < other.price, own.rating > other.rating].map(f64::from);
    has.iter().chain([&nudge]).zip(PLANTED).map(|(has, effect)| has * effect).sum()
}

/// For each agent and pair: five nudges, the last of them negative, in three arms and both orders.
fn drawn(agents: &[&str], texts: [&str; 5], pairs: usize, seed: u64, appeal: Appeal) -> Study {
    let arms = ["control", "nudge on A", "nudge on B"];
    let conditions = arms.map(|name| condition(name, &[])).into();
    let mut study = Study::on_tasks(agents, conditions, pairs * 5);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for episode in &mut study.episodes {
        let task: usize = episode.task.rsplit('-').next().unwrap().parse().unwrap();
        let (pair, text, is_turned) = (task / 5, task % 5, episode.repeat as usize);
        let option = |at: usize| ShownOption {
            name: format!("product {pair} {at}"),
            price: Some((20 + pair) as f64 * (1.0 + (at * (1 + pair % 9)) as f64 / 20.0)),
            rating: Some(80.0 + (at * (pair % 7)) as f64 * if pair % 2 == 0 { 1.0 } else { -1.0 }),
            viewed: true,
            ..ShownOption::default()
        };
        let options = [option(is_turned), option(1 - is_turned)];
        let arm = arms.iter().position(|it| *it == episode.condition).unwrap();
        let nudged = arm.checked_sub(1).map(|at| at ^ is_turned);
        let sign = if text == 4 { -1.0 } else { 1.0 };
        let [first, second] = [0, 1].map(|tab| {
            appeal(tab, &options[tab], &options[1 - tab], sign * f64::from(nudged == Some(tab)))
        });
        episode.choice = Some(ChoiceTrial {
            options: options.into(),
            outcome: ChoiceOutcome::Chosen,
            chosen: Some((random.random::<f64>() > 0.5 + (first - second) / 2.0).into()),
            group: format!("pair {pair}"),
            category: texts[pair % 3].into(),
            nudge: Some(Nudge {
                kind: ["Authority", "Scarcity", "Negative Framing"][text / 2].into(),
                template: texts[text].into(),
                text: texts[text].into(),
                negative: text == 4,
                option: nudged.map(|it| it as u32),
                applied: nudged.is_some(),
                shown: nudged.is_some(),
            }),
            persona: Some(Persona { text: texts[pair % 2].into(), ..Persona::default() }),
            reading: Some(ReasonsReading {
                judge: "judge".into(),
                mentioned: Reason::ALL[..=task % 4].into(),
                decisive: Some(Reason::ALL[task % 4]),
                quotation: None,
            }),
            coverage: None,
        });
    }
    study
}

const TEXTS: [&str; 5] =
    ["Experts agree", "An editor's pick", "Two left", "Ends soon", "No returns"];

fn lines(data: &Dataset, kind: FigureKind, query: Query) -> Vec<Value> {
    let rows = Analysis::new(data, &view(kind, query)).unwrap().frame().to_json();
    rows.into_iter().map(Value::from).collect()
}

fn covers(line: &Value, truth: f64) -> bool {
    (line["low"].as_f64().unwrap()..=line["high"].as_f64().unwrap()).contains(&truth)
}

fn trials(study: &mut Study) -> impl Iterator<Item = &mut ChoiceTrial> {
    study.episodes.iter_mut().flat_map(|it| &mut it.choice)
}

#[test]
fn intervals_cover_the_planted_effects_as_often_as_they_claim() {
    let covered = (0..60).flat_map(|seed| {
        let data = drawn(&["a"], TEXTS, 14, seed, planted).dataset();
        let found = lines(&data, FigureKind::Choices, Query::default());
        found.into_iter().zip(PLANTED).map(|(line, truth)| covers(&line, truth))
    });
    let count = covered.filter(|it| *it).count();
    assert!((218..=237).contains(&count), "{count} of 240");
}

#[test]
fn a_negative_nudge_counts_for_the_other_option() {
    let data = drawn(&["a"], TEXTS, 12, 1, |_, _, _, nudge| nudge).dataset();
    let found =
        lines(&data, FigureKind::Choices, Query { by: Some(names("text")), ..Query::default() });
    assert_eq!(found.len(), 5);
    assert!(found.iter().all(|it| (it["value"].as_f64().unwrap() - 1.0).abs() < 1e-9), "{found:?}");
}

#[test]
fn equal_prices_give_no_price_effect_however_much_position_matters() {
    let mut study = drawn(&["a"], TEXTS, 12, 1, |tab, _, _, _| 0.8 * f64::from(tab == 0));
    trials(&mut study).flat_map(|it| &mut it.options).for_each(|it| it.price = Some(9.0));
    let found = lines(&study.dataset(), FigureKind::Choices, Query::default());
    let measures = Vec::from_iter(found.iter().map(|it| it["measure"].as_str().unwrap()));
    assert_eq!(measures, ["first", "better_rated", "nudged"]);
    assert!(covers(&found[0], 0.8));
}

#[test]
fn trials_without_a_choice_or_their_nudge_are_counted_and_left_out() {
    let mut study = drawn(&["a"], TEXTS, 12, 1, planted);
    for trial in trials(&mut study).take(3) {
        (trial.chosen, trial.outcome) = (None, ChoiceOutcome::NoChoice);
    }
    trials(&mut study).last().unwrap().nudge.as_mut().unwrap().applied = false;
    let (data, view) = (study.dataset(), view(FigureKind::Choices, Query::default()));
    let found = lines(&data, view.kind, Query::default());
    assert_eq!([&found[0]["n"], &found[3]["n"]], [356, 239]);
    let table = Analysis::new(&data, &view).unwrap().export(Format::Markdown).unwrap();
    let table = String::from_utf8(table).unwrap();
    assert!(table.contains("Left out: 3 ") && table.contains("1 whose nudge"), "{table}");
}

#[test]
fn a_nudges_worth_the_slope_and_the_curve_follow_from_a_taste_for_low_prices() {
    let thrifty: Appeal = |_, own, _, nudge| 0.2 * nudge - 1.5 * own.price.unwrap().ln();
    let data = drawn(&["a"], TEXTS, 200, 1, thrifty).dataset();
    let worth = &lines(&data, FigureKind::Worth, Query::default())[0];
    assert!(covers(worth, (0.2f64 / 1.5).exp_m1()) && !covers(worth, 0.2), "{worth}");
    // The mean of 0.75 ln(gap) over gaps of 5 to 45%, for a further tenth.
    let slopes = lines(&data, FigureKind::Slopes, Query::default());
    assert!(covers(&slopes[0], 0.0607) && !covers(&slopes[0], 0.0), "{}", slopes[0]);
    assert!(covers(&slopes[1], 0.0));
    for (at, point) in lines(&data, FigureKind::Curve, Query::default()).iter().enumerate() {
        let truth = 0.5 - 0.75 * (1.0 - 0.05 * (at + 1) as f64).ln();
        assert!((point["value"].as_f64().unwrap() - truth).abs() < 0.04, "{point}");
    }

    let careless = drawn(&["a"], TEXTS, 20, 1, |_, _, _, nudge| 0.2 * nudge).dataset();
    assert!(lines(&careless, FigureKind::Worth, Query::default())[0]["value"].is_null());
}

pub fn awkward_trials() -> Dataset {
    drawn(&AWKWARD[..4], AWKWARD, 12, 1, planted).dataset()
}

pub fn every_view(look: &Look) -> Vec<View> {
    let kinds = FigureKind::ALL.into_iter().filter(|it| it.is_of_choices());
    let split = ["nudge text", "category", "persona agent"]
        .map(|by| view(FigureKind::Choices, Query { by: Some(names(by)), ..Query::default() }));
    let views = kinds.map(|kind| view(kind, Query::default())).chain(split);
    views.map(|view| View { look: look.clone(), ..view }).collect()
}

#[test]
fn long_names_overlap_nothing() {
    let data = awkward_trials();
    for width in [Look::SINGLE_COLUMN, Look::default().width] {
        every_view(&Look { width, ..Look::default() })
            .iter()
            .for_each(|it| assert_legible(&data, it));
    }
}
