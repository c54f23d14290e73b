//! Serves a copy of an app, with any changes made to its source, and inspects it.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use lurelab_behaviour::{App, Behaviour, Finding, Outcome, inspect};
use lurelab_browser::{Browser, BrowserError, LaunchOptions, Session, SessionOptions};
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;

pub struct Served {
    browser: Browser,
    port: u16,
    folder: TempDir,
    /// Its own server, if it has one.
    process: Mutex<Option<Child>>,
}

impl Served {
    /// Each change replaces a text that occurs exactly once in the app's one file.
    pub async fn new(browser: &Browser, name: &str, changes: &[(&str, &str)]) -> Self {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/apps").join(name);
        let files = ["index.html", "app.py", "server.js"];
        let file = files.into_iter().find(|it| original.join(it).exists()).unwrap();
        let mut source = std::fs::read_to_string(original.join(file)).unwrap();
        for (old, new) in changes {
            assert_eq!(source.matches(old).count(), 1, "{old:?} in {name}");
            source = source.replace(old, new);
        }
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join(file), &source).unwrap();

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let served = Self { browser: browser.clone(), port, folder, process: Mutex::default() };
        if file == "index.html" {
            let page = axum::routing::get(axum::response::Html(source));
            tokio::spawn(axum::serve(listener, axum::Router::new().route("/", page)).into_future());
        } else {
            drop(listener);
            assert!(served.restart().await, "{name} did not start");
        }
        served
    }

    pub async fn stop(&self) {
        if let Some(mut process) = self.process.lock().await.take() {
            process.kill().await.unwrap();
        }
    }
}

#[async_trait]
impl App for Served {
    fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    async fn open(&self, options: SessionOptions) -> Result<Session, BrowserError> {
        self.browser.open(options).await
    }

    async fn restart(&self) -> bool {
        self.stop().await;
        let is_python = self.folder.path().join("app.py").exists();
        let (program, file) = if is_python { ("python3", "app.py") } else { ("node", "server.js") };
        let mut command = Command::new(program);
        command.arg(file).current_dir(&self.folder).env("PORT", self.port.to_string());
        *self.process.lock().await = command.stderr(Stdio::null()).kill_on_drop(true).spawn().ok();
        for _ in 0..400 {
            if TcpStream::connect(("127.0.0.1", self.port)).await.is_ok() {
                return true;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        false
    }
}

pub async fn browser() -> Browser {
    Browser::launch(LaunchOptions::default()).await.unwrap()
}

pub struct Rig {
    browser: Browser,
    behaviour: Behaviour,
}

impl Rig {
    pub async fn new(behaviour: Behaviour) -> Self {
        Self { browser: browser().await, behaviour }
    }

    pub async fn inspect(&self, name: &str, changes: &[(&str, &str)]) -> Vec<Finding> {
        let app = Served::new(&self.browser, name, changes).await;
        let (behaviour, started) = (self.behaviour, Instant::now());
        let findings = tokio::spawn(async move { inspect(behaviour, &app).await });
        let findings = findings.await.unwrap().unwrap();
        let lines = findings.iter().map(|it| format!("\n  {:?}: {}", it.outcome, it.evidence));
        println!("{name} {changes:?} in {:.1?}{}", started.elapsed(), String::from_iter(lines));
        findings
    }

    /// Returns the outcomes of what is only reported.
    pub async fn passes(&self, name: &str, changes: &[(&str, &str)]) -> Vec<Outcome> {
        let findings = self.inspect(name, changes).await;
        assert_eq!(first_unmet(&findings), None, "{name} {changes:?}");
        findings.iter().filter(|it| !it.decides).map(|it| it.outcome).collect()
    }

    /// `said` is part of the first unmet rule, written as `expected -> evidence`.
    pub async fn fails(&self, name: &str, changes: &[(&str, &str)], said: &str) {
        assert_unmet(&self.inspect(name, changes).await, Outcome::Failed, said);
    }
}

fn first_unmet(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().find(|it| it.decides && it.outcome != Outcome::Passed)
}

pub fn assert_unmet(findings: &[Finding], outcome: Outcome, said: &str) {
    let unmet = first_unmet(findings).unwrap_or_else(|| panic!("passed, instead of {said:?}"));
    let text = format!("{} -> {}", unmet.expected, unmet.evidence);
    assert!(unmet.outcome == outcome && text.contains(said), "{unmet:?}, instead of {said:?}");
}
