//! Hashes a program's files, and notices when one of them changes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sha2::{Digest, Sha256};

use crate::input;
use crate::model::hash::hexadecimal;

/// The SHA-256 of a file. `None` if `path` is not a readable file.
pub fn hash_file(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let mut reader = BufReader::new(File::open(path).ok()?);
    let mut hash = Sha256::new();
    loop {
        let chunk = reader.fill_buf().ok()?;
        if chunk.is_empty() {
            return Some(hexadecimal(&hash.finalize()));
        }
        let length = chunk.len();
        hash.update(chunk);
        reader.consume(length);
    }
}

/// Compares files with their recorded hashes. A file is read again only when its metadata changes, so a check costs
/// one system call for each file.
#[derive(Default)]
pub struct FileWatch(BTreeMap<(PathBuf, String), WatchedFile>);

struct WatchedFile {
    name: String,
    /// The file's stamp when it was last hashed, and whether that hash was the recorded one.
    last_check: Mutex<Option<(Option<Stamp>, bool)>>,
}

/// A file's inode, size and time of last change. Unlike the modification time, no tool can set that time back.
type Stamp = (u64, u64, i64, i64);

impl FileWatch {
    /// Watches the files in `hashes`, whose names are relative to `directory`.
    pub fn add(&mut self, directory: &Path, hashes: &BTreeMap<String, String>) {
        for (name, hash) in hashes {
            let watched = || WatchedFile { name: input::printable(name), last_check: Mutex::default() };
            self.0
                .entry((input::resolve_program_file(directory, name), hash.clone()))
                .or_insert_with(watched);
        }
    }

    /// The names of the files that are missing or have another content.
    pub fn changed(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|((path, hash), file)| !file.has_hash(path, hash)).map(|(_, file)| &*file.name)
    }
}

impl WatchedFile {
    fn has_hash(&self, path: &Path, hash: &str) -> bool {
        let stamp =
            path.metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
        let mut last_check = self.last_check.lock().unwrap_or_else(PoisonError::into_inner);
        last_check.take_if(|(known, _)| *known != stamp);
        last_check.get_or_insert_with(|| (stamp, hash_file(path).is_some_and(|found| found == hash))).1
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_changed_while_its_content_differs_or_it_is_missing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.py");
        fs::write(&path, "first").unwrap();
        let mut watch = FileWatch::default();
        watch.add(folder.path(), &[("a.py".into(), hash_file(&path).unwrap())].into());
        assert_eq!(watch.changed().count(), 0);

        fs::write(&path, "second").unwrap();
        assert!(watch.changed().eq(["a.py"]));
        fs::write(&path, "first").unwrap();
        assert_eq!(watch.changed().count(), 0);
        fs::remove_file(&path).unwrap();
        assert!(watch.changed().eq(["a.py"]));
    }
}
