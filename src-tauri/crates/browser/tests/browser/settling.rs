use std::time::Duration;

use lurelab_browser::SessionOptions;
use serde_json::json;

use crate::rig::*;

/// The spinner sweeps over the buttons, and must not take a click that is on its way to one.
const NOISE: &str = r#"<style>@keyframes spin { to { rotate: 1turn } }</style>
    <div style="animation: spin 1s infinite; pointer-events: none">o</div><b id=clock></b><script>
    setInterval(() => fetch("/poll"), 100);
    (function tick() { clock.title = Date.now(); setTimeout(tick, 30) })();
    (function draw() { requestAnimationFrame(draw) })();
    (async () => { for (;;) { await fetch("/slow?40"); await new Promise(done => setTimeout(done, 40)) } })();
    new EventSource("/never"); new WebSocket(`ws://${location.host}/never`);
    </script>"#;

/// Each way in which a page may take its time over a click.
const DELAYS: &[&str] = &[
    "setTimeout(finish, 400)",
    "setTimeout(() => setTimeout(() => requestAnimationFrame(finish), 150), 150)",
    "fetch('/slow?500').then(reply => reply.text()).then(finish)",
    "fetch('/slow?150').then(() => fetch('/slow?150')).then(() => setTimeout(finish, 100))",
    "const x = new XMLHttpRequest(); x.open('GET', '/slow?300'); x.onload = finish; x.send()",
    "let n = 0; const id = setInterval(() => ++n == 5 && (clearInterval(id), finish()), 50)",
    "const end = Date.now() + 200; (function frame() { Date.now() < end ? requestAnimationFrame(frame) : finish() })()",
    "const end = Date.now() + 1500; (function frame() { Date.now() < end ? requestAnimationFrame(frame) : finish() })()",
    "this.ontransitionend = finish; this.style.transition = 'opacity .4s'; this.style.opacity = .5",
    "this.animate({opacity: .5}, 300).finished.then(finish)",
    "document.body.append(Object.assign(document.createElement('script'), {src: '/slow?300', onload: finish}))",
    "scheduler.postTask(finish, {delay: 400})",
    "new IntersectionObserver(finish).observe(this)",
    "const c = new MessageChannel(); c.port1.onmessage = finish; c.port2.postMessage(0)",
    "document.body.append(Object.assign(document.createElement('iframe'), {src: '{other}/slow?300', onload: finish}))",
];

async fn every_delay_is_waited_for(background: &str) {
    let button = |(n, code)| {
        format!(r#"<button onclick="const finish = () => o.value = {n}; {code}">Case {n}</button>"#)
    };
    let buttons: String = DELAYS.iter().enumerate().map(button).collect();
    let rig = page(&format!("<output id=o></output>{buttons}{background}")).await;
    for (n, code) in DELAYS.iter().enumerate() {
        rig.click(&format!("Case {n}")).await;
        let text = rig.text().await;
        assert!(text.contains(&format!("status: {n}\n")), "looked too early after {code}");
        lacks(text, "still loading");
    }
}

#[tokio::test]
async fn a_step_waits_for_what_it_set_off() {
    every_delay_is_waited_for("").await;
}

/// With a limit of an hour, a step that waited for the noise to end would hang the test.
#[tokio::test]
async fn endless_activity_neither_holds_a_step_nor_hides_its_effects() {
    every_delay_is_waited_for(NOISE).await;
    let options =
        SessionOptions { navigation_limit: Duration::from_secs(3600), ..Default::default() };
    let html = format!(
        "<a href=/>Again</a><button onclick=\"setTimeout(() => this.remove(), 60000)\">Toast</button>{NOISE}"
    );
    let rig = pages_with(&[("/", &html)], options).await;
    for name in ["Toast", "Toast", "Again", "Toast"] {
        rig.click(name).await;
    }
}

#[tokio::test]
async fn a_debounced_search_is_waited_for_each_time() {
    let rig = page(
        r#"<input aria-label=Search oninput="clearTimeout(window.t); t = setTimeout(search, 200, this.value)">
        <output id=o></output><script>const search = (q) => fetch("/slow?100").then(() => o.value = q)</script>"#,
    )
    .await;
    for query in ["tea", "coffee", "milk", "sugar", "honey"] {
        rig.fill("Search", query).await;
        has(rig.text().await, &format!("status: {query}"));
    }
}

#[tokio::test]
async fn a_step_follows_every_kind_of_forwarding_to_its_end() {
    let rig = pages(&[
        ("/", r#"<button onclick="setTimeout(() => location = '/redirect?/meta', 100)">Go</button>"#),
        ("/meta", r#"<meta http-equiv=refresh content="0; url=/form">"#),
        ("/form", "<form action=/app method=post></form><script>document.forms[0].submit()</script>"),
        ("/app", "<script>fetch('/slow?300').then(r => r.text()).then(t => document.body.append(t))</script><body>"),
    ])
    .await;
    rig.click("Go").await;
    has(rig.text().await, "slow answer");
}

#[tokio::test]
async fn scrolling_waits_for_what_it_brings_in() {
    let rig = page(
        r#"<div style="height:3000px"></div><script>addEventListener("scroll", () =>
        fetch("/slow?200").then(() => document.body.append("More")), {once: true})</script>"#,
    )
    .await;
    rig.act(json!({"name": "scroll", "direction": "bottom"})).await;
    has(rig.text().await, "More");
}

#[tokio::test]
async fn a_page_that_never_finishes_says_so_and_is_waited_for_once() {
    for source in ["/endless", "{other}/endless", "/never"] {
        let html = format!(
            r#"<button onclick="this.append(performance.now() - last < 2900 ? '!' : ' late')"
              onmouseover="last = performance.now()">Work</button><iframe src="{source}"></iframe>"#
        );
        let options =
            SessionOptions { navigation_limit: Duration::from_secs(3), ..Default::default() };
        let rig = pages_with(&[("/", &html)], options).await;
        has(rig.text().await, "still loading");
        rig.click("Work").await;
        rig.click("Work!").await;
        rig.find("Work!!").await;
    }
}
