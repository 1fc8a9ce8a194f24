//! A report's folder, which exp shares with the user's own files, and which may have come from a stranger.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::input;
use crate::results::{is_temporary, write_atomically};

pub const INDEX: &str = "index.html";

/// The names of the files that the last report wrote, one on each line.
const RECORD: &str = ".exp-files";

/// In KiB.
const MAX_FILE: u64 = 1 << 20;

/// Where `out` leads, which need not exist yet, if that is in none of the result folders `runs`.
pub fn outside(out: &Path, runs: &[&Path]) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(out)?.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        if real.is_symlink() {
            real =
                real.canonicalize().with_context(|| format!("cannot follow the link {}", real.display()))?;
        }
    }

    for run in runs {
        ensure!(
            !real.starts_with(run.canonicalize()?),
            "{} is within the result folder {}; give --out a folder elsewhere",
            out.display(),
            run.display()
        );
    }
    Ok(real)
}

/// Puts `files`, each a name and its text, in place of the last report's.
pub fn replace(folder: &Path, files: &[(String, String)]) -> Result<()> {
    if folder.is_symlink() {
        fs::remove_file(folder)?;
    }
    fs::create_dir_all(folder)?;

    let recorded = recorded(folder);
    for (name, text) in files.iter().filter(|(name, _)| !recorded.contains(name)) {
        let path = folder.join(name);
        let holds_data = path.symlink_metadata().is_ok_and(|found| found.is_file() || found.is_dir());
        ensure!(
            !holds_data || read_plain(&path).is_ok_and(|found| found == *text),
            "{} is in the way, and exp has no record of writing it; move it, or give --out another folder",
            path.display()
        );
    }

    // The record only picks among the folder's own entries, so no name in it can lead elsewhere.
    let wanted: HashSet<_> = files.iter().map(|(name, _)| name).collect();
    for entry in fs::read_dir(folder)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let must_go = recorded.contains(&name) || wanted.contains(&name) || is_temporary(&entry);
        if must_go && !entry.file_type()?.is_dir() {
            fs::remove_file(entry.path())?;
        }
    }

    // Recorded first, so that the next report clears up after one that was cut off.
    write_atomically(&folder.join(RECORD), folder, |record| {
        Ok(files.iter().try_for_each(|(name, _)| writeln!(record, "{name}"))?)
    })?;
    files.iter().try_for_each(|(name, text)| {
        File::create_new(folder.join(name))
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .context(name.clone())
    })
}

/// Refuses a link, a FIFO or a device without opening it.
fn read_plain(path: &Path) -> Result<String> {
    let found = path.symlink_metadata().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(found.is_file(), "{} is not a plain file; put a copy in its place", path.display());
    input::read_text(path, MAX_FILE)
}

/// The files that the last report wrote. A name that no report could have written is ignored.
fn recorded(folder: &Path) -> HashSet<String> {
    let record = read_plain(&folder.join(RECORD)).unwrap_or_default();
    let is_report_file =
        |name: &&str| *name == INDEX || [".svg", ".csv", ".tex"].iter().any(|end| name.ends_with(end));
    record.lines().filter(is_report_file).map(String::from).collect()
}
