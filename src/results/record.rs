//! Everything that is saved about one finished trial.

use super::{Manifest, TrialId};
use crate::model::metric::{Metric, MetricId};
use crate::model::trace::Trace;
use crate::model::trial::{Outcome, Status};

/// Wall-clock time and CPU time, in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Times {
    pub wall: u64,
    pub cpu: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub id: TrialId,
    pub status: Status,
    /// The value of each of the run's metrics, in order. `None`, or a missing entry at the end, means not
    /// measured.
    pub readings: Vec<Option<f64>>,
    pub detail: String,
    pub error: String,
    pub trace: Trace,
    pub times: Times,
}

impl Record {
    /// Builds a record, with the outcome's readings in the order of `metrics`.
    pub fn new(id: TrialId, outcome: Outcome, times: Times, metrics: &[Metric]) -> Self {
        let readings = metrics.iter().map(|metric| outcome.reading(metric)).collect();
        let Outcome { status, detail, error, trace, .. } = outcome;
        Self { id, status, readings, detail, error, trace, times }
    }

    /// Removes everything that may differ between two runs of the same trial.
    pub fn without_machine_dependence(mut self, manifest: &Manifest) -> Self {
        for (index, _) in manifest.resources() {
            self.readings[index] = None;
        }
        if manifest.keeps_output() {
            (self.detail, self.trace) = Default::default();
        }
        Self { times: Times::default(), ..self }
    }

    /// `None` for a metric that was not measured.
    pub fn value(&self, metric: MetricId) -> Option<f64> {
        match metric {
            MetricId::Time => Some(self.times.wall as f64),
            MetricId::Judged(index) | MetricId::Resource(index) => {
                self.readings.get(index).copied().flatten()
            }
        }
    }
}
