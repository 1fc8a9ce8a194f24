//! Reading CSV tables by column name, with errors that name the file, the line and the column.

use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::model::trial::CaseColumn;

pub struct Row<'a> {
    record: &'a csv::StringRecord,
    names: &'a [&'a str],
    indices: &'a [usize],
    /// The row's byte range in its file.
    pub bytes: Range<u64>,
}

impl Row<'_> {
    /// A cell's text. `column` is an index into the names that were passed to [`read`].
    pub fn text(&self, column: usize) -> &str {
        &self.record[self.indices[column]]
    }

    /// A cell's number. `None` for an empty cell.
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        // Most cells are integers, and parsing an integer is faster than parsing a float.
        let finite = |text: &str| {
            text.parse::<u32>()
                .map(f64::from)
                .or_else(|_| text.parse())
                .ok()
                .filter(|n: &f64| n.is_finite())
                .ok_or_else(|| self.wrong(column))
        };
        match self.text(column) {
            "" => Ok(None),
            text => finite(text).map(Some),
        }
    }

    pub fn parse<T: std::str::FromStr>(&self, column: usize) -> Result<T> {
        self.text(column).parse().map_err(|_| self.wrong(column))
    }

    /// The error for a cell whose text is not valid.
    pub fn wrong(&self, column: usize) -> anyhow::Error {
        anyhow!("`{:.40}` is not a valid {}", crate::input::printable(self.text(column)), self.names[column])
    }
}

/// Calls `each` for every row of `file`, which is at `path`. A byte order mark, CRLF and extra columns are
/// accepted.
pub fn read(file: &File, path: &Path, names: &[&str], mut each: impl FnMut(Row) -> Result<()>) -> Result<()> {
    let mut reader = csv::ReaderBuilder::new().buffer_capacity(1 << 16).from_reader(file);
    let mut read_rows = || {
        let header = reader.headers()?;
        let index_of = |name: &&str| {
            header.iter().position(|found| found == *name).with_context(|| {
                format!(
                    "it has no column `{name}` (the first line must name the columns, separated by commas)"
                )
            })
        };

        let indices = names.iter().map(index_of).collect::<Result<Vec<_>>>()?;
        let mut record = csv::StringRecord::new();
        let mut start = reader.position().byte();
        while reader.read_record(&mut record)? {
            let bytes = std::mem::replace(&mut start, reader.position().byte())..start;
            let line = || format!("row {}", reader.position().record());
            each(Row { record: &record, names, indices: &indices, bytes }).with_context(line)?;
        }
        anyhow::Ok(())
    };
    read_rows().with_context(|| format!("{} is damaged", path.display()))
}

/// Reads a `cases.csv`. For each map's name, the result has the rows of that map's cases in one flat list.
pub fn read_cases(file: &File, path: &Path, columns: &[CaseColumn]) -> Result<HashMap<String, Vec<f64>>> {
    let names: Vec<_> =
        ["map", "case"].into_iter().chain(columns.iter().map(|column| &*column.name)).collect();
    let mut by_map = HashMap::<String, Vec<f64>>::new();
    read(file, path, &names, |row| {
        let rows = match by_map.get_mut(row.text(0)) {
            Some(rows) => rows,
            None => by_map.entry(row.text(0).into()).or_default(),
        };
        ensure!(
            row.parse::<usize>(1)? == rows.len() / columns.len(),
            "each map's cases must count up from 0"
        );
        for (index, column) in (2..).zip(columns) {
            let value = row.number(index)?;
            ensure!(value.is_some() || !column.defines_case, "{} is empty", column.name);
            rows.push(value.unwrap_or(f64::NAN));
        }
        Ok(())
    })?;
    Ok(by_map)
}
