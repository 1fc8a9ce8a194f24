//! Users' own programs: permission to run them, and the records that keep two versions of one program apart.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::{TrialContext, lock};
use crate::input::{self, printable};
use crate::kinds::{CaseFile, Kind};
use crate::model::trial::{BASELINE, Variant};
use crate::programs::{FileFinder, FileWatch, hash_file};
use crate::results::Folder;

/// Fails if any variant runs a user's program, unless that is `allowed`.
pub fn check_commands(kind: &dyn Kind, variants: &[Variant], allowed: bool) -> Result<()> {
    if allowed {
        return Ok(());
    }
    for variant in variants {
        if let Some(program) = kind.build(variant)?.program {
            let words = printable(&serde_json::json!(program.words).to_string());
            bail!("`{}` runs the program {words}; if you trust it, add --allow-commands", variant.name);
        }
    }
    Ok(())
}

/// Records in each variant whether its program is self-timed, and the hashes of the program's files. Returns, for each
/// variant, the files that the user listed.
///
/// A hash that a variant already has is kept. So a run that follows a tuning is held to the program that was tuned.
pub fn record(kind: &dyn Kind, variants: &mut [Variant]) -> Result<Vec<BTreeSet<String>>> {
    let mut finder = FileFinder::default();
    let mut hashes = HashMap::new();
    let record = |variant: &mut Variant| {
        let Some(program) = kind.build(variant)?.program else { return Ok(BTreeSet::new()) };
        let files = finder.files_of(&program)?;
        let hashed = |name: String| {
            let path = input::resolve_program_file(&program.directory, &name);
            let current = || hashes.entry(path).or_insert_with_key(|path| hash_file(path)).clone();
            let hash = variant.files.get(&name).cloned().or_else(current)?;
            Some((name, hash))
        };
        variant.files = files.all.into_iter().filter_map(hashed).collect();
        variant.self_timed = program.is_self_timed;
        Ok(files.listed)
    };
    variants.iter_mut().map(record).collect()
}

/// Keeps the results of a changed program or instance out of a folder, or marks the folder if the user allows the change.
pub struct VersionCheck {
    files: FileWatch,
    /// The files of the cases that have been run, by name.
    case_files: Mutex<HashMap<String, Arc<FileWatch>>>,
    /// The folder that those names are relative to.
    base: PathBuf,
    allows_changes: bool,
    /// The changed files that this process has added to the folder's list.
    recorded: Mutex<BTreeSet<String>>,
}

impl VersionCheck {
    pub fn new(context: &TrialContext, allows_changes: bool) -> Self {
        let mut files = FileWatch::default();
        for (variant, planner) in context.manifest.variants.iter().zip(context.planners.iter()) {
            if let Some(program) = &planner.program {
                files.add(&program.directory, &variant.files);
            }
        }
        let base = context.manifest.variants[BASELINE].locations.base.clone();
        Self { files, case_files: Mutex::default(), base, allows_changes, recorded: Mutex::default() }
    }

    /// Fails if a file has changed and that is not allowed.
    pub fn refuse_changes(&self) -> Result<()> {
        if !self.allows_changes
            && let Some(name) = self.files.changed().next()
        {
            bail!(
                "{name} has changed since the run began, so continuing would mix the results of two programs; restore \
                 the file, start a new run, or use `exp resume` with --allow-changed-files. If the program does not \
                 use this file, list those that it does under `files`"
            );
        }
        Ok(())
    }

    /// Call this after a program's trial and before saving it. A program can load a file at any moment, so only a
    /// check after the trial proves which version ran.
    pub fn check_before_saving(&self, folder: &Folder, case_file: Option<CaseFile>) -> Result<()> {
        let case_file = case_file.map(|file| self.watch(file)).unwrap_or_default();
        if !self.allows_changes {
            if let Some(name) = case_file.changed().next() {
                bail!(
                    "{name} has changed since the run began, or is missing; restore the file, start a new run with \
                     --reuse, or use `exp resume` with --allow-changed-files"
                );
            }
            return self.refuse_changes();
        }
        for name in self.files.changed().chain(case_file.changed()) {
            let mut recorded = lock(&self.recorded);
            if !recorded.contains(name) {
                folder.add_changed_file(name)?;
                recorded.insert(name.into());
            }
        }
        Ok(())
    }

    fn watch(&self, CaseFile { name, sha256 }: CaseFile) -> Arc<FileWatch> {
        let new = || {
            let mut watch = FileWatch::default();
            watch.add(&self.base, &[(name.into(), sha256.into())].into());
            Arc::new(watch)
        };
        lock(&self.case_files).entry(name.into()).or_insert_with(new).clone()
    }

    pub fn changed_files(&self) -> Vec<String> {
        lock(&self.recorded).iter().cloned().collect()
    }
}
