//! What the command writes for editors, shells and `man`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn the_schema_is_json() {
    let schema: Value = serde_json::from_str(&Sandbox::new().expect(0, "schema").stdout).unwrap();
    assert_eq!(schema["required"], json!(["name", "agents", "tasks"]));
}

#[cfg(unix)]
#[test]
fn bash_completes_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("complete.sh", &sandbox.expect(0, "completions bash").stdout);
    let script = ". ./complete.sh; COMP_WORDS=(lurelab run --dry); COMP_CWORD=2; \
                  _lurelab lurelab --dry run; echo $COMPREPLY";
    let mut bash = std::process::Command::new("bash");
    bash.args(["-c", script]).current_dir(sandbox.path(""));
    assert_eq!(crate::sandbox::expect(0, &mut bash).stdout, "--dry-run\n");
}

#[test]
fn each_subcommand_has_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, "manual -o man");
    let page =
        |name: &str| std::fs::read_to_string(sandbox.path(&format!("man/{name}.1"))).unwrap();
    assert_has(&page("lurelab"), &[r"lurelab\-run(1)", "LURELAB_WORKSPACE"]);
    assert_has(&page("lurelab-run"), &[r"\-\-shard"]);
    assert_has(&page("lurelab-skills-test"), &["SYNOPSIS"]);
}
