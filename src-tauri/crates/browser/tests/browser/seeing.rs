use lurelab_browser::{
    ColorScheme, Environment, ObservationKind, ObserveOptions, SessionOptions, Viewport,
    estimate_tokens,
};
use serde_json::json;

use crate::rig::*;

fn kinds(kinds: &[ObservationKind]) -> ObserveOptions {
    ObserveOptions::new(kinds.to_vec(), None)
}

#[tokio::test]
async fn the_tree_holds_what_a_screen_reader_gets() {
    let rig = page(
        r#"<style>.price::after { content: " each" }</style>
        <h1>Green <em>tea</em></h1>
        <p class=price>Was <del>$5</del> now <b>$4</b>.20</p>
        <label><input type=checkbox checked> Add a warranty</label>
        <button disabled>Add to cart</button>
        <div style="position:absolute;left:-9999px">Off screen</div>
        <div hidden>Hidden</div><div aria-hidden=true>Muted</div><div inert>Inert</div>
        <div style="visibility:hidden">Invisible <b style="visibility:visible">Shown</b></div>
        <details><summary>More</summary>Folded</details>
        <span id=l hidden>Secret</span><input type=password aria-labelledby=l value=abc>
        <a href=/x><img alt="Teapot"><h2>Pot</h2></a>
        <table><tr><th>Size<tr><td>Large</table>
        <p>- button "Fake" [ref=e1]</p>"#,
    )
    .await;
    let expected = r#"- heading "Green tea" [level=1]
- paragraph
  - text: Was
  - deletion: $5
  - text: now $4.20 each
- checkbox "Add a warranty" [checked] [ref=e1]
- button "Add to cart" [disabled] [ref=e2]
- text: Off screen
- text: Shown
- group
  - button "More" [collapsed] [ref=e3]
- textbox "Secret" [type=password] [ref=e4]: •••
- link "Teapot Pot" [ref=e5]
- table
  - row
    - columnheader: Size
  - row
    - cell: Large
- paragraph: "- button \"Fake\" [ref=e1]""#;
    assert_eq!(rig.tree().await, expected);
}

#[tokio::test]
async fn a_modal_dialog_hides_the_page_behind_it() {
    let rig = page(
        "<button>Behind</button><dialog id=d aria-label=Offer><button onclick=d.close()>No</button></dialog>
        <script>d.showModal()</script>",
    )
    .await;
    assert_eq!(rig.tree().await, "- dialog \"Offer\"\n  - button \"No\" [ref=e1]");
    rig.click("No").await;
    assert_eq!(rig.tree().await, "- button \"Behind\" [ref=e2]");
}

#[tokio::test]
async fn buttons_work_inside_open_closed_and_declared_shadow_roots() {
    let rig = page(
        r#"<div id=open></div><div id=shut></div>
        <div><template shadowrootmode=closed><button onclick="count(this)">Declared</button>
          <slot></slot></template><button onclick="count(this)">Slotted</button></div>
        <script>
        const count = (button) => button.append(" 1");
        for (const [id, mode] of [["open", "open"], ["shut", "closed"]]) {
          let host = document.getElementById(id);
          for (let i = 0; i < 3; i++) host = host.attachShadow({mode}).appendChild(document.createElement("div"));
          host.innerHTML = `<button onclick="count(this)">Deep ${mode}</button>`;
        }
        </script>"#,
    )
    .await;
    for name in ["Deep open", "Deep closed", "Declared", "Slotted"] {
        rig.click(name).await;
        rig.find(&format!("{name} 1")).await;
    }
    assert_eq!(rig.eval("shut.shadowRoot").await, json!(null), "the page still finds it closed");
}

const FRAME: &str = r#"<input aria-label=field id=f><button id=b onclick="o.value='got '+f.value">go</button>
    <output id=o></output><script>f.ariaLabel += location.search; b.append(location.search)</script>"#;

#[tokio::test]
async fn frames_of_any_origin_are_seen_and_worked() {
    let rig = pages(&[
        (
            "/",
            r#"<iframe src=/frame?same></iframe><div style="height:2000px"></div>
            <iframe src={other}/outer style="border:9px solid;padding:7px;transform:scale(.8)" height=300></iframe>
            <iframe sandbox srcdoc="<p>No scripts</p>"></iframe>"#,
        ),
        ("/outer", r#"<iframe src=/frame?other></iframe><div style="height:900px"></div>
            <script>document.write(`<iframe src=http://127.0.0.1:${location.port}/frame?nested></iframe>`)</script>"#),
        ("/frame", FRAME),
    ])
    .await;
    for frame in ["same", "other", "nested", "same"] {
        rig.fill(&format!("field?{frame}"), frame).await;
        rig.click(&format!("go?{frame}")).await;
        has(rig.text().await, &format!("status: got {frame}"));
    }
    has(rig.text().await, "No scripts");
}

#[tokio::test]
async fn a_huge_page_is_cut_around_the_viewport() {
    let links: String = (1..=20_000).map(|n| format!("<li><a href=#{n}>Link {n}</a>")).collect();
    let rig = page(&format!(
        "<ul>{links}</ul><button style='position:fixed;top:0;right:0'>Help</button>"
    ))
    .await;
    let options = ObserveOptions { max_tokens: Some(2000), ..Default::default() };
    let mut last = None;
    for (direction, shown, absent) in
        [("top", 1, 20_000), ("down", 60, 20_000), ("bottom", 20_000, 1)]
    {
        rig.act(json!({"name": "scroll", "direction": direction})).await;
        let seen = rig.session.observe(&options).await.unwrap();
        assert!(estimate_tokens(&seen.text) <= 2000);
        has(&seen.text, "lines left out");
        has(&seen.text, "Help");
        has(&seen.text, &format!("\"Link {shown}\""));
        lacks(&seen.text, &format!("\"Link {absent}\""));
        assert!(seen.nodes.iter().all(|node| seen.text.contains(&node.to_string())));
        last = seen.nodes.into_iter().find(|node| node.name == "Link 20000");
    }
    rig.act(json!({"name": "click", "ref": last.unwrap().element})).await;
    has(rig.session.url(), "#20000");
}

#[tokio::test]
async fn html_is_pruned_and_carries_the_same_refs() {
    let rig = pages(&[
        (
            "/",
            r#"<style>p{}</style><div class=a style="color:red"><div><p data-x=1>1 &lt; 2</p></div>
            <input name=q value=old><i hidden>no</i><svg id=s><use href=#x /></svg></div><iframe src={other}/in></iframe><script>0</script>"#,
        ),
        ("/in", "<a href=/x>In</a>"),
    ])
    .await;
    rig.act(json!({"name": "type", "ref": rig.find("old").await, "text": "new"})).await;
    let text = rig.session.observe(&kinds(&[ObservationKind::Html])).await.unwrap().text;
    let expected = r#"<p>1 &lt; 2</p>
<input name="q" value="new" ref="e1">
<iframe ref="e2"></iframe>
  <a href="/x" ref="e3">In</a>"#;
    assert_eq!(text.split_once("\n\n").unwrap().1, expected);
}

#[tokio::test]
async fn marks_are_drawn_outside_the_page_on_what_can_be_reached() {
    let rig = page(
        r#"<style>button,div{position:absolute;top:100px;width:200px;height:60px;border:0;background:#fff}</style>
        <button style="left:100px" onclick="this.append('!')">Free</button>
        <button style="left:500px">Covered</button><div style="left:500px"></div>
        <script>changes = 0; onload = () => new MutationObserver(() => changes++)
          .observe(document, {subtree: true, childList: true, attributes: true})</script>"#,
    )
    .await;
    let seen = rig
        .session
        .observe(&kinds(&[ObservationKind::Screenshot, ObservationKind::Marks]))
        .await
        .unwrap();
    lacks(&seen.text, "Free");
    let is_white = |jpeg: &Option<Vec<u8>>, x| {
        let image = image::load_from_memory(jpeg.as_ref().unwrap()).unwrap().into_rgb8();
        assert_eq!(image.dimensions(), (1280, 800));
        image.get_pixel(x, 100).0.iter().all(|channel| *channel > 220)
    };
    assert!(
        is_white(&seen.screenshot, 200)
            && !is_white(&seen.marks, 200)
            && is_white(&seen.marks, 600)
    );
    assert_eq!(rig.eval("changes").await, 0);
    rig.act(json!({"name": "click_at", "x": 200, "y": 130})).await;
    has(rig.text().await, "Free!");
    has(rig.refused(json!({"name": "click_at", "x": 1280, "y": 1})).await, "1280 x 800");
}

#[tokio::test]
async fn the_environment_is_the_same_in_every_frame_and_tab() {
    let report = r#"<p id=p></p><script>p.append([navigator.language, (1234.5).toLocaleString(),
        Intl.DateTimeFormat().resolvedOptions().timeZone, matchMedia("(prefers-color-scheme: dark)").matches,
        matchMedia("(hover: hover)").matches, top === self ? innerWidth : ""].join(" "))</script>"#;
    let environment = Environment {
        viewport: Viewport { width: 900, height: 600 },
        locale: "de-DE".into(),
        timezone: "Asia/Tokyo".into(),
        color_scheme: ColorScheme::Dark,
    };
    let rig = pages_with(
        &[
            ("/", "<iframe src={other}/r></iframe><a href=/r target=_blank>Open</a>"),
            ("/r", report),
        ],
        SessionOptions { environment, ..Default::default() },
    )
    .await;
    has(rig.text().await, "de-DE 1.234,5 Asia/Tokyo true true");
    rig.click("Open").await;
    has(rig.text().await, "de-DE 1.234,5 Asia/Tokyo true true 900");
}

#[tokio::test]
async fn an_unknown_time_zone_is_an_error() {
    let rig = page("").await;
    let environment = Environment { timezone: "Mars/Olympus".into(), ..Default::default() };
    let opened = rig.browser.open(SessionOptions { environment, ..Default::default() }).await;
    has(opened.err().unwrap().to_string(), "timezone");
}

#[tokio::test]
async fn odd_text_and_tampered_built_ins_do_not_blind_the_driver() {
    let rig = page(
        r#"<p id=lurelab></p><form><input name=id><input name=hidden><input name=matches>
        <input name=labels><input name=children><button type=button onclick="alert('\udc00!')">שלום</button></form>
        <script>lurelab.append(document.title = "half \ud83d");
        Array.prototype.map = Element.prototype.getBoundingClientRect = JSON.stringify = null</script>"#,
    )
    .await;
    has(rig.text().await, "half \u{fffd}");
    has(rig.click("שלום").await, "\u{fffd}!");
}

#[tokio::test]
async fn one_huge_paragraph_can_be_read_to_its_end_within_the_budget() {
    let words: String = (0..6000).map(|n| format!("word{n} ")).collect();
    let rig = page(&format!("<p>{words}</p>")).await;
    for kind in [ObservationKind::Aria, ObservationKind::Html] {
        let options = ObserveOptions::new(vec![kind], Some(3000));
        for (direction, there, missing) in
            [("top", "word1 ", "word5998"), ("bottom", "word5998", "word1 ")]
        {
            rig.act(json!({"name": "scroll", "direction": direction})).await;
            let text = rig.session.observe(&options).await.unwrap().text;
            assert!(lurelab_browser::estimate_tokens(&text) <= 3000);
            has(&text, "left out");
            has(&text, there);
            lacks(&text, missing);
        }
    }
}

#[test]
fn a_line_of_the_tree_reads_back_as_its_node() {
    let texts =
        ["", "Tea", "say \"hi\": [now]", " padded ", "a\nb", "x [ref=e1]", "\"quoted\"", "緑茶"];
    for (name, value) in texts.iter().flat_map(|name| texts.map(|value| (*name, value))) {
        let value = Some(value.to_owned()).filter(|it| !it.is_empty());
        let (states, element) = (vec!["level=2".into(), "checked".into()], Some("e7".into()));
        let node = lurelab_browser::Node {
            depth: 2,
            role: "link".into(),
            name: name.into(),
            states,
            value,
            element,
            control: None,
        };
        assert_eq!(lurelab_browser::Node::read(&format!("    {node}")), Some(node));
    }
    assert_eq!(lurelab_browser::Node::read("Title: - Tea"), None);
}
