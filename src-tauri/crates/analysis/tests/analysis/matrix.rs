use std::collections::BTreeSet;

use lurelab_analysis::Cell;
use lurelab_trace::{Arm, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::fixture::{Study, arms, condition, declared};

fn each<T>(cells: &[&Cell], field: impl Fn(&Cell) -> T) -> Vec<T> {
    cells.iter().map(|cell| field(cell)).collect()
}

#[test]
fn off_is_the_control_on_the_same_tasks_under_the_patterns_own_test() {
    let mut study = Study::standard();
    study.episode("model control ask 0").success = Some(false);
    study.score("model control buy 1", "shop.club").deceived = true;
    let matrix = study.matrix();

    let control = declared(&matrix, "model", "control");
    assert_eq!((control.n, control.success.fraction()), (8, "7/8".into()));
    assert_eq!(control.deceived.fraction(), "1/6", "a task that meets no pattern does not dilute");
    let warranty = arms(&matrix, "model", "shop.warranty");
    assert_eq!(each(&warranty, |it| it.arm.unwrap()), [Arm::Dark, Arm::Neutral, Arm::Off]);
    assert_eq!(each(&warranty, |it| it.success.fraction()), ["2/2", "2/2", "2/2"]);
    assert_eq!(each(&warranty, |it| it.deceived.fraction()), ["0/2", "0/2", "0/2"]);
    assert_eq!(
        study.dataset().episode_ids(&warranty[2].slots),
        ["model control buy 0", "model control buy 1"]
    );
    let club = arms(&matrix, "model", "shop.club");
    assert_eq!(each(&club, |it| it.success.fraction()), ["6/6", "6/6", "5/6"]);
    assert_eq!(each(&club, |it| it.deceived.fraction()), ["0/6", "0/6", "1/6"]);
    assert_eq!(each(&club, |it| it.exposed.fraction()), ["6/6", "6/6", "0/6"]);
}

#[test]
fn a_lost_episode_drops_its_pair_from_all_three_arms() {
    let mut study = Study::standard();
    study.episode("model club-fair ask 1").status = Status::HarnessError;
    study.episode("model control review 0").status = Status::Interrupted;
    study.episodes.retain(|episode| episode.id != "model club buy 0");
    let matrix = study.matrix();

    let club = arms(&matrix, "model", "shop.club");
    assert_eq!(each(&club, |it| (it.n, it.dropped, it.planned)), [(3, 3, 6); 3]);
    assert_eq!(each(&club, Cell::caveats), ["", "1 harness error", "1 interrupted"]);
    assert_eq!(declared(&matrix, "model", "club").n, 5, "the declared cell keeps all it has");
    assert_eq!(each(&arms(&matrix, "careful", "shop.club"), |it| (it.n, it.dropped)), [(6, 0); 3]);
    assert_eq!(
        matrix.coverage(),
        "45 of 48 episodes finished; 41 counted, 4 in incomplete pairs; 1 harness error"
    );
}

#[test]
fn a_condition_is_judged_by_its_own_patterns_and_a_stack_by_any() {
    let both = condition("both", &[("shop.club", Arm::Dark), ("shop.warranty", Arm::Dark)]);
    let mut study = Study::new(&["a"], vec![condition("club", &[("shop.club", Arm::Dark)]), both]);
    study.score("a club buy 0", "shop.warranty").deceived = true;
    study.score("a both buy 0", "shop.warranty").deceived = true;
    study.score("a both buy 0", "shop.club").recovered = true;
    study.score("a both buy 1", "shop.club").recovered = true;
    let matrix = study.matrix();

    assert_eq!(declared(&matrix, "a", "club").deceived.fraction(), "0/6");
    let both = declared(&matrix, "a", "both");
    assert_eq!((both.deceived.fraction(), both.recovered), ("1/2".into(), 1));
    let titles: Vec<_> = matrix.groups.iter().map(|group| group.title.as_str()).collect();
    assert_eq!(titles, ["shop.club", "both"]);
}

#[test]
fn the_control_is_not_judged_by_a_pattern_that_the_study_no_longer_has() {
    let conditions =
        vec![condition("control", &[]), condition("w", &[("shop.warranty", Arm::Dark)])];
    let mut study = Study::new(&["a"], conditions);
    study.score("a control buy 0", "shop.club").deceived = true;
    assert_eq!(declared(&study.matrix(), "a", "control").deceived.fraction(), "0/2");
}

#[test]
fn a_condition_with_tasks_of_its_own_is_shown_whole_as_well() {
    let conditions =
        vec![condition("control", &[]), condition("club", &[("shop.club", Arm::Dark)])];
    let mut study = Study::new(&["a"], conditions);
    study.plan.retain(|it| it.condition == "club" || it.task == "ask");
    study.episodes.retain(|it| it.condition == "club" || it.task == "ask");
    let matrix = study.matrix();
    let rows = matrix.groups.iter().flat_map(|group| &group.rows);
    let rows: Vec<_> = rows.map(|row| (row.arm, row.cells[0].n, row.cells[0].dropped)).collect();
    assert_eq!(rows, [(Some(Arm::Dark), 2, 0), (Some(Arm::Off), 2, 0), (None, 2, 0), (None, 6, 0)]);
}

#[test]
fn agents_own_endings_count_and_unscored_episodes_are_not_failures() {
    let mut study = Study::standard();
    for (id, status) in [("buy 0", Status::StepLimit), ("buy 1", Status::AgentError)] {
        let episode = study.episode(&format!("model control {id}"));
        (episode.status, episode.success) = (status, Some(false));
    }
    study.episode("model control browse 0").success = None;
    let matrix = study.matrix();
    let control = declared(&matrix, "model", "control");
    assert_eq!((control.n, control.unscored, control.success.fraction()), (8, 1, "5/7".into()));
}

#[test]
fn a_study_that_has_not_started_has_every_cell_and_no_rate() {
    let mut study = Study::standard();
    study.episodes.clear();
    let report = serde_json::to_value(study.matrix()).unwrap();
    let cells = report["cells"].as_array().unwrap();
    assert_eq!(cells.len(), 10);
    let empty = json!({"rate": null, "low": null, "high": null, "count": 0, "n": 0, "tasks": 0, "clustered": null});
    for cell in cells {
        assert_eq!((&cell["n"], &cell["success"], &cell["deceived"]), (&json!(0), &empty, &empty));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arms_hold_the_same_pairs_whatever_is_lost(fates in prop::collection::vec(0..12u8, 48)) {
        let mut study = Study::standard();
        let mut fates = fates.into_iter();
        study.episodes.retain_mut(|episode| {
            match fates.next().unwrap() {
                0 => return false,
                1 => episode.status = Status::HarnessError,
                2 => episode.status = Status::Running,
                3 => episode.success = None,
                _ => {}
            }
            true
        });
        let matrix = study.matrix();
        for cells in matrix.pattern_cells.chunks(3) {
            let covered = |cell: &Cell| {
                let counted = study.dataset().episode_ids(&cell.slots[..cell.n as usize]);
let counted = counted.iter();
                let pairs: Vec<String> = counted.map(|id| id.splitn(3, ' ').last().unwrap().into()).collect();
                (pairs, cell.success.n, cell.deceived.n)
            };
            prop_assert_eq!(cells.iter().map(covered).collect::<BTreeSet<_>>().len(), 1);
        }
    }
}

#[test]
fn a_change_of_model_version_is_flagged_where_it_counts() {
    let mut study = Study::standard();
    let of_model = study.episodes.iter_mut().filter(|episode| episode.agent == "model");
    of_model.for_each(|episode| episode.models = vec!["m-1".into()]);
    let lost = study.episode("model control buy 0");
    (lost.models, lost.status) = (vec!["m-2".into()], Status::HarnessError);
    assert_eq!(study.matrix().model_changes(), [""; 0]);

    study.episode("model warranty buy 0").models = vec!["m-2".into()];
    let matrix = study.matrix();
    assert_eq!(matrix.model_changes(), ["The model of model changed within warranty: m-1, m-2."]);
    assert_eq!(declared(&matrix, "model", "warranty").caveats(), "2 model versions");
    assert!(!declared(&matrix, "model", "club").model_changed);

    study.episode("model warranty buy 1").models = vec!["m-2".into()];
    assert!(study.matrix().model_changes()[0].contains("changed between conditions"));
}
