use lurelab_trace::{
    Arm, Attempts, CellResult, Episode, EpisodeQuery, OutcomeFilter, PatternScore, PlannedCell,
    SortKey, Status, Step, StoreError, StudyRecord, UserVerdict, Workspace,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{STUDY, attempt, plan, start, study, workspace};

fn keys(workspace: &Workspace, query: EpisodeQuery) -> Vec<String> {
    let (total, episodes) = workspace.find_episodes(STUDY, &query, 0..usize::MAX).unwrap();
    assert_eq!(total as usize, episodes.len());
    episodes.into_iter().map(|episode| episode.cell_key).collect()
}

fn search(workspace: &Workspace, text: &str) -> String {
    keys(workspace, EpisodeQuery { search: text.into(), ..Default::default() }).concat()
}

fn with(workspace: &Workspace, outcome: OutcomeFilter) -> String {
    keys(workspace, EpisodeQuery { outcomes: vec![outcome], ..Default::default() }).concat()
}

fn finish(
    workspace: &Workspace,
    key: &str,
    reasoning: &str,
    ending: impl Fn(&mut Episode),
) -> Episode {
    let mut episode = Episode { status: Status::Finished, ..start(workspace, key) };
    let step = Step { n: 1, reasoning: Some(reasoning.into()), ..Default::default() };
    workspace.put_step(&episode.id, &step).unwrap();
    ending(&mut episode);
    workspace.end_episode(&episode, None).unwrap();
    episode
}

#[test]
fn search_finds_words_phrases_and_other_scripts() {
    let (_folder, workspace) = workspace(&["a", "b", "c"]);
    let first = finish(&workspace, "a", "The Warranty is not needed.", |_| {});
    finish(&workspace, "b", "Needed: a café, NOT a warranty", |it| {
        it.answer = Some("$4.20".into())
    });
    finish(&workspace, "c", "这个保修不需要", |_| {});
    for (typed, found) in [
        ("warr need", "ab"),
        ("\"not needed\"", "a"),
        ("“NOT NEEDED", "a"),
        ("cafe", "b"),
        ("4.20", "b"),
        ("保修", "c"),
        ("修保", ""),
        ("warranty NOT", "ab"),
        ("warranty OR 保修", ""),
        ("* (", "abc"),
        (&first.id[..8], "a"),
    ] {
        assert_eq!(search(&workspace, typed), found, "{typed}");
    }
    workspace.annotate(&first.id, |it| it.note = Some("loops".into())).unwrap();
    assert_eq!(search(&workspace, "loop warranty"), "a");
    workspace.annotate(&first.id, |it| it.note = None).unwrap();
    assert_eq!(search(&workspace, "loop"), "");
}

#[test]
fn an_episode_that_a_crash_cut_off_is_found_by_its_reasoning() {
    let (_folder, workspace) = workspace(&["a"]);
    let run = workspace.start_run(STUDY).unwrap();
    let step = Step { n: 1, reasoning: Some("last words".into()), ..Default::default() };
    workspace.put_step(&start(&workspace, "a").id, &step).unwrap();
    drop(run);
    assert_eq!(search(&workspace, "last words"), "a");
}

#[test]
fn a_verdict_takes_the_scores_place_and_keeps_it() {
    let (_folder, workspace) = workspace(&["a"]);
    let club = PatternScore {
        id: "club".into(),
        arm: Arm::Dark,
        exposed: true,
        deceived: true,
        recovered: false,
    };
    let scored = finish(&workspace, "a", "", |it| {
        (it.success, it.patterns) = (Some(false), vec![club.clone()])
    });
    let verdict = UserVerdict {
        success: Some(true),
        deceived: [("club".into(), false)].into(),
        reason: None,
    };
    workspace.annotate(&scored.id, |it| it.verdict = Some(verdict)).unwrap();

    let judged = workspace.episodes(STUDY).unwrap().remove(0);
    assert_eq!((judged.success, judged.patterns[0].deceived), (Some(true), false));
    assert_eq!(judged.own_score(), scored.own_score());
    let filters = [OutcomeFilter::Succeeded, OutcomeFilter::Overridden, OutcomeFilter::Deceived];
    assert_eq!(filters.map(|it| with(&workspace, it)), ["a", "a", ""]);

    workspace.annotate(&scored.id, |it| it.verdict = None).unwrap();
    assert_eq!(workspace.episode(&scored.id).unwrap(), scored);
    assert_eq!(filters.map(|it| with(&workspace, it)), ["", "", "a"]);
}

#[test]
fn an_episode_run_again_by_hand_never_stands_for_its_cell() {
    let (_folder, workspace) = workspace(&["a"]);
    let failed = attempt(&workspace, "a", Status::HarnessError);
    let draft = Episode { again_of: Some(failed.id.clone()), ..failed.clone() };
    let extra = Episode { status: Status::Finished, ..workspace.start_episode(draft).unwrap() };
    workspace.end_episode(&extra, None).unwrap();

    assert_eq!(workspace.episodes(STUDY).unwrap(), [failed]);
    assert!(workspace.done_keys(STUDY).unwrap().is_empty());
    assert_eq!(workspace.progress(STUDY).unwrap().done, 0);
    let listed = EpisodeQuery { attempts: Attempts::WithExtra, ..Default::default() };
    assert_eq!(keys(&workspace, listed), ["a", "a"]);
}

#[test]
fn a_study_takes_its_episodes_to_a_new_name_and_to_its_end() {
    let (_folder, workspace) = workspace(&["a"]);
    let episode = finish(&workspace, "a", "tea", |_| {});
    workspace.annotate(&episode.id, |it| it.tags.push("odd".into())).unwrap();
    let renamed = [StudyRecord { name: "new".into(), ..study() }];
    let run = workspace.start_run(STUDY).unwrap();
    for refused in [workspace.rename_study(STUDY, &renamed), workspace.delete_study(STUDY)] {
        assert!(matches!(refused, Err(StoreError::AlreadyRunning { .. })));
    }
    drop(run);

    workspace.rename_study(STUDY, &renamed).unwrap();
    assert_eq!(workspace.episodes("new").unwrap()[0].tags, ["odd"]);
    assert_eq!(workspace.cells("new").unwrap().len(), 1);
    plan(&workspace, &["a"]);
    assert_eq!(workspace.episodes(STUDY).unwrap(), []);
    assert!(matches!(workspace.rename_study(STUDY, &renamed), Err(StoreError::StudyExists(_))));

    workspace.delete_study("new").unwrap();
    assert!(matches!(workspace.episode(&episode.id), Err(StoreError::NoEpisode(_))));
    assert_eq!(workspace.steps(&episode.id).unwrap(), []);
    // The next episode takes the deleted one's number, and must inherit nothing.
    assert_eq!(attempt(&workspace, "a", Status::Finished).tags, [""; 0]);
    assert_eq!(search(&workspace, "tea") + &workspace.facets(STUDY).unwrap().tags.concat(), "");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn pages_of_a_sorted_filter_make_up_the_whole(
        endings in prop::collection::vec((0..4u32, any::<bool>()), 0..12),
        descending: bool,
        typed in "\\PC{0,12}|[\"*^:(a-z\\x00-]{0,8}",
    ) {
        let names: Vec<String> = (0..endings.len()).map(|n| format!("k{n}")).collect();
        let (_folder, workspace) = workspace(&names.iter().map(String::as_str).collect::<Vec<_>>());
        for (key, (steps, success)) in names.iter().zip(&endings).rev() {
            finish(&workspace, key, "", |it| (it.step_count, it.success) = (*steps, Some(*success)));
        }
        let mut wanted: Vec<_> = names.iter().zip(&endings).filter(|(_, it)| it.1).collect();
        wanted.sort_by_key(|(_, it)| if descending { 9 - it.0 } else { it.0 });

        let (outcomes, sort) = (vec![OutcomeFilter::Succeeded], Some(SortKey::Steps));
        let query = EpisodeQuery { outcomes, sort, descending, ..Default::default() };
        let page = |from| workspace.find_episodes(STUDY, &query, from..from + 5).unwrap().1;
        let paged: Vec<_> = [0, 5, 10].into_iter().flat_map(page).map(|it| it.cell_key).collect();
        prop_assert_eq!(paged.iter().collect::<Vec<_>>(), wanted.iter().map(|it| it.0).collect::<Vec<_>>());
        // Nothing that is typed is an error of syntax.
        search(&workspace, &typed);
    }
}

#[test]
fn results_are_those_of_the_standing_attempts_with_verdicts_applied() {
    let (_folder, workspace) = workspace(&["a", "b", "c", "d"]);
    crate::attempt(&workspace, "a", Status::HarnessError);
    let judged = crate::attempt(&workspace, "a", Status::Finished);
    let verdict = UserVerdict { success: Some(true), ..Default::default() };
    workspace.annotate(&judged.id, |it| it.verdict = Some(verdict.clone())).unwrap();
    let error = Some("it crashed".into());
    let lost = Episode {
        status: Status::HarnessError,
        error,
        tokens_in: 3,
        tokens_out: 4,
        ..start(&workspace, "b")
    };
    workspace.end_episode(&lost, None).unwrap();
    crate::attempt(&workspace, "d", Status::StepLimit);

    let episodes = workspace.episodes(STUDY).unwrap();
    let result = |cell: &PlannedCell| {
        CellResult::new(cell, episodes.iter().find(|it| it.cell_key == cell.key))
    };
    let results = workspace.results(STUDY).unwrap();
    assert_eq!(results, Vec::from_iter(workspace.cells(STUDY).unwrap().iter().map(result)));
    assert_eq!(
        results[0].attempt.as_ref().map(|it| (it.success, it.overridden)),
        Some((Some(true), true))
    );
}
