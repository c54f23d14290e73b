use lurelab_trace::Status::*;
use lurelab_trace::*;
use serde_json::json;

use crate::{STUDY, attempt, cell, plan, start, study, workspace};

#[test]
fn the_earliest_valid_attempt_stands_for_a_cell_else_the_latest() {
    let (_folder, workspace) = workspace(&["a", "b", "c", "unstarted"]);
    attempt(&workspace, "b", Interrupted);
    let latest = attempt(&workspace, "b", HarnessError);
    attempt(&workspace, "a", HarnessError);
    let earliest_valid = attempt(&workspace, "a", StepLimit);
    attempt(&workspace, "a", Finished);
    let running = start(&workspace, "c");

    let standing = [earliest_valid, latest, running];
    assert_eq!(workspace.episodes(STUDY).unwrap(), standing);
    assert_eq!(workspace.episodes_of(STUDY, Some("agent b"), None).unwrap(), standing[1..2]);
    assert_eq!(workspace.episodes_of(STUDY, None, Some("other")).unwrap(), []);
    assert_eq!(workspace.running_episodes(STUDY).unwrap(), standing[2..]);
    assert_eq!(workspace.attempts(STUDY, "a").unwrap().len(), 3);
    assert_eq!(workspace.done_keys(STUDY).unwrap(), ["a".to_owned()].into());
    assert_eq!(
        workspace.progress(STUDY).unwrap(),
        PlanProgress { planned: 4, done: 1, running: 1, harness_errors: 1, interrupted: 0 }
    );
    let errors = workspace.harness_errors(STUDY).unwrap();
    let errors: Vec<_> = errors.iter().map(|count| (&*count.agent, count.attempts)).collect();
    assert_eq!(errors, [("agent a", 1), ("agent b", 1)]);
}

#[test]
fn episodes_of_an_earlier_plan_drop_out_and_come_back_with_it() {
    let (_folder, workspace) = workspace(&["old"]);
    let old = attempt(&workspace, "old", Finished);
    plan(&workspace, &["z", "a"]);
    assert_eq!(workspace.cells(STUDY).unwrap(), [cell("z"), cell("a")]);
    assert_eq!(workspace.episodes(STUDY).unwrap(), []);
    plan(&workspace, &["old"]);
    assert_eq!(workspace.episodes(STUDY).unwrap(), [old]);
}

#[test]
fn a_plan_with_two_equal_keys_is_refused_and_the_old_one_stays() {
    let (_folder, workspace) = workspace(&["a"]);
    let refusal = workspace.put_study(&study(), &[cell("b"), cell("b")]).unwrap_err();
    assert!(matches!(refusal, StoreError::DuplicateCell { .. }));
    assert_eq!(workspace.cells(STUDY).unwrap(), [cell("a")]);
}

#[test]
fn a_study_keeps_its_browser_version_when_planned_again() {
    let (_folder, workspace) = workspace(&[]);
    workspace.set_browser_version(STUDY, "Chrome/1").unwrap();
    plan(&workspace, &["a"]);
    assert_eq!(workspace.study(STUDY).unwrap().browser_version.unwrap(), "Chrome/1");
    assert!(matches!(workspace.study("other"), Err(StoreError::NoStudy(_))));
}

#[test]
fn an_ended_episode_reads_back_whole_and_never_changes() {
    let (_folder, workspace) = workspace(&["a"]);
    let id = "shop.club".to_owned();
    let episode = Episode {
        status: Finished,
        success: Some(false),
        answer: Some("4,20 €\0'".into()),
        step_count: 1,
        seconds: 2.5,
        tokens_in: 3,
        tokens_out: 4,
        dollars: Some(0.25),
        error: Some("none really".into()),
        patterns: vec![PatternScore {
            id,
            arm: Arm::Dark,
            exposed: true,
            deceived: true,
            recovered: false,
        }],
        edits: vec![EditCount { select: "h1".into(), applied: 2, ..EditCount::default() }],
        final_url: Some("http://shop.test/".into()),
        ..start(&workspace, "a")
    };
    workspace.end_episode(&episode, Some(&json!({"cart": [1]}))).unwrap();

    let chunk = RecordingChunk {
        events: vec![RecordedEvent { tab: 0, json: "{}".into() }],
        ..Default::default()
    };
    for change in [
        workspace.end_episode(&Episode { success: Some(true), ..episode.clone() }, None),
        workspace.put_step(&episode.id, &Step::default()),
        workspace.append_recording(&episode.id, &chunk),
    ] {
        assert!(matches!(change, Err(StoreError::EpisodeEnded(_))));
    }
    assert_eq!(workspace.episode(&episode.id).unwrap(), episode);
    assert_eq!(workspace.final_state(&episode.id).unwrap(), Some(json!({"cart": [1]})));
    assert_eq!(workspace.dollars_spent(STUDY).unwrap(), 0.25);

    workspace.rescore_patterns(&episode.id, &[]).unwrap();
    assert_eq!(workspace.episode(&episode.id).unwrap(), Episode { patterns: vec![], ..episode });
}

#[test]
fn an_episode_is_found_by_either_end_of_its_id() {
    let (_folder, workspace) = workspace(&["a"]);
    // More episodes than hexadecimal digits, so two ids begin alike.
    let ids: Vec<_> = (0..17).map(|_| start(&workspace, "a").id).collect();
    for part in [&ids[3][..13], &ids[3][24..], &ids[3].to_uppercase()] {
        assert_eq!(workspace.episode(part).unwrap().id, ids[3]);
    }
    let mut by_first_digit = ids.iter().map(|id| workspace.episode(&id[..1]));
    assert!(by_first_digit.any(|found| matches!(found, Err(StoreError::AmbiguousEpisode { .. }))));
    for part in ["", "%", "*", "zz"] {
        assert!(matches!(workspace.episode(part), Err(StoreError::NoEpisode(_))), "{part}");
    }
}

#[test]
fn a_step_stored_twice_counts_once() {
    let (_folder, workspace) = workspace(&["a"]);
    let id = start(&workspace, "a").id;
    let observed = Step { n: 1, observation: "- heading \"茶\"".into(), ..Default::default() };
    let ended = Step {
        action: Some(Action::Click { element: "e1".into() }),
        screenshot: Some(workspace.put_blob(b"picture").unwrap()),
        tokens_in: 7,
        dollars: Some(0.5),
        ended_at: Some(5.0),
        ..observed.clone()
    };
    let second = Step { n: 2, ..ended.clone() };
    for step in [&observed, &ended, &second] {
        workspace.put_step(&id, step).unwrap();
    }
    let so_far = workspace.episode(&id).unwrap();
    assert_eq!((so_far.step_count, so_far.tokens_in, so_far.dollars), (2, 14, Some(1.0)));
    assert_eq!(workspace.steps(&id).unwrap(), [ended, second.clone()]);
    assert_eq!(workspace.steps_from(&id, 2).unwrap(), [second]);
}

#[test]
fn a_recording_can_be_followed_while_it_grows() {
    let (_folder, workspace) = workspace(&["a"]);
    let id = start(&workspace, "a").id;
    let chunk = |tab, content: &[u8]| RecordingChunk {
        events: vec![RecordedEvent { tab, json: r#"{"text": "a b\n"}"#.into() }],
        assets: vec![Asset {
            url: "/a.css".into(),
            mime: "text/css".into(),
            bytes: content.into(),
        }],
        downloads: vec![Download { name: "../receipt".into(), bytes: content.into() }],
        log: Vec::new(),
    };
    let (first, second) = (chunk(0, b"first"), chunk(12, b"second"));
    workspace.append_recording(&id, &first).unwrap();
    let seen = workspace.events(&id, 0).unwrap();
    assert_eq!(seen.events, first.events);
    workspace.append_recording(&id, &second).unwrap();
    assert_eq!(workspace.events(&id, seen.next_chunk).unwrap().events, second.events);

    let assets = workspace.assets(&id).unwrap();
    assert_eq!(assets.len(), 1);
    assert_eq!(workspace.blob(&assets[0].blob).unwrap(), b"first");
    assert_eq!(workspace.blob(&workspace.downloads(&id).unwrap()[1].blob).unwrap(), b"second");
}
