//! The position of a trial's detail, such as its waypoints, in a journal or in `paths.csv`.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// The bytes of the line that holds a detail. The default value is an empty range, and means "not found".
#[derive(Clone, Copy, Default)]
pub struct ByteRange {
    offset: u64,
    length: u32,
    /// The CRC-32 of the detail, so that two details can be compared without reading them.
    pub checksum: u32,
}

impl ByteRange {
    pub fn new(line: Range<u64>, detail: &str) -> Self {
        Self {
            offset: line.start,
            length: (line.end - line.start) as u32,
            checksum: crc32fast::hash(detail.as_bytes()),
        }
    }

    pub fn is_known(self) -> bool {
        self.length > 0
    }

    /// Reads the line from `file`, and returns the detail in it.
    pub fn read(self, file: &File) -> io::Result<String> {
        let mut line = vec![0; self.length as usize];
        file.read_exact_at(&mut line, self.offset)?;
        // In a journal and in the table alike, the detail is the last field.
        let line = String::from_utf8_lossy(&line);
        Ok(line.rsplit(['\t', ',']).next().unwrap_or_default().trim_matches(['"', '\r', '\n']).into())
    }
}
