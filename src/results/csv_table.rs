//! Writes CSV tables. A table of statistics defines its columns once, so its CSV and its JSON have the same
//! values.

use anyhow::Result;
use serde_json::Value;

use super::{Folder, Manifest, write_atomically};
use crate::model::precision;

/// Formats a number with a fixed number of decimals. `None`, NaN and infinity give an empty string, and `-0`
/// gives `0`.
pub fn fixed(value: impl Into<Option<f64>>, decimals: u8) -> String {
    let finite = value.into().filter(|value| value.is_finite());
    let text = finite.map(|value| format!("{value:.*}", decimals.into())).unwrap_or_default();
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

/// Formats a value in a metric's own unit. It has 6 decimals, or more if it is small.
pub fn amount(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map(precision::to_text).unwrap_or_default()
}

pub type CsvOut<'a> = csv::Writer<&'a mut dyn std::io::Write>;

/// Writes the CSV file `name` atomically. `rows` must write the header too.
pub fn write_table(folder: &Folder, name: &str, rows: impl FnOnce(&mut CsvOut) -> Result<()>) -> Result<()> {
    write_atomically(&folder.path(name), folder.root(), |file| {
        let mut csv = csv::Writer::from_writer(file);
        rows(&mut csv)?;
        Ok(csv.flush()?)
    })
}

/// One value in a table of statistics.
pub enum Cell<'a> {
    Text(&'a str),
    Count(usize),
    Flag(bool),
    /// A value and its number of decimals.
    Number(Option<f64>, u8),
    /// A value in a metric's own unit.
    Amount(Option<f64>),
    Probability(Option<f64>),
}

impl Cell<'_> {
    pub fn percent(value: Option<f64>) -> Self {
        Self::Number(value, 4)
    }

    pub fn to_text(&self) -> String {
        match *self {
            Self::Text(text) => text.into(),
            Self::Count(count) => count.to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::Number(value, decimals) => fixed(value, decimals),
            Self::Amount(value) => amount(value),
            Self::Probability(p) => p.map(|p| format!("{p:.4e}")).unwrap_or_default(),
        }
    }

    fn to_json(&self) -> Value {
        match *self {
            Self::Text(text) => text.into(),
            Self::Count(count) => count.into(),
            Self::Flag(flag) => flag.into(),
            Self::Number(..) | Self::Amount(_) | Self::Probability(_) => {
                self.to_text().parse::<f64>().ok().into()
            }
        }
    }
}

/// A column's name, and the function that gets its cell from a row.
pub type Column<R> = (&'static str, for<'a> fn(&'a R, &'a Manifest) -> Cell<'a>);

/// A row of one of the tables of statistics.
pub trait TableRow: Sized + 'static {
    const COLUMNS: &[Column<Self>];

    fn to_json(&self, manifest: &Manifest) -> Value {
        Self::COLUMNS.iter().map(|(name, cell)| (*name, cell(self, manifest).to_json())).collect()
    }

    fn header() -> impl Iterator<Item = &'static str> {
        Self::COLUMNS.iter().map(|(name, _)| *name)
    }

    fn cells(&self, manifest: &Manifest) -> impl Iterator<Item = String> {
        Self::COLUMNS.iter().map(|(_, cell)| cell(self, manifest).to_text())
    }

    fn write_csv<'a>(
        rows: impl IntoIterator<Item = &'a Self>,
        manifest: &Manifest,
        csv: &mut CsvOut,
    ) -> Result<()> {
        csv.write_record(Self::header())?;
        for row in rows {
            csv.write_record(row.cells(manifest))?;
        }
        Ok(())
    }
}
