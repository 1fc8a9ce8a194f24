//! What a kind needs in order to find maps, and the form in which it returns them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::algorithms::random::{self, Rng};
use crate::input;
use crate::maps::movingai::MapCache;

/// A map as a result folder saves it. The same map always has the same text, whatever format it was read
/// from.
pub struct MapFile {
    pub extension: String,
    pub text: String,
}

impl MapFile {
    pub fn new(extension: &str, text: String) -> Self {
        Self { extension: extension.into(), text }
    }

    /// The map that a result folder saved under the name `file`.
    pub fn at(file: &str, text: String) -> Self {
        Self::new(file.rsplit('.').next().unwrap_or_default(), text)
    }

    /// A random number generator that depends only on `seed` and the map's content.
    pub fn random_stream(&self, seed: u64) -> Rng {
        let digest = Sha256::digest(&self.text);
        random::seeded(random::derive(digest[..8].iter().map(|&byte| u64::from(byte)).chain([seed])))
    }
}

/// The cells or faces of a map, if they exist yet.
pub enum Content {
    File(MapFile),
    /// A map whose recipe is checked, but which is not yet generated. Its listed cases may only be counted.
    Ungenerated {
        cells: usize,
    },
}

/// A map that has been read, before its cases are chosen.
pub struct LoadedMap {
    pub name: String,
    pub content: Content,
    /// If this map is a stand-in, the name of the map that was not available.
    pub stands_in_for: Option<String>,
    pub listed: Option<ListedCases>,
    pub region: Option<CaseRegion>,
    /// Signs that the map was not read as the user meant. They name no path, because a result folder saves them.
    pub warnings: Vec<String>,
}

impl LoadedMap {
    pub fn new(name: String, file: MapFile) -> Self {
        Self::with_content(name, Content::File(file))
    }

    pub fn with_content(name: String, content: Content) -> Self {
        Self { name, content, stands_in_for: None, listed: None, region: None, warnings: Vec::new() }
    }

    pub fn file(&self) -> Option<&MapFile> {
        match &self.content {
            Content::File(file) => Some(file),
            Content::Ungenerated { .. } => None,
        }
    }

    /// A map that is named after the file at `path`.
    pub fn from_path(path: &Path, file: MapFile) -> Self {
        Self::new(path.file_stem().unwrap_or_default().to_string_lossy().into(), file)
    }
}

/// The part of a map that random cases come from.
pub struct CaseRegion {
    /// The x and y of a cell in the region.
    pub cell: Vec<usize>,
    /// A copy of the map in which the other regions are blocked.
    pub file: MapFile,
}

/// Cases that come with a map, as opposed to cases drawn at random.
pub struct ListedCases {
    /// One row of the kind's case columns for each case, concatenated.
    pub rows: Vec<f64>,
    /// Whether to use all the cases when the experiment gives no count.
    pub all_by_default: bool,
}

/// What a kind needs in order to find an experiment's maps.
pub struct MapContext {
    /// The folder of the experiment file.
    pub base: PathBuf,
    pub store: MapCache,
    pub case_seed: u64,
    /// Whether to generate maps from their recipes. It is false while cases are only being counted.
    pub may_generate: bool,
    /// Whether any map that has been read has terrain costs.
    pub has_costs: bool,
    /// The metric that the experiment names as its objective. The name has not been checked yet.
    pub objective: Option<String>,
    /// The absolute path that users' programs are relative to. It is not `base` if a result folder saved the file.
    pub program_base: PathBuf,
    pub warnings: Vec<String>,
    /// Assumptions about the maps that are nearly always right.
    pub notes: Vec<String>,
}

impl MapContext {
    pub fn new(base: &Path, store: MapCache, case_seed: u64) -> Self {
        Self {
            base: base.into(),
            store,
            case_seed,
            may_generate: false,
            has_costs: false,
            objective: None,
            program_base: base.into(),
            warnings: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Resolves a path that is written in the experiment file.
    pub fn path(&self, written: &str) -> PathBuf {
        input::resolve(&self.base, written)
    }

    /// The file at a path, or the files that match a glob, sorted.
    pub fn files(&self, written: &str) -> Result<Vec<PathBuf>> {
        files_in(&self.base, written)
    }
}

/// The file at a path relative to `base`, or the files that match a glob, sorted.
pub fn files_in(base: &Path, written: &str) -> Result<Vec<PathBuf>> {
    let path = input::resolve(base, written);
    if path.exists() || !written.contains(['*', '?', '[']) {
        return Ok(vec![path]);
    }

    // Only what the user wrote is a pattern; the folders before it may have brackets in their names.
    let (folder, pattern) = written.strip_prefix("~/").map_or(("", written), |pattern| ("~/", pattern));
    let folder = input::resolve(base, folder);
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let files: Vec<_> =
        glob::glob(&pattern.to_string_lossy())?.flatten().filter(|path| path.is_file()).collect();
    ensure!(!files.is_empty(), "no file matches {}", path.display());
    Ok(files)
}
