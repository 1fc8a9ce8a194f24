//! Starts a tuning, or resumes it from wherever its folder has got to.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::optimizer::Strategy;
use super::{TuningRun, follow_ups, racing};
use crate::results::{self, Folder, Manifest};
use crate::runner::{Options, Running, Shared, Supervisor};

pub const NO_SHARDS: &str =
    "a tuning cannot be split into shards, because each round depends on the one before; leave out --shard";

/// Starts the tuning on other threads. `None` if it is finished and there is nothing to retry.
pub fn start(root: &Path, options: Options) -> Result<Option<Running>> {
    let began = Instant::now();
    ensure!(options.shard.is_none(), NO_SHARDS);
    let folder = Folder::at(root);
    let manifest = Manifest::read(&folder)?;
    let has_errors = || {
        Ok::<_, anyhow::Error>(
            TuningRun::open(folder.root())?.follow_ups().any(|run| !run.trials.errors().is_empty()),
        )
    };
    if folder.is_finished() && !(options.retry_errors && has_errors()?) {
        return Ok(None);
    }

    let needs_times = manifest.objective()?.involves_time();
    let untraced = Manifest { trace: false, ..manifest };
    let kind = untraced.kind()?;
    let (mut shared, mut run) =
        Shared::claim(kind, folder, untraced, Strategy::MAX_NEW_CANDIDATES, options, TuningRun::open)?;
    shared.needs_times = needs_times;
    let warnings = shared.differences_from(&run.activity.writers, needs_times);

    let options = Options { loading: options.loading + began.elapsed(), ..options };
    let mut running = Supervisor::spawn(shared, options, run.tuning.budget, move |supervisor| {
        if run.race.winner.is_none() {
            racing::race(supervisor, &mut run)?;
            run.write_race(&follow_ups::best_yaml(&supervisor.shared, &run)?)?;
        }
        follow_ups::run_both(supervisor, &run, options)?;
        supervisor.finish(move |_, writer| {
            run.refresh()?;
            run.write_changes()?;
            results::write_run_info(&run.folder, &run.activity.writers, writer)
        })
    })?;
    running.warnings = warnings;
    Ok(Some(running))
}
