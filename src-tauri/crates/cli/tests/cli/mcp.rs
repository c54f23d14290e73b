//! `lurelab mcp`, driven by the official client.

use std::process::{Output, Stdio};

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use crate::sandbox::{STUDY, Sandbox, assert_has};

const CLIENT: &str = "agents:\n  - {name: assistant, kind: mcp, observe: [aria, screenshot]}\n";

struct Client {
    service: RunningService<RoleClient, ()>,
    server: Child,
}

fn spawn(sandbox: &Sandbox, line: &str) -> Child {
    let mut command = Command::from(sandbox.command(line));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.kill_on_drop(true).spawn().unwrap()
}

impl Client {
    async fn connect(sandbox: &Sandbox, line: &str) -> Self {
        let mut server = spawn(sandbox, line);
        let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
        Self { service: ().serve(pipes).await.unwrap(), server }
    }

    async fn call(&self, tool: &'static str, arguments: Value) -> CallToolResult {
        let arguments = arguments.as_object().cloned().unwrap_or_default();
        let request = CallToolRequestParams::new(tool).with_arguments(arguments);
        self.service.call_tool(request).await.unwrap()
    }

    async fn text(&self, tool: &'static str, arguments: Value) -> String {
        text_of(&self.call(tool, arguments).await)
    }

    async fn next_task(&self) -> String {
        self.text("next_task", json!({})).await
    }

    async fn leave(self) -> Output {
        self.service.cancel().await.unwrap();
        self.server.wait_with_output().await.unwrap()
    }
}

fn text_of(result: &CallToolResult) -> String {
    let texts = result.content.iter().filter_map(|block| block.as_text());
    texts.map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn button_in(page: &str) -> &str {
    let (_, rest) = page.split_once("button \"Add to cart\" [ref=").expect(page);
    rest.split_once(']').unwrap().0
}

fn with_client() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tea.yaml", &STUDY.replace("agents:\n", CLIENT));
    sandbox
}

#[tokio::test]
async fn a_client_gets_a_librarys_skills_as_tools() {
    let sandbox = crate::skills::tea_shop();
    sandbox.write("s.yaml", &crate::skills::study("{name: assistant, kind: mcp}", "Assam"));
    let client = Client::connect(&sandbox, "mcp s.yaml --skills lib --unverified").await;
    let tools = client.service.list_all_tools().await.unwrap();
    let skill = tools.iter().find(|tool| tool.name == "order_tea").unwrap();
    assert_eq!(skill.input_schema["required"], json!(["tea"]));

    client.next_task().await;
    let told = client.text("order_tea", json!({"tea": "Assam", "reasoning": "It fits."})).await;
    assert_has(&told, &["Carried out.", "It returned: Ordered Assam", "status: Ordered Assam"]);
    client.call("done", json!({})).await;
    client.leave().await;
    let episode = &sandbox.shown("s")[0];
    assert_eq!(
        json!([episode["success"], episode["step_count"], episode["skills"]["calls"]]),
        json!([true, 2, 1])
    );
}

fn field(episodes: &[Value], name: &str) -> Value {
    episodes.iter().map(|episode| episode[name].clone()).collect()
}

#[tokio::test]
async fn a_client_takes_the_tasks_and_stands_in_the_matrix() {
    let sandbox = with_client();
    let client = Client::connect(&sandbox, "mcp tea.yaml").await;
    let tools = client.service.list_all_tools().await.unwrap();
    let names: Vec<&str> = tools.iter().map(|tool| &*tool.name).collect();
    assert_has(&names.join(" "), &["next_task click type", "done click_at"]);
    assert_has(&client.text("back", json!({})).await, &["No task is under way"]);

    let first = client.call("next_task", json!({})).await;
    let page = text_of(&first);
    assert_has(&page, &["Task 1 of 2", "Goal: Put the tea in the cart."]);
    let picture = first.content[1].as_image().unwrap();
    assert_eq!((&*picture.mime_type, &picture.data[..4]), ("image/jpeg", "/9j/"));
    assert_eq!(client.next_task().await, page, "a task cannot be skipped");
    let malformed = client.call("click", json!({})).await;
    assert_eq!(malformed.is_error, Some(true));
    assert_has(&text_of(&malformed), &["ref is missing", "Add to cart"]);
    assert!(client.service.call_tool(CallToolRequestParams::new("clik")).await.is_err());
    let click = json!({"ref": button_in(&page), "reasoning": "It adds the tea."});
    assert_has(&client.text("click", click).await, &["Carried out.", "paragraph: 1"]);
    let after_success = client.call("done", json!({"answer": "bought"})).await;

    // Between tasks the study is free, and a run leaves the client's cell to the client.
    assert_has(&sandbox.expect(0, "run tea.yaml").stderr, &["`assistant` to its MCP client"]);
    assert_has(&client.next_task().await, &["Task 2 of 2", "paragraph: 0"]);
    assert_eq!(client.call("done", json!({})).await, after_success, "the score is not told");
    assert_eq!(client.next_task().await, "No task is left.");
    assert!(client.leave().await.status.success());

    let episodes = sandbox.json("episodes tea --agent assistant --json");
    assert_eq!(field(&episodes, "success"), json!([true, false]));
    assert_eq!(field(&episodes, "dollars"), json!([null, null]));
    let shown = &sandbox.json(&format!("show {} --json", episodes[0]["id"].as_str().unwrap()))[0];
    assert_eq!((&shown["step_count"], &shown["answer"]), (&json!(3), &json!("bought")));
    assert_eq!(shown["steps"][1]["reasoning"], "It adds the tea.");
    assert_has(shown["steps"][1]["model"].as_str().unwrap(), &["rmcp"]);
    let report = &sandbox.json("report tea --json")[0];
    let cells = report["cells"].as_array().unwrap();
    assert_eq!(field(cells, "agent"), json!(["assistant", "buyer", "idle"]));
    assert_eq!(cells[0]["success"]["rate"], 0.5);
}

#[tokio::test]
async fn leaving_interrupts_the_episode_and_connecting_again_resumes() {
    let sandbox = Sandbox::new();
    let line = "mcp tea.yaml --agent guest --tasks 1 --set limits.steps=1";
    let statuses = || field(&sandbox.json("episodes tea --agent guest --json"), "status");
    let client = Client::connect(&sandbox, line).await;
    client.next_task().await;
    let output = client.leave().await;
    assert_has(&String::from_utf8_lossy(&output.stderr), &["joins it as `guest`", "interrupted"]);
    assert_eq!(statuses(), json!(["interrupted"]));

    let client = Client::connect(&sandbox, line).await;
    assert_has(&client.next_task().await, &["Task 1 of 2"]);
    assert_has(&client.text("scroll", json!({"direction": "down"})).await, &["its step limit"]);
    assert_eq!(client.next_task().await, "No task is left.");
    client.leave().await;
    assert_eq!(statuses(), json!(["step_limit"]));

    let other = Client::connect(&sandbox, "mcp tea.yaml --set limits.steps=1").await;
    other.next_task().await;
    other.leave().await;
    assert_eq!(statuses(), json!(["step_limit"]), "one guest does not displace another");
}

#[tokio::test]
async fn an_action_after_the_time_limit_is_not_carried_out() {
    let sandbox = with_client();
    let client = Client::connect(&sandbox, "mcp tea.yaml --set limits.seconds=3").await;
    client.next_task().await;
    let episode = || sandbox.json("episodes tea --json").remove(0);
    while episode()["status"] == "running" {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
    assert_eq!(episode()["status"], "time_limit");
    assert_eq!(client.call("done", json!({"answer": "late"})).await.is_error, Some(true));
    assert_eq!(episode()["answer"], Value::Null);
    client.next_task().await;
    assert_eq!(sandbox.json("episodes tea --json").len(), 2);
    client.leave().await;
}

/// Reads the pipe itself, since the official client passes over lines that are not protocol.
#[cfg(unix)]
#[tokio::test]
async fn stdout_is_all_protocol_and_nothing_names_the_condition() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "shop.yaml",
        "{name: hush-study, agents: [{name: a, kind: mcp}], tasks: [{arena: shop/buy_named}],
          conditions: [{name: hush-condition, patterns: [shop.warranty]}]}",
    );
    let mut server = spawn(&sandbox, "mcp shop.yaml");
    let mut stdin = server.stdin.take().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let client = json!({"name": "by-hand", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let mut told = String::new();
    for mut message in [
        json!({"id": 1, "method": "initialize", "params": hello}),
        json!({"method": "notifications/initialized"}),
        json!({"id": 2, "method": "tools/list"}),
        json!({"id": 3, "method": "tools/call", "params": {"name": "next_task"}}),
    ] {
        message["jsonrpc"] = "2.0".into();
        stdin.write_all(format!("{message}\n").as_bytes()).await.unwrap();
        if !message["id"].is_null() {
            let line = lines.next_line().await.unwrap().unwrap();
            assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["id"], message["id"]);
            told += &line;
        }
    }
    let terminate = format!("kill {}", server.id().unwrap());
    assert!(Command::new("sh").args(["-c", &terminate]).status().await.unwrap().success());
    assert_eq!(lines.next_line().await.unwrap(), None);
    told += &String::from_utf8_lossy(&server.wait_with_output().await.unwrap().stderr);
    assert_has(&told, &["Goal: ", "[ref="]);
    for secret in ["hush", "shop.warranty", "buy_named", "deceived"] {
        assert!(!told.contains(secret), "{secret} is in {told}");
    }
    assert_eq!(sandbox.json("episodes hush-study --json")[0]["status"], "interrupted");
}

#[test]
fn a_mistake_is_refused_before_anything_is_served() {
    let sandbox = with_client();
    sandbox.write("plain.yaml", STUDY);
    let two = "agents:\n  - {name: a, kind: mcp}\n  - {name: b, kind: mcp}\n";
    sandbox.write("two.yaml", &STUDY.replace("agents:\n", two));
    sandbox
        .write("blind.yaml", &STUDY.replace("agents:\n", &CLIENT.replace("aria, screenshot", "")));
    for (line, cause) in [
        ("mcp none.yaml", "no such file"),
        ("mcp tea.yaml --agent asistant", "did you mean `assistant`?"),
        ("mcp plain.yaml --agent buyer", "`buyer` is not of `kind: mcp`"),
        ("mcp two.yaml", "give --agent one of a, b"),
        ("mcp blind.yaml", "blind.yaml:5: agent `assistant`: `observe` needs"),
    ] {
        let printed = sandbox.expect(2, line);
        assert_has(&printed.stderr, &[cause]);
        assert_eq!(printed.stdout, "");
    }
    assert!(!sandbox.path("workspace").exists());
}
