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

/// A writer's own journal. The file is locked while the writer lives, so other processes on the same host can
/// tell at once when the writer has died.
pub struct Journal {
    path: PathBuf,
    /// `None` after the journal is closed.
    file: RwLock<Option<File>>,
    append_lock: Mutex<()>,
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
        // If the file system has no locks, other processes rely on the heartbeat alone.
        _ = file.try_lock();
        sync_folder(&folder.live());
        sync_folder(folder.root());
        Ok(Self { path, file: RwLock::new(Some(file)), append_lock: Mutex::new(()) })
    }

    /// Appends the records. After this returns, they survive a crash of the process.
    pub fn append(&self, records: &[Record]) -> Result<()> {
        let mut lines = String::new();
        for record in records {
            record.write_line(&mut lines);
        }
        let _guard = self.append_lock.lock().unwrap_or_else(PoisonError::into_inner);
        self.with_file(|mut file| file.write_all(lines.as_bytes()))
    }

    /// Flushes the journal to disk. After this returns, its records survive a power cut too.
    pub fn sync(&self) -> Result<()> {
        self.with_file(File::sync_data)
    }

    /// Closes the file. On NFS, removing a file that is still open leaves a hidden file behind.
    pub fn close(&self) {
        *self.file.write().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn with_file(&self, work: impl FnOnce(&File) -> io::Result<()>) -> Result<()> {
        let file = self.file.read().unwrap_or_else(PoisonError::into_inner);
        let result = file.as_ref().map_or_else(|| Err(io::Error::other("the journal is closed")), work);
        result.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
