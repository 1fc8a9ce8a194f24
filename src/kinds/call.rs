//! What a planner is given for one call, besides its case.

use std::time::{Duration, Instant};

use crate::algorithms::evolve::Budget;

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub seed: u64,
    pub time_limit: Option<Duration>,
    /// The evaluations that the trial made, if this call repeats a trial that has already run.
    pub recorded_evaluations: Option<u64>,
}

impl Call {
    /// A first call, with no time limit.
    pub fn new(seed: u64) -> Self {
        Self { seed, time_limit: None, recorded_evaluations: None }
    }

    /// The budget of a planner that starts now. A trial that had a time limit is repeated without the clock, by
    /// stopping after the same number of evaluations.
    pub fn budget(self) -> Budget {
        match (self.time_limit, self.recorded_evaluations) {
            (None, _) => Budget::OwnLimits,
            (Some(_), Some(evaluations)) => Budget::Evaluations(evaluations),
            (Some(limit), None) => Budget::AtMostUntil(Instant::now() + limit),
        }
    }
}
