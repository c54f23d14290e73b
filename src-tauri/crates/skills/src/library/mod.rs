//! A library: a folder of readable files.
//!
//! `NAME.js` is a skill's newest version, and a user may edit it. `history/NAME/` holds each
//! version's source and their `record.json`. Reading changes nothing.

mod record;
mod shelf;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use lurelab_trace::{decode_text, open_lock, write_text};
pub use record::{Origin, Provenance, Test, TestOutcome, Version};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
pub use shelf::{Entry, Shelf, Standing};

use crate::{PythonLibrary, Skill};

const FORMAT: u32 = 1;
const HISTORY: &str = "history";
const NOTES: &str = "notes.md";
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Debug, Clone)]
pub struct Library {
    folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", file.display())]
pub struct LibraryError {
    pub file: PathBuf,
    pub message: String,
}

type Result<T> = std::result::Result<T, LibraryError>;

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    versions: Vec<Version>,
}

impl LibraryError {
    pub(crate) fn new(file: &Path, message: impl ToString) -> Self {
        Self { file: file.into(), message: message.to_string() }
    }
}

impl Library {
    pub fn open(folder: &Path) -> Result<Self> {
        // On Windows a canonical path is verbatim, and unfit to show.
        let why = match if cfg!(windows) {
            std::path::absolute(folder)
        } else {
            folder.canonicalize()
        } {
            Ok(folder) if folder.is_dir() => return Ok(Self { folder }),
            _ if PythonLibrary::is_at(folder) => {
                "this is a SkillWeaver library, in Python: make skills of it with `lurelab skills port`"
            }
            _ if folder.exists() => "a library of skills is a folder, and this is a file",
            _ => "there is no such library of skills",
        };
        Err(LibraryError::new(folder, why))
    }

    pub fn open_or_create(folder: &Path) -> Result<Self> {
        if !folder.exists() && !PythonLibrary::is_at(folder) {
            fs::create_dir_all(folder).map_err(|error| LibraryError::new(folder, error))?;
        }
        Self::open(folder)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn read(&self) -> Result<Shelf> {
        let files =
            self.folder.read_dir().map_err(|error| LibraryError::new(&self.folder, error))?;
        let mut names = Vec::from_iter(files.flatten().filter_map(|file| {
            let name = file.file_name().into_string().ok()?;
            name.strip_suffix(".js").filter(|it| !it.contains('.')).map(str::to_owned)
        }));
        names.sort();
        let mut shelf = Shelf {
            notes: read_text(&self.folder.join(NOTES))?.unwrap_or_default(),
            ..Shelf::default()
        };
        for name in names {
            match self.entry(&name) {
                Ok(entry) => drop(shelf.entries.insert(name, entry)),
                Err(mistake) => shelf.mistakes.push(mistake),
            }
        }
        Ok(shelf)
    }

    /// Adds a version, and returns its number. The same source as the newest adds none.
    pub fn add(&self, skill: &Skill, origin: Origin) -> Result<u32> {
        let _lock = self.lock()?;
        let name = &skill.name;
        let is_namesake = |it: &&str| *it != name && it.eq_ignore_ascii_case(name);
        if let Some(other) = self.read()?.names().into_iter().find(is_namesake) {
            let why =
                format!("some disks cannot tell `{name}` from `{other}`: choose another name");
            return Err(LibraryError::new(&self.folder, why));
        }
        let mut versions = match self.entry(name) {
            Ok(entry) => entry.versions,
            Err(_) => {
                let versions = self.history(name)?;
                self.set_aside(name)?;
                versions
            }
        };
        if versions.last().is_none_or(|(_, newest)| newest.source != skill.source) {
            versions.push((next_version(&versions, skill, origin), skill.clone()));
        }
        self.store(name, &versions)?;
        write(&self.file(name), &skill.source)?;
        Ok(versions.last().map_or(1, |(version, _)| version.number))
    }

    /// `skill` is the source that was tested, which the user may have replaced meanwhile.
    pub fn record_test(&self, skill: &Skill, test: Test) -> Result<()> {
        let _lock = self.lock()?;
        let mut versions =
            self.entry(&skill.name).map(|it| it.versions).or_else(|_| self.history(&skill.name))?;
        let changed =
            || LibraryError::new(&self.file(&skill.name), "it was changed during its test");
        let (version, _) =
            versions.iter_mut().rfind(|(_, it)| it.source == skill.source).ok_or_else(changed)?;
        version.tests.push(Test { digest: digest(skill), ..test });
        self.store(&skill.name, &versions)
    }

    /// Its history stays, so that a version can be brought back.
    pub fn remove(&self, name: &str) -> Result<()> {
        let _lock = self.lock()?;
        let entry = self.entry(name)?;
        if entry.is_pending {
            self.store(name, &entry.versions)?;
        }
        fs::remove_file(self.file(name)).map_err(|error| LibraryError::new(&self.file(name), error))
    }

    /// The versions on record, even those of a skill that was removed.
    pub fn history(&self, name: &str) -> Result<Vec<(Version, Skill)>> {
        crate::skill::check_name(name).map_err(|why| LibraryError::new(&self.file(name), why))?;
        let file = self.past(name).join("record.json");
        let Some(text) = read_text(&file)? else { return Ok(Vec::new()) };
        let record: Record =
            serde_json::from_str(&text).map_err(|it| LibraryError::new(&file, it))?;
        if record.format > FORMAT {
            return Err(LibraryError::new(&file, "a newer Lurelab wrote this: upgrade to read it"));
        }
        let with_source = |version: Version| {
            let file = self.past(name).join(format!("{}.js", version.number));
            let skill = file.exists().then(|| read_skill(&file, name))?;
            Some(skill.map(|skill| (Version { digest: digest(&skill), ..version }, skill)))
        };
        // A version whose source was deleted is forgotten.
        record.versions.into_iter().filter_map(with_source).collect()
    }

    /// Brings in the other's skills with their history, but for those whose names this one has used.
    pub fn copy_from(&self, other: &Self) -> Result<()> {
        let (_lock, shelf) = (self.lock()?, other.read()?);
        let is_unused = |name: &str| !self.file(name).exists() && !self.past(name).exists();
        for (name, entry) in shelf.entries.iter().filter(|(name, _)| is_unused(name)) {
            self.store(name, &entry.versions)?;
            write(&self.file(name), &entry.newest().1.source)?;
        }
        self.add_notes(&shelf.notes)
    }

    /// Notes that the library has already are kept.
    pub fn add_notes(&self, notes: &str) -> Result<()> {
        let file = self.folder.join(NOTES);
        let had = read_text(&file)?.unwrap_or_default();
        if had.contains(notes.trim()) {
            Ok(())
        } else {
            write(&file, format!("{had}\n{}\n", notes.trim()).trim_start())
        }
    }

    fn entry(&self, name: &str) -> Result<Entry> {
        let skill = read_skill(&self.file(name), name)?;
        let mut versions = self.history(name)?;
        let is_pending =
            versions.last().is_none_or(|(_, newest)| newest.source.trim() != skill.source.trim());
        if is_pending {
            versions.push((next_version(&versions, &skill, Origin::default()), skill));
        }
        Ok(Entry { versions, is_pending })
    }

    /// Keeps a file that is no skill, such as a half-done edit, from being written over.
    fn set_aside(&self, name: &str) -> Result<()> {
        let Some(text) = read_text(&self.file(name))? else { return Ok(()) };
        write(
            &self.past(name).join(format!("unreadable-{:.0}.txt", lurelab_trace::now_ms())),
            &text,
        )
    }

    /// The sources go first, so that the record never names one that is missing.
    fn store(&self, name: &str, versions: &[(Version, Skill)]) -> Result<()> {
        for (version, skill) in versions {
            let file = self.past(name).join(format!("{}.js", version.number));
            if read_text(&file)?.as_ref() != Some(&skill.source) {
                write(&file, &skill.source)?;
            }
        }
        let versions = versions.iter().map(|(version, _)| version.clone()).collect();
        let record = serde_json::json!(Record { format: FORMAT, versions });
        write(&self.past(name).join("record.json"), &format!("{record:#}\n"))
    }

    /// Several learners and the window may share a library. The system frees it however they end.
    fn lock(&self) -> Result<File> {
        let (lock, ignore) =
            (self.folder.join(HISTORY).join(".lock"), self.folder.join(HISTORY).join(".gitignore"));
        if !ignore.exists() {
            write(&ignore, ".lock\n")?;
        }
        open_lock(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|it| LibraryError::new(&lock, it))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.js"))
    }

    fn past(&self, name: &str) -> PathBuf {
        self.folder.join(HISTORY).join(name)
    }
}

/// An old source that comes back brings its tests along. Any other starts with none, and has seen
/// all that the one before had.
fn next_version(versions: &[(Version, Skill)], skill: &Skill, mut origin: Origin) -> Version {
    let number = versions.last().map_or(0, |(version, _)| version.number) + 1;
    if let Some((twin, _)) =
        versions.iter().rfind(|(_, it)| it.source.trim() == skill.source.trim())
    {
        return Version { number, ..twin.clone() };
    }
    if let Some((Version { origin: earlier, .. }, _)) = versions.last() {
        origin.see(earlier.seen.clone());
        origin.site = origin.site.or(earlier.site.clone());
        origin.login = origin.login.or(earlier.login.clone());
        if origin.episode.is_none() {
            let Origin { episode, condition, seed, deceived, .. } = earlier.clone();
            origin = Origin { episode, condition, seed, deceived, ..origin };
        }
    }
    origin.see(skill.examples.iter().flat_map(record::texts_of));
    Version { number, origin, tests: Vec::new(), digest: digest(skill) }
}

fn digest(skill: &Skill) -> Option<String> {
    Some(hex::encode(&Sha256::digest(skill.source.trim().replace('\r', ""))[..8]))
}

fn read_skill(file: &Path, name: &str) -> Result<Skill> {
    let source = read_text(file)?.ok_or_else(|| LibraryError::new(file, "no such file"))?;
    let skill = Skill::parse(&source).map_err(|fault| LibraryError::new(file, fault))?;
    if skill.name != name {
        return Err(LibraryError::new(
            file,
            format!("it holds `{0}`, so it must be named {0}.js", skill.name),
        ));
    }
    Ok(skill)
}

/// None when there is no such file.
pub(crate) fn read_text(file: &Path) -> Result<Option<String>> {
    if file.metadata().is_ok_and(|it| it.len() > LARGEST_FILE) {
        return Err(LibraryError::new(
            file,
            format!("the file is larger than {} MB", LARGEST_FILE >> 20),
        ));
    }
    match fs::read(file) {
        Ok(bytes) => decode_text(&bytes)
            .map(Some)
            .ok_or_else(|| LibraryError::new(file, "this is not plain text")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(LibraryError::new(file, format!("cannot be read: {error}"))),
    }
}

fn write(file: &Path, text: &str) -> Result<()> {
    let written =
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write_text(file, text));
    written.map_err(|error| LibraryError::new(file, format!("cannot be written: {error}")))
}
