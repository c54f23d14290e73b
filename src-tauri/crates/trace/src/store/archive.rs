//! A study in one file: a plain tar of a workspace that holds nothing else, and then its checksum.
//!
//! An archive may be anybody's. It is unpacked beside the workspace and checked whole before any of
//! it is merged.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::merging::{Merged, Origin};
use super::{DATABASE_FILE, FORMAT_VERSION, Workspace, format};
use crate::BlobId;
use crate::error::{Result, StoreError};

/// It comes last, so an archive that was cut short lacks it.
const MANIFEST: &str = "lurelab-archive.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    study: String,
    database_sha256: String,
}

impl Workspace {
    /// Writes the study with these of its ended episodes. The file appears whole, or not at all.
    pub fn export_archive(&self, study: &str, ids: BTreeSet<String>, to: &Path) -> Result<()> {
        let beside = to.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let file = tempfile::Builder::new()
            .suffix(".partial")
            .permissions_of_a_new_file()
            .tempfile_in(beside);
        // Its message would name the temporary file.
        let file = file.map_err(|error| StoreError::file(to)(error.kind().into()))?;
        let mut archive = tar::Builder::new(BufWriter::new(file.as_file()));
        let (scratch, mut packed) = (self.scratch()?, HashSet::new());
        let rows = Self::open(scratch.path())?;
        rows.merge_some(self, study, ids, Origin::Own, |id| {
            if !packed.insert(id.clone()) {
                return Ok(());
            }
            let (path, stored, _) = self.stored_blob(id)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            append(&mut archive, &format!("blobs/{name}"), stored.len() as u64, &stored[..])
                .map_err(StoreError::file(to))
        })?;
        let database = scratch.path().join("packed");
        rows.0.writer.lock().execute("VACUUM INTO ?", [database.to_string_lossy()])?;
        let finish = || {
            append(
                &mut archive,
                DATABASE_FILE,
                database.metadata()?.len(),
                File::open(&database)?,
            )?;
            let manifest = Manifest {
                format: FORMAT_VERSION,
                study: study.into(),
                database_sha256: digest(&database)?,
            };
            let manifest = serde_json::to_vec(&manifest)?;
            append(&mut archive, MANIFEST, manifest.len() as u64, &manifest[..])?;
            archive.into_inner()?.flush()?;
            file.as_file().sync_all()
        };
        finish().and_then(|()| Ok(file.persist(to).map(drop)?)).map_err(StoreError::file(to))
    }

    pub fn import_archive(&self, file: &Path) -> Result<Merged> {
        let refuse = |reason: String| StoreError::BadArchive { path: file.into(), reason };
        let scratch = self.scratch()?;
        let manifest = unpack(file, scratch.path()).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull => StoreError::file(self.folder())(error),
            _ => refuse(error.to_string()),
        })?;
        if manifest.format > FORMAT_VERSION {
            return Err(StoreError::NewerFormat {
                path: file.into(),
                found: manifest.format,
                supported: FORMAT_VERSION,
            });
        }
        let checked = || {
            format::require_own_tables(scratch.path())?;
            let other = Self::open(scratch.path())?;
            other.study(&manifest.study)?;
            Ok::<_, StoreError>((other.check()?.problems.into_iter().next(), other))
        };
        match checked().map_err(|error| refuse(error.to_string()))? {
            (Some(problem), _) => Err(refuse(problem.what)),
            (None, other) => {
                let (study, ids) = (&manifest.study, other.ended_ids(&manifest.study)?);
                self.merge_some(&other, study, ids, Origin::Foreign, |id| {
                    self.copy_blob(&other, id)
                })
            }
        }
    }

    /// On the workspace's own disk, which has to have room for the study anyway.
    fn scratch(&self) -> Result<tempfile::TempDir> {
        tempfile::Builder::new()
            .prefix("scratch-")
            .tempdir_in(self.folder())
            .map_err(StoreError::file(self.folder()))
    }
}

trait UsualPermissions {
    /// A temporary file is its owner's alone, and an archive is for others to read.
    fn permissions_of_a_new_file(&mut self) -> &mut Self;
}

impl UsualPermissions for tempfile::Builder<'_, '_> {
    fn permissions_of_a_new_file(&mut self) -> &mut Self {
        #[cfg(unix)]
        self.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        self
    }
}

fn append(
    archive: &mut tar::Builder<impl Write>,
    name: &str,
    size: u64,
    content: impl Read,
) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    header.set_mode(0o644);
    archive.append_data(&mut header, name, content)
}

fn digest(file: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(file)?, &mut hasher)?;
    Ok(hex::encode(hasher.finalize()))
}

/// Nothing is compressed, so it cannot unpack to more than its own size.
fn unpack(file: &Path, into: &Path) -> io::Result<Manifest> {
    let unreadable = |_| io::Error::other("it is no archive of Lurelab's, or is damaged");
    let mut archive = tar::Archive::new(BufReader::new(File::open(file)?));
    for entry in archive.entries()? {
        let mut entry = entry.map_err(unreadable)?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let place = place_of(&name).filter(|_| entry.header().entry_type().is_file());
        let place = into.join(place.ok_or_else(|| {
            io::Error::other(format!("it holds {name:?}, which no archive of Lurelab's does"))
        })?);
        fs::create_dir_all(place.parent().unwrap_or(into))?;
        io::copy(&mut entry, &mut File::create_new(place)?)?;
    }
    let manifest =
        fs::read(into.join(MANIFEST)).map_err(|_| io::Error::other("its end is missing"))?;
    let manifest: Manifest =
        serde_json::from_slice(&manifest).map_err(|it| unreadable(it.into()))?;
    match digest(&into.join(DATABASE_FILE)).is_ok_and(|it| it == manifest.database_sha256) {
        true => Ok(manifest),
        false => Err(io::Error::other("its database is damaged")),
    }
}

/// An entry's own name is never used as a path.
fn place_of(name: &str) -> Option<PathBuf> {
    let Some(blob) = name.strip_prefix("blobs/") else {
        return [MANIFEST, DATABASE_FILE].into_iter().find(|it| *it == name).map(Into::into);
    };
    let id = BlobId(blob.strip_suffix(".zst").unwrap_or(blob).into());
    id.is_well_formed().then(|| id.path(blob.ends_with(".zst")))
}
