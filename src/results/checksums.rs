//! The checksums of a finished run's files, by which an edit is noticed. Line ends do not count, as git and
//! Windows change them.

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};

use super::Folder;
use super::csv_table::write_table;
use super::files::{CHECKSUMS, DERIVED, SOURCES, TIME_CHECKSUMS};
use crate::model::parallel::in_parallel;
use crate::model::table;

const COLUMNS: [&str; 2] = ["file", "crc32"];

/// Those that the folder has a record of, by file.
#[derive(Default)]
pub struct Checksums(Vec<(&'static str, String)>);

impl Checksums {
    /// A damaged list of checksums is read as far as it goes. The earliest folders have no list.
    pub fn read(folder: &Folder) -> Self {
        let known = [SOURCES, DERIVED].concat();
        let mut sums = Vec::new();
        for list in [CHECKSUMS, TIME_CHECKSUMS] {
            let Ok(file) = folder.open(list) else { continue };
            _ = table::read(&file, &folder.path(list), &COLUMNS, |row| {
                sums.extend(
                    known.iter().find(|&&name| name == row.text(0)).map(|&name| (name, row.text(1).into())),
                );
                Ok(())
            });
        }
        Self(sums)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(known, _)| *known == name)
    }

    /// The files that are there, but are not as they were recorded.
    pub fn edited(&self, folder: &Folder) -> Vec<&'static str> {
        let is_edited = |(name, sum): &(&str, String)| of(folder, name).is_ok_and(|found| found != *sum);
        let verdicts = in_parallel(&self.0, is_edited);
        self.0.iter().zip(verdicts).filter(|(_, is_edited)| *is_edited).map(|((name, _), _)| *name).collect()
    }

    /// Takes a file as it is now, if it is there.
    pub fn record(&mut self, folder: &Folder, name: &'static str) -> Result<()> {
        self.0.retain(|(known, _)| *known != name);
        if folder.has(name) {
            self.0.push((name, of(folder, name)?));
        }
        Ok(())
    }

    pub fn write(mut self, folder: &Folder) -> Result<()> {
        self.0.sort();
        let (of_timing, of_results): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(name, _)| name.starts_with(Folder::TIMING));
        for (list, sums) in [(CHECKSUMS, of_results), (TIME_CHECKSUMS, of_timing)]
            .into_iter()
            .filter(|(_, sums)| !sums.is_empty())
        {
            write_table(folder, list, |csv| {
                csv.write_record(COLUMNS)?;
                sums.iter().try_for_each(|(name, sum)| Ok(csv.write_record([name, sum.as_str()])?))
            })?;
        }
        Ok(())
    }
}

fn of(folder: &Folder, name: &str) -> Result<String> {
    let mut reader = BufReader::with_capacity(1 << 17, folder.open(name)?);
    let mut sum = crc32fast::Hasher::new();
    loop {
        let chunk =
            reader.fill_buf().with_context(|| format!("cannot read {}", folder.path(name).display()))?;
        let length = chunk.len();
        match length {
            0 => return Ok(format!("{:08x}", sum.finalize())),
            _ if chunk.contains(&b'\r') => {
                chunk.split(|&byte| byte == b'\r').for_each(|part| sum.update(part))
            }
            _ => sum.update(chunk),
        }
        reader.consume(length);
    }
}
