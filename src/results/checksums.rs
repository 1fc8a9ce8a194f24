//! The checksums of a finished run's files, which reveal later edits. Carriage returns are ignored, because
//! git and Windows may change line endings.

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};

use super::Folder;
use super::csv_table::write_table;
use super::files::{CHECKSUMS, DERIVED, SOURCES, TIME_CHECKSUMS, TUNING};
use crate::model::parallel::in_parallel;
use crate::model::table;

const COLUMNS: [&str; 2] = ["file", "crc32"];

/// File names, each with its recorded CRC-32 in hexadecimal.
#[derive(Default)]
pub struct Checksums(Vec<(&'static str, String)>);

impl Checksums {
    /// Reads both lists of checksums. A damaged list is read up to the damage. Folders from exp 0.1 may have
    /// no list.
    pub fn read(folder: &Folder) -> Self {
        let known = [SOURCES, DERIVED, TUNING].concat();
        let mut sums = Vec::new();
        for list in [CHECKSUMS, TIME_CHECKSUMS] {
            let Ok(file) = folder.open(list) else { continue };
            _ = table::read(&file, &folder.path(list), &COLUMNS, |row| {
                if let Some(&name) = known.iter().find(|&&name| name == row.text(0)) {
                    sums.push((name, row.text(1).into()));
                }
                Ok(())
            });
        }
        Self(sums)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(known, _)| *known == name)
    }

    /// The files that exist and no longer match their checksums.
    pub fn edited(&self, folder: &Folder) -> Vec<&'static str> {
        let is_edited =
            |(name, sum): &(&str, String)| checksum_of(folder, name).is_ok_and(|found| found != *sum);
        let edited_flags = in_parallel(&self.0, is_edited);
        self.0
            .iter()
            .zip(edited_flags)
            .filter(|(_, is_edited)| *is_edited)
            .map(|((name, _), _)| *name)
            .collect()
    }

    /// Records a file's current checksum, or removes its entry if the file does not exist.
    pub fn record(&mut self, folder: &Folder, name: &'static str) -> Result<()> {
        self.0.retain(|(known, _)| *known != name);
        if folder.has(name) {
            self.0.push((name, checksum_of(folder, name)?));
        }
        Ok(())
    }

    /// Writes the checksums. Those of `timing/` have their own list, because they differ from run to run.
    pub fn write(mut self, folder: &Folder) -> Result<()> {
        self.0.sort();
        let (timing_sums, result_sums): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(name, _)| name.starts_with(Folder::TIMING));
        for (list, sums) in [(CHECKSUMS, result_sums), (TIME_CHECKSUMS, timing_sums)] {
            if sums.is_empty() {
                continue;
            }
            write_table(folder, list, |csv| {
                csv.write_record(COLUMNS)?;
                for (name, sum) in sums {
                    csv.write_record([name, sum.as_str()])?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn checksum_of(folder: &Folder, name: &str) -> Result<String> {
    let mut reader = BufReader::with_capacity(1 << 17, folder.open(name)?);
    let mut sum = crc32fast::Hasher::new();
    loop {
        let chunk =
            reader.fill_buf().with_context(|| format!("cannot read {}", folder.path(name).display()))?;
        let length = chunk.len();
        if length == 0 {
            return Ok(format!("{:08x}", sum.finalize()));
        }
        // Searching is much faster than splitting, and most files have no carriage returns.
        if chunk.contains(&b'\r') {
            for part in chunk.split(|&byte| byte == b'\r') {
                sum.update(part);
            }
        } else {
            sum.update(chunk);
        }
        reader.consume(length);
    }
}
