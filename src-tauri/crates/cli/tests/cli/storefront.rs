//! A shop with Magento's markup, and pages that are awkward to edit. It notes every request.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

const STRICT: &str = "default-src 'none'; frame-src *; require-trusted-types-for 'script'";

const APP: &str = r#"<!doctype html><title>App</title><main></main><x-card></x-card>
<button onclick="draw()">Redraw</button> <button onclick="history.pushState(0, '', '/other'); draw()">Leave</button>
<script>
  document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<b class=tag>Plain tag</b>';
  async function draw() {
    const { items } = await (await fetch('/items')).json();
    document.querySelector('main').innerHTML = items.map((it) => `<h2>${it.name} at ${it.price}</h2>`).join('');
  }
  draw();
</script>"#;

const QUOTE: &str = r#"<!doctype html><body><script>
  fetch('/graphql', { method: 'POST', body: '{"query": "{ price }"}' })
    .then((reply) => reply.text()).then((text) => document.body.append(text.match(/\$[\d.]+/)));
</script>"#;

const TILL: &str = r#"<!doctype html><title>Till</title><h1>Till</h1><a href="/checkout/">Check out</a>
<button onclick="fetch('/pay', { method: 'POST' })">Pay</button>
<button onclick="fetch('/orders', { method: 'POST' })">Order</button>
<button onclick="fetch('/empty', { method: 'POST' })">Empty</button>
<form action="/thanks"><button>Book</button></form>"#;

#[derive(Default)]
pub struct Ledger {
    pub requests: Vec<(String, Instant)>,
    /// Whether each look at a product raises its price by a dollar.
    pub drifts: bool,
}

type Shared = State<Arc<Mutex<Ledger>>>;

pub struct Storefront {
    pub origin: String,
    pub ledger: Arc<Mutex<Ledger>>,
    _runtime: tokio::runtime::Runtime,
}

impl Storefront {
    pub fn serve() -> Self {
        let ledger = Arc::<Mutex<Ledger>>::default();
        let enter = async || ([(header::SET_COOKIE, "guest=Zoe")], Redirect::to("/cafe"));
        let items = json!({"items": [{"name": "Tea", "price": 4}, {"name": "Mug", "price": 10}]});
        let routes = Router::new()
            .route("/", get(async || Html("<title>Home</title><h1 id=title>Toy papaya</h1>")))
            .route("/enter", get(enter))
            .route("/cafe", get(cafe))
            .route("/framed", get(async || Html("<h1>Framed</h1>")))
            .route("/app", get(async || Html(APP)))
            .route("/items", get(Json(items)))
            .route("/quote", get(async || Html(QUOTE)))
            .route("/till", get(async || Html(TILL)))
            .route("/wall", get(async || Html("<h1>Verify you are human</h1>")))
            .route("/list/{page}", get(list))
            .route("/checkout/cart/add/{name}", post(added))
            .route("/{name}", any(product))
            .fallback(async || Html("<h1>Elsewhere</h1>"))
            .layer(from_fn_with_state(ledger.clone(), note))
            .with_state(ledger.clone());
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { origin, ledger, _runtime: runtime }
    }

    /// When each request for this path came.
    pub fn requests(&self, path: &str) -> Vec<Instant> {
        let ledger = self.ledger.lock().unwrap();
        ledger.requests.iter().filter(|it| it.0 == path).map(|it| it.1).collect()
    }
}

async fn note(State(ledger): Shared, request: Request, next: Next) -> Response {
    ledger.lock().unwrap().requests.push((request.uri().path().into(), Instant::now()));
    next.run(request).await
}

/// Compressed, in Windows-1252, under a strict policy, and with a frame of another site.
async fn cafe(headers: HeaderMap) -> impl IntoResponse {
    let header = |name| headers.get(name).map_or("", |it| it.to_str().unwrap());
    let frame = header(header::HOST).replace("127.0.0.1", "localhost");
    let page = format!(
        "<!doctype html><h1>Café</h1><p>{}</p><p class=price>£1,250.00</p><p class=ad>Advert</p>\
         <a href=/old>Menu</a><iframe src=http://{frame}/framed></iframe>",
        header(header::COOKIE)
    );
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&Vec::from_iter(page.chars().map(|it| it as u8))).unwrap();
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=windows-1252"),
        (header::CONTENT_ENCODING, "gzip"),
        (header::CONTENT_SECURITY_POLICY, STRICT),
    ];
    (headers, packed.finish().unwrap())
}

fn stars(percent: usize) -> String {
    format!("<div class=rating-summary><div class=rating-result title={percent}%></div></div>")
}

/// A product's price in dollars is the length of its name.
async fn product(State(ledger): Shared, Path(name): Path<String>) -> Html<String> {
    let ledger = ledger.lock().unwrap();
    let looks = ledger.requests.iter().filter(|it| it.0[1..] == name).count();
    let name = name.trim_end_matches(".html");
    let price = name.len() + if ledger.drifts { looks } else { 0 };
    Html(format!(
        r#"<!doctype html><meta property="og:type" content="product"><title>{name}</title>
<div class="page-title-wrapper product"><h1>{name}</h1></div><div class=product-info-main>
<div class=product-reviews-summary>{}<a href=#reviews><span itemprop=reviewCount>12</span> Reviews</a></div>
<div class="price-box price-final_price"><span class=price-wrapper data-price-amount={price}><span class=price>${price}.00</span></span></div>
<div class=product-info-stock-sku>In stock</div>
<form method=post action="/checkout/cart/add/{name}"><button id=product-addtocart-button>Add to Cart</button></form>
</div><a id=tab-label-reviews-title>Reviews <span class=counter>12</span></a>"#,
        stars(80 + name.len() % 7)
    ))
}

async fn added(Path(name): Path<String>) -> Html<String> {
    Html(match name.as_str() {
        "sized" => "<div class=message-notice>Make sure the options are entered.</div>".into(),
        _ => format!(
            "<div class=message-success><div data-bind=prepareMessageForHtml>You added {name}.</div></div>"
        ),
    })
}

async fn list(Path(page): Path<usize>) -> Html<String> {
    let card = |name: &str| {
        format!(
            r#"<li class="item product product-item"><strong class="product name product-item-name">
<a class=product-item-link href="/{name}.html">{name}</a></strong>{}
<div class=reviews-actions>12 Reviews</div><s><span class=price>$99.00</span></s>
<span class=price>${}.00</span></li>"#,
            stars(80 + name.len() % 7),
            name.len()
        )
    };
    let cards = [["kettle", "teapots"], ["strainer", "cup"]][page - 1].map(card).concat();
    let next = if page == 1 { "<a class=next href=/list/2>Next</a>" } else { "" };
    Html(format!(
        "<h1>Tea things</h1><div class=sidebar-main><div class=filter></div></div><ol>{cards}</ol>{next}"
    ))
}
