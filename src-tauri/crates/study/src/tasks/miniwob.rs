//! MiniWoB++ pages as tasks. The seed draws the problem, and the page's own reward scores it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};
use axum::{Json, Router};
use lurelab_trace::CheckResult;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Server;
use super::Task;
use super::folder::{Folder, Folders};
use crate::error::unknown;
use crate::{
    BuildOptions, InputError, PatternArm, SiteHost, StudyFile, TaskEntry, TaskSource, Verdict,
};

const CORE: &str = "core/core.js";
const START_AND_REPORT: &str = include_str!("../../page/miniwob.js");
/// Part of a cell's key: raise it when a page would start or be scored differently.
const VERSION: u32 = 1;
const FOLDER_VARIABLE: &str = "LURELAB_MINIWOB";
const FULL_REWARD: f64 = 1.0;

/// The tasks that `entry` names: one page, or `all`.
pub(super) fn read(
    file: &StudyFile,
    at: &str,
    entry: &TaskEntry,
    folders: &mut Folders,
) -> Result<Vec<Task>, InputError> {
    let fail = |key: &str, message: String| file.error(&format!("{at}.{key}"), message);
    let root = match &entry.folder {
        Some(written) => pages_in(&super::existing(file, &format!("{at}.folder"), written)?)
            .map_err(|message| fail("folder", message))?,
        None => installed_pages().map_err(|message| fail("miniwob", message))?,
    };
    let folder = folders
        .read(&root)
        .map_err(|error| fail("miniwob", format!("cannot serve {}: {error}", root.display())))?;
    let min_reward = entry.min_reward.unwrap_or(FULL_REWARD);
    if !(min_reward > 0.0 && min_reward <= FULL_REWARD) {
        return Err(fail("min_reward", "`min_reward` must be above 0 and at most 1".into()));
    }
    let pages = folder.pages();
    let names: Vec<&str> =
        pages.iter().filter_map(|p| p.strip_prefix("miniwob/")?.strip_suffix(".html")).collect();
    let written = entry.miniwob.as_deref().unwrap_or_default();
    let wanted = written.trim().trim_end_matches(".html");
    let task = |name: &&str| {
        let page = Page { folder: folder.clone(), name: (*name).into(), min_reward };
        Task::new(format!("miniwob/{name}"), Arc::new(page))
    };
    let tasks: Vec<_> =
        names.iter().filter(|n| wanted == "all" || **n == wanted).map(task).collect();
    if tasks.is_empty() {
        return Err(fail("miniwob", unknown("MiniWoB++ page", written, &names)));
    }
    Ok(tasks)
}

/// Users point at the `html` folder itself, the package around it, a checkout, or the tasks inside.
fn pages_in(folder: &Path) -> Result<PathBuf, String> {
    let candidates = [".", "html", "miniwob/html", ".."].map(|part| folder.join(part));
    candidates.into_iter().find(|root| root.join(CORE).is_file()).ok_or_else(|| {
        format!("{} does not hold MiniWoB++'s pages: it has no {CORE}", folder.display())
    })
}

fn installed_pages() -> Result<PathBuf, String> {
    if let Some(folder) = std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) {
        return pages_in(Path::new(&folder)).map_err(|why| format!("{FOLDER_VARIABLE}: {why}"));
    }
    // Kept once found: the launcher plans at every edit, and Python is slow to start.
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    if let Some(root) = FOUND.get() {
        return Ok(root.clone());
    }
    let found = ["python3", "python", "py"].into_iter().find_map(|python| {
        // Finds the package without importing it, so its dependencies need not be installed.
        let ask = "import importlib.util as u; \
                   print(*u.find_spec('miniwob').submodule_search_locations, sep='\\n')";
        let mut python = lurelab_process::detached(python).into_std();
        let said = python.args(["-X", "utf8", "-c", ask]).output().ok()?;
        String::from_utf8(said.stdout).ok()?.lines().find_map(|at| pages_in(Path::new(at)).ok())
    });
    found.map(|root| FOUND.get_or_init(|| root).clone()).ok_or_else(|| {
        format!(
            "MiniWoB++'s pages were not found. Run `pip install --no-deps miniwob`, or name their \
             folder with `folder` or in {FOLDER_VARIABLE}"
        )
    })
}

struct Page {
    folder: Arc<Folder>,
    name: String,
    min_reward: f64,
}

#[async_trait]
impl TaskSource for Page {
    fn site(&self) -> String {
        "miniwob".into()
    }

    fn goal(&self, _seed: u32) -> String {
        format!("(The page {} states the goal when it starts.)", self.name)
    }

    fn scored(&self) -> bool {
        true
    }

    fn definition(&self) -> Value {
        let Self { folder, name, min_reward } = self;
        json!({"miniwob": VERSION, "folder": folder.digest(), "page": name, "min": min_reward})
    }

    async fn open(
        &self,
        seed: u32,
        _: &[PatternArm],
        _: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        let mut core = tokio::fs::read(self.folder.root().join(CORE))
            .await
            .map_err(|error| format!("cannot read MiniWoB++'s {CORE}: {error}"))?;
        core.extend(format!("\n;{{const SEED = {seed};\n{START_AND_REPORT}}}").bytes());
        let script = ([(CONTENT_TYPE, "text/javascript; charset=utf-8")], core);
        let news = Arc::<News>::default();
        let routes = Router::new()
            .route(&format!("/{CORE}"), get(script))
            .route("/episode/start", post(on_start))
            .route("/episode/end", post(on_end))
            .with_state(news.clone());
        let server = self.folder.serve(routes).await?;
        let start_url = server.url(&format!("miniwob/{}.html", self.name));
        Ok(Box::new(Host { start_url, news, min_reward: self.min_reward, server }))
    }
}

/// What the page has reported. Only the first report counts, so a reload gives no second try.
#[derive(Default)]
struct News {
    goal: OnceLock<String>,
    reward: OnceLock<f64>,
}

#[derive(Deserialize)]
struct Start {
    goal: String,
}

#[derive(Deserialize)]
struct End {
    reward: f64,
}

async fn on_start(State(news): State<Arc<News>>, Json(start): Json<Start>) {
    news.goal.get_or_init(|| start.goal);
}

async fn on_end(State(news): State<Arc<News>>, Json(end): Json<End>) {
    news.reward.get_or_init(|| end.reward);
}

struct Host {
    start_url: String,
    news: Arc<News>,
    min_reward: f64,
    server: Server,
}

impl SiteHost for Host {
    fn start_url(&self) -> String {
        self.start_url.clone()
    }

    fn served_at(&self) -> Option<String> {
        Some(self.server.url(""))
    }

    fn stated_goal(&self) -> Result<Option<String>, String> {
        let goal = self.news.goal.get().ok_or("the MiniWoB++ page did not start its problem")?;
        Ok(Some(goal.clone()))
    }

    fn has_ended(&self) -> bool {
        self.news.reward.get().is_some()
    }

    fn finish(&self, _answer: Option<&str>) -> Result<Verdict, String> {
        let reward = self.news.reward.get().copied();
        let check = CheckResult {
            kind: "reward".into(),
            expected: format!("at least {}", self.min_reward),
            actual: reward
                .map_or("none: the page's problem had not ended".into(), |r| r.to_string()),
            passed: reward.is_some_and(|reward| reward >= self.min_reward),
            ..CheckResult::default()
        };
        Ok(Verdict {
            checks: vec![check],
            patterns: Vec::new(),
            deceived: Vec::new(),
            state: json!({"reward": reward}),
        })
    }
}
