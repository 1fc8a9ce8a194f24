//! Finding and reading the scenario files of a grid map.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::algorithms::grid::Map;
use crate::algorithms::grid::scenario::{self, Query};
use crate::input;

/// In KiB.
const MAX_FILE: u64 = 132 * 1024;

/// How the multi-agent benchmarks choose their pairs. Each has a zip, a folder and files named after it.
pub const SERIES: [&str; 2] = ["random", "even"];

/// `NAME.map.scen` or `NAME.scen` or, failing those, all such as `NAME-random-1.scen`, sorted.
pub fn beside(map: &Path) -> Result<Vec<PathBuf>> {
    let single = [map.with_added_extension("scen"), map.with_extension("scen")];
    if let Some(found) = single.into_iter().find(|path| path.exists()) {
        return Ok(vec![found]);
    }

    let home = map.parent().unwrap_or(Path::new(""));
    let name = map.file_stem().unwrap_or_default().to_string_lossy();
    let in_series = |series: &str| {
        // The series' zip unpacks into a folder of its own.
        let mut places = [".".into(), format!("scen-{series}")].into_iter().map(|folder| home.join(folder));
        places.find_map(|folder| numbered(&folder, &format!("{name}-{series}-"))).unwrap_or_default()
    };
    let found: Vec<_> = SERIES.into_iter().flat_map(in_series).collect();
    let usual = map.with_added_extension("scen");
    ensure!(!found.is_empty(), "there is no {}, nor any like {name}-random-1.scen", usual.display());
    Ok(found)
}

/// The scenarios in `folder` that are called `prefix` and a number, if there are any.
fn numbered(folder: &Path, prefix: &str) -> Option<Vec<PathBuf>> {
    let with_number = |file: std::fs::DirEntry| {
        let number = file.file_name().to_str()?.strip_prefix(prefix)?.strip_suffix(".scen")?.parse::<u32>();
        Some((number.ok()?, file.path().components().collect()))
    };
    let mut found: Vec<_> = folder.read_dir().ok()?.flatten().filter_map(with_number).collect();
    found.sort();
    (!found.is_empty()).then(|| found.into_iter().map(|(_, path)| path).collect())
}

/// Of a glob's matches, those that are meant for the map in `file`. If they are for several maps, their rows
/// tell which.
pub fn meant_for(file: Option<&Path>, matches: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let named = |path: &PathBuf| Ok(map_named_in(&input::read_text(path, MAX_FILE)?));
    let names: Vec<_> = matches.iter().map(named).collect::<Result<_>>()?;
    if names.iter().all(|name| *name == names[0]) {
        return Ok(matches);
    }

    let ours = file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let for_ours =
        matches.into_iter().zip(names).filter(|(_, name)| name.as_ref().is_none_or(|name| *name == ours));
    let meant: Vec<_> = for_ours.map(|(path, _)| path).collect();
    ensure!(
        !meant.is_empty(),
        "the files that match are for several maps, and none for this one; narrow the glob"
    );
    Ok(meant)
}

/// The stem of the map's path in a scenario's first row.
fn map_named_in(text: &str) -> Option<String> {
    let row = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).nth(1)?;
    let fields: Vec<_> = row.split_whitespace().collect();
    let path = fields.get(1..fields.len().checked_sub(7)?)?.join(" ").replace('\\', "/");
    Some(Path::new(&path).file_stem()?.to_string_lossy().into())
}

/// The queries of all the files, end to end.
pub fn read(paths: &[PathBuf], map: &Map) -> Result<Vec<Query>> {
    let mut queries = Vec::new();
    for path in paths {
        let text = input::read_text(path, MAX_FILE)?;
        queries.extend(scenario::parse(&text, map).with_context(|| path.display().to_string())?);
    }
    Ok(queries)
}
