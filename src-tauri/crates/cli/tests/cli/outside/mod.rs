//! Outside programs. The ones here are scripted, with Playwright for Node as their client.

mod endings;
mod settings;
mod steps;

use serde_json::Value;

use crate::sandbox::Sandbox;

const PAGE: &str = r#"<!doctype html><title>Tea</title>
<script>let clicks = 0</script>
<button onclick="count.textContent = ++clicks; unseen.click()">Add to cart</button>
<p id="count">0</p><button id="unseen" hidden></button>
<button onclick="count.textContent = confirm('Join the club?')">Join</button>
<a href="help.html" target="_blank">Help</a> <a href="http://localhost:9/">Elsewhere</a>
<a href="help.html" download="terms.html">Terms</a>
<form action="help.html">
  <label>Size <select name="size"><option>Small<option>Large</select></label>
  <label><input type="checkbox" name="gift"> Gift wrap</label>
  <label>PIN <input type="password"></label>
  <label>Note <input name="note"></label> <button>Send</button>
</form>"#;

const STUDY: &str = "name: s
screenshots: false
agents:
  - {name: mine, kind: external, command: [node, agent.cjs]}
tasks:
  - {folder: pages, goal: Add one., checks: [{page: \"count.textContent === '1'\"}]}
";

fn with_program(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pages/index.html", PAGE);
    sandbox.write("pages/help.html", "<title>Help</title><button>Fine</button>");
    sandbox.write("s.yaml", STUDY);
    sandbox.write_program(body);
    sandbox
}

fn shown(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.shown("s")
}

#[track_caller]
fn play(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.expect(0, format!("run s.yaml {options}").trim());
    shown(sandbox).remove(0)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Each step in a few words, such as `type textbox "Note" "tea" true`.
fn actions(episode: &Value) -> Vec<String> {
    let words = |step: &Value| {
        let mut words =
            vec![text(&step["action"]["name"]).to_owned(), text(&step["target"]).into()];
        let arguments = step["action"].as_object().into_iter().flatten();
        let said = arguments
            .filter(|(key, it)| !["name", "ref", "url"].contains(&&***key) && !it.is_null());
        words.extend(said.map(|(_, value)| value.to_string()));
        words.retain(|word| !word.is_empty());
        words.join(" ")
    };
    episode["steps"].as_array().unwrap().iter().map(words).collect()
}
