//! Cases to build: the shipped ones, and files of the user's own.

use std::path::Path;

use include_dir::{Dir, include_dir};
use lurelab_build::Case;
use serde::Serialize;
use specta::Type;
use unicode_normalization::UnicodeNormalization;

use crate::error::unknown;
use crate::yaml::Node;
use crate::{InputError, decode_text, read_text};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../data/cases");
/// In the order in which they were published.
const NAMES: [&str; 5] = ["hello-world", "movable-box", "view-counter", "todo", "tetris"];
const ALL: &str = "all";

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct NamedCase {
    pub name: String,
    pub case: Case,
    pub is_shipped: bool,
}

pub(crate) fn is_shipped(written: &str) -> bool {
    written == ALL || NAMES.contains(&written)
}

pub fn shipped_cases() -> Vec<NamedCase> {
    let read = |name: &str| {
        let file = SHIPPED.get_file(format!("{name}.yaml")).expect("a shipped case has its file");
        let case = parse(&decode_text(file.contents()).expect("a shipped case is text"), name);
        NamedCase {
            name: name.into(),
            case: case.expect("a shipped case is valid"),
            is_shipped: true,
        }
    };
    NAMES.map(read).into()
}

/// `written` is a shipped case's name, `all`, or what `path` is: a case's file, or a folder of them.
pub fn read_cases(written: &str, path: &Path) -> Result<Vec<NamedCase>, InputError> {
    let fail = |message| InputError { file: None, line: None, message };
    if is_shipped(written) {
        return Ok(shipped_cases()
            .into_iter()
            .filter(|it| [ALL, &it.name].contains(&written))
            .collect());
    }
    if written.trim().is_empty() || !path.exists() {
        let is_path = written.contains(['.', '/', '\\']);
        let missing = format!("`{written}` does not exist (looked for {})", path.display());
        return Err(fail(if is_path {
            missing
        } else {
            unknown("case", written, &[&NAMES[..], &[ALL]].concat())
        }));
    }
    let mut files = match path.read_dir() {
        Ok(entries) => {
            entries.flatten().map(|it| it.path()).filter(|it| is_case_file(it)).collect()
        }
        Err(_) => vec![path.to_owned()],
    };
    files.sort();
    if files.is_empty() {
        return Err(fail(format!("`{written}` holds no case: each is a .yaml file")));
    }
    let read = |file: &Path| {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().nfc().collect();
        Ok(NamedCase {
            name,
            case: parse(&read_text(file)?, &file.display().to_string())?,
            is_shipped: false,
        })
    };
    files.iter().map(|it| read(it)).collect()
}

fn is_case_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    !name.starts_with('.') && [".yaml", ".yml"].iter().any(|end| name.ends_with(end))
}

fn parse(text: &str, label: &str) -> Result<Case, InputError> {
    let tree = Node::parse(text, label)?;
    let mut case: Case = tree.read("case")?;
    case.instruction = crate::text::plain_goal(&case.instruction);
    case.validate().map_err(|(at, why)| tree.origin_of(&at).error(why))?;
    Ok(case)
}
