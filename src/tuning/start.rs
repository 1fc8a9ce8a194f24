//! Starts a tuning, or resumes it from wherever its folder has got to.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::optimizer::Strategy;
use super::{TuningRun, follow_ups, racing, rewind};
use crate::results::live::State;
use crate::results::{self, Manifest, files};
use crate::runner::{Options, Running, Shared, Supervisor};

pub const NO_SHARDS: &str =
    "a tuning cannot be split into shards, because each round depends on the one before; leave out --shard";

/// Starts the tuning on other threads. `None` if it is finished and there is nothing to retry.
pub fn start(root: &Path, options: Options) -> Result<Option<Running>> {
    let began = Instant::now();
    ensure!(options.shard.is_none(), NO_SHARDS);
    let mut found = TuningRun::open(root)?;
    let has_errors_to_retry = options.retry_errors && found.has_errors()?;
    if found.state() == State::Finished && !has_errors_to_retry {
        return Ok(None);
    }
    if has_errors_to_retry && found.trials.have_errors() {
        found.check_race_is_intact().context("cannot race again")?;
    }

    let TuningRun { folder, manifest, race, .. } = found;
    let max_candidates = race.candidates.len() + Strategy::MAX_NEW_CANDIDATES;
    let needs_times = manifest.objective()?.involves_time();
    let untraced = Manifest { trace: false, ..manifest };
    let kind = untraced.kind()?;
    let (mut shared, mut run) =
        Shared::claim(kind, folder, untraced, max_candidates, options, TuningRun::open)?;
    shared.needs_times = needs_times;
    let warnings = shared.differences_from(&run.activity.writers, needs_times);
    if options.retry_errors {
        rewind::to_first_error(&shared, &mut run)?;
    }

    let options = Options { loading: options.loading + began.elapsed(), ..options };
    let mut running = Supervisor::spawn(shared, options, run.tuning.budget, move |supervisor| {
        if run.race.winner.is_none() {
            racing::race(supervisor, &mut run)?;
            run.write_race()?;
        }
        run.restore_tables()?;
        run.record_race_checksums()?;
        follow_ups::run_all(supervisor, &run, options)?;
        supervisor.finish(move |_, writer| {
            run.refresh()?;
            run.folder.create_timing_dir()?;
            run.write_derived(files::CHANGES)?;
            results::write_run_info(&run.folder, &run.activity.writers, writer)
        })
    })?;
    running.warnings = warnings;
    Ok(Some(running))
}
