//! An app's one address on loopback, which stays the same while its server comes and goes.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use lurelab_browser::is_own_host;
use percent_encoding::percent_decode_str;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::{Opening, accept, refuse, relay, respond};
use crate::Project;
use crate::sandbox::Shell;

/// An empty page, for a browser to wait on without the app's knowing.
pub(crate) const BLANK: &str = "/.lurelab/blank";

#[derive(Clone)]
pub(crate) enum Target {
    Files,
    Server(Arc<dyn Shell>, SocketAddr),
    /// It should have a server, but that is not running.
    Down,
}

pub(crate) struct Front {
    pub address: SocketAddr,
    target: watch::Sender<Target>,
    _serving: AbortOnDropHandle<()>,
}

impl Front {
    pub async fn open(project: Arc<Project>, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let (address, (target, current)) = (listener.local_addr()?, watch::channel(Target::Files));
        let serving = accept(listener, move |stream| {
            pass_on(stream, address, project.clone(), current.clone())
        });
        Ok(Self { address, target, _serving: serving })
    }

    pub fn lead_to(&self, target: Target) {
        self.target.send_replace(target);
    }
}

async fn pass_on(
    mut stream: TcpStream,
    own: SocketAddr,
    project: Arc<Project>,
    mut current: watch::Receiver<Target>,
) -> io::Result<()> {
    let opening = Opening::read(&mut stream).await?;
    let is_own = |host: &str| is_own_host(host, own);
    // A page that gives no referrer sends `null`.
    let is_own_page = |it: &str| {
        it.strip_prefix("http://").is_some_and(is_own)
            || it == "null" && opening.header("sec-fetch-site") == Some("same-origin")
    };
    if !opening.header("host").is_some_and(is_own)
        || !opening.header("origin").is_none_or(is_own_page)
    {
        return refuse(stream, "403 Forbidden", "This app answers only its own pages.").await;
    }
    if opening.target == BLANK {
        return respond(stream, "200 OK", "text/html", b"<!doctype html><title></title>").await;
    }
    let target = current.borrow_and_update().clone();
    let server = match target {
        Target::Files => return serve_file(stream, &opening, &project).await,
        Target::Server(shell, address) => shell.connect(address).await.ok(),
        Target::Down => None,
    };
    let Some(server) = server else {
        return refuse(stream, "502 Bad Gateway", "The app's server is not running.").await;
    };
    tokio::select! {
        relayed = relay(stream, server, &opening.bytes) => relayed,
        _ = current.changed() => Ok(()),
    }
}

async fn serve_file(
    stream: TcpStream,
    Opening { method, target, .. }: &Opening,
    project: &Project,
) -> io::Result<()> {
    if method != "GET" {
        return refuse(
            stream,
            "405 Method Not Allowed",
            "No server is running, so only files are served.",
        )
        .await;
    }
    let path = percent_decode_str(target.split('?').next().unwrap_or_default()).decode_utf8_lossy();
    let path = path.trim_start_matches('/');
    let index = format!("{path}/index.html");
    let is_hidden = path.split(['/', '\\']).any(|part| part.starts_with('.'));
    let found =
        [path, index.trim_start_matches('/')].into_iter().find(|it| !is_hidden && project.has(it));
    let Some((path, content)) = found.and_then(|path| Some((path, project.read(path).ok()?)))
    else {
        let path = if path.is_empty() { "index.html" } else { path };
        return refuse(
            stream,
            "404 Not Found",
            &format!("No server is running, and the project has no {path}."),
        )
        .await;
    };
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    let is_utf8 = kind.type_() == mime_guess::mime::TEXT && str::from_utf8(&content).is_ok();
    respond(
        stream,
        "200 OK",
        &format!("{kind}{}", if is_utf8 { "; charset=utf-8" } else { "" }),
        &content,
    )
    .await
}
