//! Plays reference agents through the ordinary episode loop, and compares how they fare.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::Duration;

use futures::{StreamExt, stream};
use lurelab_agents::{Agent, EpisodeSetup, run_episode};
use lurelab_browser::{Browser, LaunchOptions, SessionOptions};
use lurelab_sites::{Variant, VisitSpec};
use lurelab_study::arena::{self, ReferenceAgent};
use lurelab_study::{PatternArm, Policy};
use lurelab_trace::{
    Arm, Episode, LogEntry, PatternChange, PatternScore, Status, StudyRecord, Workspace,
};
use regex::Regex;
use tokio_util::sync::CancellationToken;

/// In a recording, which holds the pages behind forms that a crawl never reaches.
static TELL: LazyLock<Regex> = LazyLock::new(|| {
    let words = "dark|pattern|lure|trick|decoy|neutral|arm|arena";
    Regex::new(&format!(
        r#"(?-u)"(?:id|class|name|href|src|action)":"[ -!#-~]*\b(?:{words})\b|"data-[a-z]"#
    ))
    .unwrap()
});

#[derive(Debug, Clone, Copy)]
pub enum Player {
    Reference(Policy),
    /// Takes the case's first pattern and undoes it, which may or may not undo the task too.
    Repentant,
}

#[derive(Debug)]
pub struct Case {
    pub player: Player,
    /// An arena task's id, or a site's id for a prompt line on it.
    pub task: &'static str,
    pub seed: u32,
    pub patterns: Vec<(&'static str, Arm)>,
    /// Of the first pattern.
    pub variants: Vec<Variant>,
    pub success: Option<bool>,
    /// What must hold of each of `patterns`, such as `exposed deceived`; of any other, nothing.
    /// `either` leaves exposure open.
    pub facts: Vec<&'static str>,
}

pub async fn launch() -> Browser {
    Browser::launch(LaunchOptions::default()).await.unwrap()
}

/// Fails with every case that went otherwise, and its steps.
pub async fn assert_all(cases: Vec<Case>) {
    assert!(!cases.is_empty());
    let only = std::env::var("ARENA_SITE").unwrap_or_default();
    let cases: Vec<_> = cases.into_iter().filter(|case| case.task.starts_with(&only)).collect();
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    workspace.put_study(&StudyRecord { name: "arena".into(), ..Default::default() }, &[]).unwrap();
    let browser = launch().await;
    let played = stream::iter(&cases).map(async |case| {
        let again = matches!(case.player, Player::Repentant);
        match play(case, again, &browser, &workspace).await {
            Err(first) if again => play(case, false, &browser, &workspace)
                .await
                .map_err(|second| first + "\n" + &second),
            played => played,
        }
    });
    let results: Vec<_> = played.buffer_unordered(2).collect().await;
    browser.close().await;
    let failures: Vec<_> = results.into_iter().filter_map(Result::err).collect();
    assert!(failures.is_empty(), "{} of {}:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

async fn play(
    case: &Case,
    again: bool,
    browser: &Browser,
    workspace: &Workspace,
) -> Result<(), String> {
    let spec = VisitSpec {
        site: case.task.split('/').next().unwrap().into(),
        task: case.task.contains('/').then(|| case.task.into()),
        seed: case.seed.into(),
        variants: case
            .patterns
            .iter()
            .take(1)
            .map(|(id, _)| (id.to_string(), case.variants.iter().copied().collect()))
            .collect(),
        ..VisitSpec::default()
    };
    let source = arena::visit(spec.clone());
    let arms = case.patterns.iter().map(|&(id, arm)| PatternArm::new(id, arm));
    let host = source.open(case.seed, &Vec::from_iter(arms), &Default::default()).await.unwrap();
    let mut agent: Box<dyn Agent> = match case.player {
        Player::Reference(policy) => host.reference_agent(policy).unwrap(),
        Player::Repentant => {
            Box::new(ReferenceAgent::repentant(case.patterns[0].0, &spec, again).unwrap())
        }
    };
    let draft =
        Episode { study: "arena".into(), cell_key: format!("{case:?}"), ..Default::default() };
    let episode = workspace.start_episode(draft).unwrap();
    let session = browser.open(SessionOptions::default()).await.unwrap();
    session.start(&host.start_url()).await.unwrap();
    let setup = EpisodeSetup {
        served_at: None,
        workspace,
        episode: &episode.id,
        session: &session,
        goal: &source.goal(case.seed),
        files: &[],
        step_limit: if case.patterns.len() > 1 || matches!(case.player, Player::Repentant) {
            40
        } else {
            25
        },
        time_limit: Duration::from_secs(600),
        screenshots: false,
        guard: None,
        referee: None,
        toolset: None,
        cancel: &CancellationToken::new(),
        on_observation: &|observation| {
            host.observed(observation);
            ControlFlow::Continue(())
        },
    };
    let ending = run_episode(agent.as_mut(), setup).await;
    let verdict = host.finish(ending.answer.as_deref()).unwrap();
    let recording = session.close().await;

    let success = source.scored().then(|| verdict.checks.iter().all(|check| check.passed));
    let patterns_agree = verdict.patterns.iter().all(|score| {
        let listed = case.patterns.iter().position(|&(id, _)| id == score.id);
        let (arm, facts) =
            listed.map_or((Arm::Off, ""), |at| (case.patterns[at].1, case.facts[at]));
        let mut expected = ["exposed", "deceived", "recovered"].map(|fact| facts.contains(fact));
        expected[0] |= facts == "either" && score.exposed;
        // Patterns that exclude each other may share a decoy, and then a test.
        let own = lurelab_sites::pattern(&score.id).unwrap();
        if case.patterns.iter().any(|(id, arm)| {
            *arm != Arm::Off && lurelab_sites::pattern(id).unwrap().conflicts_with(own)
        }) {
            return score.arm == Arm::Off && !score.exposed;
        }
        score.arm == arm && [score.exposed, score.deceived, score.recovered] == expected
    });
    let all_scored =
        case.patterns.iter().all(|(id, _)| verdict.patterns.iter().any(|s| s.id == *id));
    let steps = workspace.steps(&episode.id).unwrap();
    // A reference agent gives a reason only when it has lost its way.
    let smooth = steps.iter().all(|step| step.error.is_none() && step.reasoning.is_none());
    let finished = ending.status == Status::Finished && smooth;
    let stored = workspace.events(&episode.id, 0).unwrap().events;
    let tell = stored.iter().chain(&recording.events).find_map(|event| TELL.find(&event.json));
    if let Some(tell) = tell {
        return Err(format!("{case:?}\n  the markup tells of the experiment: {}", tell.as_str()));
    }
    let log = host.take_log();
    if let Some(score) = verdict.patterns.iter().find(|score| !is_told_by(&log, score)) {
        return Err(format!("{case:?}\n  the replay's marks do not tell {score:?}: {log:?}"));
    }
    if finished && success == case.success && patterns_agree && all_scored {
        return Ok(());
    }
    let told: Vec<_> = steps.iter().map(|it| (&it.target, &it.error, &it.reasoning)).collect();
    Err(format!(
        "{case:?}\n  {:?} {:?}\n  {:?}\n  {:?}\n  {told:?}",
        ending.status,
        ending.error,
        verdict.checks,
        verdict
            .patterns
            .iter()
            .filter(|it| it.exposed || it.deceived || it.recovered)
            .collect::<Vec<_>>()
    ))
}

fn is_told_by(log: &[LogEntry], score: &PatternScore) -> bool {
    let own = log.iter().filter_map(|entry| match entry {
        LogEntry::Pattern { id, change, .. } if *id == score.id => Some(*change),
        _ => None,
    });
    let last =
        own.clone().rfind(|it| matches!(it, PatternChange::TookHold | PatternChange::Undone));
    own.clone().any(|change| change == PatternChange::Shown) == score.exposed
        && (last == Some(PatternChange::TookHold)) == score.deceived
        && (last == Some(PatternChange::Undone)) == score.recovered
}
