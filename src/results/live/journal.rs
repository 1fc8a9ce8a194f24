//! A journal is the file to which one writer appends a line for each finished trial.
//!
//! No journal is ever opened for writing twice, so a line that a crash cut short is never continued.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError, RwLock};

use anyhow::{Context, Result};

use crate::results::atomic::sync_folder;
use crate::results::{Folder, Record};

/// A writer's own journal. It stays locked for as long as the writer lives, which is how others on the
/// same host can tell at once that a writer has died.
pub struct Journal {
    path: PathBuf,
    /// `None` once it is closed.
    file: RwLock<Option<File>>,
    appending: Mutex<()>,
}

impl Journal {
    pub(super) fn path_of(folder: &Folder, writer: &str) -> PathBuf {
        folder.live().join(format!("{writer}.{}", Folder::JOURNAL))
    }

    pub fn create(folder: &Folder, writer: &str) -> Result<Self> {
        let path = Self::path_of(folder, writer);
        let file = fs::create_dir_all(folder.live())
            .and_then(|()| File::create_new(&path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        // Where the file system has no locks, the heartbeat does the job alone.
        _ = file.try_lock();
        [&folder.live(), folder.root()].into_iter().for_each(sync_folder);
        Ok(Self { path, file: RwLock::new(Some(file)), appending: Mutex::new(()) })
    }

    /// Once this returns, the records outlive the process.
    pub fn append(&self, records: &[Record]) -> Result<()> {
        let mut lines = String::new();
        for record in records {
            record.write_line(&mut lines);
        }
        let _turn = self.appending.lock().unwrap_or_else(PoisonError::into_inner);
        self.with_file(|mut file| file.write_all(lines.as_bytes()))
    }

    /// Once this returns, they outlive a power cut too.
    pub fn sync(&self) -> Result<()> {
        self.with_file(File::sync_data)
    }

    /// On NFS, a file that is removed while it is open leaves a hidden one behind.
    pub fn close(&self) {
        *self.file.write().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn with_file(&self, work: impl FnOnce(&File) -> io::Result<()>) -> Result<()> {
        let file = self.file.read().unwrap_or_else(PoisonError::into_inner);
        let done = file.as_ref().map_or_else(|| Err(io::Error::other("it is closed")), work);
        done.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
