//! `exp watch`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::args::{DisplayFlags, ObjectiveFlags};
use super::output::{has_screen, print, warn};
use super::progress::Lines;
use super::reading::{answer, open_both};
use super::stop::stop_writers;
use super::{Exit, query_flags, tuning};
use crate::analysis::AnalysisSpec;
use crate::analysis::diff::Diff;
use crate::present::dashboard::{self, QuitReason, ViewerRole};
use crate::results::live::State;
use crate::results::{Folder, Run};
use crate::runner::Progress;
use crate::tuning::TuningRun;

pub fn watch(dir: Option<PathBuf>, flags: &ObjectiveFlags, display: DisplayFlags) -> Result<Exit> {
    if !has_screen() {
        let root = &dir.context("there is no terminal to pick a run in; name its folder")?;
        return match TuningRun::find(root)? {
            Some(tuned) => tuning::follow(tuned, flags),
            None => query_flags::open(root, |manifest| flags.spec(manifest, None))
                .and_then(|(run, spec)| follow(run, spec)),
        };
    }

    let root = match dir {
        Some(root) => Some(root),
        None => dashboard::pick(Path::new("results"), display.theme())?,
    };

    let Some(root) = root else { return Ok(Exit::Done) };
    let (watched, reason) = Watched::in_dashboard(&root, flags, display, ViewerRole::Spectator)?;
    match reason {
        QuitReason::HungUp => return Ok(Exit::Done),
        QuitReason::Stop => stop_writers(&Folder::at(root))?,
        QuitReason::Leave | QuitReason::Interrupt => {}
    }
    watched.sum_up().map(|_| Exit::Done)
}

/// What has been read of a folder while it was on the screen.
pub enum Watched {
    Run(Box<Run>, AnalysisSpec),
    Tuning(Box<TuningRun>, ObjectiveFlags),
}

impl Watched {
    pub fn in_dashboard(
        root: &Path,
        flags: &ObjectiveFlags,
        display: DisplayFlags,
        role: ViewerRole,
    ) -> Result<(Self, QuitReason)> {
        let watch_run = || -> Result<_> {
            let (run, spec) = query_flags::open(root, |manifest| flags.spec(manifest, None))?;
            let (run, reason) = dashboard::watch(run, spec.clone(), display.theme(), role)?;
            Ok((Self::Run(run.into(), spec), reason))
        };
        let Some(mut tuned) = TuningRun::find(root)? else { return watch_run() };
        flags.spec(&tuned.manifest, None)?;
        let reason = match dashboard::watch_tuning(&mut tuned, display.theme())? {
            Some(reason) => reason,
            None => watch_run()?.1,
        };
        Ok((Self::Tuning(tuned.into(), flags.clone()), reason))
    }

    /// What is left on the screen.
    pub fn sum_up(self) -> Result<Exit> {
        match self {
            Self::Run(mut run, spec) => run.refresh().and_then(|()| answer(&run, spec)),
            Self::Tuning(mut tuned, flags) => tuned.refresh().and_then(|()| tuning::sum_up(&tuned, &flags)),
        }
    }
}

/// With no terminal, it is printed as `exp diff` prints it.
pub fn watch_diff(roots: [&Path; 2], display: DisplayFlags) -> Result<Exit> {
    let runs = open_both(roots)?;
    let diff = Diff::between(runs.each_ref())?;
    if has_screen() {
        dashboard::watch_diff(&diff, display.theme())?;
    } else {
        warn(&diff.warnings());
        print(&diff.to_document().to_text())?;
    }
    Ok(Exit::Done)
}

/// `exp watch` with no terminal: lines of progress for as long as the run lives.
fn follow(mut run: Run, spec: AnalysisSpec) -> Result<Exit> {
    let progress = |Run { trials, activity, .. }: &Run| Progress {
        done: trials.done(),
        total: trials.total(),
        failed: trials.failed(),
        errors: trials.errors().len(),
        is_paused: activity.state == State::Paused,
    };

    let mut lines = Lines::new(progress(&run));
    while run.activity.living > 0 || run.state() == State::Queued {
        std::thread::sleep(Duration::from_millis(250));
        run.refresh()?;
        lines.offer(progress(&run));
    }
    answer(&run, spec)
}
