//! How processes that share a folder signal each other: by heartbeat files, and by requests to pause or stop.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{TimeDelta, Utc};

use super::Journal;
use crate::results::folder::{open_plain, read_plain};
use crate::results::writer::this_host;
use crate::results::{Folder, Writer};

const HEARTBEAT: &str = "heartbeat";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    Alive,
    Dead,
    /// Only its heartbeat can tell, and that is fresh.
    HeardLately,
}

impl Writer {
    /// Writers beat twice a second. One that is silent for this long has died.
    pub const SILENCE: TimeDelta = TimeDelta::seconds(15);

    fn file(&self, folder: &Folder, extension: &str) -> PathBuf {
        folder.live().join(format!("{}.{extension}", self.id))
    }

    pub fn beat(&mut self, folder: &Folder) -> Result<()> {
        self.end = Utc::now();
        let draft = self.file(folder, "draft");
        let path = self.file(folder, HEARTBEAT);
        let written = fs::write(&draft, serde_json::to_vec(self)?).and_then(|()| fs::rename(draft, &path));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// The last beat. It goes over the one before, as a full disk has no room for a draft.
    pub fn leave(&mut self, folder: &Folder, failure: Option<String>) -> Result<()> {
        self.end = Utc::now();
        self.has_left = true;
        self.failure = failure;
        let json = serde_json::to_vec(self)?;
        let path = self.file(folder, HEARTBEAT);
        let written = File::options().write(true).open(&path).and_then(|mut file| {
            file.write_all(&json)?;
            file.set_len(json.len() as u64)
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes every trace of a writer that has run nothing.
    pub fn withdraw(&self, folder: &Folder, journal: &Journal) {
        journal.close();
        _ = fs::remove_file(self.file(folder, HEARTBEAT));
        _ = fs::remove_file(Journal::path_of(folder, &self.id));
        _ = fs::remove_dir(folder.live());
    }

    pub fn liveness(&self, folder: &Folder) -> Liveness {
        let probe =
            || open_plain(&Journal::path_of(folder, &self.id)).map(|journal| journal.try_lock_shared());
        match (!self.has_left && self.host == this_host()).then(probe) {
            Some(Ok(Err(TryLockError::WouldBlock))) => Liveness::Alive,
            Some(Ok(Ok(()))) => Liveness::Dead,
            _ if self.has_left || Utc::now() - self.end > Self::SILENCE => Liveness::Dead,
            _ => Liveness::HeardLately,
        }
    }

    /// Whether the two would run any of the same trials.
    pub fn competes_with(&self, other: &Self) -> bool {
        self.id != other.id && self.shard.zip(other.shard).is_none_or(|(ours, theirs)| ours.overlaps(theirs))
    }

    /// The request names the writer, so it cannot stop a later one.
    pub fn ask_to_stop(&self, folder: &Folder) -> Result<()> {
        request(self.file(folder, "stop"), true)
    }

    pub fn is_asked_to_stop(&self, folder: &Folder) -> bool {
        self.file(folder, "stop").exists()
    }
}

/// Makes or takes back a request. A run that has just ended needs neither.
fn request(path: PathBuf, wanted: bool) -> Result<()> {
    let done: io::Result<()> =
        if wanted { File::create_new(&path).map(drop) } else { fs::remove_file(&path) };
    match done {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) => Ok(()),
        done => done.with_context(|| format!("cannot write {}", path.display())),
    }
}

impl Folder {
    /// The writers that have a heartbeat here, the earliest first. One cut off by a power cut is left out.
    pub fn heartbeats(&self) -> Vec<Writer> {
        let read = |path: &PathBuf| {
            serde_json::from_slice(&read_plain(path, 1 << 26).ok()?).ok().map(Writer::made_harmless)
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

    /// Brings a list of its writers up to date with their heartbeats.
    pub(super) fn hear_from(&self, writers: &mut Vec<Writer>) {
        for writer in self.heartbeats() {
            writers.retain(|known| known.id != writer.id);
            writers.push(writer);
        }
        writers.sort_by_key(|writer| writer.start);
    }

    pub fn living_writers(&self) -> Vec<Writer> {
        self.heartbeats().into_iter().filter(|writer| writer.liveness(self) != Liveness::Dead).collect()
    }

    pub fn is_paused(&self) -> bool {
        self.live().join("pause").exists()
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        request(self.live().join("pause"), paused)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_is_judged_by_its_lock_on_this_host_and_by_its_heartbeat_on_another() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::at(scratch.path());
        let here = Writer::here(1, None);
        let elsewhere = Writer { host: format!("not-{}", here.host), ..here.clone() };
        let silent = |writer: &Writer| Writer { end: writer.end - Writer::SILENCE * 2, ..writer.clone() };

        let journal = Journal::create(&folder, &here.id).unwrap();
        assert_eq!(silent(&here).liveness(&folder), Liveness::Alive);
        assert_eq!(silent(&elsewhere).liveness(&folder), Liveness::Dead);

        // Another host's lock may not show here, so a journal that is not locked proves nothing of it.
        drop(journal);
        assert_eq!(elsewhere.liveness(&folder), Liveness::HeardLately);
        assert_eq!(Writer { has_left: true, ..elsewhere }.liveness(&folder), Liveness::Dead);
    }
}
