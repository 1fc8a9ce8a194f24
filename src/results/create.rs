//! Creates a new result folder.

use std::fs;
use std::io::{ErrorKind, Write};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::atomic::{is_temporary, remove_temporaries, sync_folder, temp_builder, write_atomically};
use super::{Cases, Folder, Manifest, trial_tables};
use super::{files, launch};

/// A temporary folder of this age was left by a process that has died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

impl Folder {
    /// Creates the folder, with `files` (the experiment and the maps) in it. Existing files are never
    /// overwritten.
    ///
    /// With `may_join`, an existing folder of the same experiment is accepted, even while another process is
    /// still creating it. Shards need this.
    pub fn create(
        &self,
        manifest: &Manifest,
        cases: &Cases,
        files: &[(&str, &str)],
        may_join: bool,
    ) -> Result<()> {
        let cases = cases.to_csv(manifest)?;
        let variants = trial_tables::variants_csv(manifest)?;
        let mut files: Vec<_> = files.iter().map(|&(name, text)| (name, text.as_bytes())).collect();
        files.extend([(Cases::FILE, &cases[..]), (files::VARIANTS, &variants[..])]);
        let create = || {
            if !self.root().exists() {
                // The folder is built under a temporary name and then renamed, so that it is never seen
                // incomplete.
                let parent = std::path::absolute(self.root())?
                    .parent()
                    .context("the path has no parent folder")?
                    .to_owned();
                fs::create_dir_all(&parent)?;
                remove_temporaries(&parent, ABANDONED_AFTER);
                let staging = temp_builder(0o777).tempdir_in(&parent)?;
                Self::at(staging.path()).fill(manifest, &files, false)?;
                if fs::rename(staging.path(), self.root()).is_ok() {
                    sync_folder(&parent);
                    return Ok(());
                }
            }
            self.fill(manifest, &files, may_join)
        };
        create().with_context(|| format!("cannot put the results in {}", self.root().display()))
    }

    /// Writes the files that the folder lacks. The first process to write the manifest decides which
    /// experiment the folder holds.
    fn fill(&self, manifest: &Manifest, files: &[(&str, &[u8])], may_join: bool) -> Result<()> {
        let was_empty = fs::read_dir(self.root())?.flatten().all(|entry| is_temporary(&entry));
        if !(was_empty && self.try_write_manifest(manifest)?) {
            ensure!(
                self.path(Manifest::FILE).exists(),
                "the folder is not empty, and exp never overwrites files; choose another --out"
            );
            // A folder whose creation was interrupted holds no run yet, and may be completed.
            let mut live_files = fs::read_dir(self.live()).into_iter().flatten().flatten();
            let has_run =
                live_files.any(|file| file.path() != self.path(launch::PENDING)) || self.has_tables();
            ensure!(
                may_join || !has_run,
                "the folder already holds a run; continue that run with `exp resume`, or choose another --out"
            );
            ensure!(
                serde_json::to_value(Manifest::read(self)?)? == serde_json::to_value(manifest)?,
                "the folder holds a different experiment; choose another --out"
            );
        }
        for (name, bytes) in files.iter().filter(|(name, _)| !self.path(name).exists()) {
            let path = self.path(name);
            fs::create_dir_all(path.parent().unwrap_or(self.root()))?;
            write_atomically(&path, self.root(), |file| Ok(file.write_all(bytes)?))?;
        }
        Ok(())
    }

    /// Writes the manifest. Returns false if another process wrote one first.
    fn try_write_manifest(&self, manifest: &Manifest) -> Result<bool> {
        let mut file = temp_builder(0o666).tempfile_in(self.root())?;
        file.write_all((serde_json::to_string_pretty(manifest)? + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(self.path(Manifest::FILE)) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(failure) => Err(failure.error.into()),
            Ok(_) => Ok(true),
        }
    }
}
