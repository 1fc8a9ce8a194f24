//! Where in a file a trial's detail is to be found.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// Where a detail's line lies in its file.
#[derive(Clone, Copy, Default)]
pub struct ByteRange {
    offset: u64,
    length: u32,
    /// Of the detail, so that two can be compared without reading them.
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

    pub fn read(self, file: &File) -> io::Result<String> {
        let mut line = vec![0; self.length as usize];
        file.read_exact_at(&mut line, self.offset)?;
        // In a journal and in the table alike, the detail is the last field.
        let line = String::from_utf8_lossy(&line);
        Ok(line.rsplit(['\t', ',']).next().unwrap_or_default().trim_matches(['"', '\r', '\n']).into())
    }
}
