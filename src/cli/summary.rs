//! The summary that stays in the terminal after `run`, `tune`, `resume` or `watch`.

use std::path::Path;

use anyhow::Result;

use super::args::ObjectiveFlags;
use super::exit::Exit;
use super::output::{log, print, room, warn};
use crate::analysis::{Analysis, AnalysisSpec};
use crate::input::shell_word;
use crate::present::{Document, Show, Slice, wording};
use crate::results::Run;
use crate::results::live::State;
use crate::tuning::TuningRun;

/// Prints a run's results under the experiment's own objective, and returns the run's exit status.
pub fn print_summary(run: &Run) -> Result<Exit> {
    print_summary_with(run, AnalysisSpec::of(&run.manifest)?)
}

/// Like [`print_summary`], for any analysis spec.
pub fn print_summary_with(run: &Run, spec: AnalysisSpec) -> Result<Exit> {
    warn(&wording::flaws(run));
    let analysis = &Analysis::new(run, spec)?;
    let document = Show { analysis, slice: Slice::default() }.to_document(room(), Document::default());
    print_with_next_steps(document, run.folder.root(), run.state()).map(|()| Exit::of(run))
}

/// Prints a tuning's results on the fresh cases, if it has any yet, and its conclusion.
pub fn print_tuning_summary(run: &TuningRun, flags: &ObjectiveFlags) -> Result<Exit> {
    let mut document = run.to_document(Default::default())?;
    warn(&run.warnings());
    if let Some(confirm) = run.result().filter(|confirm| confirm.state() == State::Finished) {
        warn(&wording::flaws(confirm));
        let analysis = &Analysis::new(confirm, flags.spec(&confirm.manifest, None)?)?;
        document = Show { analysis, slice: Slice::default() }.to_document(room(), document);
    }
    print_with_next_steps(document, run.folder.root(), run.state()).map(|()| Exit::of_tuning(run))
}

/// Prints `document`, the path of the result folder, and the commands that the user may want next.
fn print_with_next_steps(mut document: Document, root: &Path, state: State) -> Result<()> {
    let folder = shell_word(root);
    document.heading(format!("Results: {folder}"));
    print(&document.to_text())?;
    log(match state {
        State::Queued | State::Running | State::Paused => {
            format!(
                "The run continues. Follow it with `exp watch {folder}`, or stop it with `exp stop {folder}`."
            )
        }
        State::Interrupted => {
            format!("The finished trials are saved. Continue with `{}`.", wording::resume_command(root))
        }
        State::Finished => {
            format!(
                "For all metrics, run `exp show {folder} --metric all`. For charts, run `exp report {folder}`."
            )
        }
    });
    Ok(())
}
