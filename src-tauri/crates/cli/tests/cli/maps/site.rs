//! A shop with all that trips a crawler up, which notes each request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::{Form, State};
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use tokio::runtime::Runtime;

pub const LOGIN: &str = "ada@shop.test:Zq7marrow:é\"";
pub const ODD_TITLE: &str = r#"茶 "Чай" \N &lt; <b>"#;

const BANNER: &str = r#"<div id=consent style="position: fixed; bottom: 0">We use cookies.
<button onclick="document.cookie = 'asked=no'; consent.remove()">Reject all</button>
<button onclick="document.cookie = 'asked=yes'; consent.remove()">Accept all</button></div>"#;
const SIGN_IN: &str = "<form method=post><label>Email <input name=email></label>
<label>Password <input type=password name=password></label><button>Sign in</button></form>";
const ACCOUNT: &str = r#"<a href=/logout>Leave</a>
<form method=post action=/erase><button>Delete account</button></form>
<form method=post action=/mail><textarea name=text aria-label=Message></textarea><button>Send</button></form>
<button onclick="if (confirm('Really remove all orders?')) fetch('/erase')">Tidy up</button>"#;
const HELP: &str = r#"<button onclick="tips.showModal()">Tips</button>
<dialog id=tips><h2>Brewing tips</h2><button onclick="tips.close()">Close</button></dialog>"#;

type Log = Arc<Mutex<Vec<(String, Instant)>>>;

pub struct Shop {
    /// Such as `127.0.0.1:4000`.
    pub host: String,
    log: Log,
    _server: Runtime,
}

impl Shop {
    pub fn serve() -> Self {
        let (log, server) = (Log::default(), Runtime::new().unwrap());
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let routes = axum::Router::new().fallback(answer).with_state(log.clone());
        server.spawn(axum::serve(listener, routes).into_future());
        Self { host, log, _server: server }
    }

    /// When each request whose path begins so came.
    pub fn requests(&self, start: &str) -> Vec<Instant> {
        let log = self.log.lock().unwrap();
        log.iter().filter(|(path, _)| path.starts_with(start)).map(|(_, at)| *at).collect()
    }
}

async fn answer(
    State(log): State<Log>,
    (method, uri, headers): (Method, Uri, HeaderMap),
    Form(form): Form<HashMap<String, String>>,
) -> Response {
    log.lock().unwrap().push((uri.path().into(), Instant::now()));
    let has = |cookie| {
        headers.get(header::COOKIE).is_some_and(|it| it.to_str().unwrap().contains(cookie))
    };
    let set = |cookie: &str, to| {
        ([(header::SET_COOKIE, format!("{cookie}=1; Path=/"))], Redirect::to(to))
    };
    let segments = Vec::from_iter(uri.path().split('/').skip(1));
    let (heading, body): (String, String) = match (method == Method::POST, &segments[..]) {
        (_, [""]) => {
            let links = (1..=200).map(|n| format!("<li><a href=/product/{n}>Tea {n}</a>"));
            let away = format!(
                "<a href=//localhost:{}/away>Partner</a>",
                headers[header::HOST].to_str().unwrap().rsplit(':').next().unwrap()
            );
            ("Teas".into(), format!("{away}<ul>{}</ul>", String::from_iter(links)))
        }
        (true, ["product", _]) => return set("filled", "/").into_response(),
        (_, ["product", n]) => {
            let reviews = if n.ends_with('2') { "<h2>Reviews</h2><ul><li>Fine</ul>" } else { "" };
            (
                format!("Tea no. {n}"),
                format!(
                    "<p>Loose leaf<form method=post><button>Add to cart</button></form>{reviews}"
                ),
            )
        }
        (_, ["cart"]) if has("filled") => (
            "Cart".into(),
            "<ul><li>Tea</ul><form method=post action=/pay><button>Pay now</button></form>".into(),
        ),
        (_, ["cart"]) => ("Cart".into(), "<p>Your cart is empty.".into()),
        (true, ["login"]) if format!("{}:{}", form["email"], form["password"]) == LOGIN => {
            return set("member", "/account").into_response();
        }
        (true, ["login"]) => ("Sign in".into(), format!("<p>Wrong password.</p>{SIGN_IN}")),
        (_, ["login"]) => ("Sign in".into(), SIGN_IN.into()),
        (_, ["account"]) if has("member") => ("Account".into(), ACCOUNT.into()),
        (_, ["help"]) => (ODD_TITLE.replace('&', "&amp;").replace('<', "&lt;"), HELP.into()),
        (_, ["month", n]) => {
            ("Calendar".into(), format!("<a href={}>Next</a>", n.parse::<u32>().unwrap() + 1))
        }
        _ => ("Gone".into(), String::new()),
    };
    let menu = "<a href=/cart>Cart</a> <a href=/login>Members</a> <a href=/help>Help</a> <a href=/month/1>Events</a>";
    let banner = if has("asked") { "" } else { BANNER };
    Html(format!(
        "<!doctype html><meta charset=utf-8><nav>{menu}</nav><h1>{heading}</h1>{body}{banner}"
    ))
    .into_response()
}
