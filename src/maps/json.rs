//! Maps that a few settings describe, such as a board or a field, and that are frozen as JSON.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{LoadedMap, MapFile, Sources};
use crate::input::{self, typed};

/// In KiB.
const MAX_FILE: u64 = 64;

pub fn frozen(map: &impl Serialize) -> MapFile {
    MapFile::new("json", serde_json::to_string(map).expect("a map is a struct of plain values") + "\n")
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(typed(&serde_json::from_str(text).context("it is not JSON")?)?)
}

/// The maps at a path or a glob. `example` is what such a file should hold.
pub fn read<T>(written: &str, example: &T, sources: &Sources) -> Result<Vec<LoadedMap>>
where
    T: Serialize + DeserializeOwned,
{
    let loaded = |path: &Path| {
        let map: T = parse(&input::read_text(path, MAX_FILE)?).with_context(|| {
            format!("{} should hold a map such as {}", path.display(), frozen(example).text.trim_end())
        })?;
        Ok(LoadedMap::from_path(path, frozen(&map)))
    };
    sources.files(written)?.iter().map(|path| loaded(path)).collect()
}
