//! Atomic file writes, and the removal of temporary files that an interrupted write left behind.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

/// The name prefix of a file or folder that is still being written or removed.
pub const TEMP_PREFIX: &str = ".exp-tmp";

/// A builder for a temporary file or folder with permissions `mode`, less the umask. By default only the
/// owner could read it, but colleagues and cluster jobs must be able to read the results.
pub fn temp_builder(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMP_PREFIX).permissions(fs::Permissions::from_mode(mode));
    builder
}

/// Writes a file in `scratch`, and renames it to `path` once it is safely on disk.
pub fn write_atomically(
    path: &Path,
    scratch: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let attempt = || {
        let file = temp_builder(0o666).tempfile_in(scratch)?;
        let mut buffered = BufWriter::with_capacity(1 << 16, file.as_file());
        write(&mut buffered)?;
        buffered.into_inner().map_err(io::Error::from)?.sync_all()?;
        file.persist(path).map_err(io::Error::from)?;
        if let Some(parent) = path.parent() {
            sync_folder(parent);
        }
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Flushes a folder's entries to disk, so that new files survive a power cut. Errors are ignored, because
/// some file systems do not support this.
pub fn sync_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}

pub fn is_temporary(entry: &fs::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX)
}

/// Removes the temporary files and folders in `folder` that are at least `min_age` old. Errors are ignored.
pub fn remove_temporaries(folder: &Path, min_age: Duration) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_temporary) {
        let Ok(metadata) = entry.metadata() else { continue };
        if metadata.modified().is_ok_and(|modified| modified.elapsed().unwrap_or_default() >= min_age) {
            _ = if metadata.is_dir() {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            };
        }
    }
}
