//! Follows a folder's journals as they grow.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::results::folder::{is_removed, open_regular};
use crate::results::{Folder, Record, TimingSession};

/// The longest line, in bytes. This is twice the longest reply that a planner may give.
const MAX_LINE: u64 = 128 << 20;

/// Where a record was found.
pub struct LinePosition {
    /// The index of the journal in [`JournalReader::paths`].
    pub journal: u32,
    pub bytes: Range<u64>,
    pub session: TimingSession,
}

#[derive(Default)]
pub struct JournalReader {
    paths: Vec<PathBuf>,
    cursors: HashMap<PathBuf, Cursor>,
}

/// How far one journal has been read.
struct Cursor {
    journal: u32,
    offset: u64,
    /// How many complete lines failed their checksums.
    damaged_lines: usize,
}

impl JournalReader {
    /// Calls `each` for every intact record that has been appended since the last call.
    pub fn read_new(&mut self, folder: &Folder, mut each: impl FnMut(Record, LinePosition)) -> Result<()> {
        for path in folder.live_files(Folder::JOURNAL) {
            let cursor = self.cursors.entry(path.clone()).or_insert_with(|| {
                self.paths.push(path.clone());
                Cursor { journal: self.paths.len() as u32 - 1, offset: 0, damaged_lines: 0 }
            });
            match cursor.read_new(&path, &mut each) {
                // The run has just finished, and its tables now hold the trials.
                Err(error) if is_removed(&error) => {}
                result => result.with_context(|| format!("cannot read {}", path.display()))?,
            }
        }
        Ok(())
    }

    /// The journals that have been seen so far.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Each journal that has damaged lines, with the number of those lines.
    pub fn damaged(&self) -> impl Iterator<Item = (&Path, usize)> {
        let counts = self.paths.iter().map(|path| (&**path, self.cursors[path].damaged_lines));
        counts.filter(|&(_, lines)| lines > 0)
    }
}

impl Cursor {
    fn read_new(&mut self, path: &Path, mut each: impl FnMut(Record, LinePosition)) -> io::Result<()> {
        let session = TimingSession::of_writer(&path.file_stem().unwrap_or_default().to_string_lossy());
        let mut file = open_regular(path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let mut line = Vec::new();
        loop {
            line.clear();
            let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? as u64;
            if length == MAX_LINE {
                return Err(io::Error::other(
                    "it has a line of over 128 MiB, so it is not a journal; remove it",
                ));
            }
            if !line.ends_with(b"\n") {
                return Ok(());
            }
            let bytes = self.offset..self.offset + length;
            match Record::from_line(&line) {
                Some(record) => each(record, LinePosition { journal: self.journal, bytes, session }),
                None if line.trim_ascii().is_empty() => {}
                None => self.damaged_lines += 1,
            }
            self.offset += length;
        }
    }
}
