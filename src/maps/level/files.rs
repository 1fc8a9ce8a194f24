//! Reading the text of a level file, and of the files that it refers to, within limits.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use crate::input::{self, printable};

/// Enough for the largest map at 2 bytes per cell, as in UTF-16 or with a comma after each cell.
const MAX_FILE_KIB: u64 = 132 * 1024;

/// The limit on all the files that one level file refers to.
const MAX_LINKED_BYTES: usize = 256 << 20;

pub fn read_text(path: &Path) -> Result<String> {
    input::read_text(path, MAX_FILE_KIB)
}

/// Reads the tilesets, templates or separate levels that one file refers to.
#[derive(Default)]
pub struct LinkedFiles {
    bytes_read: usize,
}

impl LinkedFiles {
    pub fn read(&mut self, path: &Path) -> Result<String> {
        let text = read_text(path)?;
        self.bytes_read += text.len();
        ensure!(
            self.bytes_read <= MAX_LINKED_BYTES,
            "the files that this file refers to are larger than the limit of 256 MiB in all"
        );
        Ok(text)
    }
}

/// Parses the JSON that `editor` writes.
pub fn parse_json<T: DeserializeOwned>(text: &str, editor: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|why| {
        anyhow!("the file is not JSON as {editor} saves it: {:.200}", printable(&why.to_string()))
    })
}
