//! How long the calibration workloads took, which shows how fast the machine was during a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The calibration for each map index, measured while that map's trials were running.
pub type Calibrations = BTreeMap<usize, Calibration>;

/// The timings of both calibration workloads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The workload that is limited by branch mispredictions. Sharing a core hardly slows it.
    pub branchy: WorkloadTimings,
    /// The workload that is limited by instruction throughput. Sharing a core slows it greatly.
    pub dense: WorkloadTimings,
}

impl Calibration {
    /// A calibration with one timing of each workload, in nanoseconds.
    pub fn of(branchy: u64, dense: u64) -> Self {
        Self { branchy: WorkloadTimings::one(branchy), dense: WorkloadTimings::one(dense) }
    }

    /// Adds the timings of `other` to these.
    pub fn pool(&mut self, other: Self) {
        self.branchy.pool(other.branchy);
        self.dense.pool(other.dense);
    }
}

/// The timings of one workload. They are stored as sums, so that those of several maps and writers can be
/// pooled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadTimings {
    count: u64,
    sum_ns: f64,
    sum_of_squares: f64,
}

impl WorkloadTimings {
    fn one(nanoseconds: u64) -> Self {
        let timing = nanoseconds as f64;
        Self { count: 1, sum_ns: timing, sum_of_squares: timing * timing }
    }

    fn pool(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum_ns += other.sum_ns;
        self.sum_of_squares += other.sum_of_squares;
    }

    /// The mean and its relative standard error. `None` if there are fewer than 2 timings, or if the sums are
    /// implausible, as in an edited file.
    pub fn mean_and_relative_error(self) -> Option<(f64, f64)> {
        let count = self.count as f64;
        let mean = self.sum_ns / count;
        let relative_variance = (self.sum_of_squares / (mean * mean) - count).max(0.0) / (count - 1.0);
        let is_plausible = self.count > 1 && (1.0..1e12).contains(&mean) && relative_variance <= count;
        is_plausible.then(|| (mean, (relative_variance / count).sqrt()))
    }
}
