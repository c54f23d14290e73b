//! Libraries of skills: listing, reading and changing them.

use std::path::Path;

use lurelab_skills::{Fault, Library, Origin, Provenance, Skill, Standing, Version};
use lurelab_study::unknown_name;
use serde::Serialize;
use specta::Type;

use crate::{Error, Result, Workspace};

const KNOWN_LIBRARIES: &str = "libraries";

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LibraryView {
    pub folder: String,
    pub skills: Vec<SkillView>,
    /// One for each file that is no usable skill.
    pub mistakes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SkillView {
    pub name: String,
    /// The number of the version that agents get, and its standing.
    pub in_use: u32,
    pub standing: Standing,
    /// Oldest first.
    pub versions: Vec<VersionView>,
    /// What the static checks say of the newest.
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct VersionView {
    #[serde(flatten)]
    pub version: Version,
    pub standing: Standing,
    pub skill: Skill,
}

pub fn view_library(folder: &Path) -> Result<LibraryView> {
    let library = Library::open(folder)?;
    let shelf = library.read()?;
    let view = |(name, entry): (&String, &lurelab_skills::Entry)| {
        let version = |it: &(Version, Skill)| VersionView {
            version: it.0.clone(),
            standing: shelf.standing(it),
            skill: it.1.clone(),
        };
        SkillView {
            name: name.clone(),
            in_use: entry.in_use().0.number,
            standing: shelf.standing(entry.in_use()),
            versions: entry.versions.iter().map(version).collect(),
            faults: shelf.faults(&entry.newest().1),
        }
    };
    let (skills, mistakes) = (
        shelf.entries.iter().map(view).collect(),
        shelf.mistakes.iter().map(ToString::to_string).collect(),
    );
    Ok(LibraryView { folder: library.folder().display().to_string(), skills, mistakes })
}

impl LibraryView {
    pub fn skill(&self, name: &str) -> Result<&SkillView> {
        let known = || Vec::from_iter(self.skills.iter().map(|it| &it.name));
        self.skills
            .iter()
            .find(|it| it.name == name)
            .ok_or_else(|| Error::bad_input(unknown_name("skill", name, &known())))
    }
}

/// What would keep the source from being saved, or else what the static checks say of it.
pub fn review_skill(folder: &Path, source: &str) -> Result<(Option<Skill>, Vec<Fault>)> {
    let shelf = Library::open(folder)?.read()?;
    Ok(Skill::parse(source).map_or_else(
        |fault| (None, vec![fault]),
        |skill| (Some(skill.clone()), shelf.faults(&skill)),
    ))
}

/// Saves the user's own source as a version. `replacing` is the skill that it is an edit of.
pub fn save_skill(folder: &Path, source: &str, replacing: Option<&str>) -> Result<String> {
    let (library, skill) =
        (Library::open(folder)?, Skill::parse(source).map_err(Error::bad_input)?);
    if replacing != Some(&skill.name) && library.read()?.entries.contains_key(&skill.name) {
        return Err(Error::bad_input(format!("another skill is already named `{}`", skill.name)));
    }
    let earlier = replacing
        .and_then(|name| Some(library.read().ok()?.entries.get(name)?.newest().0.origin.clone()));
    let Origin { how, at, .. } = Origin::new(Provenance::Edited);
    library.add(&skill, Origin { how, at, model: None, ..earlier.unwrap_or_default() })?;
    Ok(skill.name)
}

/// Makes an earlier version the newest again, with its tests. Returns its new number.
pub fn restore_skill(folder: &Path, name: &str, number: u32) -> Result<u32> {
    let library = Library::open(folder)?;
    let versions = library.history(name)?;
    let Some((version, skill)) = versions.iter().find(|(it, _)| it.number == number) else {
        return Err(Error::bad_input(format!("`{name}` has no version {number} on record")));
    };
    Ok(library.add(skill, version.origin.clone())?)
}

pub fn remove_skill(folder: &Path, name: &str) -> Result<()> {
    let view = view_library(folder)?;
    view.skill(name)?;
    let calls_it = |it: &&SkillView| {
        it.versions.iter().any(|version| {
            version.version.number >= it.in_use && version.skill.calls.contains(name)
        })
    };
    match view.skills.iter().find(calls_it) {
        Some(caller) => Err(Error::bad_input(format!(
            "`{}` calls `{name}`: change or remove that first",
            caller.name
        ))),
        None => Ok(Library::open(folder)?.remove(name)?),
    }
}

impl Workspace {
    /// The folders that this workspace has worked on, the latest first.
    pub fn libraries(&self) -> Result<Vec<String>> {
        let stored = self
            .existing_store()?
            .map(|store| store.setting(KNOWN_LIBRARIES))
            .transpose()?
            .flatten();
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    /// Creates the folder if need be, and returns it as it is listed.
    pub fn open_library(&self, folder: &Path) -> Result<Library> {
        let library = Library::open_or_create(folder)?;
        let folder = library.folder().display().to_string();
        let others = self.libraries()?.into_iter().filter(|it| *it != folder);
        self.list_libraries(&Vec::from_iter([folder.clone()].into_iter().chain(others)))?;
        Ok(library)
    }

    /// Takes it off the list. Its files stay.
    pub fn forget_library(&self, folder: &str) -> Result<()> {
        self.list_libraries(&Vec::from_iter(
            self.libraries()?.into_iter().filter(|it| it != folder),
        ))
    }

    fn list_libraries(&self, folders: &[String]) -> Result<()> {
        Ok(self
            .store()?
            .set_setting(KNOWN_LIBRARIES, Some(&serde_json::json!(folders).to_string()))?)
    }
}
