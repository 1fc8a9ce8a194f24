//! Starts or resumes an ordinary run.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::time::Instant;

use anyhow::Result;

use super::queue::Queue;
use super::{Options, Running, Shared, Supervisor};
use crate::analysis;
use crate::kinds::Kind;
use crate::model::trial::Status;
use crate::results::{self, Folder, Manifest, Run};

/// Starts on the folder's missing trials. `None` if the run is finished and there is nothing to retry.
pub fn start(root: &Path, options: Options) -> Result<Option<Running>> {
    let folder = Folder::at(root);
    let manifest = Manifest::read(&folder)?;
    start_as(manifest.kind()?, folder, manifest, options)
}

pub(super) fn start_as(
    kind: &'static dyn Kind,
    folder: Folder,
    manifest: Manifest,
    options: Options,
) -> Result<Option<Running>> {
    let began = Instant::now();
    if folder.is_finished() && (!options.retry_errors || Run::open(folder.root())?.trials.errors().is_empty())
    {
        return Ok(None);
    }
    let (mut shared, run) = Shared::claim(kind, folder, manifest, 0, options, Run::open)?;

    // The status of a trial that will not be run again.
    let final_status = |number| {
        run.trials.status(number).filter(|&status| !(options.retry_errors && status == Status::Error))
    };
    let is_ours = |&number: &usize| options.includes(&run.layout, number);
    let ours = || (0..run.layout.total()).filter(is_ours);
    let count = |is_counted: fn(Status) -> bool| {
        AtomicUsize::new(ours().filter_map(final_status).filter(|&status| is_counted(status)).count())
    };
    shared.done = count(|_| true);
    shared.failed = count(|status| status != Status::Ok);
    shared.errors = count(|status| status == Status::Error);

    let wanted = (0..run.layout.total()).map(|number| is_ours(&number) && final_status(number).is_none());
    let queue = Queue::new(run.layout.clone(), wanted.collect());
    let has_trials_left = run.trials.done() < run.trials.total() || !run.trials.errors().is_empty();
    let warnings = shared.differences_from(run.writers(), has_trials_left);

    let options = Options { loading: options.loading + began.elapsed(), ..options };
    let mut running = Supervisor::spawn(shared, options, ours().count(), move |supervisor| {
        supervisor.run(queue)?;
        if options.shard.is_some() {
            return Ok(());
        }
        supervisor.finish(|root, writer| {
            let run = Run::open(root)?;
            analysis::write_tables(&run)?;
            results::write_run_info(&run.folder, run.writers(), writer)
        })
    })?;
    if options.shard.is_none() {
        running.flaws = run.flaws();
        running.warnings = warnings;
    }
    Ok(Some(running))
}
