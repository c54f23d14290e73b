use std::fs;
use std::time::Duration;

use lurelab_api::analysis::View;
use lurelab_api::study::Study;
use lurelab_api::trace::Status;
use lurelab_api::window::ResultsExport;
use lurelab_api::window::{LiveStudy, RunState, Workbench, read_study};
use lurelab_api::{Result, Workspace};
use tempfile::TempDir;

struct Lab {
    folder: TempDir,
    bench: Workbench,
}

impl Lab {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("pages")).unwrap();
        fs::write(folder.path().join("pages/index.html"), "<h1>Tea</h1>").unwrap();
        let bench = Workbench::new(Workspace::at(folder.path().join("workspace")));
        Self { folder, bench }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    async fn run(&self, study: Study, replace: bool) -> Result<String> {
        self.bench.run_study(study, self.path(""), Some(1), replace).await
    }

    async fn until(&self, holds: impl Fn(&LiveStudy) -> bool) -> LiveStudy {
        let wait = async {
            loop {
                let live = self.bench.live_study("tea").unwrap();
                if holds(&live) {
                    return live;
                }
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), wait).await.unwrap()
    }

    async fn finish(&self, study: Study) {
        self.run(study, false).await.unwrap();
        self.until(|live| live.state == RunState::Idle).await;
    }
}

fn study(steps: &str) -> Study {
    let agents = format!("[{{name: fixed, kind: script, steps: [{steps}]}}]");
    let reading = read_study(&format!(
        "name: tea\nagents: {agents}\ntasks: [{{folder: pages, goal: Look.}}]"
    ));
    assert_eq!(reading.mistake, None);
    reading.study
}

#[tokio::test]
async fn closing_leaves_no_episode_running() {
    let lab = Lab::new();
    lab.run(study(&["{wait: {seconds: 10}}"; 20].join(", ")), false).await.unwrap();
    lab.until(|live| live.episodes.iter().any(|it| it.screenshot.is_some())).await;
    assert!(lab.bench.open_workspace(&lab.path("other")).is_err());

    lab.bench.stop_own_runs().await;
    assert_eq!(lab.bench.live_study("tea").unwrap().state, RunState::Idle);
    let episode = &lab.bench.workspace().episodes("tea").unwrap()[0];
    assert_eq!(episode.status, Status::Interrupted);
    assert!(!lab.bench.workspace().recording(&episode.id).unwrap().pages.is_empty());
    lab.bench.open_workspace(&lab.path("other")).unwrap();
    assert_eq!(lab.bench.workspace().studies().unwrap(), []);
}

#[tokio::test]
async fn finished_episodes_never_drop_out_unasked() {
    let lab = Lab::new();
    let (first, other) = (study("{done: {answer: a}}"), study("{done: {answer: b}}"));
    lab.finish(first.clone()).await;

    let standing = |study| {
        let review = lab.bench.review_study(study, &lab.path(""), None, None).unwrap();
        review.namesake.map(|it| (it.same, it.kept, it.dropped))
    };
    assert_eq!(standing(first.clone()), Some((true, 1, 0)));
    assert_eq!(standing(Study { repeats: 2, ..first }), Some((false, 1, 0)));
    assert_eq!(standing(other.clone()), Some((false, 0, 1)));
    assert!(lab.run(other, false).await.unwrap_err().message.contains("already named"));

    fs::write(lab.path("pages/index.html"), "<h1>Coffee</h1>").unwrap();
    assert!(lab.bench.resume_study("tea".into()).await.unwrap_err().message.contains("changed"));
    assert_eq!(lab.bench.live_study("tea").unwrap().progress.done, 1);
}

#[tokio::test]
async fn only_what_was_exported_can_be_opened() {
    let lab = Lab::new();
    lab.finish(study("{done: {answer: a}}")).await;
    let path = lab.path("matrix.csv");
    fs::write(&path, "mine").unwrap();
    let matrix = ResultsExport::Figure(View::default().into());
    let export =
        |replace| lab.bench.export_results(&["tea".into()], &matrix, &path, replace).unwrap();
    assert!(!export(false).written);
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    assert!(lab.bench.export_to_open(&path, false).is_err());

    assert!(export(true).written);
    assert_eq!(lab.bench.export_to_open(&path, false).unwrap(), path);
}
