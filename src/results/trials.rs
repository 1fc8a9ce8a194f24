//! The outcome and times of every trial, stored compactly enough for millions of trials.

use std::collections::BTreeMap;

use super::{Times, TimingSession};
use crate::model::metric::MetricId;
use crate::model::trace::Trace;
use crate::model::trial::Status;

/// The sentinel for a trial that has no times.
const UNTIMED: Times = Times { wall: u64::MAX, cpu: u64::MAX };

/// A run's trials, indexed by their numbers in the [`Layout`](super::Layout).
pub struct Trials {
    statuses: Vec<Option<Status>>,
    /// `metrics` values for each trial. NaN stands for `None`, because an `Option` would double the memory.
    readings: Vec<f64>,
    metrics: usize,
    /// Empty if no trial has times.
    times: Vec<Times>,
    /// Empty if no trial is reused.
    sessions: Vec<TimingSession>,
    /// Empty if no trial has a trace.
    traces: Vec<Trace>,
    total: usize,
    errors: BTreeMap<usize, String>,
    done: usize,
    failed: usize,
}

impl Trials {
    pub fn new(total: usize, metrics: usize) -> Self {
        Self {
            statuses: vec![None; total],
            readings: vec![0.0; total * metrics],
            metrics,
            times: Vec::new(),
            sessions: Vec::new(),
            traces: Vec::new(),
            total,
            errors: BTreeMap::new(),
            done: 0,
            failed: 0,
        }
    }

    /// A placeholder that holds only the counts of a finished run without errors. Every trial's status is
    /// `None`.
    pub(super) fn unread(total: usize, failed: usize) -> Self {
        Self { total, done: total, failed, ..Self::new(0, 0) }
    }

    /// False for a placeholder that holds only the counts.
    pub fn are_read(&self) -> bool {
        self.statuses.len() == self.total
    }

    /// Takes the times from `other`, which has the same trials. Its readings go to the metrics at the indices
    /// `resources`.
    pub(super) fn with_times_of(mut self, other: Self, resources: &[usize]) -> Self {
        for (slot, &value) in other.readings.iter().enumerate() {
            self.readings[slot / resources.len() * self.metrics + resources[slot % resources.len()]] = value;
        }
        Self { times: other.times, sessions: other.sessions, ..self }
    }

    /// Records how a trial ended. An `error` never replaces another status, because that status comes from a
    /// later retry. Returns false if the outcome was ignored for this reason.
    pub(super) fn set_outcome(
        &mut self,
        number: usize,
        status: Status,
        readings: &[Option<f64>],
        error: &str,
    ) -> bool {
        let previous = self.statuses[number];
        if status == Status::Error && previous.is_some_and(|previous| previous != Status::Error) {
            return false;
        }

        let is_failure = |status: Status| usize::from(status != Status::Ok);
        self.done += usize::from(previous.is_none());
        self.failed = self.failed + is_failure(status) - previous.map_or(0, is_failure);
        self.statuses[number] = Some(status);
        if status == Status::Error {
            self.errors.insert(number, crate::input::printable(error));
        } else if previous.is_some() {
            self.errors.remove(&number);
        }

        self.set_readings(number, readings);
        true
    }

    pub(super) fn set_readings(&mut self, number: usize, readings: &[Option<f64>]) {
        for (column, slot) in self.readings[number * self.metrics..][..self.metrics].iter_mut().enumerate() {
            *slot = readings.get(column).copied().flatten().unwrap_or(f64::NAN);
        }
    }

    /// Sets one trial's value of the metric at index `metric`.
    pub(super) fn set_reading(&mut self, number: usize, metric: usize, value: Option<f64>) {
        self.readings[number * self.metrics + metric] = value.unwrap_or(f64::NAN);
    }

    pub(super) fn set_times(&mut self, number: usize, times: Times, session: TimingSession) {
        self.times.resize(self.total, UNTIMED);
        self.times[number] = times;
        if session != self.session(number) {
            self.sessions.resize(self.total, TimingSession::OWN);
            self.sessions[number] = session;
        }
    }

    /// The session in which a trial was timed.
    pub fn session(&self, number: usize) -> TimingSession {
        self.sessions.get(number).copied().unwrap_or(TimingSession::OWN)
    }

    pub fn have_reused(&self) -> bool {
        !self.sessions.is_empty()
    }

    pub(super) fn set_trace(&mut self, number: usize, trace: Trace) {
        if !trace.is_empty() {
            self.traces.resize(self.total, Trace::default());
            self.traces[number] = trace;
        }
    }

    pub fn trace(&self, number: usize) -> Option<&Trace> {
        self.traces.get(number).filter(|trace| !trace.is_empty())
    }

    pub fn have_traces(&self) -> bool {
        !self.traces.is_empty()
    }

    /// `None` for a trial that has not run.
    pub fn status(&self, number: usize) -> Option<Status> {
        self.statuses.get(number).copied().flatten()
    }

    /// A metric's value in a trial that has run. `None` if the metric was not measured.
    pub fn value(&self, number: usize, metric: MetricId) -> Option<f64> {
        match metric {
            MetricId::Time => self.times(number).map(|times| times.wall as f64),
            MetricId::Judged(column) | MetricId::Resource(column) => {
                Some(self.readings[number * self.metrics + column]).filter(|value| !value.is_nan())
            }
        }
    }

    /// A trial's times. `None` if the trial has not run, or if `timing/` has been left out of the folder.
    pub fn times(&self, number: usize) -> Option<Times> {
        self.times.get(number).copied().filter(|&times| times != UNTIMED)
    }

    /// The mean of a metric over those of the trials that are `ok`.
    pub fn mean(&self, numbers: impl Iterator<Item = usize>, metric: MetricId) -> Option<f64> {
        let solved = numbers.filter(|&number| self.status(number) == Some(Status::Ok));
        crate::stats::mean(solved.filter_map(|number| self.value(number, metric)))
    }

    /// The messages of the trials that ended in `error`, by number.
    pub fn errors(&self) -> &BTreeMap<usize, String> {
        &self.errors
    }

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn done(&self) -> usize {
        self.done
    }

    /// How many trials have run and are not `ok`.
    pub fn failed(&self) -> usize {
        self.failed
    }
}
