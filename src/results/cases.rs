//! The cases of a run, as `cases.csv` holds them.

use anyhow::{Context, Result, ensure};

use super::csv_table::fixed;
use super::{Folder, Manifest};
use crate::algorithms::geometry::round6;
use crate::algorithms::random;
use crate::model::hash::sha256;
use crate::model::table;
use crate::model::trial::CaseColumn;

/// The values of every case, such as its start and goal.
pub struct Cases {
    columns: Vec<CaseColumn>,
    /// For each map, the rows of its cases in one flat list.
    by_map: Vec<Vec<f64>>,
    /// For each map, the names of its cases' files. Empty unless the cases are files and are about to be written.
    file_names: Vec<Vec<String>>,
}

impl Cases {
    pub const FILE: &str = super::files::CASES;

    /// Rounds the values to the 6 decimals that the file holds.
    pub fn new(columns: &[CaseColumn], mut by_map: Vec<Vec<f64>>) -> Self {
        for value in by_map.iter_mut().flatten() {
            *value = round6(*value);
        }
        Self { columns: columns.into(), by_map, file_names: Vec::new() }
    }

    /// Adds a last column to the file, with the name of each case's file.
    pub fn with_file_names(self, file_names: Vec<Vec<String>>) -> Self {
        Self { file_names, ..self }
    }

    /// Reads `cases.csv`, and checks it against the hashes in the manifest.
    pub fn read(folder: &Folder, manifest: &Manifest) -> Result<Self> {
        let path = folder.path(Self::FILE);
        let mut by_name = table::read_cases(&folder.open(Self::FILE)?, &path, &manifest.case_columns)?;
        let by_map = manifest.maps.iter().map(|map| by_name.remove(&map.name).unwrap_or_default()).collect();
        let cases = Self::new(&manifest.case_columns, by_map);
        for (index, map) in manifest.maps.iter().enumerate() {
            let is_intact = cases.rows(index).count() == map.cases && cases.sha256(index) == map.cases_sha256;
            ensure!(
                is_intact,
                "{} is damaged: the cases of {} differ from those that the run began with",
                path.display(),
                map.name
            );
        }
        Ok(cases)
    }

    fn rows(&self, map: usize) -> impl Iterator<Item = &[f64]> {
        self.by_map[map].chunks(self.columns.len())
    }

    pub fn row(&self, map: usize, case: usize) -> &[f64] {
        &self.by_map[map][case * self.columns.len()..][..self.columns.len()]
    }

    /// The bit patterns of the values that define a case. Two cases on one map are the same if these are
    /// equal.
    pub fn identity(&self, map: usize, case: usize) -> impl Iterator<Item = u64> {
        let values = self.row(map, case).iter().zip(&self.columns);
        values.filter(|(_, column)| column.defines_case).map(|(value, _)| value.to_bits())
    }

    /// The seed of a trial's random stream. It depends only on the run's seed, the map's content, the case
    /// and the repeat. A group of instances has no content of its own.
    pub fn seed(&self, manifest: &Manifest, id: super::TrialId) -> u64 {
        let hash = if manifest.terms.has_maps() { &manifest.maps[id.map].sha256[..16] } else { "0" };
        let content = u64::from_str_radix(hash, 16).unwrap_or_default();
        random::derive(
            [manifest.seed, content, id.repeat as u64].into_iter().chain(self.identity(id.map, id.case)),
        )
    }

    /// The hash of the identities of one map's cases.
    pub fn sha256(&self, map: usize) -> String {
        let identities = (0..self.rows(map).count()).flat_map(|case| self.identity(map, case));
        sha256(identities.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    pub(super) fn to_csv(&self, manifest: &Manifest) -> Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        let columns = self.columns.iter().map(|column| &*column.name);
        let last_column = self.file_names.first().map(|_| manifest.terms.case());
        csv.write_record(["map", "case"].into_iter().chain(columns).chain(last_column))?;
        let cell = |(value, column): (&f64, &CaseColumn)| {
            if column.defines_case { value.to_string() } else { fixed(*value, 6) }
        };

        for (index, map) in manifest.maps.iter().enumerate() {
            for (case, row) in self.rows(index).enumerate() {
                let key = [map.name.clone(), case.to_string()];
                let file_name = self.file_names.get(index).map(|names| names[case].clone());
                csv.write_record(
                    key.into_iter().chain(row.iter().zip(&self.columns).map(cell)).chain(file_name),
                )?;
            }
        }
        csv.into_inner().ok().context("cannot format the cases as CSV")
    }
}
