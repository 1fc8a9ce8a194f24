//! Maps that consist of a few settings, such as a board or a field. A result folder saves them as JSON.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{LoadedMap, MapContext, MapFile};
use crate::input::{self, typed};

const MAX_FILE_KIB: u64 = 64;

/// The map as a result folder saves it.
pub fn to_map_file(map: &impl Serialize) -> MapFile {
    MapFile::new("json", serde_json::to_string(map).expect("a map is a struct of plain values") + "\n")
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(typed(&serde_json::from_str(text).context("the file is not valid JSON")?)?)
}

/// Reads the maps at a path or glob. An error message shows `example` as valid content.
pub fn read<T>(written: &str, example: &T, sources: &MapContext) -> Result<Vec<LoadedMap>>
where
    T: Serialize + DeserializeOwned,
{
    let load = |path: &Path| {
        let map: T = parse(&input::read_text(path, MAX_FILE_KIB)?).with_context(|| {
            format!(
                "{} should contain a map such as {}",
                path.display(),
                to_map_file(example).text.trim_end()
            )
        })?;
        Ok(LoadedMap::from_path(path, to_map_file(&map)))
    };
    sources.files(written)?.iter().map(|path| load(path)).collect()
}
