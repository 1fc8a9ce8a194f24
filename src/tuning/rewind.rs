//! `resume --retry-errors`: takes a race back to its first error.
//!
//! The later rounds were planned as if the error were a real failure, so those rounds, the winner and its follow-up
//! runs are all discarded. Each step here leaves a folder that `exp resume` can finish.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};

use super::case_order::CaseOrder;
use super::{TuningRun, race_table};
use crate::model::trial::Status;
use crate::results::{Folder, files, write_atomically};
use crate::runner::{Shared, lock};

/// Where a follow-up run is moved before it is deleted, so that it is never seen half deleted.
const DISCARDED: &str = "live/discarded";

/// Keeps the rounds up to the first that had an error, and forgets the errors so that their trials run again.
pub fn to_first_error(shared: &Shared, run: &mut TuningRun) -> Result<()> {
    run.trials.refresh(&run.folder, &run.manifest)?;
    let case_order = CaseOrder::of(run, &shared.context.planners);
    let has_error = |&round: &usize| {
        case_order.trials(&run.race, round..round + 1).any(|id| run.trials.status(id) == Some(Status::Error))
    };
    let Some(round) = (0..run.race.rounds.len()).find(has_error) else { return Ok(()) };

    // New candidates will get the numbers of the discarded ones, so no journal may still hold those trials.
    race_table::write(&run.folder, &run.manifest, run.trials.records())?;
    let own_id = lock(&shared.writer).id.clone();
    for journal in run.trials.journals().iter().filter(|path| path.file_stem() != Some(own_id.as_ref())) {
        write_atomically(journal, &run.folder.live(), |_| Ok(()))?;
    }
    discard_result(&run.folder)?;

    run.race.keep_rounds(round + 1);
    run.race.write(&run.folder)?;
    run.trials.retain(|record| record.status != Status::Error);
    drop_discarded_trials(&case_order, run)?;
    run.refresh()
}

/// Removes from `race.csv` the trials that belong to no round of the race.
pub fn drop_discarded_trials(case_order: &CaseOrder, run: &mut TuningRun) -> Result<()> {
    if !run.folder.has(files::RACE_TRIALS) {
        return Ok(());
    }
    let kept: BTreeSet<_> = case_order.trials(&run.race, 0..run.race.rounds.len()).collect();
    run.trials.retain(|record| kept.contains(&record.id));
    race_table::write(&run.folder, &run.manifest, run.trials.records())
}

/// Deletes everything that describes the winner.
fn discard_result(folder: &Folder) -> Result<()> {
    let cannot_remove = |name: &str| format!("cannot remove {}", folder.path(name).display());
    let tables = [files::CHECKSUMS, files::TIME_CHECKSUMS, files::CHANGES, files::CANDIDATES, files::BEST];
    for name in tables.into_iter().filter(|name| folder.has(name)) {
        fs::remove_file(folder.path(name)).with_context(|| cannot_remove(name))?;
    }
    for name in [files::UNDONE, files::TEST, files::CONFIRM].into_iter().filter(|name| folder.has(name)) {
        let discarded = folder.path(DISCARDED);
        _ = fs::remove_dir_all(&discarded);
        fs::rename(folder.path(name), &discarded)
            .and_then(|()| fs::remove_dir_all(&discarded))
            .with_context(|| cannot_remove(name))?;
    }
    Ok(())
}
