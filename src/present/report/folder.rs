//! Writes a report's folder safely. The folder may also hold the user's own files, and may have come from a
//! stranger.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::input;
use crate::results::{is_temporary, write_atomically};

pub const INDEX: &str = "index.html";

/// The file that lists what the last report wrote, one name on each line.
const FILE_LIST: &str = ".exp-files";

/// The limit on the size of a file that is read back.
const MAX_FILE_KIB: u64 = 1 << 20;

/// Resolves the path `out`, which need not exist yet. It is an error if the path is inside one of the result
/// folders `runs`.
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

/// Replaces the last report's files with `files`, each given as a name and its text.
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

    // Only the folder's own entries are removed, so a name in the list cannot lead outside the folder.
    let wanted: HashSet<_> = files.iter().map(|(name, _)| name).collect();
    for entry in fs::read_dir(folder)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let must_go = recorded.contains(&name) || wanted.contains(&name) || is_temporary(&entry);
        if must_go && !entry.file_type()?.is_dir() {
            fs::remove_file(entry.path())?;
        }
    }

    // The list is written first, so that the next report can clean up if this one is interrupted.
    write_atomically(&folder.join(FILE_LIST), folder, |record| {
        for (name, _) in files {
            writeln!(record, "{name}")?;
        }
        Ok(())
    })?;
    for (name, text) in files {
        File::create_new(folder.join(name))
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .context(name.clone())?;
    }
    Ok(())
}

/// Reads a regular file. A link, a FIFO or a device is refused without being opened.
fn read_plain(path: &Path) -> Result<String> {
    let found = path.symlink_metadata().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(found.is_file(), "{} is not a plain file; put a copy in its place", path.display());
    input::read_text(path, MAX_FILE_KIB)
}

/// The files that the last report wrote. A name that no report could have written is ignored.
fn recorded(folder: &Path) -> HashSet<String> {
    let record = read_plain(&folder.join(FILE_LIST)).unwrap_or_default();
    let is_report_file =
        |name: &&str| *name == INDEX || [".svg", ".csv", ".tex"].iter().any(|end| name.ends_with(end));
    record.lines().filter(is_report_file).map(String::from).collect()
}
