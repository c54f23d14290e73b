//! Checking and tidying a workspace, and moving studies between workspaces.

use std::path::{Path, PathBuf};

use lurelab_trace::{Checkup, Freed, Merged, Workspace as Store};

use crate::{Error, Result, Workspace};

impl Workspace {
    pub fn check(&self) -> Result<Checkup> {
        Ok(self.store_to_read()?.check()?)
    }

    pub fn free_blobs(&self, dry_run: bool) -> Result<Freed> {
        Ok(self.store_to_read()?.free_blobs(dry_run)?)
    }

    /// Returns how many episodes the archive holds.
    pub fn export_study(&self, study: &str, file: &Path) -> Result<u32> {
        let (name, store) = (self.study_record(study)?.name, self.store()?);
        if file.is_dir()
            || file.parent().is_some_and(|it| !it.as_os_str().is_empty() && !it.is_dir())
        {
            return Err(Error::bad_input(format!(
                "{} cannot be written: give a file in a folder that exists",
                file.display()
            )));
        }
        let ids = store.ended_ids(&name)?;
        let count = ids.len() as u32;
        store.export_archive(&name, ids, file)?;
        Ok(count)
    }

    /// Each source is a workspace's folder, or an archive. `on_merged` hears of each study as it is done.
    pub fn merge(
        &self,
        sources: &[PathBuf],
        mut on_merged: impl FnMut(&Path, Merged),
    ) -> Result<()> {
        if let Some(missing) = sources.iter().find(|it| !it.is_file() && !Store::exists(it)) {
            let cause = missing.read_dir().err().map(|it| format!(": {}", it.kind()));
            return Err(Error::bad_input(format!(
                "{} is neither a workspace nor an archive{}",
                missing.display(),
                cause.unwrap_or_default()
            )));
        }
        let store = self.store()?;
        for source in sources {
            if source.is_file() {
                on_merged(source, store.import_archive(source)?);
                continue;
            }
            if source.canonicalize().ok() == store.folder().canonicalize().ok() {
                continue;
            }
            let other = Store::open(source)?;
            // The oldest first, so that the lists keep their order.
            let studies = Vec::from_iter(other.studies()?.into_iter().rev().map(|it| it.name));
            studies.iter().try_for_each(|study| store.check_merge(&other, study))?;
            for study in &studies {
                on_merged(source, store.merge(&other, study)?);
            }
        }
        Ok(())
    }
}
