//! Running an experiment or a tuning in this process, with plain progress lines instead of the dashboard.

use std::path::Path;

use anyhow::Result;

use super::args::ObjectiveFlags;
use super::exit::Exit;
use super::interrupt::Interrupt;
use super::output::{log, log_error, warn};
use super::progress::{ErrorLog, LogThrottle, ProgressLog, log_start_warnings};
use super::summary::{print_summary, print_tuning_summary};
use crate::input::shell_word;
use crate::present::wording::{counted, resume_command};
use crate::results::Folder;
use crate::runner::{self, Options, RunEnd};
use crate::tuning::TuningRun;

pub fn run(root: &Path, options: Options) -> Result<Exit> {
    let interrupt = Interrupt::catch()?;
    let Some(running) = runner::start(root, options)? else {
        let exit = print_summary(&crate::analysis::open_with_cached_findings(root)?)?;
        log("The run was finished already; nothing is missing.");
        return Ok(exit);
    };
    log_start_warnings(&running, root);
    let initial = running.progress();
    let mut progress_log = ProgressLog::new(initial);
    let folder = shell_word(root);
    log(format!(
        "Running {} in {folder}, {} at a time.",
        counted(initial.total - initial.done, "trial"),
        options.jobs
    ));
    let mut error_log = ErrorLog::default();
    let ending = interrupt.wait_for(&running, || {
        error_log.update(&running.first_failures());
        progress_log.update(running.progress());
    });
    error_log.update(&running.first_failures());
    let progress = running.progress();
    let resume = resume_command(root);
    log(progress_log.describe(progress));
    match (ending, options.shard) {
        (Ok(RunEnd::Done), None) => print_summary(&crate::analysis::open_with_cached_findings(root)?),
        (Ok(RunEnd::Done), Some(shard)) => {
            if !Folder::at(root).is_finished() {
                log(format!(
                    "Shard {shard} is done. When all shards are done, write the tables with `{resume}`."
                ));
            }
            Ok(if progress.errors == 0 { Exit::Done } else { Exit::Unfinished })
        }
        (ending, _) => {
            if let Err(error) = ending {
                log_error(&error);
            }
            log(format!("Stopped; the finished trials are saved. Continue with `{resume}`."));
            Ok(if interrupt.is_received() { Exit::Interrupted } else { Exit::Unfinished })
        }
    }
}

pub fn tune(mut run: TuningRun, options: Options) -> Result<Exit> {
    let interrupt = Interrupt::catch()?;
    if let Some(running) = crate::tuning::start(run.folder.root(), options)? {
        warn(&running.warnings);
        let folder = shell_word(run.folder.root());
        log(format!(
            "Tuning with {} in {folder}, {} at a time.",
            counted(run.tuning.budget, "trial"),
            options.jobs
        ));
        let mut throttle = LogThrottle::new();
        let mut error_log = ErrorLog::default();
        let ending = interrupt.wait_for(&running, || {
            error_log.update(&running.first_failures());
            if throttle.is_due() && run.refresh().is_ok() {
                log(run.progress_in_words());
            }
        });
        error_log.update(&running.first_failures());
        if let Err(error) = ending {
            log_error(&error);
        }
    }

    let exit = print_tuning_summary(&TuningRun::open(run.folder.root())?, &ObjectiveFlags::default())?;
    Ok(if interrupt.is_received() && exit != Exit::Done { Exit::Interrupted } else { exit })
}
