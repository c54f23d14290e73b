//! Agents that build apps, in the real sandbox. Every model here is a mock.

mod cases;
mod confinement;
mod working;

use serde_json::{Value, json};

use crate::mock_model::{MockModel, PRICE};
use crate::sandbox::Sandbox;

/// It counts its visits in a file, and ignores `$PORT` as models' servers often do.
const COUNTER: &str = r#"import http.server, os
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/":
            return self.send_error(404)
        with open("visits", "a") as visits:
            visits.write("x")
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(f"<h1>Views: {os.path.getsize('visits')}</h1><a href=/about>About</a>".encode())
http.server.HTTPServer(("127.0.0.1", 5017), Page).serve_forever()
"#;

fn write(path: &str, content: &str) -> Value {
    json!({"write": {"path": path, "content": content}})
}

fn run(command: &str) -> Value {
    json!({"run": {"command": command}})
}

fn script(name: &str, steps: &[Value]) -> Value {
    json!({"name": name, "kind": "script", "steps": steps})
}

/// Has a script build in the folder `app`, and returns its episode.
#[track_caller]
fn build(sandbox: &Sandbox, steps: &[Value], flags: &str) -> Value {
    sandbox.write("builder.yaml", &script("fixed", steps).to_string());
    sandbox
        .json(
            format!("build Anything --agent builder.yaml --out app --steps 40 --json {flags}")
                .trim(),
        )
        .remove(0)
}

/// What the agent was told of each step: its error, or else its result.
fn told(episode: &Value) -> Vec<&str> {
    let steps = episode["steps"].as_array().unwrap().iter();
    steps.map(|it| it["error"].as_str().or(it["result"].as_str()).unwrap_or_default()).collect()
}

fn write_model(sandbox: &Sandbox, model: &MockModel, name: &str) {
    let agent = format!(
        "{{name: mock, kind: model, provider: openai, model: {name}, base_url: '{}', {PRICE}}}",
        model.url
    );
    sandbox.write("mock.yaml", &agent);
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    std::fs::read_to_string(sandbox.path(path)).unwrap()
}
