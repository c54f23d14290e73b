//! Seeded mutation of every kind of file that the project parses by itself. Each reader must give a
//! result or an error, and never panic. `npm run test:fuzz` goes on for longer, from other seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use lurelab_api::explore::{Brief, Output, restore};
use lurelab_api::secrets::{Keys, Login};
use lurelab_api::skills::{PythonLibrary, Skill};
use lurelab_api::study::{AgentSpec, StudyFile, import_abxlab};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TOKENS: &[&str] = &[
    "\n", "\r", "\t", " ", "  ", "\"", "'", "\\", ",", ";", ":", ": ", "- ", ".", "=", "#", "|",
    "/", "{", "}", "[", "]", "(", ")", "{}", "[]", "{{", "}}", "${", "$", "%", "&a ", "*a", "*/",
    "@", "<", "?", "_", "null", "~", "é", "e\u{301}", "茶", "🍵", "İ", "٣", "\u{a0}", "\u{feff}",
    "\u{2028}",
];
const NUMBERS: &[&str] = &[
    "0",
    "-1",
    "0.5",
    "1e308",
    "1e19",
    "4294967295",
    "4294967296",
    "18446744073709551616",
    ".nan",
];

fn mutate(text: &str, random: &mut ChaCha8Rng) -> String {
    let mut text = Vec::from_iter(text.chars());
    for _ in 0..random.random_range(1..=3) {
        let at = random.random_range(0..=text.len());
        let end = text.len().min(at + random.random_range(1..24));
        let run_of = |from: usize, is_part: fn(&char) -> bool| {
            let start = from + text[from..].iter().take_while(|it| !is_part(it)).count();
            start..start + text[start..].iter().take_while(|it| is_part(it)).count()
        };
        let mut one_of = |words: &[&str]| Vec::from_iter(words.choose(random).unwrap().chars());
        let (token, number) = (one_of(TOKENS), one_of(NUMBERS));
        let (place, new) = match random.random_range(0..12) {
            0..3 => (at..at, token),
            3..5 => (run_of(at, char::is_ascii_alphanumeric), token),
            5..8 => (run_of(at, char::is_ascii_digit), number),
            8 => (run_of(at, |it| *it != '\n'), Vec::new()),
            9 => (at..end, Vec::new()),
            10 => (at..text.len(), Vec::new()),
            _ => {
                let to = random.random_range(0..=text.len());
                (to..to, text[at..end].to_vec())
            }
        };
        text.splice(place, new);
    }
    String::from_iter(text)
}

/// `read` is given the path of each mutant of `fuzz/NAME`, beside the other samples, and says whether it took it.
fn fuzz(name: &str, read: impl Fn(&Path) -> bool) {
    let setting = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let (rounds, seed) = (setting("FUZZ_ROUNDS").unwrap_or(200), setting("FUZZ_SEED").unwrap_or(1));
    let folder = tempfile::tempdir().unwrap();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/api/fuzz");
    for sample in samples.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(sample.path(), folder.path().join(sample.file_name())).unwrap();
    }
    let path = folder.path().join(name);
    let sample = std::fs::read_to_string(&path).unwrap();
    assert!(read(&path), "the sample {name} itself is refused");

    let (mut random, mut taken) = (ChaCha8Rng::seed_from_u64(seed), 0);
    for round in 0..rounds {
        let mutant = mutate(&sample, &mut random);
        std::fs::write(&path, &mutant).unwrap();
        match catch_unwind(AssertUnwindSafe(|| read(&path))) {
            Ok(is_taken) => taken += u64::from(is_taken),
            Err(_) => panic!("round {round} of FUZZ_SEED={seed}, on:\n{mutant}"),
        }
    }
    assert!(0 < taken && taken < rounds, "{taken} of {rounds} were taken, which tests too little");
}

fn text(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn plans(beside: &Path, keys: &str) -> bool {
    let study = format!("{{name: s, agents: [idle], {keys}}}");
    StudyFile::parse(&study, "s", beside.parent().unwrap(), &[]).unwrap().plan().is_ok()
}

#[test]
fn studies() {
    fuzz("study.yaml", |path| {
        let Ok(file) = StudyFile::open(path, &[]) else { return false };
        let is_planned = file.plan().is_ok();
        if is_planned {
            let saved = StudyFile::parse(&file.study.to_yaml(), "saved", &file.dir, &[]);
            assert_eq!(saved.unwrap().study, file.study, "saving changed it");
        }
        is_planned
    });
}

#[test]
fn overrides() {
    fuzz("overrides.txt", |path| {
        let sets = Vec::from_iter(text(path).lines().map(String::from));
        StudyFile::open_sweep(&path.with_file_name("study.yaml"), &sets).is_ok()
    });
}

#[test]
fn agents() {
    fuzz("agent.yaml", |path| {
        AgentSpec::parse(&text(path), "a").is_ok_and(|it| it.check(path.parent().unwrap()).is_ok())
    });
}

#[test]
fn saved_edits() {
    let keys = "tasks: [arena: shop/cart], conditions: [{name: c, edits: edit.yaml}]";
    fuzz("edit.yaml", |path| plans(path, keys));
}

#[test]
fn prompt_files() {
    fuzz("prompts.txt", |path| plans(path, "tasks: [prompts: prompts.txt]"));
}

#[test]
fn tables() {
    let keys = "tasks: [choice: {products: products.csv, nudges: nudges.csv, pairs: 1}]";
    for name in ["products.csv", "nudges.csv"] {
        fuzz(name, |path| plans(path, keys));
    }
}

#[test]
fn webarena_tasks() {
    let keys =
        "tasks: [webarena: webarena.json], pools: [{site: shopping, hosts: 'http://127.0.0.1:9'}]";
    fuzz("webarena.json", |path| plans(path, keys));
}

#[test]
fn abxlab_files() {
    fuzz("abxlab.yaml", |path| import_abxlab(path, "s", &[]).is_ok());
}

#[test]
fn env_files() {
    fuzz(".env", |path| {
        let keys = Keys::beside(path.parent().unwrap());
        keys.setting("FUZZED_SETTING").is_ok_and(|it| it.is_some())
    });
}

#[test]
fn logins() {
    fuzz("login.json", |path| Login::read(path).is_ok());
}

#[test]
fn skills() {
    fuzz("skill.txt", |path| Skill::parse(&text(path)).is_ok());
    fuzz("skillweaver.txt", |path| {
        PythonLibrary::read(path).is_ok_and(|it| it.functions.len() == 2)
    });
}

#[test]
fn maps() {
    fuzz("map.json", |path| {
        let brief = Brief { site: "http://127.0.0.1:9/".into(), ..Brief::default() };
        let map = restore(&text(path), "map", brief);
        map.is_ok_and(|it| [Output::Dot, Output::Json].iter().all(|to| !it.write(*to).is_empty()))
    });
}
