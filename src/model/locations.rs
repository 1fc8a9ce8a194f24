//! Where users' programs are on this machine.
//!
//! A program's `directory` is saved relative to the experiment file, so that a result folder can be shared without
//! revealing the user's paths. The absolute paths are kept apart, under `timing/`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::input;

/// The parameter that gives a program's working directory.
pub const DIRECTORY: &str = "directory";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Locations {
    /// The absolute path that directories are relative to: the folder of the user's experiment file.
    pub base: PathBuf,
    /// The directories whose programs are run from a result folder's copy, each with the absolute path of that copy.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub copies: BTreeMap<String, PathBuf>,
}

impl Locations {
    /// The absolute path of a program's `directory`.
    pub fn resolve(&self, directory: &str) -> PathBuf {
        let original = || input::resolve(&self.base, directory).components().collect();
        self.copies.get(directory).cloned().unwrap_or_else(original)
    }
}
