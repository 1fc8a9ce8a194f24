//! Cases taken from the `cases.csv` of an earlier run.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::table;
use crate::model::trial::CaseColumn;

/// A cache of case files by path, each with its rows by map name. A file that serves many maps is read only
/// once.
#[derive(Default)]
pub struct CaseFiles(HashMap<PathBuf, HashMap<String, Vec<f64>>>);

impl CaseFiles {
    /// Removes the cases of one map from the cache, and returns their rows concatenated.
    pub fn take(&mut self, path: &Path, columns: &[CaseColumn], map: &str) -> Result<Vec<f64>> {
        let by_map = match self.0.entry(path.into()) {
            Entry::Occupied(cached) => cached.into_mut(),
            Entry::Vacant(slot) => {
                let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
                slot.insert(table::read_cases(&file, path, columns)?)
            }
        };
        by_map.remove(map).with_context(|| format!("{} has no cases for a map named `{map}`", path.display()))
    }
}
