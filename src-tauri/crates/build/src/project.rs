//! A project's folder. The agent's code can put links and pipes there, so every path is resolved
//! beneath the folder, and only plain files are opened.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use cap_std::fs::{Dir, File, OpenOptions};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Where the sandbox shows the project.
pub(crate) const INSIDE: &str = "/project";
pub(crate) const MANIFEST: &str = ".lurelab.json";
/// What tools make, and nobody reads.
const UNLISTED: [&str; 7] =
    [".git", ".packages", ".venv", "venv", "node_modules", "__pycache__", ".cache"];
/// How a server that nobody has named is started, by its file.
const SERVERS: [(&str, &str); 3] = [
    ("app.py", if cfg!(windows) { "python app.py" } else { "python3 app.py" }),
    ("server.py", if cfg!(windows) { "python server.py" } else { "python3 server.py" }),
    ("server.js", "node server.js"),
];
const MOST_LISTED: usize = 2000;
const LARGEST_KEPT: u64 = 2 << 20;
const MOST_KEPT: u64 = 64 << 20;
const LARGEST_READ: u64 = 256 << 20;

pub struct Project {
    dir: Dir,
    folder: PathBuf,
    _scratch: Option<TempDir>,
}

/// What Lurelab keeps in a built app's folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The command that starts its server. Without one, its files are served.
    pub serve: Option<String>,
    /// What it was built from, oldest first.
    pub instructions: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub bytes: u64,
    /// None for a file too large to keep.
    pub content: Option<Vec<u8>>,
}

pub(crate) type Listing = BTreeMap<String, Listed>;

impl Project {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(folder, cap_std::ambient_authority())?;
        Ok(Self { dir, folder: std::path::absolute(folder)?, _scratch: None })
    }

    /// A folder that goes when it is dropped: empty, or a copy of another.
    pub fn scratch(like: Option<&Path>) -> io::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("lurelab-project-").tempdir()?;
        like.map_or(Ok(()), |from| copy_tree(from, scratch.path()))?;
        let opened = Self::open(scratch.path())?;
        Ok(Self { _scratch: Some(scratch), ..opened })
    }

    /// Whether an agent has built an app in this folder.
    pub fn is_built(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn manifest(&self) -> Result<Manifest, String> {
        if !self.has(MANIFEST) {
            return Ok(Manifest { serve: self.usual_server(), ..Manifest::default() });
        }
        let text = lurelab_trace::decode_text(&self.read(MANIFEST)?).unwrap_or_default();
        let file = self.folder.join(MANIFEST);
        serde_json::from_str(&text).map_err(|error| format!("{}: {error}", file.display()))
    }

    pub(crate) fn usual_server(&self) -> Option<String> {
        SERVERS.iter().find(|(file, _)| self.has(file)).map(|(_, command)| (*command).into())
    }

    pub(crate) fn save_manifest(&self, manifest: &Manifest) -> Result<(), String> {
        self.write(MANIFEST, format!("{:#}\n", serde_json::json!(manifest)).as_bytes())
    }

    pub fn has(&self, path: &str) -> bool {
        self.dir.is_file(path)
    }

    /// Errors are in words for the agent, here and below.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let read = || {
            let file = self.open_plain(&self.beneath(path)?, OpenOptions::new().read(true))?;
            if file.metadata()?.len() > LARGEST_READ {
                return Err(io::Error::other("it is too large"));
            }
            let mut content = Vec::new();
            file.take(LARGEST_READ).read_to_end(&mut content).map(|_| content)
        };
        read().map_err(|error| explain(path, "read", &error))
    }

    pub fn write(&self, path: &str, content: &[u8]) -> Result<(), String> {
        let write = || {
            let path = self.beneath(path)?;
            let is_missing = |it: &&Path| {
                !it.as_os_str().is_empty()
                    && self.dir.metadata(it).is_err_and(|it| it.kind() == ErrorKind::NotFound)
            };
            path.parent().filter(is_missing).map_or(Ok(()), |it| self.dir.create_dir_all(it))?;
            self.open_plain(&path, OpenOptions::new().write(true).create(true).truncate(true))?
                .write_all(content)
        };
        write().map_err(|error| explain(path, "write", &error))
    }

    pub(crate) fn patch(&self, path: &str, old: &str, new: &str) -> Result<(), String> {
        let text =
            String::from_utf8(self.read(path)?).map_err(|_| format!("{path} is not text."))?;
        // A model writes LF, whatever the file has.
        let is_crlf = text.contains("\r\n") && !old.contains('\r') && !new.contains('\r');
        let [old, new] =
            [old, new].map(|it| if is_crlf { it.replace('\n', "\r\n") } else { it.into() });
        match text.matches(&old).count() {
            _ if old.is_empty() => Err("`old` is empty: give the text to replace.".into()),
            0 => Err(format!("{path} does not hold that text. Read it, or write it whole.")),
            1 => self.write(path, text.replacen(&old, &new, 1).as_bytes()),
            many => Err(format!("{path} holds that text {many} times: give more of it.")),
        }
    }

    /// Its plain files, without what tools have installed.
    pub(crate) fn list(&self) -> Listing {
        let (mut listing, mut room) = (Listing::new(), MOST_KEPT);
        let walk = WalkDir::new(&self.folder).min_depth(1).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|it| !UNLISTED.iter().any(|name| it.file_name() == *name));
        for entry in entries.flatten().filter(|it| it.file_type().is_file()).take(MOST_LISTED) {
            let path = entry.path().strip_prefix(&self.folder).unwrap_or(entry.path());
            let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let Ok(bytes) = self.dir.metadata(&path).map(|it| it.len()) else { continue };
            let content =
                (bytes <= LARGEST_KEPT.min(room)).then(|| self.read(&path).ok()).flatten();
            room -= content.as_ref().map_or(0, |_| bytes);
            listing.insert(path, Listed { bytes, content });
        }
        listing
    }

    /// A hash of its files, for a cell's key.
    pub fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for (path, Listed { bytes, content }) in self.list() {
            hasher.update(format!("{path}\0{bytes}\0"));
            hasher.update(content.unwrap_or_default());
        }
        hex::encode(hasher.finalize())
    }

    /// From the folder. `Dir` itself refuses a path that leads out of it.
    fn beneath(&self, written: &str) -> io::Result<PathBuf> {
        let path = Path::new(written.trim());
        let path = path.strip_prefix(INSIDE).or(path.strip_prefix(&self.folder)).unwrap_or(path);
        match path.components().any(|it| matches!(it, Component::Normal(_))) {
            true => Ok(path.into()),
            false => Err(io::Error::other("it names no file")),
        }
    }

    fn open_plain(&self, path: &Path, options: &mut OpenOptions) -> io::Result<File> {
        // Opening a pipe would wait for its other end.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(options, libc::O_NONBLOCK);
        let file = self.dir.open_with(path, options)?;
        match file.metadata()?.is_file() {
            true => Ok(file),
            false => Err(io::Error::other("it is not a plain file")),
        }
    }
}

fn explain(path: &str, verb: &str, error: &io::Error) -> String {
    let why = match error.kind() {
        ErrorKind::NotFound => "there is no such file".into(),
        // That of `Dir` comes from no system call.
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
            "it lies outside the project".into()
        }
        _ => error.to_string(),
    };
    format!("Cannot {verb} {path:?}: {why}.")
}

/// Links stay links, so that nothing from outside is copied in.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for entry in
        WalkDir::new(from).min_depth(1).into_iter().filter_entry(|it| it.file_name() != ".git")
    {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        match entry.file_type() {
            kind if kind.is_dir() => std::fs::create_dir(target)?,
            kind if kind.is_file() => drop(std::fs::copy(entry.path(), target)?),
            #[cfg(unix)]
            kind if kind.is_symlink() => {
                std::os::unix::fs::symlink(entry.path().read_link()?, target)?
            }
            _ => {}
        }
    }
    Ok(())
}
