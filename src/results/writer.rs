//! What a folder records about each process that has written to it.

use std::fs;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::session::{COPYING, TimingSession};
use super::{Calibrations, Preparation, Shard};
use crate::input::printable;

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
    pub reference: Option<Calibrations>,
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

impl Writer {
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
            reference: Some(Calibrations::new()),
            reused_from: None,
        }
    }

    /// The same process, as one that copies trials.
    pub fn copying(self, origin: Origin) -> Self {
        Self { id: self.id + COPYING, reused_from: Some(origin), ..self }
    }

    /// That of the trials in its journal.
    pub fn session(&self) -> TimingSession {
        TimingSession::of_writer(&self.id)
    }

    /// Whoever timed those trials.
    pub fn timers(&self) -> &[Self] {
        self.reused_from.as_ref().map_or(std::slice::from_ref(self), |origin| &origin.writers)
    }

    /// The sittings that the `writers` of a run have copied, in their order.
    pub(super) fn earlier_sessions(writers: &[Self]) -> Vec<TimingSession> {
        writers.iter().map(Self::session).filter(|&session| session != TimingSession::OWN).collect()
    }

    /// How many trials the `writers` of a run could not time undisturbed.
    pub fn disturbed_among(writers: &[Self]) -> usize {
        writers.iter().map(|writer| writer.disturbed_trials).fold(0, usize::saturating_add)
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

pub(super) fn this_host() -> String {
    printable(&rustix::system::uname().nodename().to_string_lossy())
}
