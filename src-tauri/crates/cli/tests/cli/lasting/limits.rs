//! Input far beyond real use, and requests that are not a server's own.

use std::io::{Read, Write};

use crate::mock_model::{MockModel, Reply};
use crate::sandbox::{STUDY, Sandbox, assert_has};

#[test]
fn what_is_too_large_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let laughs = (0..30).map(|at| format!("a{}: &a{0} [*a{at}, *a{at}, *a{at}]\n", at + 1));
    let cases = [
        (format!("a0: &a0 x\n{}", laughs.collect::<String>()), "too large or too deeply nested"),
        (format!("name: {}{}", "[".repeat(50_000), "]".repeat(50_000)), "tea.yaml"),
        (STUDY.replace("repeats: 2", "repeats: 1000000000"), "a study may have 1000000"),
        (format!("{STUDY}#{}", "x".repeat(17 << 20)), "larger than 16 MB"),
    ];
    for (study, cause) in cases {
        sandbox.write("tea.yaml", &study);
        assert_has(&sandbox.expect(2, "run tea.yaml").stderr, &[cause]);
    }
}

#[test]
fn a_page_that_floods_the_recorder_ends_its_episode() {
    let sandbox = Sandbox::new();
    let flood = "<p hidden></p><script>let n = 0; const p = document.querySelector('p');
        setInterval(() => { p.title = String(n++).padEnd(4e6, 'x') })</script>";
    sandbox.write("pages/index.html", flood);
    let steps = ["{wait: {seconds: 5}}"; 40].join(", ");
    sandbox.write("s.yaml", &format!("{{name: s, screenshots: false, agents: [{{name: a, kind: script, steps: [{steps}]}}], tasks: [{{folder: pages, goal: Wait.}}]}}"));
    assert_has(&sandbox.expect(1, "run s.yaml").stderr, &["gave the recorder more than 256 MB"]);
    assert_eq!(sandbox.json("episodes s --all --json").len(), 1);
}

#[test]
fn served_folders_and_the_arena_answer_only_their_own_pages() {
    let model = MockModel::start(|_, _| Reply::Never);
    let sandbox = Sandbox::new();
    let agent = format!("{{name: m, kind: model, model: m, base_url: '{}'}}", model.url);
    sandbox.write("s.yaml", &format!("{{name: s, agents: [{agent}], tasks: [{{folder: pages, goal: Wait.}}, {{arena: shop/cart}}]}}"));
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let mut run = sandbox
        .command("run s.yaml --jobs 2")
        .env("TMPDIR", sandbox.path("tmp"))
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    model.await_requests(2);
    let mut urls = Vec::new();
    while urls.len() < 2 {
        urls = sandbox
            .shown("s")
            .iter()
            .filter_map(|it| Some(it["steps"][0]["url"].as_str()?.to_owned()))
            .collect();
    }
    let statuses = urls.iter().map(|url| {
        let (host, path) = url.trim_start_matches("http://").split_once('/').unwrap();
        let asked = [
            (host, ""),
            ("other.test", ""),
            (host, "Origin: http://other.test\r\n"),
            (host, "Origin: null\r\n"),
        ];
        asked.map(|(name, origin)| {
            let (mut stream, mut status) = (std::net::TcpStream::connect(host).unwrap(), [0; 10]);
            write!(stream, "GET /{path} HTTP/1.1\r\nHost: {name}\r\n{origin}\r\n").unwrap();
            stream.read_exact(&mut status).map(|()| status[9] as char).unwrap()
        })
    });
    let statuses = Vec::from_iter(statuses);
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(statuses, [['2', '4', '4', '4']; 2]);
}
