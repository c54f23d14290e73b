use std::fs;

use lurelab_skills::{Kit, Library, Origin, Provenance, Skill, Standing, Test, TestOutcome};
use tempfile::TempDir;

use crate::source;

struct Folder(TempDir, Library);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let library = Library::open(folder.path()).unwrap();
        Self(folder, library)
    }

    fn add(&self, name: &str, body: &str) -> Skill {
        let skill = Skill::parse(&source(name, body)).unwrap();
        self.1.add(&skill, Origin::new(Provenance::Written)).unwrap();
        skill
    }

    fn test(&self, skill: &Skill, outcome: TestOutcome) {
        let uses = self.1.read().unwrap().uses(skill);
        self.1.record_test(skill, Test { outcome, uses, ..Test::default() }).unwrap();
    }

    /// Each as `name@version`.
    fn offered(&self, unverified: bool) -> Vec<String> {
        let kit = Kit::new(&self.1.read().unwrap(), unverified);
        kit.skills.iter().map(|it| format!("{}@{}", it.skill.name, it.version)).collect()
    }
}

#[test]
fn a_replacement_waits_for_its_test_and_a_failure_takes_a_skill_off_offer() {
    let folder = Folder::new();
    let first = folder.add("order", "");
    folder.test(&first, TestOutcome::Inconclusive);
    assert_eq!((folder.offered(false).len(), folder.offered(true).len()), (0, 1));
    folder.test(&first, TestOutcome::Passed);
    let second = folder.add("order", "await page.goBack();");
    assert_eq!([folder.offered(false), folder.offered(true)], [["order@1"], ["order@2"]]);
    folder.test(&second, TestOutcome::Passed);
    assert_eq!(folder.offered(false), ["order@2"]);
    folder.test(&second, TestOutcome::Failed);
    assert_eq!(folder.offered(false), ["order@1"]);

    // The old source brings its tests back with it.
    folder.add("order", "");
    assert_eq!(folder.offered(false), ["order@3"]);
    let alone = folder.add("pay", "");
    folder.test(&alone, TestOutcome::Passed);
    folder.test(&alone, TestOutcome::Failed);
    assert_eq!(folder.offered(true), ["order@3"]);
}

#[test]
fn a_source_that_fails_after_it_came_back_is_not_offered_under_its_old_number() {
    let folder = Folder::new();
    let first = folder.add("order", "");
    folder.test(&first, TestOutcome::Passed);
    folder.add("order", "await page.goBack();");
    folder.add("order", "");
    folder.test(&first, TestOutcome::Failed);
    assert_eq!(folder.offered(true), [""; 0]);
}

#[test]
fn a_caller_is_stale_once_a_skill_that_it_reaches_has_changed() {
    let folder = Folder::new();
    let skills = [
        ("inner", ""),
        ("middle", "await inner(page, tea);"),
        ("outer", "await middle(page, tea);"),
    ];
    skills
        .map(|(name, body)| folder.add(name, body))
        .iter()
        .for_each(|it| folder.test(it, TestOutcome::Passed));
    let before = Kit::new(&folder.1.read().unwrap(), false).digest();
    let changed = folder.add("inner", "await page.goBack();");
    assert_eq!(Kit::new(&folder.1.read().unwrap(), false).digest(), before);
    folder.test(&changed, TestOutcome::Passed);
    let shelf = folder.1.read().unwrap();
    assert_eq!(shelf.standing(shelf.entries["outer"].in_use()), Standing::Stale);
    assert_eq!(folder.offered(false), ["inner@2"]);
}

#[test]
fn files_are_read_as_editors_save_them_and_none_is_lost() {
    let folder = Folder::new();
    let skill = folder.add("order", "");
    folder.test(&skill, TestOutcome::Passed);
    let file = folder.0.path().join("order.js");
    let utf16 = format!("\u{feff}{}", skill.source.replace('\n', "\r\n"));
    fs::write(&file, Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    assert_eq!(folder.1.read().unwrap().entries["order"].versions.len(), 1);

    fs::write(&file, source("order", "// By hand.")).unwrap();
    folder.add("order", "await page.goBack();");
    let versions = folder.1.history("order").unwrap();
    assert_eq!(
        (versions[1].0.origin.how, versions[1].1.source.contains("By hand")),
        (Provenance::Edited, true)
    );

    fs::write(&file, "async function order(page) { half done").unwrap();
    fs::write(folder.0.path().join("copy.js"), &skill.source).unwrap();
    let mistakes =
        Vec::from_iter(folder.1.read().unwrap().mistakes.into_iter().map(|it| it.message));
    assert!(
        mistakes[0].contains("must be named order.js") && mistakes[1].contains("not JavaScript"),
        "{mistakes:?}"
    );
    folder.add("order", "await page.title();");
    let kept = fs::read_dir(folder.0.path().join("history/order")).unwrap();
    assert!(kept.flatten().any(|it| fs::read_to_string(it.path()).unwrap().contains("half done")));
    assert!(folder.1.history("../order").is_err());
}

#[test]
fn a_test_vouches_only_for_the_source_that_it_ran() {
    let folder = Folder::new();
    folder.test(&folder.add("order", "await page.title();"), TestOutcome::Passed);
    let replace_everywhere = |old, new| {
        for file in ["order.js", "history/order/1.js"].map(|it| folder.0.path().join(it)) {
            fs::write(&file, fs::read_to_string(&file).unwrap().replace(old, new)).unwrap();
        }
        folder.offered(false)
    };
    assert_eq!(replace_everywhere("\n", "\r\n"), ["order@1"]);
    assert!(replace_everywhere("title", "goBack").is_empty());

    fs::remove_file(folder.0.path().join("history/order/1.js")).unwrap();
    fs::write(folder.0.path().join("eslint.config.js"), "export default []").unwrap();
    assert!(folder.1.read().unwrap().mistakes.is_empty());
    assert_eq!(folder.offered(true), ["order@1"]);
}
