//! What is known of every trial, packed tightly enough for a million of them.

use std::collections::BTreeMap;

use super::{Times, TimingSession};
use crate::model::metric::MetricId;
use crate::model::trace::Trace;
use crate::model::trial::Status;

/// Stands for the times of a trial that has none.
const UNTIMED: Times = Times { wall: u64::MAX, cpu: u64::MAX };

/// Trials are known by their number in the [`Layout`](super::Layout).
pub struct Trials {
    statuses: Vec<Option<Status>>,
    /// `metrics` for each trial. An `Option` would double the memory, so NaN stands for `None` in here.
    readings: Vec<f64>,
    metrics: usize,
    /// Empty where no trial has its times.
    times: Vec<Times>,
    /// Empty where no trial is reused.
    sessions: Vec<TimingSession>,
    /// Empty where no trial has a trace.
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

    /// Only the counts of a finished run that has no errors. Every trial looks as if it had not run.
    pub(super) fn unread(total: usize, failed: usize) -> Self {
        Self { total, done: total, failed, ..Self::new(0, 0) }
    }

    pub fn are_read(&self) -> bool {
        self.statuses.len() == self.total
    }

    /// Takes the times from `other`, which has the same trials.
    pub(super) fn with_times_of(self, other: Self) -> Self {
        Self { times: other.times, sessions: other.sessions, ..self }
    }

    /// Notes how a trial ended, unless that is an error in a trial that has succeeded since, and says whether
    /// it did.
    pub(super) fn enter(
        &mut self,
        number: usize,
        status: Status,
        readings: &[Option<f64>],
        error: &str,
    ) -> bool {
        let before = self.statuses[number];
        if status == Status::Error && before.is_some_and(|before| before != Status::Error) {
            return false;
        }

        let is_failure = |status: Status| usize::from(status != Status::Ok);
        self.done += usize::from(before.is_none());
        self.failed = self.failed + is_failure(status) - before.map_or(0, is_failure);
        self.statuses[number] = Some(status);
        if status == Status::Error {
            self.errors.insert(number, crate::input::printable(error));
        } else if before.is_some() {
            self.errors.remove(&number);
        }

        for (column, slot) in self.readings[number * self.metrics..][..self.metrics].iter_mut().enumerate() {
            *slot = readings.get(column).copied().flatten().unwrap_or(f64::NAN);
        }
        true
    }

    pub(super) fn set_times(&mut self, number: usize, times: Times, session: TimingSession) {
        self.times.resize(self.total, UNTIMED);
        self.times[number] = times;
        if session != self.session(number) {
            self.sessions.resize(self.total, TimingSession::OWN);
            self.sessions[number] = session;
        }
    }

    /// The run that a trial was timed in.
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

    /// Of a trial that has run. `None` for what was not measured.
    pub fn value(&self, number: usize, metric: MetricId) -> Option<f64> {
        match metric {
            MetricId::Time => self.times(number).map(|times| times.wall as f64),
            MetricId::Judged(column) => {
                Some(self.readings[number * self.metrics + column]).filter(|value| !value.is_nan())
            }
        }
    }

    /// `None` if `timing/` has been left out.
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

    /// The trials that have run and are not `ok`.
    pub fn failed(&self) -> usize {
        self.failed
    }
}
