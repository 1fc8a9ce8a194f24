//! What a folder records about each process that has written to it.

use std::collections::HashMap;
use std::fs;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::session::{COPYING_SUFFIX, TimingSession};
use super::{Calibrations, FirstFailure, Preparation, Shard};
use crate::input::printable;

/// One process's part in a run. It is saved as the process's heartbeat, and finally as an entry in
/// `timing/run.json`.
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
    /// The time of the last heartbeat.
    pub end: DateTime<Utc>,
    /// Whether the process shut down in an orderly way, as opposed to being killed or still running.
    #[serde(rename = "has_left")]
    pub has_exited: bool,
    /// The error that ended the process, such as a full disk. A detached process has no terminal to print it
    /// on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The files of users' programs that had changed since the run began.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_files: Vec<String>,
    /// The time spent on reading the experiment, the maps and any earlier trials.
    pub loading_seconds: f64,
    /// The time spent on preparing maps and planners, summed over the workers.
    pub preparation_seconds: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preparations: Vec<Preparation>,
    /// Warnings about users' planners.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_failures: Vec<FirstFailure>,
    /// The time that a tuning spent on choosing candidates.
    #[serde(rename = "choosing_seconds", default, skip_serializing_if = "Option::is_none")]
    pub optimizer_seconds: Option<f64>,
    /// How many trials were disturbed in every timing, so that their times may be too long.
    #[serde(default)]
    pub disturbed_trials: usize,
    /// How fast the machine was on each map. `None` if the folder's version of exp did not measure this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Calibrations>,
    /// Present only for a writer that copies reused trials. Such a writer runs none itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reused_from: Option<Origin>,
}

/// Where some reused trials come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub folder: String,
    /// The writers that timed the trials, with map and variant indices converted to those of this run.
    pub writers: Vec<Writer>,
}

impl Writer {
    /// This process, starting now.
    pub fn for_this_process(jobs: usize, shard: Option<Shard>) -> Self {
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
            has_exited: false,
            failure: None,
            changed_files: Vec::new(),
            loading_seconds: 0.0,
            preparation_seconds: 0.0,
            preparations: Vec::new(),
            warnings: Vec::new(),
            first_failures: Vec::new(),
            optimizer_seconds: None,
            disturbed_trials: 0,
            reference: Some(Calibrations::new()),
            reused_from: None,
        }
    }

    /// Turns this writer into one that copies trials from `origin`.
    pub fn copying(self, origin: Origin) -> Self {
        Self { id: self.id + COPYING_SUFFIX, reused_from: Some(origin), ..self }
    }

    /// This writer as another run would record it, without its warnings. `maps` and `variants` pair an index in that
    /// run with the index in this writer's run.
    pub fn renumbered(&self, maps: &[(usize, usize)], variants: &[(usize, usize)]) -> Self {
        let known: HashMap<_, _> =
            self.preparations.iter().map(|row| ((row.map, row.variant), *row)).collect();
        let pairs = maps.iter().flat_map(|map| variants.iter().map(move |variant| (map, variant)));
        let preparation = |(&(map, own_map), &(variant, own_variant))| {
            Some(Preparation { map, variant, ..*known.get(&(own_map, own_variant))? })
        };
        let calibrations = |own: &Calibrations| {
            maps.iter().filter_map(|(map, own_map)| Some((*map, *own.get(own_map)?))).collect()
        };
        Self {
            reference: self.reference.as_ref().map(calibrations),
            preparations: pairs.filter_map(preparation).collect(),
            warnings: Vec::new(),
            first_failures: Vec::new(),
            ..self.clone()
        }
    }

    /// The timing session of the trials in this writer's journal.
    pub fn session(&self) -> TimingSession {
        TimingSession::of_writer(&self.id)
    }

    /// The writers that timed the trials in this writer's journal: itself, unless it copied them.
    pub fn timing_writers(&self) -> &[Self] {
        self.reused_from.as_ref().map_or(std::slice::from_ref(self), |origin| &origin.writers)
    }

    /// The sessions from which `writers` have copied trials, in the order of `writers`.
    pub(super) fn earlier_sessions(writers: &[Self]) -> Vec<TimingSession> {
        writers.iter().map(Self::session).filter(|&session| session != TimingSession::OWN).collect()
    }

    /// How many trials the `writers` of a run could not time undisturbed.
    pub fn disturbed_among(writers: &[Self]) -> usize {
        writers.iter().map(|writer| writer.disturbed_trials).fold(0, usize::saturating_add)
    }

    /// Replaces the name of each host with its number among `hosts`, and adds new names to that list. Two writers then
    /// still have the same host exactly if they had before.
    pub fn hide_host(&mut self, hosts: &mut Vec<String>) {
        let index = hosts.iter().position(|host| *host == self.host).unwrap_or(hosts.len());
        let name = std::mem::replace(&mut self.host, format!("host {}", index + 1));
        if index == hosts.len() {
            hosts.push(name);
        }
        for writer in self.reused_from.iter_mut().flat_map(|origin| &mut origin.writers) {
            writer.hide_host(hosts);
        }
    }

    /// Removes control characters from the texts, and makes the id safe to use in a path. The folder that
    /// they were read from may be untrusted.
    pub(super) fn sanitized(mut self) -> Self {
        for text in [&mut self.exp_version, &mut self.host, &mut self.cpu]
            .into_iter()
            .chain(&mut self.failure)
            .chain(&mut self.changed_files)
            .chain(&mut self.warnings)
        {
            *text = printable(text);
        }
        self.first_failures = self.first_failures.into_iter().map(FirstFailure::sanitized).collect();
        if let Some(Origin { folder, writers }) = &mut self.reused_from {
            *folder = printable(folder);
            *writers = writers.drain(..).map(Self::sanitized).collect();
        }
        self.id = self.id.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self
    }
}

pub(super) fn this_host() -> String {
    printable(&rustix::system::uname().nodename().to_string_lossy())
}
