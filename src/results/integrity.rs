//! Detects files of a result folder that were edited or deleted after exp wrote them.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::{Checksums, Folder, Manifest, files};

/// A reason to doubt a folder's results. Files are named relative to the folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    ExperimentEdited,
    ExperimentMissing,
    /// A file that holds measurements has been edited.
    SourceEdited(&'static str),
    /// A table that is computed from the measurements has been edited.
    DerivedEdited(&'static str),
    TimesMissing,
    PathsMissing,
    OutputMissing,
    /// This file of a user's program changed during the run.
    ProgramChanged(String),
    /// A warning that the runner saved about a planner.
    Warning(String),
    DamagedJournal {
        path: PathBuf,
        lines: usize,
    },
}

/// How a folder's files compare with their recorded hashes and checksums.
pub struct Integrity {
    experiment_is_intact: bool,
    edited: Vec<&'static str>,
    has_findings: bool,
}

impl Integrity {
    /// Checks the saved experiment, but no tables yet.
    pub fn of_frozen(folder: &Folder, manifest: &Manifest) -> Self {
        let experiment_is_intact =
            folder.read_frozen(Folder::EXPERIMENT, &manifest.experiment_sha256).is_ok();
        Self { experiment_is_intact, edited: Vec::new(), has_findings: false }
    }

    /// Compares the tables with their checksums. The tables of an unfinished run are skipped, because they
    /// may be newer than the checksums.
    pub fn check_tables(&mut self, folder: &Folder, is_finished: bool) {
        let sums = if is_finished { Checksums::read(folder) } else { Checksums::default() };
        self.edited = sums.edited(folder);
        self.has_findings = [files::TRIALS, files::TIMES, files::FINDINGS]
            .iter()
            .all(|name| sums.has(name) && folder.has(name));
    }

    /// Whether the folder has cached findings, and they still belong to its trials.
    pub fn has_valid_cache(&self) -> bool {
        self.has_findings && self.edited.is_empty()
    }

    /// The files that are edited or, for the experiment, missing.
    pub fn flaws(&self, folder: &Folder) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        if !self.experiment_is_intact {
            let exists = folder.has(Folder::EXPERIMENT);
            flaws.push(if exists { Flaw::ExperimentEdited } else { Flaw::ExperimentMissing });
        }
        for &name in &self.edited {
            let is_source = files::SOURCES.contains(&name);
            flaws.push(if is_source { Flaw::SourceEdited(name) } else { Flaw::DerivedEdited(name) });
        }
        flaws
    }

    /// A value that changes whenever a table is replaced, or the run ends or starts again.
    pub fn stamp(folder: &Folder) -> impl PartialEq + use<> {
        let stamp = |name| {
            folder.path(name).metadata().ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()))
        };
        (folder.is_finished(), [files::TRIALS, files::TIMES, files::PATHS, Folder::RUN_INFO].map(stamp))
    }
}
