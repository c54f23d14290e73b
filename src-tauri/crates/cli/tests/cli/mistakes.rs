use crate::sandbox::{STUDY, Sandbox, assert_has, expect};

#[test]
fn bad_input_gets_status_2_before_anything_is_created() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.yaml", &STUDY.replace("repeats", "repaets"));
    sandbox.write("check.yaml", &format!("{STUDY}      - page: a b (\n"));
    sandbox.write("role.yaml", &STUDY.replace("role: button", "role: buton"));
    for (line, parts) in [
        ("run typo.yaml", &["typo.yaml:2", "repeats"][..]),
        ("run check.yaml --dry-run", &["check.yaml:17"]),
        ("run role.yaml --dry-run", &["role.yaml:8", "did you mean `button`?"]),
        ("run absent.yaml", &["absent.yaml"]),
        ("run tea.yaml --jobs 0", &["--jobs", "from 1 up"]),
        ("run tea.yaml --shard 2/2", &["--shard"]),
        ("run tea.yaml --set repeats=many", &["repeats"]),
        ("run tea.yaml --workspace tea.yaml", &["is a file"]),
        ("demo -o figure", &["svg, pdf, png, tex, md, html, csv"]),
        ("reprot tea", &["report"]),
        ("report tea", &["no workspace at"]),
        ("episodes tea --json", &["no workspace at"]),
        ("show 12345678", &["no workspace at"]),
        ("figure tea matrix -o m.svg", &["no workspace at"]),
    ] {
        let printed = sandbox.expect(2, line);
        assert_has(&printed.stderr, parts);
        assert_eq!(printed.stdout, "", "{line}");
    }
    assert_has(&sandbox.expect(0, "studies").stderr, &["no workspace at", "lurelab demo"]);
    assert!(!sandbox.path("workspace").exists());
}

#[test]
fn doctor_starts_the_browser() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.expect(0, "doctor").stdout, &["Chrome/", "Ready to run"]);
    assert!(!sandbox.path("workspace").exists());
}

#[test]
fn missing_chromium_says_how_to_get_it() {
    let sandbox = Sandbox::new();
    let without_browser = |status, line| {
        expect(status, sandbox.command(line).env("LURELAB_CHROMIUM", sandbox.path("no-browser")))
    };
    assert_has(&without_browser(1, "run tea.yaml").stderr, &["no-browser", "install"]);
    assert_has(&without_browser(0, "run tea.yaml --dry-run").stderr, &["not parsed", "4 episodes"]);
    assert_has(&without_browser(0, "doctor").stdout, &["PROBLEM", "no-browser", "install"]);
}

#[test]
fn a_page_check_that_is_not_javascript_stops_the_run_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("check.yaml", &format!("{STUDY}      - page: a b (\n"));
    assert_has(
        &sandbox.expect(2, "run check.yaml").stderr,
        &["check.yaml:17", "`a b (` is not JavaScript", "identifier 'b'"],
    );
    sandbox.expect(2, "episodes tea --json");
}
