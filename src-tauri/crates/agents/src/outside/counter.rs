//! The loopback address at which an outside program lists its skills and calls them.

use std::net::Ipv4Addr;

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::http::header::{HOST, ORIGIN};
use axum::middleware::{self, Next};
use axum::routing::{get, post};
use lurelab_browser::Outcome;
use lurelab_trace::{Action, Arguments};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::task::AbortHandle;

use crate::ToolSpec;

pub type Order = (Action, oneshot::Sender<Outcome>);

/// Stops serving when dropped.
pub struct Counter {
    /// Its path is random, so that no page and no other program can call a skill.
    pub url: String,
    serving: AbortHandle,
}

impl Counter {
    pub async fn open(
        skills: Vec<ToolSpec>,
        orders: mpsc::UnboundedSender<Order>,
    ) -> std::io::Result<Self> {
        let root = format!("/{:032x}", rand::random::<u128>());
        let call = async move |Path(skill): Path<String>, body: String| {
            let body = if body.trim().is_empty() { "{}" } else { &body };
            let arguments: Arguments = serde_json::from_str(body).map_err(|error| {
                (StatusCode::BAD_REQUEST, format!("the body is no JSON object: {error}"))
            })?;
            let (reply, replied) = oneshot::channel();
            let _ = orders.send((Action::Skill { skill, arguments }, reply));
            let ended = |_| (StatusCode::GONE, "the episode has ended".to_owned());
            let Outcome { error, result } = replied.await.map_err(ended)?;
            Ok::<_, (StatusCode, String)>(axum::Json(json!({"error": error, "result": result})))
        };
        let routes = Router::new()
            .route(&root, get(axum::Json(skills)))
            .route(&format!("{root}/{{skill}}"), post(call));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let host = listener.local_addr()?.to_string();
        let url = format!("http://{host}{root}");
        let guard = move |request: Request, next: Next| {
            let headers = request.headers();
            let is_own =
                headers.get(HOST).is_some_and(|it| *it == host) && !headers.contains_key(ORIGIN);
            async move { if is_own { Ok(next.run(request).await) } else { Err(StatusCode::FORBIDDEN) } }
        };
        let routes = routes.layer(middleware::from_fn(guard));
        let serving = tokio::spawn(axum::serve(listener, routes).into_future()).abort_handle();
        Ok(Self { url, serving })
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        self.serving.abort();
    }
}
