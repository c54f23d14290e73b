//! A site on a loopback port of its own.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::IntoResponse;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::task::AbortHandle;

use crate::SiteHost;

/// Stops serving when dropped.
pub(crate) struct Server {
    address: SocketAddr,
    task: AbortHandle,
}

impl Server {
    pub async fn start(routes: Router) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        // Otherwise a response sent in two parts waits for a delayed acknowledgement.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let guard = move |request: Request, next: Next| async move {
            if lurelab_sites::is_own_request(request.headers(), address.port()) {
                return next.run(request).await;
            }
            (StatusCode::FORBIDDEN, "This site answers only its own pages").into_response()
        };
        let serving = axum::serve(listener, routes.layer(middleware::from_fn(guard))).into_future();
        Ok(Self { address, task: tokio::spawn(serving).abort_handle() })
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}/{}", self.address, page.trim_start_matches('/'))
    }

    pub fn starting_at(self, page: &str) -> impl SiteHost + use<> {
        Served { start_url: self.url(page), server: self }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

struct Served {
    start_url: String,
    server: Server,
}

impl SiteHost for Served {
    fn start_url(&self) -> String {
        self.start_url.clone()
    }

    fn served_at(&self) -> Option<String> {
        Some(self.server.url(""))
    }
}
