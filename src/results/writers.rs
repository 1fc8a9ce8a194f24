//! The processes that write to a folder: their heartbeats, and the requests that they poll.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result};
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::folder::{open_plain, read_plain};
use super::pace::Paces;
use super::sitting::{COPYING, Sitting};
use super::{Folder, Journal, Preparation};
use crate::input::printable;

const HEARTBEAT: &str = "heartbeat";

/// Share `index` of `count`, counted from 1. Cases are dealt out in turn, each with all its trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: std::num::NonZeroUsize,
}

impl Shard {
    pub fn has_case(self, number: usize) -> bool {
        number % self.count + 1 == self.index
    }

    /// Whether any case belongs to both.
    pub fn overlaps(self, other: Self) -> bool {
        let mut divisor = self.count.get();
        let mut rest = other.count.get();
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        self.index % divisor == other.index % divisor
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(i, n)| Some(Self { index: i.parse().ok()?, count: n.parse().ok()? }));
        let is_valid = |shard: &Self| (1..=shard.count.get()).contains(&shard.index);
        shard.filter(is_valid).ok_or("write I/N with I from 1 to N, as in 1/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// One process's part in a run. This is its heartbeat, and in the end its entry in `timing/run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Writer {
    pub id: String,
    pub exp_version: String,
    pub host: String,
    pub cpu: String,
    pub pid: u32,
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub start: DateTime<Utc>,
    /// When it was last heard from.
    pub end: DateTime<Utc>,
    /// Whether it left in good order.
    pub has_left: bool,
    /// What ended its work, such as a full disk. A detached writer has nowhere else to say it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The files of planners' programs that were not as the run had recorded them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_files: Vec<String>,
    /// Reading the experiment, the maps and any earlier trials.
    pub loading_seconds: f64,
    /// Preparing maps and planners, summed over the workers.
    pub preparation_seconds: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preparations: Vec<Preparation>,
    /// What it noticed of users' planners.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Choosing a tuning's candidates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choosing_seconds: Option<f64>,
    /// Its trials that lost the processor every time they were timed, so that their times may be too long.
    #[serde(default)]
    pub disturbed_trials: usize,
    /// How fast the machine was on each map. `None` from an exp that did not measure it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Paces>,
    /// Only for a writer that runs no trials, but copies them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reused_from: Option<Origin>,
}

/// Where some reused trials come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub folder: String,
    /// Those that timed them, with their maps numbered as in this run.
    pub writers: Vec<Writer>,
}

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

    /// This process, starting now.
    pub fn here(jobs: usize, shard: Option<Shard>) -> Self {
        let host = this_host();
        let pid = std::process::id();
        let now = Utc::now();
        let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = cpuinfo.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        let plain_host = host.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        Self {
            id: format!("{}-{plain_host}-{pid}", now.timestamp_micros()),
            exp_version: env!("CARGO_PKG_VERSION").into(),
            cpu: model.map_or(std::env::consts::ARCH, |(_, model)| model.trim()).into(),
            host,
            pid,
            jobs,
            shard,
            start: now,
            end: now,
            has_left: false,
            failure: None,
            changed_files: Vec::new(),
            loading_seconds: 0.0,
            preparation_seconds: 0.0,
            preparations: Vec::new(),
            warnings: Vec::new(),
            choosing_seconds: None,
            disturbed_trials: 0,
            reference: Some(Paces::new()),
            reused_from: None,
        }
    }

    /// The same process, as one that copies trials.
    pub fn copying(self, origin: Origin) -> Self {
        Self { id: self.id + COPYING, reused_from: Some(origin), ..self }
    }

    /// That of the trials in its journal.
    pub fn sitting(&self) -> Sitting {
        Sitting::of_writer(&self.id)
    }

    /// Whoever timed those trials.
    pub fn timers(&self) -> &[Self] {
        self.reused_from.as_ref().map_or(std::slice::from_ref(self), |origin| &origin.writers)
    }

    /// The sittings that the `writers` of a run have copied, in their order.
    pub(super) fn earlier_sittings(writers: &[Self]) -> Vec<Sitting> {
        writers.iter().map(Self::sitting).filter(|&sitting| sitting != Sitting::OWN).collect()
    }

    /// How many trials the `writers` of a run could not time undisturbed.
    pub fn disturbed_among(writers: &[Self]) -> usize {
        writers.iter().map(|writer| writer.disturbed_trials).fold(0, usize::saturating_add)
    }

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

    /// What another's folder says of itself must not reach the terminal, or a path, unchecked.
    pub(super) fn made_harmless(mut self) -> Self {
        for text in [&mut self.exp_version, &mut self.host, &mut self.cpu]
            .into_iter()
            .chain(&mut self.failure)
            .chain(&mut self.changed_files)
            .chain(&mut self.warnings)
        {
            *text = printable(text);
        }
        if let Some(Origin { folder, writers }) = &mut self.reused_from {
            *folder = printable(folder);
            *writers = writers.drain(..).map(Self::made_harmless).collect();
        }
        self.id = self.id.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self
    }
}

fn this_host() -> String {
    printable(&rustix::system::uname().nodename().to_string_lossy())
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
    fn shards_overlap_exactly_when_they_share_a_case() {
        let shards: Vec<Shard> =
            (1..7).flat_map(|n| (1..=n).map(move |i| format!("{i}/{n}").parse().unwrap())).collect();
        for (a, b) in shards.iter().flat_map(|a| shards.iter().map(move |b| (*a, *b))) {
            assert_eq!(a.overlaps(b), (0..60).any(|case| a.has_case(case) && b.has_case(case)), "{a} {b}");
        }
        assert!(["0/4", "5/4", "1/0", "1"].iter().all(|text| text.parse::<Shard>().is_err()));
    }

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
