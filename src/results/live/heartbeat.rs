//! How processes that share a folder signal each other: by heartbeat files, and by requests to pause or stop.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{TimeDelta, Utc};

use super::Journal;
use crate::results::folder::{open_regular, read_regular};
use crate::results::writer::this_host;
use crate::results::{Folder, Writer};

/// The extension of heartbeat files.
const HEARTBEAT: &str = "heartbeat";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    Alive,
    Dead,
    /// The writer's lock cannot be checked, as on another host, but its heartbeat is recent.
    RecentHeartbeat,
}

impl Writer {
    /// A writer counts as dead after this long without a heartbeat. Heartbeats are written twice a second.
    pub const HEARTBEAT_TIMEOUT: TimeDelta = TimeDelta::seconds(15);

    fn file(&self, folder: &Folder, extension: &str) -> PathBuf {
        folder.live().join(format!("{}.{extension}", self.id))
    }

    /// Replaces this writer's heartbeat file atomically.
    pub fn write_heartbeat(&mut self, folder: &Folder) -> Result<()> {
        self.end = Utc::now();
        let temporary = self.file(folder, "draft");
        let path = self.file(folder, HEARTBEAT);
        let written =
            fs::write(&temporary, serde_json::to_vec(self)?).and_then(|()| fs::rename(temporary, &path));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes the final heartbeat. It overwrites the file directly, because a full disk has no room for a
    /// temporary copy.
    pub fn write_final_heartbeat(&mut self, folder: &Folder, failure: Option<String>) -> Result<()> {
        self.end = Utc::now();
        self.has_exited = true;
        self.failure = failure;
        let json = serde_json::to_vec(self)?;
        let path = self.file(folder, HEARTBEAT);
        let written = File::options().write(true).open(&path).and_then(|mut file| {
            file.write_all(&json)?;
            file.set_len(json.len() as u64)
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes the journal and the heartbeat of a writer that has run no trials.
    pub fn withdraw(&self, folder: &Folder, journal: &Journal) {
        journal.close();
        _ = fs::remove_file(self.file(folder, HEARTBEAT));
        _ = fs::remove_file(Journal::path_of(folder, &self.id));
        _ = fs::remove_dir(folder.live());
    }

    /// Whether this writer's process is alive. On the same host, the lock on its journal decides. Otherwise,
    /// the age of its heartbeat does.
    pub fn liveness(&self, folder: &Folder) -> Liveness {
        if self.has_exited {
            return Liveness::Dead;
        }
        if self.host == this_host()
            && let Ok(journal) = open_regular(&Journal::path_of(folder, &self.id))
        {
            match journal.try_lock_shared() {
                Ok(()) => return Liveness::Dead,
                Err(TryLockError::WouldBlock) => return Liveness::Alive,
                // The file system may not support locks.
                Err(TryLockError::Error(_)) => {}
            }
        }
        if Utc::now() - self.end > Self::HEARTBEAT_TIMEOUT {
            Liveness::Dead
        } else {
            Liveness::RecentHeartbeat
        }
    }

    /// Whether the two writers would run any of the same trials.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.id != other.id && self.shard.zip(other.shard).is_none_or(|(ours, theirs)| ours.overlaps(theirs))
    }

    /// Asks this writer to stop. The request has the writer's id in its name, so it cannot stop a later
    /// writer.
    pub fn ask_to_stop(&self, folder: &Folder) -> Result<()> {
        set_request(self.file(folder, "stop"), true)
    }

    pub fn is_asked_to_stop(&self, folder: &Folder) -> bool {
        self.file(folder, "stop").exists()
    }
}

/// Creates or removes a request file. A missing `live/` is not an error, because the run may have just
/// finished.
fn set_request(path: PathBuf, wanted: bool) -> Result<()> {
    let result: io::Result<()> =
        if wanted { File::create_new(&path).map(drop) } else { fs::remove_file(&path) };
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) => Ok(()),
        result => result.with_context(|| format!("cannot write {}", path.display())),
    }
}

impl Folder {
    /// The writers that have a heartbeat file, the earliest first. An unreadable file, as after a power cut,
    /// is skipped.
    pub fn heartbeats(&self) -> Vec<Writer> {
        let read = |path: &PathBuf| {
            serde_json::from_slice(&read_regular(path, 1 << 26).ok()?).ok().map(Writer::sanitized)
        };
        let read_all = || self.live_files(HEARTBEAT).iter().filter_map(read).collect::<Vec<_>>();
        let writers = read_all();
        if writers.len() >= self.live_files(Folder::JOURNAL).len() {
            return writers;
        }
        // On a shared file system, a heartbeat may be missing for the moment in which it is replaced.
        std::thread::sleep(Duration::from_millis(20));
        read_all()
    }

    /// Updates `writers` from the heartbeat files, and adds any new writers.
    pub(super) fn update_writers(&self, writers: &mut Vec<Writer>) {
        for writer in self.heartbeats() {
            writers.retain(|known| known.id != writer.id);
            writers.push(writer);
        }
        writers.sort_by_key(|writer| writer.start);
    }

    pub fn alive_writers(&self) -> Vec<Writer> {
        self.heartbeats().into_iter().filter(|writer| writer.liveness(self) != Liveness::Dead).collect()
    }

    pub fn is_paused(&self) -> bool {
        self.live().join("pause").exists()
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        set_request(self.live().join("pause"), paused)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_is_judged_by_its_lock_on_this_host_and_by_its_heartbeat_on_another() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::at(scratch.path());
        let here = Writer::for_this_process(1, None);
        let elsewhere = Writer { host: format!("not-{}", here.host), ..here.clone() };
        let silent =
            |writer: &Writer| Writer { end: writer.end - Writer::HEARTBEAT_TIMEOUT * 2, ..writer.clone() };

        let journal = Journal::create(&folder, &here.id).unwrap();
        assert_eq!(silent(&here).liveness(&folder), Liveness::Alive);
        assert_eq!(silent(&elsewhere).liveness(&folder), Liveness::Dead);

        // Another host's lock may be invisible here, so an unlocked journal does not prove that its writer is
        // dead.
        drop(journal);
        assert_eq!(elsewhere.liveness(&folder), Liveness::RecentHeartbeat);
        assert_eq!(Writer { has_exited: true, ..elsewhere }.liveness(&folder), Liveness::Dead);
    }
}
