//! `exp stop`: stops every process and Slurm job that works on a result folder.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::exit::Exit;
use super::output::log;
use super::slurm;
use crate::results::{Folder, Manifest};

pub fn stop(root: &Path) -> Result<Exit> {
    let folder = Folder::at(root);
    Manifest::read(&folder)?;
    let was_running = !folder.alive_writers().is_empty() || !folder.submissions().is_empty();
    stop_writers(&folder)?;
    let resume_hint = format!("Continue with `{}`.", crate::present::wording::resume_command(root));
    log(match (folder.is_finished(), was_running) {
        (true, _) => "The run is finished, so there is nothing to stop.".into(),
        (false, true) => format!("Stopped. {resume_hint}"),
        (false, false) => format!("The run is not running. {resume_hint}"),
    });
    Ok(Exit::Done)
}

/// Cancels any Slurm jobs, asks every process that writes to the folder to stop, and waits until all have stopped.
pub fn stop_writers(folder: &Folder) -> Result<()> {
    for submission in folder.submissions() {
        slurm::cancel(&submission, folder)?;
        log(format!("Cancelled the Slurm jobs {}.", submission.numbers(" and ")));
    }

    // This is long enough for the heartbeat of a dead writer on another host to expire.
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        let writers = folder.alive_writers();
        let Some(first) = writers.first() else { return Ok(()) };
        ensure!(
            Instant::now() < deadline,
            "process {} on {} was asked to stop, but is not responding",
            first.pid,
            first.host
        );
        for writer in &writers {
            writer.ask_to_stop(folder)?;
        }
        sleep(Duration::from_millis(20));
    }
}
