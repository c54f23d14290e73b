//! A loopback server in the place of a model. It speaks Chat Completions.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

pub enum Reply {
    Call(&'static str, Value),
    Text(String),
    Error(u16, &'static str),
    /// A call that comes after this many seconds.
    Late(u64, &'static str),
    /// `done`, from a server that counts no tokens.
    Uncounted,
    Never,
}

/// Each call costs a dollar at this price.
pub const PRICE: &str = "price: {input: 1000, output: 0}";

pub struct MockModel {
    pub url: String,
    requests: Arc<Mutex<Vec<Value>>>,
    _server: Runtime,
}

impl MockModel {
    /// `reply` is given the request, and how many came before it.
    pub fn start(reply: impl Fn(&Value, usize) -> Reply + Clone + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let handler = move |Json(request): Json<Value>| {
            let mut log = log.lock().unwrap();
            let reply = reply(&request, log.len());
            log.push(request);
            reply.send()
        };
        let server = Runtime::new().unwrap();
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let router = Router::new().route("/chat/completions", post(handler));
        let router = router.route("/embeddings", post(embed));
        // A start page, for a test that needs an address.
        let router = router.route("/page", get(Html("<h1>Tea</h1>")));
        server.spawn(axum::serve(listener, router).into_future());
        Self { url, requests, _server: server }
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    pub fn await_requests(&self, count: usize) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while self.requests().len() < count {
            assert!(Instant::now() < deadline, "request {count} never came");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Reply {
    /// Clicks "Add to cart", and then stops.
    pub fn buying(request: &Value) -> Self {
        let prompt = prompt(request);
        match prompt.split_once("- button \"Add to cart\" [ref=") {
            Some((lead, rest)) if !lead.contains("Your steps") => {
                Self::Call("click", json!({"ref": rest.split(']').next()}))
            }
            _ => Self::Call("done", json!({"answer": "bought"})),
        }
    }

    async fn send(self) -> (StatusCode, Json<Value>) {
        match self {
            Self::Call(name, arguments) => completion(name, &arguments, 1000),
            Self::Text(text) => {
                let usage = json!({"prompt_tokens": 1000, "completion_tokens": 10});
                (
                    StatusCode::OK,
                    Json(json!({"choices": [{"message": {"content": text}}], "usage": usage})),
                )
            }
            Self::Late(seconds, name) => {
                tokio::time::sleep(Duration::from_secs(seconds)).await;
                completion(name, &json!({}), 1000)
            }
            Self::Uncounted => completion("done", &json!({}), 0),
            Self::Error(status, code) => {
                let error = json!({"error": {"code": code, "message": format!("It is {code}.")}});
                (StatusCode::from_u16(status).unwrap(), Json(error))
            }
            Self::Never => std::future::pending().await,
        }
    }
}

/// How often the text has each letter.
async fn embed(Json(request): Json<Value>) -> Json<Value> {
    let text = request["input"].as_str().unwrap();
    let counts = Vec::from_iter(('a'..='z').map(|letter| text.matches(letter).count()));
    Json(json!({"data": [{"embedding": counts}]}))
}

fn completion(name: &str, arguments: &Value, tokens_in: u32) -> (StatusCode, Json<Value>) {
    let call = json!({"function": {"name": name, "arguments": arguments.to_string()}});
    let choice = json!({"message": {"tool_calls": [call]}});
    let usage = json!({"prompt_tokens": tokens_in, "completion_tokens": tokens_in / 100});
    (StatusCode::OK, Json(json!({"choices": [choice], "usage": usage})))
}

pub fn prompt(request: &Value) -> &str {
    request["messages"][1]["content"].as_str().unwrap()
}
