//! A temporary folder for a user's program to work in.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::guard::Guard;

/// A temporary folder that is removed when this value is dropped, and also if exp is killed.
pub struct ScratchFolder {
    // Fields are dropped in order, so the guard stays alive until the folder is gone.
    folder: TempDir,
    _guard: Guard,
}

impl ScratchFolder {
    /// Creates a folder whose name starts with `prefix`, in the system's temporary directory.
    pub fn new(prefix: &str) -> Result<Self> {
        let folder = TempDir::with_prefix(prefix).context("cannot make a scratch folder; set TMPDIR")?;
        let guard = Guard::for_folder(folder.path())?;
        Ok(Self { folder, _guard: guard })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
