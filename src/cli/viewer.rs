//! Showing a run or a tuning in the dashboard, for both `exp run` and `exp watch`.

use std::path::Path;

use anyhow::Result;

use super::args::{DisplayFlags, ObjectiveFlags};
use super::exit::Exit;
use super::open::open_run;
use super::summary::{print_summary_with, print_tuning_summary};
use crate::analysis::AnalysisSpec;
use crate::present::dashboard::{self, QuitReason, TuningExit, ViewerRole};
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
        let open = |root: &Path| open_run(root, |manifest| flags.spec(manifest, None));
        let Some(mut tuning) = TuningRun::find(root)? else {
            let (run, spec) = open(root)?;
            let (run, reason) = dashboard::watch(run, spec.clone(), display.theme(), role)?;
            return Ok((Self::Run(run.into(), spec), reason));
        };
        // Bad flags are reported before the dashboard takes over the terminal.
        flags.spec(&tuning.manifest, None)?;
        let reason = loop {
            let (run, spec) = match dashboard::watch_tuning(&mut tuning, display.theme())? {
                TuningExit::Quit(reason) => break reason,
                TuningExit::Open(follow_up) => open(&follow_up)?,
            };
            if let Some(reason) = dashboard::watch_follow_up(run, spec, display.theme(), role)? {
                break reason;
            }
            tuning.refresh()?;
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
