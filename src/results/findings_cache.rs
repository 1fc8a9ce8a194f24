//! `timing/findings.json`: a very large run's statistics, saved so that a reader need not read millions of
//! trials.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Folder, files, write_atomically};

#[derive(Serialize, Deserialize)]
pub struct FindingsCache {
    /// The version that wrote the cache. Other versions ignore the cache, because they may compute the
    /// statistics differently.
    exp_version: String,
    /// How many trials failed.
    pub failed: usize,
    /// The statistics, as untyped JSON. The module `analysis` defines their structure.
    pub findings: Value,
}

impl FindingsCache {
    pub fn new(failed: usize, findings: Value) -> Self {
        Self { exp_version: env!("CARGO_PKG_VERSION").into(), failed, findings }
    }

    /// `None` if the file is missing, damaged or from another version.
    pub(super) fn read(folder: &Folder) -> Option<Self> {
        let cache: Self = serde_json::from_str(&folder.read_text(files::FINDINGS).ok()?).ok()?;
        (cache.exp_version == env!("CARGO_PKG_VERSION")).then_some(cache)
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        write_atomically(&folder.path(files::FINDINGS), folder.root(), |file| {
            Ok(serde_json::to_writer(file, self)?)
        })
    }
}
