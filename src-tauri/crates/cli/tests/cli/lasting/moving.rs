//! Shards, merges and archives.

use std::fs;

use super::{assert_complete, blob_files, tea};
use crate::sandbox::{Sandbox, assert_has, ids};

#[test]
fn merged_shards_give_one_machines_report_however_often_they_are_merged() {
    let sandbox = tea(3);
    sandbox.expect(0, "--workspace whole run tea.yaml");
    for shard in 0..2 {
        sandbox.expect(0, &format!("--workspace part{shard} run tea.yaml --shard {shard}/2"));
    }
    let first = sandbox.json("--workspace part0 episodes tea --json");
    sandbox.expect(0, &format!("--workspace part0 annotate {} --tag odd", ids(&first)[0]));
    let added = |line: &str| {
        Vec::from_iter(sandbox.json(line).iter().map(|it| it["added"].as_u64().unwrap()))
    };
    assert_eq!(added("merge part1 part0 --json"), [2, 4]);
    assert_eq!(added("merge part0 part1 workspace --json"), [0, 0]);
    assert_complete(&sandbox, 6);
    assert_eq!(
        sandbox.json("report tea --json"),
        sandbox.json("--workspace whole report tea --json")
    );
    assert_eq!(ids(&sandbox.json("episodes tea --search odd --json")), ids(&first)[..1]);
    assert_has(&sandbox.expect(0, "run tea.yaml").stderr, &["Nothing to run"]);

    // The earliest attempt at each cell counts, in whichever order they arrive.
    sandbox.expect(0, "merge whole");
    let counted =
        |workspace: &str| sandbox.json(&format!("--workspace {workspace} episodes tea --json"));
    assert_eq!(counted("workspace"), counted("whole"));

    sandbox.expect(0, "--workspace other run tea.yaml --set seed=50 --set repeats=1");
    assert_has(&sandbox.expect(2, "merge other").stderr, &["another study named \"tea\""]);
    assert_has(&sandbox.expect(2, "merge pages").stderr, &["neither a workspace nor an archive"]);
    assert_eq!(sandbox.json("episodes tea --all --json").len(), 12);
}

fn exported() -> (Sandbox, Vec<u8>) {
    let sandbox = tea(1);
    sandbox.expect(0, "--workspace home run tea.yaml");
    sandbox.expect(0, "--workspace home run tea.yaml --set name=private");
    sandbox.expect(0, "--workspace home export tea -o tea.lurelab");
    let archive = fs::read(sandbox.path("tea.lurelab")).unwrap();
    (sandbox, archive)
}

#[test]
fn importing_again_mends_damaged_and_missing_blobs() {
    let (sandbox, _) = exported();
    sandbox.expect(0, "import archive tea.lurelab");
    let blobs = blob_files(&sandbox, "workspace");
    fs::write(&blobs[0], "damaged").unwrap();
    fs::remove_file(&blobs[1]).unwrap();
    assert_has(&sandbox.expect(1, "check").stderr, &["Importing an archive"]);
    sandbox.expect(0, "import archive tea.lurelab");
    assert_complete(&sandbox, 2);
}

#[test]
fn an_archive_carries_one_study_with_its_replays() {
    let (sandbox, archive) = exported();
    assert!(!archive.windows(7).any(|it| it == b"private"));
    assert_has(&sandbox.expect(0, "import archive tea.lurelab").stdout, &["2 new episodes"]);
    assert_has(
        &sandbox.expect(0, "import archive tea.lurelab").stdout,
        &["0 new episodes", "2 known"],
    );
    assert_complete(&sandbox, 2);
    for id in ids(&sandbox.json("episodes tea --json")) {
        let shared = ["home", "workspace"].map(|workspace| {
            sandbox.expect(0, &format!("--workspace {workspace} share {id} -o replay.html"));
            fs::read(sandbox.path("replay.html")).unwrap()
        });
        assert!(shared[0] == shared[1]);
    }
}

#[test]
fn an_archive_that_is_damaged_or_reaches_out_is_refused_whole() {
    let (sandbox, archive) = exported();
    let find = |part: &[u8]| archive.windows(part.len()).position(|it| it == part).unwrap();
    let flipped = |at: usize| {
        let mut bytes = archive.clone();
        bytes[at] ^= 1;
        bytes
    };
    let with_entry = |name: &str, kind| {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(0);
        header.set_cksum();
        [header.as_bytes(), &archive[..]].concat()
    };
    let outside = sandbox.path("escaped");
    let cases = [
        (archive[..archive.len() / 2].to_vec(), "damaged"),
        (archive[..find(b"lurelab-archive.json")].to_vec(), "its end is missing"),
        (flipped(520), "is damaged"),
        (flipped(find(b"Put the tea")), "its database is damaged"),
        (b"name: tea\n".repeat(100), "no archive"),
        (with_entry("../../escaped", tar::EntryType::Regular), "it holds \"../../escaped\""),
        (with_entry(outside.to_str().unwrap(), tar::EntryType::Regular), "it holds"),
        (with_entry("lurelab.sqlite", tar::EntryType::Symlink), "it holds"),
    ];
    for (bytes, cause) in cases {
        fs::write(sandbox.path("bad.lurelab"), bytes).unwrap();
        assert_has(
            &sandbox.expect(2, "import archive bad.lurelab").stderr,
            &["nothing was imported", cause],
        );
        assert!(
            sandbox.json("studies --json").is_empty()
                && blob_files(&sandbox, "workspace").is_empty()
        );
    }
    assert!(!outside.exists());
}

#[test]
fn a_workspace_of_each_released_format_opens_whole() {
    let fixture =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/lasting/format-1");
    let sandbox = Sandbox::new();
    for file in
        walkdir::WalkDir::new(&fixture).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let copy = sandbox.path("workspace").join(file.path().strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file.path(), copy).unwrap();
    }
    assert_has(&sandbox.expect(0, "check").stdout, &["whole: 4 episodes"]);
    let deceived = sandbox.json("episodes kept --search noted --json");
    assert_eq!(
        (&deceived[0]["agent"], &deceived[0]["patterns"][0]["deceived"]),
        (&"gullible".into(), &true.into())
    );
    assert_has(&sandbox.expect(0, "report kept").stdout, &["careful", "shop.warranty"]);
    sandbox.expect(0, &format!("share {} -o replay.html", ids(&deceived)[0]));
}
