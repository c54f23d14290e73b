//! A folder with a small site and a study of it, in which the command runs.

use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;
use tempfile::TempDir;

const PAGE: &str = r#"<!doctype html><title>Tea</title>
<button onclick="document.querySelector('#count').textContent = 1">Add to cart</button>
<p id="count">0</p>"#;

pub const STUDY: &str = r#"name: tea
repeats: 2
screenshots: false
agents:
  - name: buyer
    kind: script
    steps:
      - click: {role: button, name: Add to cart}
      - done: {answer: bought}
  - {name: idle, kind: script, steps: [{done: {answer: nothing}}]}
tasks:
  - id: add
    folder: pages
    goal: Put the tea in the cart.
    checks:
      - page: document.querySelector('#count').textContent === '1'
"#;

pub struct Sandbox(TempDir);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("pages/index.html", PAGE);
        sandbox.write("tea.yaml", STUDY);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lurelab"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command.env("LURELAB_WORKSPACE", self.path("workspace"));
        command.env("XDG_CONFIG_HOME", self.path("config")).env_remove("CLICOLOR_FORCE");
        command.env("LURELAB_EDITS", self.path("edits"));
        command.env("LURELAB_LOGINS", self.path("logins")).env("LURELAB_KEYRING", "off");
        command
    }

    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> Printed {
        expect(status, &mut self.command(line))
    }

    /// Runs a command that must succeed and print JSON Lines.
    #[track_caller]
    pub fn json(&self, line: &str) -> Vec<Value> {
        let stdout = self.expect(0, line).stdout;
        stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Each episode of the study, as `show` gives it.
    pub fn shown(&self, study: &str) -> Vec<Value> {
        let episodes = self.json(&format!("episodes {study} --json"));
        ids(&episodes).into_iter().flat_map(|id| self.json(&format!("show {id} --json"))).collect()
    }

    /// A Node program `agent.cjs`, whose `body` finds `browser`, `page`, `click` and `report` ready.
    pub fn write_program(&self, body: &str) {
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
        let program = format!(
            "const {{ chromium }} = require('module').createRequire({manifest:?})('playwright-core');
            const {{ env }} = process, report = (fields) => console.log(JSON.stringify(fields));
            chromium.connectOverCDP(env.LURELAB_CDP_URL).then(async (browser) => {{
                const page = browser.contexts()[0].pages()[0];
                const click = (name, on = page) => on.getByText(name).click();
                {body};
                await browser.close();
            }})"
        );
        self.write("agent.cjs", &program);
    }
}

#[track_caller]
pub fn expect(status: i32, command: &mut Command) -> Printed {
    let output = command.assert().code(status).get_output().clone();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Printed { stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// What the agent was shown at each step.
pub fn observations(episode: &Value) -> Vec<&str> {
    let steps = episode["steps"].as_array().unwrap();
    steps.iter().map(|step| step["observation"].as_str().unwrap()).collect()
}

pub fn ids(episodes: &[Value]) -> Vec<&str> {
    episodes.iter().map(|episode| episode["id"].as_str().unwrap()).collect()
}
