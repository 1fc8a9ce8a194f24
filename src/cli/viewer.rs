//! Showing a run or a tuning in the dashboard, for both `exp run` and `exp watch`.

use std::path::Path;

use anyhow::Result;

use super::args::{DisplayFlags, ObjectiveFlags};
use super::exit::Exit;
use super::open::open_run;
use super::summary::{print_summary_with, print_tuning_summary};
use crate::analysis::AnalysisSpec;
use crate::present::dashboard::{self, QuitReason, ViewerRole};
use crate::results::Run;
use crate::tuning::TuningRun;

/// The data that the dashboard loaded from a result folder. It is kept so that the summary need not load it again.
pub enum WatchedFolder {
    Run(Box<Run>, AnalysisSpec),
    Tuning(Box<TuningRun>, ObjectiveFlags),
}

impl WatchedFolder {
    /// Shows the folder in the dashboard until the user quits.
    pub fn show_dashboard(
        root: &Path,
        flags: &ObjectiveFlags,
        display: DisplayFlags,
        role: ViewerRole,
    ) -> Result<(Self, QuitReason)> {
        let watch_run = || -> Result<_> {
            let (run, spec) = open_run(root, |manifest| flags.spec(manifest, None))?;
            let (run, reason) = dashboard::watch(run, spec.clone(), display.theme(), role)?;
            Ok((Self::Run(run.into(), spec), reason))
        };
        let Some(mut tuning) = TuningRun::find(root)? else { return watch_run() };
        // Bad flags are reported before the dashboard takes over the terminal.
        flags.spec(&tuning.manifest, None)?;
        let reason = match dashboard::watch_tuning(&mut tuning, display.theme())? {
            Some(reason) => reason,
            None => watch_run()?.1,
        };
        Ok((Self::Tuning(tuning.into(), flags.clone()), reason))
    }

    /// Reads the latest trials, and prints the summary.
    pub fn print_summary(self) -> Result<Exit> {
        match self {
            Self::Run(mut run, spec) => run.refresh().and_then(|()| print_summary_with(&run, spec)),
            Self::Tuning(mut tuning, flags) => {
                tuning.refresh().and_then(|()| print_tuning_summary(&tuning, &flags))
            }
        }
    }
}
