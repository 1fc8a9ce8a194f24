//! `exp watch`: follows a run in the dashboard, or with progress lines if there is no terminal.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::args::{DisplayFlags, ObjectiveFlags, ShowArgs};
use super::exit::Exit;
use super::open::{open_pair, open_run};
use super::output::{has_terminal, log, print, warn};
use super::progress::{ErrorLog, LogThrottle, ProgressLog};
use super::stop::stop_writers;
use super::summary::{print_summary_with, print_tuning_summary};
use super::viewer::WatchedFolder;
use super::{side_by_side, slurm};
use crate::analysis::diff::Diff;
use crate::analysis::{AnalysisSpec, list_runs};
use crate::input::shell_word;
use crate::present::dashboard::{self, QuitReason, ViewerRole};
use crate::results::live::State;
use crate::results::{Folder, Run};
use crate::runner::Progress;
use crate::tuning::TuningRun;

pub fn watch(dir: Option<PathBuf>, flags: &ObjectiveFlags, display: DisplayFlags) -> Result<Exit> {
    if !has_terminal() {
        let root = &dir.context(
            "there is no terminal to pick a run in; name the result folder, as in `exp watch DIR`",
        )?;
        return match TuningRun::find(root)? {
            Some(tuning) => follow_tuning(tuning, flags),
            None => open_run(root, |manifest| flags.spec(manifest, None))
                .and_then(|(run, spec)| follow_run(run, spec)),
        };
    }

    let root = match dir.map_or_else(|| pick(display), |root| Ok(vec![root]))?.as_slice() {
        [] => return Ok(Exit::Done),
        [root] => root.clone(),
        [a, b] => return watch_diff([a, b], display),
        roots @ [first, others @ ..] => {
            log(format!(
                "exp show {}",
                roots.iter().map(|root| shell_word(root)).collect::<Vec<_>>().join(" ")
            ));
            let args = ShowArgs {
                dir: first.clone(),
                others: others.into(),
                objective: flags.clone(),
                ..ShowArgs::default()
            };
            return side_by_side::show(&args).map(|_| Exit::Done);
        }
    };
    let (watched, reason) = WatchedFolder::show_dashboard(&root, flags, display, ViewerRole::Spectator)?;
    match reason {
        QuitReason::HungUp => return Ok(Exit::Done),
        QuitReason::Stop => stop_writers(&Folder::at(root))?,
        QuitReason::Leave | QuitReason::Interrupt => {}
    }
    watched.print_summary().map(|_| Exit::Done)
}

/// Lets the user pick from the runs in `./results`.
fn pick(display: DisplayFlags) -> Result<Vec<PathBuf>> {
    let parent = Path::new("results");
    let runs = if parent.exists() { list_runs(parent, slurm::is_in_queue)? } else { Vec::new() };
    ensure!(
        !runs.is_empty(),
        "there are no runs in ./results; name a result folder, or make one with `exp run`"
    );
    dashboard::pick(&runs, display.theme())
}

/// Opens the diff of two runs in the dashboard. Without a terminal, prints the diff as `exp diff` does.
pub fn watch_diff(roots: [&Path; 2], display: DisplayFlags) -> Result<Exit> {
    let runs = open_pair(roots)?;
    let diff = Diff::between(runs.each_ref())?;
    if has_terminal() {
        dashboard::watch_diff(&diff, display.theme())?;
    } else {
        warn(&diff.warnings());
        print(&diff.to_document(Default::default()).to_text())?;
    }
    Ok(Exit::Done)
}

/// Prints progress lines while the run is live or queued, and then its summary.
fn follow_run(mut run: Run, spec: AnalysisSpec) -> Result<Exit> {
    let progress = |Run { trials, activity, .. }: &Run| Progress {
        done: trials.done(),
        total: trials.total(),
        failed: trials.failed(),
        errors: trials.errors().len(),
        is_paused: activity.state == State::Paused,
    };

    let mut progress_log = ProgressLog::new(progress(&run));
    let mut error_log = ErrorLog::default();
    while run.activity.live_writers > 0 || run.state() == State::Queued {
        std::thread::sleep(Duration::from_millis(250));
        run.refresh()?;
        error_log.update(run.first_failures());
        progress_log.update(progress(&run));
    }
    print_summary_with(&run, spec)
}

/// Prints progress lines while the tuning is live, and then its summary.
fn follow_tuning(mut run: TuningRun, flags: &ObjectiveFlags) -> Result<Exit> {
    let mut throttle = LogThrottle::new();
    while run.activity.is_live() {
        std::thread::sleep(Duration::from_millis(250));
        run.refresh()?;
        if throttle.is_due() {
            log(run.progress_in_words());
        }
    }
    print_tuning_summary(&run, flags)
}
