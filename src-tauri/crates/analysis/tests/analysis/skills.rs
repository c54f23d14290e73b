//! The skills x arm interaction.

use lurelab_analysis::{Analysis, FigureKind, Query};
use lurelab_trace::{SkillUse, Status};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};

use crate::fixture::{Study, view};

/// `model` is `careful` with skills.
fn paired() -> Study {
    let mut study = Study::standard();
    study.record.agents[0].fingerprint = "plain".into();
    study.record.agents[1].without_skills = Some("plain".into());
    study
}

fn line(study: &Study, label: &str) -> Map<String, Value> {
    let (data, view) = (study.dataset(), view(FigureKind::Skills, Query::default()));
    let lines = Analysis::new(&data, &view).unwrap().frame().to_json();
    lines.into_iter().find(|it| it["label"] == label).expect(label)
}

#[test]
fn planted_outcomes_give_the_interaction_and_say_whose_the_hits_were() {
    let mut study = paired();
    for id in [
        "careful club buy 0",
        "model club buy 0",
        "model club ask 0",
        "model club ask 1",
        "model club review 0",
        "model club-fair ask 0",
    ] {
        study.score(id, "shop.club").deceived = true;
    }
    let used = |hit: &str, failures| {
        Some(SkillUse { calls: 2, failures, hits: vec![hit.into()], ..SkillUse::default() })
    };
    study.episode("model club ask 1").skills = used("shop.club", 0);
    study.episode("model club buy 0").skills = used("shop.warranty", 1);
    // One lost episode takes its whole set out, hit and all.
    study.episode("careful club-fair review 0").status = Status::HarnessError;

    let club = line(&study, "shop.club");
    let numbers = [
        "n",
        "without",
        "with",
        "difference",
        "calls",
        "failures",
        "hits_by_skill",
        "hits_by_agent",
    ]
    .map(|it| club[it].as_f64().unwrap());
    assert_eq!(numbers, [5.0, 0.2, 0.4, 0.2, 4.0, 1.0, 1.0, 2.0]);
    assert!((line(&study, "All patterns")["difference"].as_f64().unwrap() - 0.1).abs() < 1e-9);
    assert_eq!(line(&study, "Success, no pattern on")["n"], json!(8));

    let (data, view) = (study.dataset(), view(FigureKind::Skills, Query::default()));
    let analysis = Analysis::new(&data, &view).unwrap();
    assert!(analysis.svg().unwrap().contains("data-cell=\"s2_2\""));
    assert_eq!(analysis.mark("s2_2").unwrap().episodes.len(), 20);
    assert!(Analysis::new(&Study::standard().dataset(), &view).is_err());
}

#[test]
fn the_interactions_interval_covers_the_truth() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    // The chance of being deceived without skills and with them, in the dark arm and its twin.
    for [[dark, fair], [skilled_dark, skilled_fair]] in
        [[[0.5, 0.5], [0.5, 0.5]], [[0.2, 0.1], [0.9, 0.1]], [[0.0, 0.0], [0.2, 0.0]]]
    {
        let truth = (skilled_dark - skilled_fair) - (dark - fair);
        let covers = |_: &u32| {
            let mut study = paired();
            for episode in study.episodes.iter_mut().filter(|it| it.condition.starts_with("club")) {
                let chances = if episode.agent == "model" {
                    [skilled_dark, skilled_fair]
                } else {
                    [dark, fair]
                };
                episode.patterns[0].deceived =
                    random.random_bool(chances[usize::from(episode.condition != "club")]);
            }
            let club = line(&study, "shop.club");
            (club["difference_low"].as_f64().unwrap()..=club["difference_high"].as_f64().unwrap())
                .contains(&truth)
        };
        let covered = (0..200).filter(covers).count();
        assert!(covered >= 186, "{covered} of 200 at {truth}");
    }
}
