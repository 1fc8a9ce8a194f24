//! Where things are in a result folder, and the only way in which they are opened.
//!
//! A folder may come from anyone. So nothing in it is opened unless it is a plain file, and no link in it is
//! followed: one could lead a write elsewhere, and a pipe or a device could be read for ever.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{Mode, OFlags};

use super::MapInfo;
use super::atomic::{TEMPORARY, clear_leftovers, write_atomically};
use super::files;
use crate::maps::MapFile;
use crate::model::hash::sha256;

/// Far more than any manifest, map or record holds.
const LARGEST_TEXT: u64 = 1 << 30;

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

    /// The result folder whose frozen experiment is `file`, if it is one.
    pub fn holding(file: &Path) -> Option<Self> {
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

    /// Refuses a folder in which any of exp's own names is a link, a pipe or the like.
    pub fn check(&self) -> Result<()> {
        let others = [Self::EXPERIMENT, files::CHECKSUMS, "maps", Self::TIMING, Self::LIVE];
        let mut waiting: Vec<_> = [files::SOURCES, files::DERIVED, files::TUNING, &others]
            .concat()
            .iter()
            .map(|name| self.path(name))
            .collect();
        while let Some(path) = waiting.pop() {
            // Things come and go while a run lives.
            let Ok(about) = path.symlink_metadata() else { continue };
            if about.is_dir() {
                waiting.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
            } else if !about.is_file() {
                let what = if about.is_symlink() { "a symbolic link" } else { "not a plain file" };
                bail!(
                    "{} is {what}, which exp never opens inside a result folder; remove it or put a copy in its place",
                    path.display()
                );
            }
        }
        Ok(())
    }

    pub fn open(&self, name: &str) -> Result<File> {
        let path = self.path(name);
        open_plain(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// `None` if it is not there.
    pub(super) fn open_optional(&self, name: &str) -> Result<Option<File>> {
        self.has(name).then(|| self.open(name)).transpose()
    }

    pub fn make_timing(&self) -> Result<()> {
        let timing = self.path(Self::TIMING);
        fs::create_dir_all(&timing).with_context(|| format!("cannot write {}", timing.display()))
    }

    /// It appears whole or not at all.
    pub fn write_text(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.path(name), &self.root, |file| Ok(file.write_all(text.as_bytes())?))
    }

    /// With line ends as exp wrote them, as git may check a committed folder out with CRLF.
    pub fn read_text(&self, name: &str) -> Result<String> {
        let path = self.path(name);
        let bytes =
            read_plain(&path, LARGEST_TEXT).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
    }

    /// A frozen text file, which must be what it was when the run began.
    pub fn read_frozen(&self, name: &str, expected_sha256: &str) -> Result<String> {
        let text = self.read_text(name)?;
        ensure!(
            sha256(&text) == expected_sha256,
            "{} has changed since the run began; put it back",
            self.path(name).display()
        );
        Ok(text)
    }

    pub fn read_map(&self, map: &MapInfo) -> Result<MapFile> {
        Ok(MapFile::at(&map.file, self.read_frozen(&map.file, &map.sha256)?))
    }

    /// Holds journals, heartbeats and requests while the run is unfinished.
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

    /// Whether every trial was in at some time.
    pub(super) fn has_tables(&self) -> bool {
        [files::TRIALS, files::CHANGES, Self::RUN_INFO].iter().any(|name| self.has(name))
    }

    /// A `live/` with no journal in it is only something that could not be removed.
    pub fn is_finished(&self) -> bool {
        // In this order: tables appear while the journals stand, and those go only after the last of them.
        self.has_tables() && self.live_files(Self::JOURNAL).is_empty()
    }

    /// Finishes the run, in one step, by moving its journals aside. Call it only when the tables hold everything
    /// that is in them.
    pub fn retire_journals(&self, writer: &str) -> Result<()> {
        if fs::rename(self.live(), self.path(Self::TIMING).join(format!("{TEMPORARY}-{writer}"))).is_err() {
            self.live_files(Self::JOURNAL).iter().for_each(|journal| _ = fs::remove_file(journal));
        }
        ensure!(
            self.is_finished(),
            "the tables are written, but the journals in {} cannot be removed; remove them",
            self.live().display()
        );
        Ok(())
    }

    /// Removes what a finished run no longer needs, as far as it can. On NFS, a file that some viewer has open
    /// stays until the next time.
    pub fn tidy(&self) {
        clear_leftovers(&self.root, Duration::ZERO);
        clear_leftovers(&self.path(Self::TIMING), Duration::ZERO);
        clear_leftovers(&self.live(), Duration::ZERO);
        _ = fs::remove_dir(self.live());
    }
}

/// Neither follows a link nor waits for a pipe, whatever has happened since [`Folder::check`].
pub(super) fn open_plain(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("it is not a plain file")) }
}

pub(super) fn read_plain(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let file = open_plain(path)?;
    if file.metadata()?.len() > most_bytes {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", most_bytes >> 20)));
    }
    let mut bytes = Vec::new();
    file.take(most_bytes).read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether a file has been removed, here or by another host.
pub(super) fn has_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle)
}
