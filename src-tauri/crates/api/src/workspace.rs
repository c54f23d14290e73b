//! The handle through which everything is done.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lurelab_build::Approver;
use lurelab_study::{BuildOptions, RunOptions};
use lurelab_trace::Workspace as Store;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::settings::chromium;
use crate::{Error, Result};

/// A folder of studies and their episodes. Cheap to clone.
///
/// Making the handle touches nothing: the folder is created by the first run.
#[derive(Clone)]
pub struct Workspace(Arc<Shared>);

struct Shared {
    dir: PathBuf,
    store: Mutex<Option<Store>>,
    approver: Mutex<Option<Arc<dyn Approver>>>,
}

impl Workspace {
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Shared {
            dir: dir.into(),
            store: Mutex::new(None),
            approver: Mutex::new(None),
        }))
    }

    /// The folder named by `LURELAB_WORKSPACE`, else one in the user's data directory.
    pub fn locate() -> Result<Self> {
        std::env::var_os("LURELAB_WORKSPACE")
            .filter(|dir| !dir.is_empty())
            .map(PathBuf::from)
            .or_else(|| Some(dirs::data_local_dir()?.join("lurelab").join("workspace")))
            .map(Self::at)
            .ok_or_else(|| {
                Error::bad_input("this account has no data directory: set LURELAB_WORKSPACE")
            })
    }

    /// Names who is asked before an app's command runs with no sandbox.
    pub fn asking(self, approver: Arc<dyn Approver>) -> Self {
        *self.0.approver.lock() = Some(approver);
        self
    }

    pub(crate) fn approver(&self) -> Option<Arc<dyn Approver>> {
        self.0.approver.lock().clone()
    }

    /// With the browser of the settings.
    pub(crate) fn run_options(&self, cancel: CancellationToken) -> Result<RunOptions> {
        let building = BuildOptions { approver: self.approver(), in_place: false };
        Ok(RunOptions { cancel, chromium: chromium()?, building, ..RunOptions::default() })
    }

    pub fn dir(&self) -> &Path {
        &self.0.dir
    }

    /// Whether anything has been stored here yet.
    pub fn exists(&self) -> bool {
        Store::exists(self.dir())
    }

    /// Opens the store, creating it if need be.
    pub(crate) fn store(&self) -> Result<Store> {
        let mut opened = self.0.store.lock();
        if let Some(store) = &*opened {
            return Ok(store.clone());
        }
        self.refuse_file()?;
        Ok(opened.insert(Store::open(self.dir())?).clone())
    }

    pub(crate) fn existing_store(&self) -> Result<Option<Store>> {
        self.refuse_file()?;
        self.exists().then(|| self.store()).transpose()
    }

    /// For looking up what must have been stored already.
    pub(crate) fn store_to_read(&self) -> Result<Store> {
        self.existing_store()?.ok_or_else(|| {
            Error::bad_input(format!(
                "there is no workspace at {}: running a study creates one",
                self.dir().display()
            ))
        })
    }

    fn refuse_file(&self) -> Result<()> {
        match self.dir().ancestors().find(|path| path.is_file()) {
            None => Ok(()),
            Some(file) => Err(Error::bad_input(format!(
                "a workspace is a folder, but {} is a file",
                file.display()
            ))),
        }
    }
}
