use std::process::Command;

use serde_json::Value;

use super::site::{LOGIN, ODD_TITLE, Shop};
use super::{keys, sorted, texts, titles};
use crate::members::{assert_no_leak, everything};
use crate::sandbox::{Sandbox, assert_has, assert_lacks, expect};

const STATES: [&str; 11] = [
    "Account",
    "Calendar",
    "Cart",
    "Cart - Empty",
    "Dialog - Brewing tips",
    "Dialog - Really remove all orders?",
    "Sign in",
    "Sign in - Wrong password",
    "Tea no",
    "Teas",
    ODD_TITLE,
];

/// One exploration serves them all, as it is most of the time.
#[test]
fn a_shop_is_mapped_without_a_model_and_its_paths_become_tasks_and_tests() {
    let (sandbox, shop) = (Sandbox::new(), Shop::serve());
    let explored =
        sandbox.expect(0, &format!("explore {} -l {LOGIN} -o json --name shop", shop.host));
    assert_eq!(sorted(titles(&sandbox, "shop")), STATES);
    assert_has(
        &explored.stderr,
        &["(scripted)", "Nothing is left to try; 6 skipped", "Loop: in “Calendar”"],
    );
    for path in ["/pay", "/erase", "/mail", "/logout", "/away", "/month/6", "/product/9"] {
        assert_eq!(shop.requests(path).len(), 0, "{path}");
    }
    has_the_originals_shapes(&sandbox, &explored.stdout);
    graphviz_draws_it(&sandbox);
    a_path_becomes_a_task(&sandbox);
    its_playwright_tests_pass(&sandbox);
    assert_no_leak(&(everything(&sandbox, "shop") + &explored.stdout + &explored.stderr));
    assert_lacks(&std::fs::read_to_string(sandbox.path("shop.spec.ts")).unwrap(), &["ada@"]);
    the_user_corrects_it(&sandbox);
}

fn has_the_originals_shapes(sandbox: &Sandbox, json: &str) {
    assert!(json.is_ascii() && json.starts_with("[\n    {\n        \"ws_id\""));
    let start = &serde_json::from_str::<Value>(json).unwrap()[0];
    let of_state =
        ["ws_id", "title", "urls", "description", "actions", "transitions", "title_embedding"];
    assert_eq!(keys(start)[..7], of_state);
    let action = &start["transitions"][0]["action"];
    assert_eq!(keys(action)[..5], ["description", "part", "priority", "status", "function_calls"]);
    let call = &action["function_calls"][0]["function"];
    assert_eq!(call["name"], "click_element");
    assert_eq!(call["arguments"], r#"{"selector":"role=link[name=\"Cart\"s]"}"#);

    sandbox.expect(0, "map export shop -o simple.txt --format jsonsimple");
    let simple: Value =
        serde_json::from_slice(&std::fs::read(sandbox.path("simple.txt")).unwrap()).unwrap();
    assert_eq!(keys(&simple[0]), of_state[..6]);
    assert_eq!(simple[0]["transitions"][0]["action"], "Open “Cart”");
}

fn graphviz_draws_it(sandbox: &Sandbox) {
    for extension in ["dot", "svg", "pdf", "png"] {
        sandbox.expect(0, &format!("map export shop -o shop.{extension}"));
    }
    let drawn = expect(0, Command::new("dot").arg("-Tsvg").arg(sandbox.path("shop.dot"))).stdout;
    assert_has(&drawn, &[r">茶 &quot;Чай&quot; \N &amp;lt; &lt;b&gt;</text>"]);
    assert_eq!(drawn.matches("class=\"node\"").count(), STATES.len());
    let own = std::fs::read_to_string(sandbox.path("shop.svg")).unwrap();
    // Nothing can be pictured under a JavaScript dialog.
    assert_eq!(own.matches("<image ").count(), STATES.len() - 1);
    assert_has(&own, &["&amp;lt; &lt;b&gt;", "(scripted)"]);
}

/// The filled cart has the empty one's address, so a script that only opens that must fail.
fn a_path_becomes_a_task(sandbox: &Sandbox) {
    sandbox.expect(0, "map task shop Cart -o cart.yaml");
    let lazy = "{name: lazy, kind: script, steps: [{click: {role: link, name: Cart}}]}";
    let study = std::fs::read_to_string(sandbox.path("cart.yaml")).unwrap();
    sandbox.write("cart.yaml", &study.replace("agents:\n", &format!("agents:\n  - {lazy}\n")));
    sandbox.expect(0, "run cart.yaml");
    let episodes = sandbox.json("episodes shop-cart --json");
    let outcomes = episodes.iter().map(|it| format!("{} {}", it["agent"], it["success"]));
    assert_eq!(sorted(outcomes.collect()), [r#""lazy" false"#, r#""path" true"#]);
    let edges = texts(&sandbox.json("map show shop --json")[0]["edges"], "action");
    let adding = edges.iter().position(|it| it == "Press “Add to cart”").unwrap() + 1;
    sandbox.expect(2, &format!("map task shop --edge {adding}"));
    assert_has(&sandbox.expect(2, "map task shop Teas").stderr, &["from the start page"]);
    assert_has(&sandbox.expect(2, "map task shop Calendar Account").stderr, &["no known path"]);
}

fn its_playwright_tests_pass(sandbox: &Sandbox) {
    sandbox.expect(0, "map tests shop -o shop.spec.ts");
    let doctor = sandbox.json("doctor --json");
    let browser = doctor.iter().find_map(|it| it["detail"].as_str()?.split_once(" at ")).unwrap().1;
    let use_it = format!("{{ launchOptions: {{ executablePath: {browser:?} }} }}");
    sandbox.write(
        "playwright.config.cjs",
        &format!("module.exports = {{ expect: {{ timeout: 3000 }}, use: {use_it} }};"),
    );
    let modules = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../node_modules");
    let run = |status, password: &str, filter: &[&str]| {
        let mut node = Command::new("node");
        node.arg(format!("{modules}/@playwright/test/cli.js"))
            .args(["test", "--reporter=line"])
            .args(filter);
        node.current_dir(sandbox.path("")).env("NODE_PATH", modules);
        expect(status, node.env("LOGIN_USER", "ada@shop.test").env("LOGIN_PASSWORD", password))
            .stdout
    };
    assert_has(&run(0, LOGIN.split_once(':').unwrap().1, &[]), &["11 passed"]);
    assert_has(&run(1, "another", &["--grep=Account"]), &["1 failed", "toHaveURL"]);
}

fn the_user_corrects_it(sandbox: &Sandbox) {
    sandbox.expect(0, "map split shop no 2");
    assert_has(&titles(sandbox, "shop").join("|"), &["|Tea no. 2"]);
    sandbox.expect(0, "map rename shop 12 Reviewed");
    sandbox.expect(0, "map merge shop Reviewed Calendar");
    let view = &sandbox.json("map show shop --json")[0];
    let merged = view["states"].as_array().unwrap().last().unwrap();
    assert_eq!(merged["title"], "Reviewed");
    assert_has(&texts(&merged["pages"], "address").join(" "), &["/product/2", "/month/1"]);
    assert_has(&sandbox.expect(2, "map merge shop Dialog Teas").stderr, &["fits several states"]);
    assert_has(&sandbox.expect(2, "map split shop Teas 9").stderr, &["and no 9"]);
}

#[test]
fn destructive_actions_are_tried_only_as_far_as_allowed_and_real_hosts_are_paced() {
    let (sandbox, shop) = (Sandbox::new(), Shop::serve());
    let options = format!(
        "-l {LOGIN} --allow logout --set real_sites.hosts=[127.0.0.1] --set real_sites.pause=0.4"
    );
    sandbox.expect(0, &format!("explore {}/login -i 1 --name paced {options}", shop.host));
    let asked = shop.requests("/login");
    assert!(
        asked.len() > 2
            && asked[asked.len() - 1] - asked[0] > std::time::Duration::from_millis(700)
    );

    sandbox.write(
        "site/index.html",
        r#"<a href="bye.html">Log out</a> <a href="gone.html">Delete all</a>"#,
    );
    for page in ["bye", "gone"] {
        sandbox.write(&format!("site/{page}.html"), &format!("<h1>{page}</h1>"));
    }
    sandbox.expect(0, "explore ./site --allow logout");
    assert_eq!(titles(&sandbox, "site-map"), ["Home", "bye"]);
}

#[test]
fn two_releases_are_compared_by_their_states_and_by_the_steps_to_each_goal() {
    let sandbox = Sandbox::new();
    let ending = |words| {
        format!(
            r#"<button onclick="done.textContent = '{words}'">Finish</button><p id=done role=status></p>"#
        )
    };
    for (release, leaving, extra) in
        [("old", "leave", ""), ("new", "offer", "<input type=checkbox aria-label=Newsletter>")]
    {
        let page = |name: &str, body: &str| {
            sandbox.write(&format!("{release}/{name}.html"), &format!("<h1>{name}</h1>{body}"))
        };
        page("index", &format!("<a href=join.html>Join</a> <a href={leaving}.html>Leave</a>"));
        page("join", &format!("{extra}{}", ending("You have joined.")));
        page("offer", "<a href=leave.html>No thanks</a>");
        page("leave", &ending("You have left."));
        sandbox.expect(0, &format!("explore ./{release}"));
    }
    let found = &sandbox.json("map compare old-map new-map --json")[0];
    assert_eq!(
        (found["added"].to_string(), found["removed"].to_string()),
        (r#"["offer"]"#.into(), "[]".into())
    );
    assert_eq!(found["changed"][0]["gained"][0], "checkbox “Newsletter”");
    let printed = sandbox.expect(0, "map compare old-map new-map").stdout;
    assert_has(
        &printed,
        &[
            "2        3        +1      “You have left.”",
            "2        2                “You have joined.”",
        ],
    );
}

#[test]
fn mistakes_are_named_and_leave_no_map() {
    let sandbox = Sandbox::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (status, line, cause) in [
        (2, "explore arena:shoop", "did you mean `shop`"),
        (2, "explore arena:shop --pattern shop.clubb", "shop.club"),
        (2, "explore ./pages --agent careful", "is no model"),
        (2, "explore ./pages -l ada", "has no password"),
        (2, "explore ./pages -o xml", "jsonsimple"),
        (2, "explore ./pages -r tea.yaml", "tea.yaml: this is not JSON"),
        (2, "explore --name nothing", "unknown map"),
        (1, &format!("explore {closed}"), "refused"),
    ] {
        assert_has(&sandbox.expect(status, line).stderr.to_lowercase(), &[&cause.to_lowercase()]);
    }
    assert!(sandbox.json("map list --json").is_empty());
    sandbox.expect(0, "explore ./pages -i 0 --name tea");
    assert_has(&sandbox.expect(2, "run tea.yaml").stderr, &["is a site's map"]);
    assert_has(&sandbox.expect(2, "explore arena:shop --name tea").stderr, &["a map of its own"]);
}

#[test]
fn an_unmarked_error_a_tour_and_disguised_destructive_buttons_are_recognised() {
    let sandbox = Sandbox::new();
    let gone = r#"onclick="location = 'gone.html'""#;
    let pages = [
        ("index", format!(r#"<a href=join.html>Join</a> <a href=tour.html>Tour</a> <a href=basket.html>Go on</a>
            <button title=Delete {gone}>✕</button> <button {gone}><i class="fa fa-trash">·</i></button>
            <a href=gone.html data-method=delete>Drop it</a>"#)),
        ("basket", format!("<p>$50 will be charged to your card.</p><button {gone}>Confirm</button>")),
        ("join", r#"<form onsubmit="mail.value.includes('.') ? this.outerHTML = '<p>All set' : why.innerText = 'Нужен адрес'; return false">
            <input id=mail aria-label=Email><button>Join</button><p id=why></p></form>"#.into()),
        ("tour", r#"<p id=tip>a</p><button onclick="if (end.hidden) tip.innerText += 'a'; end.hidden = tip.innerText.length < 4">Next</button>
            <a id=end href=end.html hidden>Finish</a>"#.into()),
        ("end", String::new()),
        ("gone", String::new()),
    ];
    for (name, body) in pages {
        sandbox.write(
            &format!("site/{name}.html"),
            &format!("<meta charset=utf-8><h1>{name}</h1>{body}"),
        );
    }
    assert_has(&sandbox.expect(0, "explore ./site").stderr, &["4 skipped"]);
    let expected =
        ["basket", "end", "index", "join", "join - All set", "join - Нужен адрес", "tour"];
    assert_eq!(sorted(titles(&sandbox, "site-map")), expected);
    assert_has(&sandbox.expect(0, "map task site-map set").stdout, &[r#"includes("all set")"#]);
}
