//! The edits that have a name outside any study: the shipped ones, and the user's own.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde_json::Value;
use specta::Type;

use super::{EditEntry, Resolver, SavedEdit};
use crate::error::unknown;
use crate::library::{mistake, remove, save_named, user_folder, yaml_files};
use crate::{InputError, Study, StudyFile, decode_text};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../data/edits");

/// A folder with a YAML file for each of the user's edits.
#[derive(Debug, Clone)]
pub struct EditLibrary {
    /// None when the account has no folder for settings.
    dir: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ListedEdit {
    pub edit: SavedEdit,
    /// None for one that is shipped.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct EditList {
    /// The user's own, then the shipped ones.
    pub edits: Vec<ListedEdit>,
    /// One for each file that cannot be used.
    pub mistakes: Vec<String>,
}

impl EditLibrary {
    /// The folder named by `LURELAB_EDITS`, else one in the user's configuration directory.
    pub fn of_user() -> Self {
        Self { dir: user_folder("LURELAB_EDITS", "edits") }
    }

    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: Some(dir.into()) }
    }

    pub fn list(&self) -> EditList {
        let (shipped, mut list) = (shipped(), EditList::default());
        for path in yaml_files(self.dir.as_deref()) {
            let file = path.display().to_string();
            match SavedEdit::open(&path) {
                Ok(edit)
                    if shipped.iter().chain(&list.edits).any(|it| it.edit.name == edit.name) =>
                {
                    list.mistakes.push(format!("{file}: {}", taken(&edit.name)));
                }
                Ok(edit) => list.edits.push(ListedEdit { edit, file: Some(file) }),
                Err(mistake) => list.mistakes.push(mistake.to_string()),
            }
        }
        list.edits.extend(shipped);
        list
    }

    pub fn find(&self, name: &str) -> Result<SavedEdit, InputError> {
        let mut edits = self.list().edits;
        if let Some(at) = edits.iter().position(|it| it.edit.name == name.trim()) {
            return Ok(edits.swap_remove(at).edit);
        }
        let files = yaml_files(self.dir.as_deref());
        if let Some(broken) = files.iter().find(|it| it.file_stem() == Some(name.as_ref())) {
            SavedEdit::open(broken)?;
        }
        Err(mistake(unknown(
            "saved edit",
            name,
            &Vec::from_iter(edits.iter().map(|it| &it.edit.name)),
        )))
    }

    /// Saves a new edit, or one in the place of the user's edit named `replacing`.
    pub fn save(
        &self,
        edit: &SavedEdit,
        replacing: Option<&str>,
    ) -> Result<ListedEdit, InputError> {
        let no_folder = "this account has no directory for settings: set LURELAB_EDITS";
        let dir = self.dir.as_ref().ok_or_else(|| mistake(no_folder.into()))?;
        let edit = SavedEdit { name: edit.name.trim().into(), ..edit.clone() };
        if edit.name.is_empty() || edit.name.contains(char::is_control) {
            return Err(mistake("a saved edit needs a name of one line".into()));
        }
        edit.check()?;
        let listed = self.list().edits;
        let old = listed.iter().find(|it| Some(&*it.edit.name) == replacing && it.file.is_some());
        if listed.iter().any(|it| it.edit.name == edit.name && Some(it) != old) {
            return Err(mistake(taken(&edit.name)));
        }
        let old = old.and_then(|old| Some((&*old.edit.name, old.file.as_deref()?)));
        let path = save_named(dir, &edit.name, &edit.to_yaml(), old)?;
        Ok(ListedEdit { edit, file: Some(path.display().to_string()) })
    }

    pub fn delete(&self, name: &str) -> Result<(), InputError> {
        let own = self.list().edits.into_iter().find(|it| it.edit.name == name);
        match own.and_then(|own| own.file) {
            Some(file) => remove(file.as_ref()),
            None => Err(mistake(format!("you have no saved edit named `{name}`"))),
        }
    }
}

impl SavedEdit {
    /// A parameter that has no default is given its own name.
    pub(super) fn sample_use(&self) -> EditEntry {
        let required = self.params.iter().filter(|(_, default)| default.is_null());
        let args = required.map(|(name, _)| (name.clone(), Value::from(&**name))).collect();
        EditEntry { saved: Some(self.name.clone()), args, ..EditEntry::default() }
    }

    /// Finds what using it would find wrong with it, in either arm.
    pub fn check(&self) -> Result<(), InputError> {
        let file = StudyFile::new(Study::new(""), ".");
        let dark = self.sample_use();
        let twin = EditEntry { arm: Some(lurelab_trace::Arm::Neutral), ..dark.clone() };
        if !self.neutral.is_empty() && self.deceived.is_empty() {
            return Err(mistake("a neutral twin goes with a `deceived` check".into()));
        }
        let mut resolver = Resolver::new(&file).with_draft(self);
        let mut arms = [dark].into_iter().chain((!self.neutral.is_empty()).then_some(twin));
        arms.try_for_each(|arm| resolver.resolve("edits", &[arm]).map(drop))
    }
}

/// ABxLab's come last, since only an imported study has a use for them.
fn shipped() -> Vec<ListedEdit> {
    let read = |file: &include_dir::File| {
        let text = decode_text(file.contents()).expect("a shipped edit is text");
        let edit = SavedEdit::parse(&text, &file.path().to_string_lossy());
        ListedEdit { edit: edit.expect("a shipped edit is valid"), file: None }
    };
    let mut edits = Vec::from_iter(SHIPPED.files().map(read));
    edits.sort_by_key(|it| (it.edit.name.starts_with("abxlab"), it.edit.name.clone()));
    edits
}

fn taken(name: &str) -> String {
    format!("another edit is already named `{name}`: choose another name")
}
