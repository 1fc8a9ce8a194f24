//! Becoming the only writer of some trials, with no lock that hosts would have to share.
//!
//! A writer shows its heartbeat first and looks for rivals second, so of two that start together at least
//! one sees the other.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Journal, Liveness};
use crate::input::shell_word;
use crate::results::{Folder, Writer};

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// How often a writer looks again at a later one, which should be about to give way.
const LOOKS_AT_A_LATER_WRITER: u32 = 10;

/// How often it looks for a new beat from another host. This outlasts [`Writer::SILENCE`], and so matters
/// only when that host's clock is ahead.
const LOOKS_FOR_A_BEAT: u32 = 1000;

pub fn claim(folder: &Folder, mut writer: Writer) -> Result<(Journal, Writer)> {
    let journal = Journal::create(folder, &writer.id)?;
    announce_and_check(&mut writer, folder).inspect_err(|_| writer.withdraw(folder, &journal))?;

    // A pause that was left behind must not hold up a fresh start.
    if folder.living_writers().len() == 1 {
        folder.set_paused(false)?;
    }
    Ok((journal, writer))
}

fn announce_and_check(writer: &mut Writer, folder: &Folder) -> Result<()> {
    writer.beat(folder)?;

    if let Some(Writer { pid, host, .. }) = find_rival(writer, folder)? {
        let root = shell_word(folder.root());
        bail!(
            "process {pid} on {host} is running these trials already; see `exp watch {root}` or `exp stop {root}`"
        );
    }
    Ok(())
}

/// Looks until some writer of the same trials proves a rival, or all prove gone.
fn find_rival(writer: &mut Writer, folder: &Folder) -> Result<Option<Writer>> {
    let first_beats = folder.heartbeats();
    let mut looks = 0;
    loop {
        let mut must_look_again = false;
        for other in folder.heartbeats().into_iter().filter(|other| writer.competes_with(other)) {
            let has_beaten = !first_beats.contains(&other);
            let began_later = other.id > writer.id;
            match judge(other.liveness(folder), has_beaten, began_later, looks) {
                Rivalry::Rival => return Ok(Some(other)),
                Rivalry::Undecided => must_look_again = true,
                Rivalry::Gone => {}
            }
        }
        if !must_look_again {
            return Ok(None);
        }

        looks += 1;
        sleep(BETWEEN_LOOKS);
        writer.beat(folder)?;
    }
}

/// What one look makes of another writer.
enum Rivalry {
    Rival,
    Undecided,
    Gone,
}

fn judge(liveness: Liveness, has_beaten: bool, began_later: bool, looks: u32) -> Rivalry {
    match liveness {
        Liveness::Dead => Rivalry::Gone,
        // On another host, only a new beat proves life and only silence proves death.
        Liveness::HeardLately if !has_beaten && looks < LOOKS_FOR_A_BEAT => Rivalry::Undecided,
        Liveness::HeardLately if !has_beaten => Rivalry::Gone,
        // Of two that start together, the later gives way.
        _ if began_later && looks < LOOKS_AT_A_LATER_WRITER => Rivalry::Undecided,
        _ => Rivalry::Rival,
    }
}
