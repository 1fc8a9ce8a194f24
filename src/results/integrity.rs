//! Whether a folder is still as exp left it, and what a reader is told if it is not.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;

use super::checksums::Checksums;
use super::files::{self, DERIVED, SOURCES};
use super::{Folder, Manifest, Run, State};
use crate::input::printable;

#[derive(Default)]
pub struct Integrity {
    experiment_is_intact: bool,
    edited: Vec<&'static str>,
    has_findings: bool,
}

impl Integrity {
    pub fn of_frozen(folder: &Folder, manifest: &Manifest) -> Self {
        let experiment_is_intact =
            folder.read_frozen(Folder::EXPERIMENT, &manifest.experiment_sha256).is_ok();
        Self { experiment_is_intact, edited: Vec::new(), has_findings: false }
    }

    /// Until a run is finished, its tables may be newer than their checksums.
    pub fn check_tables(&mut self, folder: &Folder, is_finished: bool) {
        let sums = if is_finished { checksums(folder) } else { Checksums::default() };
        self.edited = sums.edited(folder);
        self.has_findings = [files::TRIALS, files::TIMES, files::FINDINGS]
            .iter()
            .all(|name| sums.has(name) && folder.has(name));
    }

    pub fn vouches_for_findings(&self) -> bool {
        self.has_findings && self.edited.is_empty()
    }

    /// Something that changes whenever a table is replaced, or the run ends or starts again.
    pub fn stamp(folder: &Folder) -> impl PartialEq + use<> {
        let stamp = |name| {
            folder.path(name).metadata().ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()))
        };
        (folder.is_finished(), [files::TRIALS, files::TIMES, files::PATHS, Folder::RUN_INFO].map(stamp))
    }
}

pub fn checksums(folder: &Folder) -> Checksums {
    Checksums::read(folder, &[SOURCES, DERIVED].concat())
}

impl Run {
    /// The files of planners' programs that a resumed run was allowed to find changed.
    pub fn changed_files(&self) -> BTreeSet<&String> {
        self.writers.iter().flat_map(|writer| &writer.changed_files).collect()
    }

    /// Why its trials are not, or not wholly, as they were measured.
    pub fn fault_in_sources(&self) -> Option<String> {
        if let Some(name) = self.integrity.edited.iter().find(|name| SOURCES.contains(name)) {
            return Some(format!("its {name} has been edited since the run finished"));
        }
        let is_lost = |name: &&str| self.folder.has_tables() && !self.folder.has(name);
        [files::TIMES, files::PATHS].into_iter().find(is_lost).map(|name| format!("its {name} is missing"))
    }

    /// A sentence on each way in which the folder is not as exp left it, or its planners are amiss.
    pub fn flaws(&self) -> Vec<String> {
        let path = |name: &str| printable(&self.folder.path(name).to_string_lossy());
        let mut flaws = Vec::new();
        if !self.integrity.experiment_is_intact {
            let fate = if self.folder.has(Folder::EXPERIMENT) { "has been edited" } else { "is missing" };
            flaws.push(format!("{} {fate}, so it does not say what was run", path(Folder::EXPERIMENT)));
        }

        for &name in &self.integrity.edited {
            let advice = match SOURCES.contains(&name) {
                true => "the figures follow it, and may not be what was measured".into(),
                false => format!("delete it, and `{}` writes it again", self.resume_command()),
            };
            flaws.push(format!("{} has been edited since the run finished; {advice}", path(name)));
        }

        for (name, loss) in [(files::TIMES, "times"), (files::PATHS, "paths")] {
            if self.state == State::Finished && !self.folder.has(name) {
                flaws.push(format!("{} is missing, so there are no {loss}", path(name)));
            }
        }

        for file in self.changed_files() {
            flaws.push(format!("{file} was changed during the run, which mixes the results of two programs"));
        }

        flaws.extend(self.writers.iter().flat_map(|writer| writer.warnings.clone()).collect::<BTreeSet<_>>());

        for (journal, (_, bookmark)) in
            self.journals.iter().filter(|(_, (_, bookmark))| bookmark.damaged_lines > 0)
        {
            flaws.push(format!(
                "{} of the lines in {} do not match their checksums and are dropped; those trials count as not run",
                bookmark.damaged_lines,
                printable(&journal.to_string_lossy())
            ));
        }
        flaws
    }
}
