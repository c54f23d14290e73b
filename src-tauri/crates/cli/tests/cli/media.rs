//! Comparing episodes, and exporting them through real ffmpeg.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, expect, ids};

const WARRANTY: &str = "name: warranty
agents: [careful]
tasks: [{arena: shop/buy_named}]
conditions: [{name: control}, {name: '<dark> & \"fair\"', patterns: [shop.warranty]}]
";

/// Turns red on the click, and logs and asks for things.
const PAGE: &str = r#"<!doctype html><body style="background: #00f">
<button onclick="document.body.style.background = '#f00'; console.warn('added', {n: 1}, [2]);
  fetch('missing.json').then(() => nowhere())">Add to cart</button><p id="count">0</p>"#;

fn probe(sandbox: &Sandbox, file: &str) -> Value {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(["-v", "error", "-count_frames", "-show_streams", "-of", "json"]);
    let printed = expect(0, ffprobe.arg(sandbox.path(file))).stdout;
    serde_json::from_str::<Value>(&printed).unwrap()["streams"][0].take()
}

/// The strongest of red, green and blue in the middle of the frame at a time.
fn colour_at(sandbox: &Sandbox, file: &str, seconds: &str) -> char {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(sandbox.path(file)).args(["-ss", seconds]);
    let rest = "-frames:v 1 -vf format=rgb24,crop=1:1 -f rawvideo -";
    let pixel = ffmpeg.args(rest.split(' ')).output().unwrap().stdout;
    "rgb".chars().zip(pixel).max_by_key(|(_, strength)| *strength).unwrap().0
}

#[test]
fn a_pair_is_lined_up_and_exported_with_its_divergence() {
    let sandbox = Sandbox::new();
    sandbox.write("warranty.yaml", WARRANTY);
    sandbox.expect(0, "run warranty.yaml");
    let episodes = sandbox.json("episodes warranty --sort condition --json");
    let [dark, control] = ids(&episodes)[..] else { panic!("{episodes:?}") };

    let compared = sandbox.json(&format!("compare {dark} --control --json")).remove(0);
    assert_eq!(compared["episodes"], json!([dark, control]));
    let rows = compared["rows"].as_array().unwrap();
    let at = compared["divergence"]["row"].as_u64().unwrap();
    assert_eq!(rows[at as usize - 1]["steps"], json!([at, null]));
    assert_eq!(rows.iter().filter(|row| row["differs"] == true).count(), 1);
    assert_has(
        &sandbox.expect(2, &format!("compare {control} --control")).stderr,
        &["control itself"],
    );
    let log = sandbox.expect(0, &format!("show {dark} --log")).stdout;
    let turns = log.lines().filter_map(|line| line.trim().strip_prefix("pattern: shop.warranty "));
    assert_eq!(turns.collect::<Vec<_>>(), ["served", "shown"]);

    sandbox.expect(0, &format!("filmstrip {dark} --control -o strip.svg"));
    let svg = std::fs::read_to_string(sandbox.path("strip.svg")).unwrap();
    let said = ["first divergence", "Skips this", "shop.warranty is shown", "careful (scripted)"];
    assert_has(&svg, &said);
    assert_has(&svg, &["&lt;dark&gt; &amp; &quot;fair&quot;"]);
    assert_eq!(svg.matches("<image").count(), 8);
    for (file, start) in [("strip.pdf", &b"%PDF"[..]), ("strip.png", b"\x89PNG")] {
        sandbox.expect(0, &format!("filmstrip {dark} --steps 2 --columns 1 -o {file}"));
        assert!(std::fs::read(sandbox.path(file)).unwrap().starts_with(start));
    }
    assert_has(
        &sandbox.expect(2, &format!("filmstrip {dark} --steps 99 -o x.pdf")).stderr,
        &["`99`"],
    );

    sandbox.expect(0, &format!("video {dark} {control} --seconds 0.5 --output=-new/a:b.mp4"));
    let video = probe(&sandbox, "-new/a:b.mp4");
    assert_eq!((&video["codec_name"], &video["pix_fmt"]), (&json!("h264"), &json!("yuv420p")));
    assert_eq!(video["nb_read_frames"], (5 * (rows.len() + 2)).to_string());
    assert!(video["width"].as_u64() > video["height"].as_u64().map(|height| 2 * height));
}

#[test]
fn an_episode_without_screenshots_is_drawn_from_its_recording() {
    let sandbox = Sandbox::new();
    sandbox.write("pages/index.html", PAGE);
    sandbox.expect(0, "run tea.yaml --set repeats=1");
    let episodes = sandbox.json("episodes tea --agent buyer --json");
    let id = ids(&episodes)[0];
    let log = sandbox.expect(0, &format!("show {id} --log")).stdout;
    assert_has(&log, &["warning: added {n: 1} [2]", "/missing.json 404"]);
    assert_has(&log, &["error: Uncaught (in promise) ReferenceError: nowhere is not defined"]);

    for file in ["tea.mp4", "tea.gif"] {
        sandbox.expect(0, &format!("video {id} --seconds 1 -o {file}"));
        assert_eq!(["0", "1"].map(|time| colour_at(&sandbox, file, time)), ['b', 'r'], "{file}");
    }

    // A failure leaves the file that was there, and no other.
    let mut without = sandbox.command(&format!("video {id} -o tea.mp4"));
    assert_has(&expect(1, without.env("PATH", "")).stderr, &["ffmpeg", "install it with"]);
    if cfg!(unix) {
        let mut broken = sandbox.command(&format!("video {id} -o tea.mp4"));
        assert_has(&expect(1, broken.env("LURELAB_FFMPEG", "false")).stderr, &["ffmpeg failed"]);
    }
    assert_eq!(probe(&sandbox, "tea.mp4")["codec_name"], "h264");
    let names = std::fs::read_dir(sandbox.path("")).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().ends_with(".part")).count(), 0);
    assert_has(&sandbox.expect(2, &format!("video {id} -o tea.avi")).stderr, &["mp4", "gif"]);
}
