//! WebArena's tasks and pools, against server processes that stand in for its sites.

mod benchmark;
mod evaluators;
mod hosts;
mod logging_in;
mod pools;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Printed, Sandbox, expect};

const SITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../e2e/webarenaSite.mjs");
const SITES: [&str; 6] = ["SHOPPING", "SHOPPING_ADMIN", "REDDIT", "GITLAB", "MAP", "WIKIPEDIA"];

struct StandIn {
    url: String,
    process: Child,
}

impl StandIn {
    fn start() -> Self {
        let mut process =
            Command::new("node").args([SITE, "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { url: url.trim().into(), process }
    }

    /// Sets what `query` says of its state, and returns all of that.
    fn state(&self, query: &str) -> Value {
        let mut stream = TcpStream::connect(&self.url["http://".len()..]).unwrap();
        stream.write_all(format!("GET /test?{query} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// In the sandbox's `.env`.
    fn stand_for_all(&self, sandbox: &Sandbox) {
        sandbox.write(".env", &SITES.map(|site| format!("{site}={}/\n", self.url)).concat());
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Without the developer's own sites, which no test may reach.
fn command(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command(line);
    for site in SITES {
        command.env_remove(site).env_remove(format!("WA_{site}"));
    }
    command.env_remove("IP").env_remove("MAP_ADDR").env_remove("CONTAINER_SETUP");
    command.env("LURELAB_CACHE", sandbox.path("cache"));
    command
}

#[track_caller]
fn run(sandbox: &Sandbox, status: i32, line: &str) -> Printed {
    expect(status, &mut command(sandbox, line))
}

/// A task that starts on the first of its sites, and logs in to none.
fn task(id: u32, sites: &[&str], eval: Value) -> Value {
    let start = format!("__{}__", sites[0].to_uppercase());
    json!({"task_id": id, "sites": sites, "intent": format!("Do task {id}."), "start_url": start, "eval": eval})
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

fn answer(references: Value) -> Value {
    json!({"eval_types": ["string_match"], "reference_answers": references})
}

/// Each target is a `url`, a `locator` and the exact text that it must give.
fn pages(targets: &[[&str; 3]]) -> Value {
    let target = |[url, locator, text]: &[&str; 3]| json!({"url": url, "locator": locator, "required_contents": {"exact_match": text}});
    json!({"eval_types": ["program_html"], "program_html": Vec::from_iter(targets.iter().map(target))})
}

/// The study `s` of these tasks, for a script of these steps.
fn write_study(sandbox: &Sandbox, tasks: &[Value], steps: &str, more: &str) {
    sandbox.write("tasks.json", &json!(tasks).to_string());
    let agents = format!("agents: [{{name: a, kind: script, steps: [{steps}]}}]");
    let tasks = "tasks: [{webarena: tasks.json}]";
    sandbox.write("s.yaml", &format!("name: s\nscreenshots: false\n{agents}\n{tasks}\n{more}"));
}

/// In the order of their tasks.
fn episodes(sandbox: &Sandbox) -> Vec<Value> {
    let mut episodes = sandbox.json("episodes s --json");
    episodes.sort_by_key(|episode| episode["task"].to_string());
    episodes
}

fn successes(sandbox: &Sandbox) -> Value {
    episodes(sandbox).iter().map(|episode| episode["success"].clone()).collect()
}
