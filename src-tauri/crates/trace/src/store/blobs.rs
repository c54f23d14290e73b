//! Files named by the SHA-256 of their content, so that each is stored once.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Workspace;
use super::columns::{compress, inflate};
use crate::BlobId;
use crate::error::{Result, StoreError};

/// How JPEG, PNG, GIF, WebP, WOFF, WOFF2, ZIP and gzip files begin.
const ALREADY_COMPRESSED: [&[u8]; 8] =
    [b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"RIFF", b"wOFF", b"wOF2", b"PK\x03\x04", b"\x1f\x8b"];

impl Workspace {
    pub fn put_blob(&self, bytes: &[u8]) -> Result<BlobId> {
        self.put_masked_blob(&self.mask().hide_bytes(bytes))
    }

    pub(super) fn put_masked_blob(&self, bytes: &[u8]) -> Result<BlobId> {
        let id = BlobId(sha256(bytes));
        let as_it_is = ALREADY_COMPRESSED.iter().any(|magic| bytes.starts_with(magic));
        let path = self.blob_path(&id, !as_it_is);
        // A power cut can leave an empty file under the final name.
        if fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
            return Ok(id);
        }
        let written = match as_it_is {
            true => write_atomically(&path, bytes),
            false => compress(bytes).and_then(|packed| write_atomically(&path, &packed)),
        };
        written.map_err(StoreError::file(&path))?;
        Ok(id)
    }

    pub fn blob(&self, id: &BlobId) -> Result<Vec<u8>> {
        Ok(self.stored_blob(id)?.2)
    }

    /// Its file, what that holds, and the content, which is known to be intact.
    pub(super) fn stored_blob(&self, id: &BlobId) -> Result<(PathBuf, Vec<u8>, Vec<u8>)> {
        // Ids come back from the window, and become part of a path.
        if !id.is_well_formed() {
            return Err(StoreError::NoBlob(id.0.clone()));
        }
        for compressed in [true, false] {
            let path = self.blob_path(id, compressed);
            let stored = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.map_err(StoreError::file(&path))?,
            };
            let bytes = if compressed { inflate(&stored).ok() } else { Some(stored.clone()) };
            let intact = bytes.filter(|bytes| sha256(bytes) == id.0);
            return Ok((
                path,
                stored,
                intact.ok_or_else(|| StoreError::DamagedBlob(id.0.clone()))?,
            ));
        }
        Err(StoreError::NoBlob(id.0.clone()))
    }

    /// One that is damaged here is replaced.
    pub(super) fn copy_blob(&self, from: &Self, id: &BlobId) -> Result<()> {
        if self.blob(id).is_ok() {
            return Ok(());
        }
        let (theirs, stored, _) = from.stored_blob(id)?;
        let path = self.blob_path(id, theirs.extension().is_some());
        write_atomically(&path, &stored).map_err(StoreError::file(&path))
    }

    fn blob_path(&self, id: &BlobId, compressed: bool) -> PathBuf {
        self.folder().join(id.path(compressed))
    }
}

impl BlobId {
    pub(super) fn is_well_formed(&self) -> bool {
        self.0.len() == 64 && self.0.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// From its workspace's folder.
    pub(super) fn path(&self, compressed: bool) -> PathBuf {
        let path = Path::new("blobs").join(&self.0[..2]).join(&self.0);
        if compressed { path.with_extension("zst") } else { path }
    }
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let partial = path.with_extension(format!("{}.partial", uuid::Uuid::new_v4().simple()));
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).inspect_err(|_| {
        let _ = fs::remove_file(&partial);
    })
}
