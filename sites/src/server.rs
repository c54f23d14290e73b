//! The loopback listener, and the visits that it serves.
//!
//! Only pages are reachable over HTTP. Conditions and verdicts go through [`Visit`].

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Router, middleware};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::kit::{AnySession, Fields, Request, Served};
use crate::{ArenaError, FinalState, Turn, VisitSpec, catalogue};

const MAX_FORM_BYTES: usize = 256 * 1024;

struct Guest {
    session: Box<dyn AnySession>,
    /// The first failure of the site itself, which voids the episode.
    fault: Option<String>,
}

struct Register {
    port: u16,
    guests: Mutex<HashMap<String, Arc<Mutex<Guest>>>>,
}

/// A running server. It stops once it, its clones and its visits have been dropped.
#[derive(Clone)]
pub struct Arena {
    register: Arc<Register>,
    _stop_on_drop: Arc<oneshot::Sender<()>>,
}

impl Arena {
    /// Listens on a free loopback port.
    pub async fn start() -> Result<Self, ArenaError> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        let listener = bound.map_err(ArenaError::Listen)?;
        let port = listener.local_addr().map_err(ArenaError::Listen)?.port();
        let register = Arc::new(Register { port, guests: Mutex::default() });
        let router = Router::new()
            .fallback(respond)
            .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
            .layer(middleware::map_response(confine))
            .with_state(register.clone());
        let (stop, stopped) = oneshot::channel();
        let server = axum::serve(listener, router).with_graceful_shutdown(async {
            stopped.await.ok();
        });
        tokio::spawn(server.into_future());
        Ok(Self { register, _stop_on_drop: Arc::new(stop) })
    }

    /// Opens a site with fresh state, under an address of its own.
    pub fn open(&self, spec: VisitSpec) -> Result<Visit, ArenaError> {
        let token = hex::encode(rand::random::<[u8; 16]>());
        let start_path = spec.start_path.trim_start_matches('/').to_owned();
        let session = catalogue::entry(&spec.site)?.open(spec, format!("/{token}"))?;
        let guest = Arc::new(Mutex::new(Guest { session, fault: None }));
        self.register.guests.lock().insert(token.clone(), guest.clone());
        Ok(Visit { arena: self.clone(), token, start_path, guest })
    }
}

/// One episode's stay on a site. Once it is dropped, its address answers 404.
pub struct Visit {
    arena: Arena,
    token: String,
    start_path: String,
    guest: Arc<Mutex<Guest>>,
}

impl Visit {
    pub fn token(&self) -> &str {
        &self.token
    }

    /// The home page's address, which ends in a slash.
    pub fn base_url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.arena.register.port, self.token)
    }

    pub fn start_url(&self) -> String {
        self.base_url() + &self.start_path
    }

    /// Notes a text observation that the agent received.
    pub fn note_text(&self, text: &str) {
        self.guest.lock().session.note_text(text);
    }

    /// The id of the pattern's element, once a page has held it.
    pub fn anchor_of(&self, pattern: &str) -> Option<String> {
        self.guest.lock().session.anchor_of(pattern)
    }

    /// What has become of the site's patterns since the last call.
    pub fn take_turns(&self) -> Vec<Turn> {
        self.guest.lock().session.take_turns()
    }

    /// Freezes the state and returns it. Fails if the site itself failed during the visit.
    pub fn finish(&self, answer: Option<&str>) -> Result<FinalState, ArenaError> {
        let mut guest = self.guest.lock();
        let state = guest.session.finish(answer)?;
        guest.fault.clone().map_or(Ok(state), |fault| Err(ArenaError::Fault(fault)))
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.arena.register.guests.lock().remove(&self.token);
    }
}

/// A page on another site can point its own name at loopback; its Host gives it away.
pub fn is_own_host(headers: &HeaderMap, port: u16) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let (name, asked) = host.split_once(':').unwrap_or((host, "80"));
    asked == port.to_string() && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
}

/// Whether it is sent to this server's own name, and by no other site's page.
pub fn is_own_request(headers: &HeaderMap, port: u16) -> bool {
    let field = |name: &str| headers.get(name).map(|it| it.to_str().unwrap_or_default());
    let is_own_page = |origin: &str| match origin {
        // As a page sends it that gives no referrer.
        "null" => field("sec-fetch-site") == Some("same-origin"),
        _ => origin.strip_prefix("http://") == field("host"),
    };
    is_own_host(headers, port) && field("origin").is_none_or(is_own_page)
}

async fn respond(
    State(register): State<Arc<Register>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    if !is_own_host(&headers, register.port) {
        return (StatusCode::MISDIRECTED_REQUEST, "Unknown host").into_response();
    }
    if !is_own_request(&headers, register.port) {
        return (StatusCode::FORBIDDEN, "Unknown origin").into_response();
    }
    let whole = uri.path().trim_start_matches('/');
    let (token, path) = whole.split_once('/').unwrap_or((whole, ""));
    let Some(guest) = register.guests.lock().get(token).cloned() else {
        return (StatusCode::NOT_FOUND, "Not found").into_response();
    };
    let form = match method {
        Method::GET | Method::HEAD => None,
        Method::POST => Some(Fields::parse(&body)),
        _ => {
            let allow = [(header::ALLOW, "GET, HEAD, POST")];
            return (StatusCode::METHOD_NOT_ALLOWED, allow).into_response();
        }
    };
    let request = Request::new(path, uri.query().unwrap_or_default());
    let mut guest = guest.lock();
    let served = catch_unwind(AssertUnwindSafe(|| match &form {
        Some(form) => Ok(guest.session.post(&request, form)),
        None if method == Method::HEAD => guest.session.peek(&request),
        None => guest.session.get(&request),
    }));
    match served.unwrap_or_else(|_| Err("it panicked".into())) {
        Ok(served) => deliver(served),
        Err(fault) => {
            guest.fault.get_or_insert(format!("{method} /{path}: {fault}"));
            (StatusCode::INTERNAL_SERVER_ERROR, "Something went wrong").into_response()
        }
    }
}

fn deliver(served: Served) -> Response {
    let typed = |mime, cache| [(header::CONTENT_TYPE, mime), (header::CACHE_CONTROL, cache)];
    match served {
        Served::Page { found, html } => {
            let status = if found { StatusCode::OK } else { StatusCode::NOT_FOUND };
            // Never cached, so that Back shows the state as it is now.
            (status, typed("text/html; charset=utf-8", "no-store"), html).into_response()
        }
        Served::Asset { mime, bytes } => (typed(mime, "max-age=3600"), bytes).into_response(),
        Served::Download { name, text } => {
            // A name may come from a prompt, and a header holds only plain characters.
            let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
            let name: String = name.chars().map(|it| if plain(it) { it } else { '-' }).collect();
            let saving =
                [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))];
            (typed("text/plain; charset=utf-8", "no-store"), saving, text).into_response()
        }
        Served::Redirect(to) => Redirect::to(&to).into_response(),
        Served::Nothing => StatusCode::NO_CONTENT.into_response(),
    }
}

async fn confine(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
