//! `exp stop`.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Exit, say, slurm};
use crate::input::shell_word;
use crate::results::{Folder, Manifest};

pub fn stop(root: &Path) -> Result<Exit> {
    let folder = Folder::at(root);
    Manifest::read(&folder)?;
    let was_running = !folder.living_writers().is_empty() || !folder.submissions().is_empty();
    stop_writers(&folder)?;
    let carry_on = format!("Carry on with `exp resume {}`.", shell_word(root));
    say(match (folder.is_finished(), was_running) {
        (true, _) => "The run is finished, so there is nothing to stop.".into(),
        (false, true) => format!("Stopped. {carry_on}"),
        (false, false) => format!("The run is not running. {carry_on}"),
    });
    Ok(Exit::Done)
}

/// Cancels any Slurm jobs, asks every writer to stop, and waits until they have.
pub fn stop_writers(folder: &Folder) -> Result<()> {
    for submission in folder.submissions() {
        slurm::cancel(&submission, folder)?;
        say(format!("Cancelled the Slurm jobs {}.", submission.numbers(" and ")));
    }

    // Long enough for a writer on another host to be known for dead.
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        let writers = folder.living_writers();
        let Some(first) = writers.first() else { return Ok(()) };
        ensure!(
            Instant::now() < deadline,
            "process {} on {} has been asked to stop, but does not answer",
            first.pid,
            first.host
        );
        writers.iter().try_for_each(|writer| writer.ask_to_stop(folder))?;
        sleep(Duration::from_millis(20));
    }
}
