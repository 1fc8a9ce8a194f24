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

    /// Whether the failure rate is more than 10 percentage points above that of `other`, such as 16% against
    /// 5%. Such a variant's means cover only the easy cases, so they must not rank it above other variants.
    pub fn fails_often(self, other: Self) -> bool {
        self.failed_share() > other.failed_share() + 0.1
    }

    pub fn success_pct(self) -> Option<f64> {
        (self.trials > 0).then(|| (self.trials - self.failed) as f64 / self.trials as f64 * 100.0)
    }
}
