//! Words about a run as a whole: its flaws, its trials and how to resume it.

use std::path::Path;

use crate::input::{printable, shell_word};
use crate::results::{Flaw, Folder, Run, files};

/// For example `exp resume results/quick-1`.
pub fn resume_command(root: &Path) -> String {
    let permission = if Folder::at(root).runs_programs() { " --allow-commands" } else { "" };
    format!("exp resume {}{permission}", shell_word(root))
}

/// For example `keep-80, case 3, ea`.
pub fn trial_name(run: &Run, number: usize) -> String {
    let id = run.layout.id(number);
    let map = run.manifest.maps[id.map].title();
    format!("{map}, {} {}, {}", run.manifest.terms.case(), id.case, run.manifest.variants[id.variant].name)
}

/// A sentence for each reason to doubt a run's results.
pub fn flaws(run: &Run) -> Vec<String> {
    run.flaws().iter().map(|found| flaw(found, run.folder.root())).collect()
}

/// A sentence about a flaw of the folder at `root`.
pub fn flaw(flaw: &Flaw, root: &Path) -> String {
    let path = |name: &str| printable(&root.join(name).to_string_lossy());
    match flaw {
        Flaw::ExperimentEdited => {
            format!("{} has been edited, so it does not say what was run", path(Folder::EXPERIMENT))
        }
        Flaw::ExperimentMissing => {
            format!("{} is missing, so it does not say what was run", path(Folder::EXPERIMENT))
        }
        Flaw::SourceEdited(name) => format!(
            "{} has been edited since the run finished; the figures follow it, and may not be what was measured",
            path(name)
        ),
        Flaw::DerivedEdited(name) => format!(
            "{} has been edited since the run finished; delete it, and `{}` writes it again",
            path(name),
            resume_command(root)
        ),
        Flaw::TimesMissing => format!("{} is missing, so there are no times", path(files::TIMES)),
        Flaw::OutputMissing => format!("{} is missing, so no output can be shown", path(files::OUTPUT)),
        Flaw::PathsMissing => format!("{} is missing, so there are no paths", path(files::PATHS)),
        Flaw::ProgramChanged(file) => {
            format!("{file} was changed during the run, which mixes the results of two programs")
        }
        Flaw::Warning(warning) => warning.clone(),
        Flaw::DamagedJournal { path, lines } => format!(
            "{lines} of the lines in {} do not match their checksums and are dropped; those trials count as not run",
            printable(&path.to_string_lossy())
        ),
    }
}
