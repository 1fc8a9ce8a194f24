//! Downloading and unpacking a zip file that may be damaged or malicious.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::http::{self, MAX_BYTES, TOO_LARGE};

/// The files of a zip file, unpacked into a temporary folder inside their destination `folder`.
pub struct StagedFiles {
    staging: TempDir,
    folder: PathBuf,
    pub names: Vec<String>,
}

/// What a download does to a file that already exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

impl StagedFiles {
    /// Downloads the zip file at `url`, and unpacks the files whose names end in `suffix`.
    pub fn fetch(url: &str, folder: &Path, suffix: &str) -> Result<Self> {
        let staging = fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempdir_in(folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        let mut zip = tempfile::tempfile_in(staging.path())?;
        http::get(url, &mut zip)?;

        let names = extract(zip, staging.path(), suffix)?;
        ensure!(!names.is_empty(), "the zip file contains no {suffix} files");
        Ok(Self { staging, folder: folder.into(), names })
    }

    /// Writes the file names, one per line, to the file `list` in the destination folder.
    pub fn write_list(&self, list: &str) -> io::Result<()> {
        let staged = self.staging.path().join(list);
        fs::write(&staged, self.names.join("\n") + "\n")?;
        File::open(&staged)?.sync_all()?;
        fs::rename(staged, self.folder.join(list))
    }

    /// Moves the files to the destination folder.
    pub fn install(&self, existing: Existing) -> io::Result<()> {
        for name in &self.names {
            let destination = self.folder.join(name);
            if existing == Existing::Replace || !destination.exists() {
                fs::rename(self.staging.path().join(name), destination)?;
            }
        }
        Ok(())
    }
}

/// Unpacks the files and returns their names. Folders inside the zip file are ignored, so no file can be
/// written outside `folder`.
fn extract(zip: File, folder: &Path, suffix: &str) -> Result<Vec<String>> {
    let mut archive = zip::ZipArchive::new(zip).context("the server's response is not a zip file")?;
    ensure!(archive.decompressed_size().is_none_or(|size| size <= MAX_BYTES.into()), TOO_LARGE);
    let mut names = Vec::new();
    let mut bytes_left = MAX_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.enclosed_name().and_then(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let is_wanted = |name: &String| entry.is_file() && name.ends_with(suffix) && !name.starts_with('.');
        let Some(name) = name.filter(is_wanted) else { continue };
        let mut file = File::create(folder.join(&name))?;
        let size =
            io::copy(&mut entry.take(bytes_left + 1), &mut file).context("cannot unpack the zip file")?;
        bytes_left = bytes_left.checked_sub(size).context(TOO_LARGE)?;
        file.sync_all()?;
        names.push(name);
    }
    names.sort();
    names.dedup();
    Ok(names)
}
