//! The paths in a result folder, and safe access to its files.
//!
//! A folder may come from an untrusted source, so only regular files are opened and symbolic links are never
//! followed. A link could redirect a write, and reading a pipe or a device might never end.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{Mode, OFlags};

use super::MapInfo;
use super::atomic::{TEMP_PREFIX, remove_temporaries, write_atomically};
use super::files;
use crate::maps::MapFile;
use crate::model::hash::sha256;

/// The size limit of a text file. It is far above the size of any real manifest or map.
const MAX_TEXT_BYTES: u64 = 1 << 30;

/// The path of a result folder, which need not exist yet.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub const EXPERIMENT: &str = "experiment.yaml";
    pub(super) const RUN_INFO: &str = "timing/run.json";
    pub(super) const TIMING: &str = "timing";
    const LIVE: &str = "live";
    /// The extension of the files under `live/` that hold trials.
    pub(super) const JOURNAL: &str = "journal";

    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// If `file` is the `experiment.yaml` of a result folder, returns that folder.
    pub fn of_experiment_file(file: &Path) -> Option<Self> {
        let folder = Self::at(file.parent()?);
        (file.ends_with(Self::EXPERIMENT) && folder.has(super::files::MANIFEST)).then_some(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// A result folder inside this one, such as a tuning's confirmation.
    pub fn subfolder(&self, name: &str) -> Self {
        Self::at(self.path(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    /// Fails if any file or subfolder that exp uses is a symbolic link, a pipe or another special file.
    pub fn check(&self) -> Result<()> {
        let others =
            [Self::EXPERIMENT, files::CHECKSUMS, files::CHANGED_FILES, "maps", Self::TIMING, Self::LIVE];
        let mut unchecked: Vec<_> = [files::SOURCES, files::DERIVED, files::TUNING, &others]
            .concat()
            .iter()
            .map(|name| self.path(name))
            .collect();
        while let Some(path) = unchecked.pop() {
            // A run in progress may remove a file at any moment.
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if metadata.is_dir() {
                unchecked
                    .extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
            } else if !metadata.is_file() {
                let what = if metadata.is_symlink() { "a symbolic link" } else { "not a plain file" };
                bail!(
                    "{} is {what}, and exp opens only plain files in a result folder; remove it or replace \
                     it with a copy",
                    path.display()
                );
            }
        }
        Ok(())
    }

    pub fn open(&self, name: &str) -> Result<File> {
        let path = self.path(name);
        open_regular(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Opens a file. `None` if the file does not exist.
    pub(super) fn open_optional(&self, name: &str) -> Result<Option<File>> {
        self.has(name).then(|| self.open(name)).transpose()
    }

    /// Opens a file for appending, and creates it if it is missing.
    pub(super) fn append_to(&self, name: &str) -> Result<File> {
        let path = self.path(name);
        let flags = OFlags::WRONLY | OFlags::APPEND | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let file = rustix::fs::open(&path, flags, Mode::from_raw_mode(0o666));
        file.map(File::from).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Creates the `timing/` subfolder if it is missing.
    pub fn create_timing_dir(&self) -> Result<()> {
        let timing = self.path(Self::TIMING);
        fs::create_dir_all(&timing).with_context(|| format!("cannot write {}", timing.display()))
    }

    /// Writes a text file atomically.
    pub fn write_text(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.path(name), &self.root, |file| Ok(file.write_all(text.as_bytes())?))
    }

    /// Reads a text file and converts CRLF to LF, because git may check out a committed folder with CRLF.
    pub fn read_text(&self, name: &str) -> Result<String> {
        let path = self.path(name);
        let bytes =
            read_regular(&path, MAX_TEXT_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
    }

    /// Reads a text file that was saved when the run began, and fails if the file has changed since.
    pub fn read_frozen(&self, name: &str, expected_sha256: &str) -> Result<String> {
        let text = self.read_text(name)?;
        ensure!(
            sha256(&text) == expected_sha256,
            "{} has changed since the run began; restore the original file",
            self.path(name).display()
        );
        Ok(text)
    }

    pub fn read_map(&self, map: &MapInfo) -> Result<MapFile> {
        Ok(MapFile::at(&map.file, self.read_frozen(&map.file, &map.sha256)?))
    }

    /// The `live/` subfolder, which holds journals, heartbeats and requests while the run is unfinished.
    pub fn live(&self) -> PathBuf {
        self.path(Self::LIVE)
    }

    /// The files under `live/` with this extension, sorted by name.
    pub(super) fn live_files(&self, extension: &str) -> Vec<PathBuf> {
        let all = fs::read_dir(self.live()).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> =
            all.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
        files.sort();
        files
    }

    /// Whether the final tables have been written. This stays true while a later process retries errors.
    pub(super) fn has_tables(&self) -> bool {
        [files::TRIALS, files::CHANGES, Self::RUN_INFO].iter().any(|name| self.has(name))
    }

    /// Whether the run has tables and no journals. A `live/` without journals is only a leftover, and does
    /// not count.
    pub fn is_finished(&self) -> bool {
        // The order of the two checks matters: the journals are removed only after the last table is written.
        self.has_tables() && self.live_files(Self::JOURNAL).is_empty()
    }

    /// Marks the run as finished, by moving `live/` away in one atomic step. Call this only when the tables
    /// hold every trial of the journals.
    pub fn remove_journals(&self, writer: &str) -> Result<()> {
        if fs::rename(self.live(), self.path(Self::TIMING).join(format!("{TEMP_PREFIX}-{writer}"))).is_err() {
            for journal in self.live_files(Self::JOURNAL) {
                _ = fs::remove_file(journal);
            }
        }
        ensure!(
            self.is_finished(),
            "the tables are written, but the journals in {} cannot be removed; remove them by hand",
            self.live().display()
        );
        Ok(())
    }

    /// Removes the temporary files of a finished run, and ignores errors. On NFS, a file that a viewer has
    /// open stays until the next call.
    pub fn remove_temporaries(&self) {
        remove_temporaries(&self.root, Duration::ZERO);
        remove_temporaries(&self.path(Self::TIMING), Duration::ZERO);
        remove_temporaries(&self.live(), Duration::ZERO);
        _ = fs::remove_dir(self.live());
    }
}

/// Opens a regular file for reading. It never follows a link or blocks on a pipe, even if the file was
/// replaced after [`Folder::check`].
pub(super) fn open_regular(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("it is not a plain file")) }
}

/// Reads a whole regular file of at most `max_bytes`.
pub(super) fn read_regular(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let file = open_regular(path)?;
    if file.metadata()?.len() > max_bytes {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", max_bytes >> 20)));
    }
    let mut bytes = Vec::new();
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether `error` means that the file has been removed, by this host or by another.
pub(super) fn is_removed(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle)
}
