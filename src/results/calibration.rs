//! How long the reference workloads took, which tells how fast the machine was.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// By the map whose trials were running.
pub type Calibrations = BTreeMap<usize, Calibration>;

/// The readings of both workloads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// It mostly waits for mispredicted branches, and hardly minds sharing a core.
    pub branchy: Readings,
    /// It keeps a core full, and minds very much.
    pub dense: Readings,
}

impl Calibration {
    /// One reading of each, in nanoseconds.
    pub fn of(branchy: u64, dense: u64) -> Self {
        Self { branchy: Readings::one(branchy), dense: Readings::one(dense) }
    }

    pub fn pool(&mut self, other: Self) {
        self.branchy.pool(other.branchy);
        self.dense.pool(other.dense);
    }
}

/// As sums, so that maps and writers can be pooled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    count: u64,
    sum_ns: f64,
    sum_of_squares: f64,
}

impl Readings {
    fn one(nanoseconds: u64) -> Self {
        let reading = nanoseconds as f64;
        Self { count: 1, sum_ns: reading, sum_of_squares: reading * reading }
    }

    fn pool(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum_ns += other.sum_ns;
        self.sum_of_squares += other.sum_of_squares;
    }

    /// The mean, and its standard error as a share of it. `None` without two readings that could be real.
    pub fn mean_and_error(self) -> Option<(f64, f64)> {
        let count = self.count as f64;
        let mean = self.sum_ns / count;
        let variance = (self.sum_of_squares / (mean * mean) - count).max(0.0) / (count - 1.0);
        let is_sound = self.count > 1 && (1.0..1e12).contains(&mean) && variance <= count;
        is_sound.then(|| (mean, (variance / count).sqrt()))
    }
}
