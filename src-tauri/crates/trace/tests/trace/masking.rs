//! Passwords, tokens and keys are masked on their way into the store.

use lurelab_trace::{
    Action, Asset, ConsoleLevel, Download, Episode, LogEntry, Mask, Passwords, RecordedEvent,
    RecordingChunk, Status, Step, protect_key,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{start, workspace};

const PASSWORD: &str = "tr0ub \"<&>/é🙂";

fn passwords(value: &str) -> Passwords {
    [("PW".to_owned(), value.to_owned())].into_iter().collect()
}

fn mask(value: &str) -> Mask {
    Mask::new(passwords(value), Vec::new())
}

#[test]
fn a_password_is_found_however_it_is_escaped() {
    let mask = mask(PASSWORD);
    for spelling in [
        PASSWORD,
        r#"tr0ub \"<&>/é🙂"#,
        r#"tr0ub \\\"\u003c\u0026\u003E\/\u00e9\ud83d\ude42"#,
        r"tr0ub\u{20}\x22\u{3c}&>/\xe9\u{1f642}",
        "tr0ub+%22%3C%26%3E%2F%C3%A9%F0%9F%99%82",
        "tr0ub%20%22%3c&%3e/%c3%a9%f0%9f%99%82",
        "tr0ub%2B%2522%253C%2526%253E%252F%25C3%25A9%25F0%259F%2599%2582",
        "tr0ub &quot;&lt;&amp;&gt;&#x2F;&#233;&#x1f642;",
        "tr0ub &#034;&amp;lt;&amp;amp;&amp;gt;/é🙂",
    ] {
        assert_eq!(mask.hide(&format!("a={spelling}&b")), "a={{PW}}&b", "{spelling}");
    }
    assert_eq!(mask.hide("tr0ub alone"), "tr0ub alone");
}

#[test]
fn masking_twice_is_masking_once_and_the_longer_secret_wins() {
    let pairs = [("OLD_PASS", "PASS"), ("NEW", "PASS2")].map(|(a, b)| (a.into(), b.into()));
    let mask = Mask::new(pairs.into_iter().collect(), vec!["token-0123".into()]);
    let once = mask.hide("PASS PASS2 token-0123");
    assert_eq!(once, "{{OLD_PASS}} {{NEW}} [login]");
    assert_eq!(mask.hide(&once), once);
}

#[test]
fn a_weak_password_breaks_neither_json_nor_pictures() {
    let body =
        br#"{"1234": 912345, "text": "pin 1234", "image": "data:image/png;base64,A1234B=="}"#;
    let masked =
        br#"{"1234": 912345, "text": "pin {{PW}}", "image": "data:image/png;base64,A1234B=="}"#;
    assert_eq!(&*mask("1234").hide_bytes(body), masked);
    assert_eq!(&*mask("1234").hide_bytes(b"\xff\xd8\x001234"), b"\xff\xd8\x001234");
    assert_eq!(&*mask("1234").hide_bytes(b"caf\xe9;1234"), b"caf\xe9;{{PW}}");
    assert_eq!(&*mask("nancy").hide_bytes(br#"["a\nancy"]"#), br#"["a\nancy"]"#);
}

#[test]
fn every_mask_hides_a_key_once_it_has_been_read_but_not_a_stand_in() {
    let mask = Mask::default();
    assert_eq!(mask.hide("made-up-key-71"), "made-up-key-71");
    protect_key("made-up-key-71");
    protect_key("ollama");
    assert_eq!(mask.hide("ollama refused made-up-key-71"), "ollama refused [key]");
}

#[test]
fn the_store_masks_all_that_it_is_given() {
    let (_folder, plain) = workspace(&["a"]);
    let store = plain.masking(mask("click"));
    let secret = || "my click".to_owned();
    let episode = start(&store, "a");
    let id = &episode.id;
    store.set_goal(id, &secret()).unwrap();
    let request = store.put_blob(secret().as_bytes()).unwrap();
    let click = Some(Action::Click { element: "e1".into() });
    let step = Step {
        n: 1,
        url: secret(),
        observation: secret(),
        action: click.clone(),
        ..Step::default()
    };
    store.put_step(id, &step).unwrap();
    let typed = |text: &str| RecordedEvent { tab: 0, json: json!({"text": text}).to_string() };
    let chunk = RecordingChunk {
        events: ["cl", "clic", "click"].map(typed).into(),
        assets: vec![Asset { url: secret(), mime: "text/css".into(), bytes: secret().into() }],
        downloads: vec![Download { name: secret(), bytes: secret().into() }],
        log: vec![LogEntry::Console { at: 1.0, tab: 0, level: ConsoleLevel::Log, text: secret() }],
    };
    store.append_recording(id, &chunk).unwrap();
    let ended = Episode { status: Status::Finished, answer: Some(secret()), ..episode.clone() };
    store.end_episode(&ended, Some(&json!({"name": secret()}))).unwrap();

    let hidden = "my {{PW}}";
    let (stored, step) = (plain.episode(id).unwrap(), plain.steps(id).unwrap().remove(0));
    assert_eq!([stored.goal, stored.answer.unwrap(), step.url, step.observation], [hidden; 4]);
    assert_eq!(step.action, click);
    assert_eq!(plain.final_state(id).unwrap(), Some(json!({"name": hidden})));
    assert_eq!(plain.events(id, 0).unwrap().events, ["cl", "****", "{{PW}}"].map(typed));
    let (asset, file) =
        (plain.assets(id).unwrap().remove(0), plain.downloads(id).unwrap().remove(0));
    assert_eq!([asset.url, file.name], [hidden; 2]);
    for blob in [request, asset.blob, file.blob] {
        assert_eq!(plain.blob(&blob).unwrap(), hidden.as_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_tool_call_stays_json_and_gives_the_password_back(value in "q[ -~é🙂]{3,12}z") {
        let arguments = json!({"text": value}).to_string();
        let reply = json!({"arguments": arguments}).to_string();
        let mask = mask(&value);
        let stored: Value = serde_json::from_slice(&mask.hide_bytes(reply.as_bytes())).unwrap();
        prop_assert_eq!(&stored["arguments"], r#"{"text":"{{PW}}"}"#);
        prop_assert_eq!(passwords(&value).reveal("{{ PW }} {{OTHER}}"), value + " {{OTHER}}");
    }
}
