//! Makes a process the only writer of its trials, without a lock that hosts would have to share.
//!
//! A writer first publishes its heartbeat and only then looks for conflicting writers. So if two writers
//! start at the same time, at least one of them sees the other.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Journal, Liveness};
use crate::input::shell_word;
use crate::results::{Folder, Writer};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How many polls a writer waits for a writer that started later to withdraw.
const MAX_POLLS_FOR_WITHDRAWAL: u32 = 10;

/// How many polls a writer waits for a new heartbeat from another host. This is longer than
/// [`Writer::HEARTBEAT_TIMEOUT`], so it matters only when that host's clock is ahead.
const MAX_POLLS_FOR_HEARTBEAT: u32 = 1000;

/// Creates the writer's journal and heartbeat. Fails if another live process is running any of the same
/// trials.
pub fn claim(folder: &Folder, mut writer: Writer) -> Result<(Journal, Writer)> {
    let journal = Journal::create(folder, &writer.id)?;
    announce_and_check(&mut writer, folder).inspect_err(|_| writer.withdraw(folder, &journal))?;

    // A pause request left by an earlier process must not pause this one.
    if folder.alive_writers().len() == 1 {
        folder.set_paused(false)?;
    }
    Ok((journal, writer))
}

fn announce_and_check(writer: &mut Writer, folder: &Folder) -> Result<()> {
    writer.write_heartbeat(folder)?;

    if let Some(Writer { pid, host, .. }) = find_conflicting_writer(writer, folder)? {
        let root = shell_word(folder.root());
        bail!(
            "process {pid} on {host} is running these trials already; see `exp watch {root}` or `exp stop {root}`"
        );
    }
    Ok(())
}

/// Polls until another writer of the same trials is known to be alive, or all such writers are known to be
/// dead.
fn find_conflicting_writer(writer: &mut Writer, folder: &Folder) -> Result<Option<Writer>> {
    let first_heartbeats = folder.heartbeats();
    let mut polls = 0;
    loop {
        let mut must_poll_again = false;
        for other in folder.heartbeats().into_iter().filter(|other| writer.overlaps(other)) {
            let has_new_heartbeat = !first_heartbeats.contains(&other);
            let began_later = other.id > writer.id;
            match assess_conflict(other.liveness(folder), has_new_heartbeat, began_later, polls) {
                Conflict::Confirmed => return Ok(Some(other)),
                Conflict::Undecided => must_poll_again = true,
                Conflict::Cleared => {}
            }
        }
        if !must_poll_again {
            return Ok(None);
        }

        polls += 1;
        sleep(POLL_INTERVAL);
        writer.write_heartbeat(folder)?;
    }
}

/// What one poll shows about another writer of the same trials.
enum Conflict {
    Confirmed,
    Undecided,
    Cleared,
}

fn assess_conflict(liveness: Liveness, has_new_heartbeat: bool, began_later: bool, polls: u32) -> Conflict {
    match liveness {
        Liveness::Dead => Conflict::Cleared,
        // For a writer on another host, only a new heartbeat proves that it is alive.
        Liveness::RecentHeartbeat if !has_new_heartbeat && polls < MAX_POLLS_FOR_HEARTBEAT => {
            Conflict::Undecided
        }
        Liveness::RecentHeartbeat if !has_new_heartbeat => Conflict::Cleared,
        // If two writers start at the same time, the later one withdraws.
        _ if began_later && polls < MAX_POLLS_FOR_WITHDRAWAL => Conflict::Undecided,
        _ => Conflict::Confirmed,
    }
}
