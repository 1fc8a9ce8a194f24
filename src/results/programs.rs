//! What a result folder keeps about users' programs: where they are, copies of their files, and which files changed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Folder, Manifest, files, write_atomically};
use crate::input::printable;
use crate::model::locations::Locations;
use crate::model::trial::Variant;

impl Manifest {
    /// Each directory that the variants' programs use, with the name of its copy within the result folder.
    fn program_copies(&self) -> Vec<(&str, PathBuf)> {
        let mut seen = BTreeSet::new();
        let directories =
            self.variants.iter().filter_map(Variant::directory).filter(|&name| seen.insert(name));
        directories
            .zip(1..)
            .map(|(name, number)| (name, Path::new(files::PROGRAMS).join(number.to_string())))
            .collect()
    }

    /// Tells each variant where its program is on this machine. If the user's own folder is gone, directories are
    /// relative to the current directory.
    pub(super) fn locate_programs(&mut self, folder: &Folder) -> Result<()> {
        if self.program_copies().is_empty() {
            return Ok(());
        }

        let saved = folder.read_text(files::LOCATIONS).ok().and_then(|text| serde_json::from_str(&text).ok());
        let mut locations: Locations = saved.unwrap_or_default();
        locations.copies.retain(|_, copy| copy.is_dir());
        if !locations.base.is_dir() {
            locations.base = std::env::current_dir().unwrap_or_default();
        }
        for (directory, copy) in self.complete_copies(folder)? {
            if !self.has_files_at(directory, &locations.resolve(directory)) {
                locations.copies.insert(directory.into(), copy);
            }
        }
        for variant in &mut self.variants {
            variant.locations = locations.clone();
        }
        Ok(())
    }

    /// The directories for which the folder holds every hashed file, each with the absolute path of its copy.
    pub fn complete_copies(&self, folder: &Folder) -> Result<Vec<(&str, PathBuf)>> {
        let root = std::path::absolute(folder.root().join("."))?;
        let copies = self.program_copies().into_iter().map(|(directory, copy)| (directory, root.join(copy)));
        Ok(copies.filter(|(directory, copy)| copy.is_dir() && self.has_files_at(directory, copy)).collect())
    }

    /// Whether `path` holds every hashed file of the programs in `directory`.
    fn has_files_at(&self, directory: &str, path: &Path) -> bool {
        let variants = self.variants.iter().filter(|variant| variant.directory() == Some(directory));
        let names: BTreeSet<_> = variants.flat_map(|variant| variant.files.keys()).collect();
        names.into_iter().all(|name| crate::input::resolve_program_file(path, name).is_file())
    }
}

impl Folder {
    /// Whether the run has users' programs, so that continuing it needs `--allow-commands`.
    pub fn runs_programs(&self) -> bool {
        self.has(files::LOCATIONS)
    }

    /// Copies the files of a variant's program into the folder, unless they are there. `names` are relative paths
    /// within the program's directory.
    pub fn copy_program_files(
        &self,
        manifest: &Manifest,
        variant: &Variant,
        names: &BTreeSet<String>,
    ) -> Result<()> {
        let copies = manifest.program_copies();
        let Some((directory, copy)) = copies.iter().find(|(name, _)| Some(*name) == variant.directory())
        else {
            return Ok(());
        };
        for name in names {
            let [from, to] =
                [variant.locations.resolve(directory), self.path(copy)].map(|folder| folder.join(name));
            if to.exists() {
                continue;
            }
            let copy_file = || {
                fs::create_dir_all(to.parent().unwrap_or(self.root()))?;
                let mut source = File::open(&from)?;
                write_atomically(&to, self.root(), |file| Ok(io::copy(&mut source, file).map(drop)?))?;
                anyhow::Ok(fs::set_permissions(&to, source.metadata()?.permissions())?)
            };
            copy_file().with_context(|| format!("cannot copy {} into the result folder", from.display()))?;
        }
        Ok(())
    }

    /// The files of users' programs that changed during the run, with the user's permission. The list is outside
    /// `timing/`, so that it stays with the results when they are shared.
    pub fn changed_files(&self) -> BTreeSet<String> {
        self.read_text(files::CHANGED_FILES).unwrap_or_default().lines().map(printable).collect()
    }

    pub fn add_changed_file(&self, name: &str) -> Result<()> {
        if self.changed_files().contains(name) {
            return Ok(());
        }
        let mut list = self.append_to(files::CHANGED_FILES)?;
        let written = list.write_all(format!("{name}\n").as_bytes()).and_then(|()| list.sync_all());
        written.with_context(|| format!("cannot write {}", self.path(files::CHANGED_FILES).display()))
    }
}
