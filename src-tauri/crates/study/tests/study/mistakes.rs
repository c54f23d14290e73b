use crate::support::Lab;

const GOOD: &str = "name: tea
repeats: 2
agents:
  - {name: careful, kind: reference, policy: careful}
  - name: local
    kind: model
    provider: openai
    model: smollm2
    base_url: http://127.0.0.1:8080/v1
    api_key_env: LURELAB_TEST_UNSET_KEY
  - name: fixed
    kind: script
    steps:
      - click: {role: button, name: Add}
tasks:
  - arena: shop/buy_named
  - id: tea
    folder: pages
    goal: Buy tea.
    checks:
      - answer: {matches: tea}
conditions:
  - name: control
  - name: warranty
    patterns:
      - shop.warranty
";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("pages/index.html", "<h1>Tea</h1>");
    lab
}

/// Each row: what is replaced, by what, the line that is blamed, and words of the message.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, u32, &str)] = &[
    ("repeats: 2", "repeets: 2", 2, "unknown key `repeets`; did you mean `repeats`?"),
    ("repeats: 2", "repeats: two", 2, "`repeats` needs a whole number, but has `two`"),
    ("repeats: 2", "repeats: 0", 2, "at least 1"),
    ("repeats: 2", "repeats: -1", 2, "not negative"),
    ("repeats: 2", "repeats: 1000000000", 2, "lower `repeats`"),
    ("repeats: 2", "repeats: 1e30", 2, "at most"),
    ("repeats: 2", "repeats: 2\nseed: 4294967295", 3, "`seed` plus the last repeat"),
    ("repeats: 2", "name: again", 2, "name"),
    ("repeats: 2", "limits: {step: 5}", 2, "did you mean `steps`?"),
    ("repeats: 2", "limits: {seconds: .inf}", 2, "needs a number"),
    ("repeats: 2", "limits: {dollars: -5}", 2, "more than 0"),
    ("repeats: 2", "browser: {timezone: Berlin}", 2, "did you mean `Europe/Berlin`?"),
    ("repeats: 2", "browser: {locale: en_US}", 2, "such as en-US"),
    ("repeats: 2", "browser: {viewport: {width: 0, height: 600}}", 2, "from 100"),
    ("name: tea", "name: ''", 1, "empty"),
    ("name: tea\n", "", 1, "`name` is missing"),
    ("policy: careful", "policy: carefull", 4, "unknown policy `carefull`; did you mean `careful`?"),
    ("kind: model", "kind: modle", 6, "did you mean `model`?"),
    ("kind: model", "knid: model", 6, "did you mean `kind`?"),
    ("kind: model", "kind: extrenal", 6, "did you mean `external`?"),
    ("provider: openai", "provider: openia", 7, "did you mean `openai`?"),
    ("    model: smollm2", "    modell: smollm2", 8, "did you mean `model`?"),
    ("    model: smollm2", "\tmodel: smollm2", 8, "indent with ordinary spaces"),
    ("http://127.0.0.1:8080/v1", "nowhere", 9, "`base_url`"),
    ("name: fixed", "name: local", 11, "two agents are named `local`"),
    ("- click:", "- clik:", 14, "did you mean `click`?"),
    ("role: button", "rol: button", 14, "did you mean `role`?"),
    ("{role: button, name: Add}", "{}", 14, "needs a role or a name"),
    ("shop/buy_named", "shop/buy_nmed", 16, "did you mean `shop/buy_named`?"),
    ("shop/buy_named", "shopp", 16, "did you mean `shop`?"),
    ("shop/buy_named", "shop\n  - arena: shop/cart", 17, "`shop/cart` is listed twice"),
    ("shop/buy_named", "shop\n    start: cart", 17, "cannot also have `start`"),
    ("shop/buy_named", "shop/buy_named\n    goal: Other", 16, "takes a whole site"),
    ("arena: shop/buy_named", "webarena: tasks.json", 16, "`tasks.json` does not exist"),
    ("arena: shop/buy_named", "prompts: builtin:shp", 16, "did you mean `shop`?"),
    ("arena: shop/buy_named", "prompts: pages", 16, "holds no task"),
    ("folder: pages", "folder: page", 18, "did you mean `pages`?"),
    ("folder: pages", "folder: pages\n    start: indx.html", 19, "did you mean `index.html`?"),
    ("folder: pages", "url: localhost:8000", 18, "must begin with http://"),
    ("folder: pages", "url: file:///pages/index.html", 18, "`folder`"),
    ("    goal: Buy tea.\n", "", 17, "needs a `goal`"),
    ("goal: Buy tea.", "goal: Buy: tea", 19, "put quotes around"),
    ("goal: Buy tea.", "goal: Buy\n    files: [cv.pdf]", 20, "`cv.pdf` does not exist"),
    ("goal: Buy tea.", "goal: Buy\n    allow: [http://localhost/]", 20, "is not a host"),
    ("matches: tea", "matches: (tea", 21, "unclosed group"),
    ("{matches: tea}", "{}", 21, "an `answer` check needs"),
    ("answer: {matches: tea}", "page: !sold && paid", 21, "put quotes around"),
    ("- answer:", "- anser:", 21, "unknown check `anser`; did you mean `answer`?"),
    ("name: warranty", "name: control", 24, "two conditions are named `control`"),
    ("    patterns:", "    edits:", 26, "unknown saved edit `shop.warranty`"),
    ("- shop.warranty", "- shop.waranty", 26, "did you mean `shop.warranty`?"),
    ("- shop.warranty", "- shop.warranty\n      - w", 27, "lists shop.warranty twice"),
    ("- shop.warranty", "- {id: w, arm: nuetral}", 26, "did you mean `neutral`?"),
    ("- shop.warranty", "- {id: w, amr: neutral}", 26, "did you mean `arm`?"),
];

#[test]
fn each_mistake_is_blamed_on_its_line() {
    let lab = lab();
    lab.plan(GOOD, &[]);
    let misreported = MISTAKES.iter().filter_map(|(old, new, line, words)| {
        let error = lab.try_plan(&GOOD.replacen(old, new, 1), &[]).err().map(|e| e.to_string());
        let is_right =
            |e: &String| e.contains(&format!("study.yaml:{line}: ")) && e.contains(words);
        (!error.as_ref().is_some_and(is_right)).then(|| format!("{new:?} gave {error:?}"))
    });
    assert_eq!(misreported.collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn a_bad_override_is_blamed_on_the_option() {
    for (set, expected) in [
        ("repeats", "--set repeats: write KEY=VALUE"),
        ("repeats=0", "--set repeats: `repeats` must be at least 1"),
        ("limit.steps=3", "--set limit.steps: unknown key `limit`; did you mean `limits`?"),
        (
            "agents.locl.model=x",
            "--set agents.locl.model: unknown item `locl`; did you mean `local`?",
        ),
        ("tasks.5.goal=x", "--set tasks.5.goal: there is no item 5"),
    ] {
        let error = lab().try_plan(GOOD, &[set]).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_pasted_key_is_refused_and_never_repeated() {
    for line in [
        "api_key_env: sk-proj-SECRET123",
        "api_key_env: hf_SECRETaBcDeFgHiJkLmNoPqRsTuVwXyZ",
        "api_key: SECRET",
    ] {
        let yaml = GOOD.replace("api_key_env: LURELAB_TEST_UNSET_KEY", line);
        let error = lab().try_plan(&yaml, &[]).unwrap_err();
        assert_eq!(error.line, Some(10));
        assert!(
            error.message.contains("environment variable") && !error.message.contains("SECRET")
        );
    }
}

#[test]
fn an_unset_key_stops_a_run_but_not_a_plan() {
    let error = lab().plan(GOOD, &[]).check_keys().unwrap_err();
    assert_eq!(error.line, Some(10));
    assert!(error.message.contains("LURELAB_TEST_UNSET_KEY is not set"));
}

#[test]
fn aliases_cannot_blow_up() {
    let mut yaml = String::from("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
    for level in 1..12 {
        yaml +=
            &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(", "));
    }
    let error = lab().try_plan(&yaml, &[]).unwrap_err();
    assert!(error.message.contains("aliases"), "{error}");
}

#[test]
fn what_is_not_a_study_says_so() {
    for text in ["", "# nothing yet\n", "just words", "- a\n- list"] {
        let error = lab().try_plan(text, &[]).unwrap_err();
        assert!(error.message.contains("not a study"), "{text:?}: {error}");
    }
}
