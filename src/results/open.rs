//! Reads a folder's manifest, which is the first step of opening any result folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{FORMAT, Folder, Manifest, files, migration};
use crate::input::{printable, shell_word};

impl Manifest {
    /// Reads and checks a manifest of any format.
    pub fn read(folder: &Folder) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }

        let root = folder.root().display();
        let path = folder.path(Self::FILE);
        ensure!(folder.root().exists(), "there is no folder {root}");
        ensure!(folder.root().is_dir(), "{root} is a file, but a result folder is expected");
        folder.check()?;
        ensure!(path.exists(), "{root} is not a result folder: it has no {}", Self::FILE);

        let text = folder.read_text(Self::FILE)?;
        let damaged = || format!("{} is damaged", path.display());
        let Version { format } = serde_json::from_str(&text).with_context(damaged)?;
        ensure!(
            format <= FORMAT,
            "{} is in format {format}, but this exp reads only formats up to {FORMAT}; install a newer exp",
            path.display()
        );

        let mut manifest: Self = serde_json::from_str(&text).with_context(damaged)?;
        manifest.check().with_context(damaged)?;
        manifest.description = manifest.description.as_deref().map(printable);
        migration::upgrade(&mut manifest);
        manifest.objective().with_context(damaged)?;
        manifest.locate_programs(folder)?;
        Ok(manifest)
    }

    /// The folder and manifest of the run at `root`. If `root` holds a tuning, they are those of its confirmation,
    /// which is the one on the test maps if there are any.
    pub fn of_result(root: &Path) -> Result<(Folder, Self)> {
        let folder = Folder::at(root);
        let manifest = Self::read(&folder)?;
        let Some(tuning) = &manifest.tuning else { return Ok((folder, manifest)) };
        let confirm = folder.subfolder(if tuning.test_maps > 0 { files::TEST } else { files::CONFIRM });
        let root = shell_word(root);
        ensure!(confirm.has(Self::FILE), "the tuning in {root} has no result yet; see `exp show {root}`");
        Self::of_result(confirm.root())
    }
}
