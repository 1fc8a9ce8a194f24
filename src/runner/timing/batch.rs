//! How many times a trial is timed, and which of its timings is kept.
//!
//! One interrupt can double the time of a call of a few microseconds. Repeating the call in a loop would hide
//! that, but the branch predictor and the caches would learn the call and make it look too fast. So short
//! trials are collected in a batch, the batch is run again in a new order, and each trial keeps its median. A
//! trial whose timing was disturbed joins the batch too.

use std::time::Duration;

use super::{Disturbance, Timing};
use crate::results::Record;

/// A trial of at least this length is timed only once, because an interrupt hardly affects it.
pub const LONG_TRIAL: Duration = Duration::from_millis(20);

/// How many extra timings a disturbed trial may get.
pub const MAX_RETRIES: usize = 3;

/// After this many consecutive trials of a variant stay disturbed, its trials are no longer retried for being
/// off the processor. The planner probably sleeps, or the machine is overloaded.
const MAX_CONSECUTIVE_DISTURBED: usize = 3;

/// A batch is closed after this many trials or this much work, which limits what a crash can lose.
const MAX_BATCH_TRIALS: usize = 512;
const MAX_BATCH_WORK: Duration = Duration::from_millis(300);

/// A trial whose outcome is known, but which may need more timings.
pub struct PendingTrial {
    pub record: Record,
    /// The undisturbed timings and then the disturbed ones, each from the shortest to the longest.
    timings: Vec<Timing>,
    /// How many timings the trial gets if it is short.
    timings_if_short: usize,
}

impl PendingTrial {
    pub fn new(record: Record, first: Timing, timings_if_short: usize) -> Self {
        let mut timings = Vec::with_capacity(timings_if_short);
        timings.push(first);
        Self { record, timings, timings_if_short }
    }

    pub fn add(&mut self, timing: Timing) {
        self.timings.push(timing);
        self.timings.sort_unstable_by_key(|timing| (timing.is_disturbed(), timing.times));
    }

    /// How many timings the trial gets, not counting retries.
    fn planned_timings(&self) -> usize {
        if self.timings[0].wall() < LONG_TRIAL { self.timings_if_short } else { 1 }
    }

    pub fn needs_more_timings(&self, retry_policy: RetryPolicy) -> bool {
        let retries = match self.timings[0].disturbance {
            Disturbance::None => 0,
            Disturbance::OffProcessor if retry_policy.consecutive_disturbed >= MAX_CONSECUTIVE_DISTURBED => 0,
            _ => MAX_RETRIES,
        };
        self.timings.len() < self.planned_timings() + retries
    }

    /// The timing to save: the median of the undisturbed timings or, if there are none, the shortest timing.
    pub fn kept(&self) -> Timing {
        let undisturbed = self.timings.partition_point(|timing| !timing.is_disturbed());
        self.timings[undisturbed.saturating_sub(1) / 2]
    }
}

/// Tracks whether retrying a variant's disturbed trials has helped recently.
#[derive(Clone, Copy, Default)]
pub struct RetryPolicy {
    consecutive_disturbed: usize,
}

impl RetryPolicy {
    pub fn record(&mut self, kept: Timing) {
        self.consecutive_disturbed = if kept.is_disturbed() { self.consecutive_disturbed + 1 } else { 0 };
    }
}

#[derive(Default)]
pub struct Batch {
    pub trials: Vec<PendingTrial>,
    /// The estimated time for all timings of the trials that have run since the batch was opened.
    work: Duration,
}

impl Batch {
    /// Adds a trial's time to the batch's work. Every trial counts, even one that does not join the batch.
    pub fn add_work(&mut self, trial: &PendingTrial) {
        self.work += trial.timings[0].wall() * trial.planned_timings() as u32;
    }

    pub fn is_full(&self) -> bool {
        self.trials.len() >= MAX_BATCH_TRIALS || self.work >= MAX_BATCH_WORK
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::trial::Outcome;
    use crate::results::{Times, TrialId};

    fn timing(micros: u64, disturbance: Disturbance) -> Timing {
        // The shorter the wall time, the longer the CPU time, so that a mix of two timings would show.
        Timing { times: Times { wall: micros * 1000, cpu: u64::MAX - micros }, disturbance }
    }

    fn clean(micros: u64) -> Timing {
        timing(micros, Disturbance::None)
    }

    fn waiting(micros: u64) -> Timing {
        timing(micros, Disturbance::OffProcessor)
    }

    fn stalled(micros: u64) -> Timing {
        timing(micros, Disturbance::Stall)
    }

    fn pending(first: Timing, timings_if_short: usize) -> PendingTrial {
        PendingTrial::new(
            Record::new(TrialId::default(), Outcome::error("unused"), first.times, &[]),
            first,
            timings_if_short,
        )
    }

    /// Gives a trial timings from `offered` until it has enough. Returns how many it took, and the one that
    /// it keeps.
    fn settle(timings_if_short: usize, retry_policy: RetryPolicy, offered: &[Timing]) -> (usize, Timing) {
        let mut trial = pending(offered[0], timings_if_short);
        while trial.needs_more_timings(retry_policy) {
            trial.add(offered[trial.timings.len()]);
        }
        (trial.timings.len(), trial.kept())
    }

    #[test]
    fn a_short_trial_keeps_its_median_or_the_lower_of_two_middle_ones_and_a_long_one_is_timed_once() {
        let retry_policy = RetryPolicy::default();
        assert_eq!(settle(3, retry_policy, &[9000, 10, 12].map(clean)), (3, clean(12)));
        assert_eq!(settle(4, retry_policy, &[40, 30, 10, 20].map(clean)), (4, clean(20)));
        assert_eq!(settle(3, retry_policy, &[clean(20_000)]), (1, clean(20_000)));
    }

    #[test]
    fn a_disturbed_timing_is_never_kept_while_there_is_another() {
        let retry_policy = RetryPolicy::default();
        let stall = stalled(2_000_000);
        assert_eq!(settle(1, retry_policy, &[stall, waiting(4000), clean(10)]), (3, clean(10)));
        assert_eq!(settle(3, retry_policy, &[stall, waiting(8), clean(10)]), (3, clean(10)));
        assert_eq!(
            settle(3, retry_policy, &[stall, clean(30), clean(10)]),
            (3, clean(10)),
            "it was short after all"
        );
        assert_eq!(settle(3, retry_policy, &[stall, clean(50_000)]), (2, clean(50_000)));
    }

    #[test]
    fn retries_end_and_are_given_up_while_they_do_not_help_except_after_a_stall() {
        let sleeper = [52_000, 51_000, 50_000, 53_000].map(waiting);
        let mut retry_policy = RetryPolicy::default();
        for _ in 0..MAX_CONSECUTIVE_DISTURBED {
            assert_eq!(settle(3, retry_policy, &sleeper), (4, sleeper[2]));
            retry_policy.record(sleeper[2]);
        }
        assert_eq!(settle(3, retry_policy, &sleeper), (1, sleeper[0]));
        assert_eq!(settle(3, retry_policy, &[stalled(2_000_000), sleeper[0]]), (2, sleeper[0]));

        retry_policy.record(clean(10));
        assert_eq!(settle(3, retry_policy, &sleeper).0, 4);
    }

    #[test]
    fn a_batch_is_full_after_many_trials_or_after_much_work_with_every_timing_counted() {
        let capacity = |micros, timings_if_short| {
            let mut batch = Batch::default();
            while !batch.is_full() {
                let trial = pending(clean(micros), timings_if_short);
                batch.add_work(&trial);
                batch.trials.push(trial);
            }
            batch.trials.len()
        };
        assert_eq!([capacity(1, 3), capacity(10_000, 1), capacity(10_000, 3)], [512, 30, 10]);
        assert_eq!(capacity(30_000, 3), 10);
    }
}
