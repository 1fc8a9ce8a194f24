//! Counts of trials and of failures.

use serde::{Deserialize, Serialize};

use crate::model::trial::Status;
use crate::results::Run;

/// How many of a variant's trials have run, and how many of those are not `ok`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub trials: usize,
    pub failed: usize,
}

impl Tally {
    pub fn of(run: &Run, cases: impl Iterator<Item = (usize, usize)>, variant: usize) -> Self {
        let trials = cases.flat_map(|(map, case)| run.layout.repeats(map, case, variant));
        trials.filter_map(|number| run.trials.status(number)).fold(Self::default(), |tally, status| Self {
            trials: tally.trials + 1,
            failed: tally.failed + usize::from(status != Status::Ok),
        })
    }

    pub fn failed_share(self) -> f64 {
        self.failed as f64 / self.trials.max(1) as f64
    }

    /// Past this, a variant's means are over the easy cases only, and must not put it ahead of others. Cases
    /// that `other` fails too, such as those with no path, are not held against it.
    pub fn fails_often(self, other: Self) -> bool {
        self.failed_share() > other.failed_share() + 0.1
    }

    pub fn success_pct(self) -> Option<f64> {
        (self.trials > 0).then(|| (self.trials - self.failed) as f64 / self.trials as f64 * 100.0)
    }
}
