//! Finding and reading the scenario files of a grid map.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::algorithms::grid::Map;
use crate::algorithms::grid::scenario::{self, Query};
use crate::input;

const MAX_FILE_KIB: u64 = 132 * 1024;

/// The two series of scenarios in the multi-agent benchmarks. A series' name appears in the names of its zip
/// file, its folder and its scenario files.
pub const SERIES: [&str; 2] = ["random", "even"];

/// Finds the scenario files next to a map: `NAME.map.scen` or `NAME.scen` if either exists, and otherwise all
/// numbered files such as `NAME-random-1.scen`, sorted.
pub fn find_for_map(map: &Path) -> Result<Vec<PathBuf>> {
    let single = [map.with_added_extension("scen"), map.with_extension("scen")];
    if let Some(found) = single.into_iter().find(|path| path.exists()) {
        return Ok(vec![found]);
    }

    let map_folder = map.parent().unwrap_or(Path::new(""));
    let name = map.file_stem().unwrap_or_default().to_string_lossy();
    let in_series = |series: &str| {
        // The zip file of a series unpacks into a folder of its own.
        let mut folders =
            [".".into(), format!("scen-{series}")].into_iter().map(|folder| map_folder.join(folder));
        folders.find_map(|folder| numbered_files(&folder, &format!("{name}-{series}-"))).unwrap_or_default()
    };
    let found: Vec<_> = SERIES.into_iter().flat_map(in_series).collect();
    let expected = map.with_added_extension("scen");
    ensure!(
        !found.is_empty(),
        "there is no {}, and no file such as {name}-random-1.scen",
        expected.display()
    );
    Ok(found)
}

/// The scenario files in `folder` whose names are `prefix` and a number, in numeric order. `None` if there
/// are none.
fn numbered_files(folder: &Path, prefix: &str) -> Option<Vec<PathBuf>> {
    let with_number = |file: std::fs::DirEntry| {
        let number = file.file_name().to_str()?.strip_prefix(prefix)?.strip_suffix(".scen")?.parse::<u32>();
        Some((number.ok()?, file.path().components().collect()))
    };
    let mut found: Vec<_> = folder.read_dir().ok()?.flatten().filter_map(with_number).collect();
    found.sort();
    (!found.is_empty()).then(|| found.into_iter().map(|(_, path)| path).collect())
}

/// Selects the scenario files for the map in `file` from a glob's matches. If the matches all name the same
/// map, all are kept. Otherwise, those that name another map are dropped.
pub fn select_for_map(file: Option<&Path>, matches: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let named = |path: &PathBuf| Ok(map_named_in(&input::read_text(path, MAX_FILE_KIB)?));
    let names: Vec<_> = matches.iter().map(named).collect::<Result<_>>()?;
    if names.iter().all(|name| *name == names[0]) {
        return Ok(matches);
    }

    let map_name = file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let for_this_map =
        matches.into_iter().zip(names).filter(|(_, name)| name.as_ref().is_none_or(|name| *name == map_name));
    let selected: Vec<_> = for_this_map.map(|(path, _)| path).collect();
    ensure!(
        !selected.is_empty(),
        "the files that match are for several maps, but none for this one; narrow the glob"
    );
    Ok(selected)
}

/// The stem of the map's path in a scenario's first row.
fn map_named_in(text: &str) -> Option<String> {
    let path = scenario::map_path(text)?.replace('\\', "/");
    Some(Path::new(&path).file_stem()?.to_string_lossy().into())
}

/// Reads the queries of all the files, in order.
pub fn read(paths: &[PathBuf], map: &Map) -> Result<Vec<Query>> {
    let mut queries = Vec::new();
    for path in paths {
        let text = input::read_text(path, MAX_FILE_KIB)?;
        queries.extend(scenario::parse(&text, map).with_context(|| path.display().to_string())?);
    }
    Ok(queries)
}
