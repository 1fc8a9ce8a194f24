//! How often a trial is timed, and which of its timings it keeps.
//!
//! One interrupt can double a call of a few microseconds. Calling it in a loop would hide that, but the
//! processor learns a loop by heart and flatters it. So short trials wait in a batch, the batch is run again
//! in a fresh order, and each trial keeps its median. A trial that was disturbed waits there too.

use std::time::Duration;

use super::{Disturbance, Timing};
use crate::results::Record;

/// A trial this long is timed once; an interrupt is small beside it.
pub const LONG_TRIAL: Duration = Duration::from_millis(20);

/// How many more timings a trial may get for having been disturbed.
pub const RETRIES: usize = 3;

/// When so many trials of a variant in a row have stayed off the processor, that is the planner's way or the
/// machine's, and retries are a waste.
const HOPELESS: usize = 3;

/// A batch is closed after this many trials or this much work, which bounds what a crash can lose.
const BATCH_TRIALS: usize = 512;
const BATCH_WORK: Duration = Duration::from_millis(300);

/// A trial that has its outcome, and its timings so far.
pub struct Pending {
    pub record: Record,
    /// From the shortest to the longest, the undisturbed ones first.
    timings: Vec<Timing>,
    /// How many a short trial gets.
    usual: usize,
}

impl Pending {
    pub fn new(record: Record, first: Timing, usual: usize) -> Self {
        let mut timings = Vec::with_capacity(usual);
        timings.push(first);
        Self { record, timings, usual }
    }

    pub fn add(&mut self, timing: Timing) {
        self.timings.push(timing);
        self.timings.sort_unstable_by_key(|timing| (timing.is_disturbed(), timing.times));
    }

    fn planned(&self) -> usize {
        if self.timings[0].wall() < LONG_TRIAL { self.usual } else { 1 }
    }

    pub fn wants_more(&self, patience: Patience) -> bool {
        let retries = match self.timings[0].disturbance {
            Disturbance::None => 0,
            Disturbance::OffProcessor if patience.disturbed_in_a_row >= HOPELESS => 0,
            _ => RETRIES,
        };
        self.timings.len() < self.planned() + retries
    }

    /// The median of its undisturbed timings, or if it has none, the shortest.
    pub fn kept(&self) -> Timing {
        let undisturbed = self.timings.partition_point(|timing| !timing.is_disturbed());
        self.timings[undisturbed.saturating_sub(1) / 2]
    }
}

/// Whether a variant's retries have been of any use lately.
#[derive(Clone, Copy, Default)]
pub struct Patience {
    disturbed_in_a_row: usize,
}

impl Patience {
    pub fn note(&mut self, kept: Timing) {
        self.disturbed_in_a_row = if kept.is_disturbed() { self.disturbed_in_a_row + 1 } else { 0 };
    }
}

#[derive(Default)]
pub struct Batch {
    pub trials: Vec<Pending>,
    /// What the trials since it was opened take, with all their timings.
    work: Duration,
}

impl Batch {
    /// Counts a trial that is run while the batch is open, whether it joins or not.
    pub fn count(&mut self, trial: &Pending) {
        self.work += trial.timings[0].wall() * trial.planned() as u32;
    }

    pub fn is_full(&self) -> bool {
        self.trials.len() >= BATCH_TRIALS || self.work >= BATCH_WORK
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

    fn pending(first: Timing, usual: usize) -> Pending {
        Pending::new(
            Record::new(TrialId::default(), Outcome::error("unused"), first.times, &[]),
            first,
            usual,
        )
    }

    /// How many of the timings on offer a trial takes, and which it keeps.
    fn settle(usual: usize, patience: Patience, offered: &[Timing]) -> (usize, Timing) {
        let mut trial = pending(offered[0], usual);
        while trial.wants_more(patience) {
            trial.add(offered[trial.timings.len()]);
        }
        (trial.timings.len(), trial.kept())
    }

    #[test]
    fn a_short_trial_keeps_its_median_or_the_lower_of_two_middle_ones_and_a_long_one_is_timed_once() {
        let patience = Patience::default();
        assert_eq!(settle(3, patience, &[9000, 10, 12].map(clean)), (3, clean(12)));
        assert_eq!(settle(4, patience, &[40, 30, 10, 20].map(clean)), (4, clean(20)));
        assert_eq!(settle(3, patience, &[clean(20_000)]), (1, clean(20_000)));
    }

    #[test]
    fn a_disturbed_timing_is_never_kept_while_there_is_another() {
        let patience = Patience::default();
        let stall = stalled(2_000_000);
        assert_eq!(settle(1, patience, &[stall, waiting(4000), clean(10)]), (3, clean(10)));
        assert_eq!(settle(3, patience, &[stall, waiting(8), clean(10)]), (3, clean(10)));
        assert_eq!(
            settle(3, patience, &[stall, clean(30), clean(10)]),
            (3, clean(10)),
            "it was short after all"
        );
        assert_eq!(settle(3, patience, &[stall, clean(50_000)]), (2, clean(50_000)));
    }

    #[test]
    fn retries_end_and_are_given_up_while_they_do_not_help_except_after_a_stall() {
        let sleeper = [52_000, 51_000, 50_000, 53_000].map(waiting);
        let mut patience = Patience::default();
        for _ in 0..HOPELESS {
            assert_eq!(settle(3, patience, &sleeper), (4, sleeper[2]));
            patience.note(sleeper[2]);
        }
        assert_eq!(settle(3, patience, &sleeper), (1, sleeper[0]));
        assert_eq!(settle(3, patience, &[stalled(2_000_000), sleeper[0]]), (2, sleeper[0]));

        patience.note(clean(10));
        assert_eq!(settle(3, patience, &sleeper).0, 4);
    }

    #[test]
    fn a_batch_is_full_after_many_trials_or_after_much_work_with_every_timing_counted() {
        let capacity = |micros, usual| {
            let mut batch = Batch::default();
            while !batch.is_full() {
                let trial = pending(clean(micros), usual);
                batch.count(&trial);
                batch.trials.push(trial);
            }
            batch.trials.len()
        };
        assert_eq!([capacity(1, 3), capacity(10_000, 1), capacity(10_000, 3)], [512, 30, 10]);
        assert_eq!(capacity(30_000, 3), 10);
    }
}
