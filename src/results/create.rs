//! How a new result folder comes into being.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::atomic::{clear_leftovers, is_temporary, sync_folder, temporary, write_atomically};
use super::files;
use super::{Cases, Folder, Manifest, trial_tables};

/// A half-made folder this old is not being worked on.
const ABANDONED: Duration = Duration::from_secs(3600);

impl Folder {
    /// Makes the folder, with `files` (the experiment and the maps) in it. Whatever is there is never
    /// written over. With `shared`, a folder of the same experiment is joined, even while it is being made.
    pub fn create(
        &self,
        manifest: &Manifest,
        cases: &Cases,
        files: &[(&str, &str)],
        shared: bool,
    ) -> Result<()> {
        let cases = cases.to_csv(manifest)?;
        let variants = trial_tables::variants_csv(manifest)?;
        let mut files: Vec<_> = files.iter().map(|&(name, text)| (name, text.as_bytes())).collect();
        files.extend([(Cases::FILE, &cases[..]), (files::VARIANTS, &variants[..])]);
        let create = || {
            if !self.root().exists() {
                // Built beside its place and then renamed, so that it is never seen, or left, half made.
                let parent =
                    std::path::absolute(self.root())?.parent().context("it has no parent")?.to_owned();
                fs::create_dir_all(&parent)?;
                clear_leftovers(&parent, ABANDONED);
                let staging = temporary(0o777).tempdir_in(&parent)?;
                Self::at(staging.path()).fill(manifest, &files, false)?;
                if fs::rename(staging.path(), self.root()).is_ok() {
                    sync_folder(&parent);
                    return Ok(());
                }
            }
            self.fill(manifest, &files, shared)
        };
        create().with_context(|| format!("cannot put the results in {}", self.root().display()))
    }

    /// Whoever puts the manifest in place decides which experiment the folder is for.
    fn fill(&self, manifest: &Manifest, files: &[(&str, &[u8])], shared: bool) -> Result<()> {
        let was_empty = fs::read_dir(self.root())?.flatten().all(|entry| is_temporary(&entry));
        if !(was_empty && self.claim(manifest)?) {
            match self.path(Manifest::FILE).exists() {
                false => bail!("it is not empty, and exp never writes over anything; choose another --out"),
                // A folder that was cut off while being made holds no run, and may be completed.
                true if !shared && (self.live().exists() || self.has_tables()) => {
                    bail!("it holds a run already; carry that on with `exp resume`, or choose another --out")
                }
                true => ensure!(
                    Manifest::read(self)? == *manifest,
                    "it holds a different experiment; choose another --out"
                ),
            }
        }
        fs::create_dir_all(self.path("maps"))?;
        for (name, bytes) in files.iter().filter(|(name, _)| !self.path(name).exists()) {
            write_atomically(&self.path(name), self.root(), |file| Ok(file.write_all(bytes)?))?;
        }
        Ok(())
    }

    /// False when someone else was first.
    fn claim(&self, manifest: &Manifest) -> Result<bool> {
        let mut file = temporary(0o666).tempfile_in(self.root())?;
        file.write_all((serde_json::to_string_pretty(manifest)? + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(self.path(Manifest::FILE)) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            placed => Ok(placed.map(|_| true).map_err(io::Error::from)?),
        }
    }
}
