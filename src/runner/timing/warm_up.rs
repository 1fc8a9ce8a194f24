//! Decides when a planner is warmed up before a trial.
//!
//! While a slow planner runs, a fast one is evicted from the processor's caches and branch predictor, and its
//! next few calls take up to 50% longer. So a planner that has been idle for long first solves a few other
//! cases, untimed. It is then timed as if it had the processor to itself.

use std::time::{Duration, Instant};

use crate::algorithms::random::{self, Rng};

/// A warm-up may take at most 1/32 of the time for which the planner was idle, which keeps its cost small.
const IDLE_TIME_DIVISOR: u32 = 32;

/// The cost of even the fastest call, including its set-up and reading the clocks.
const MIN_CALL_COST: Duration = Duration::from_micros(4);

/// More warm-up calls than this make no further difference.
const MAX_CALLS: u32 = 16;

/// The longest warm-up. A planner whose calls take longer gets none, because cold caches hardly affect it.
const MAX_WARM_UP: Duration = Duration::from_millis(1);

/// The warm-up state of one variant on one map, in one worker.
#[derive(Clone, Copy, Default)]
pub struct WarmUpPolicy {
    /// An exponential moving average of the calls' durations.
    mean_duration: Option<Duration>,
    last_call: Option<Instant>,
}

impl WarmUpPolicy {
    pub fn record_call(&mut self, duration: Duration, ended: Instant) {
        self.mean_duration =
            Some(self.mean_duration.map_or(duration, |mean_duration| (mean_duration * 7 + duration) / 8));
        self.last_call = Some(ended);
    }

    /// Asks for a full warm-up, however short the wait.
    pub fn reset(&mut self) {
        self.last_call = None;
    }

    /// How many warm-up calls to make before the next timing.
    pub fn calls_wanted(&self, now: Instant) -> usize {
        let Some(mean_duration) = self.mean_duration else { return 0 };
        let allowance = self.last_call.map_or(Duration::MAX, |last| (now - last) / IDLE_TIME_DIVISOR);
        let calls = allowance.min(MAX_WARM_UP).as_nanos() / mean_duration.max(MIN_CALL_COST).as_nanos();
        calls.min(MAX_CALLS.into()) as usize
    }
}

/// The indices `0..cases` except `case`, starting at a random index and wrapping round.
pub fn other_cases(case: usize, cases: usize, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
    let first = random::index(rng, cases);
    (first..cases).chain(0..first).filter(move |&other| other != case)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quick_planner_that_has_waited_long_is_warmed_up() {
        let start = Instant::now();
        let calls = |mean_duration, wait| {
            let mut warm_up = WarmUpPolicy::default();
            warm_up.record_call(Duration::from_micros(mean_duration), start);
            warm_up.calls_wanted(start + Duration::from_micros(wait))
        };
        assert_eq!([calls(20, 100), calls(20, 2000), calls(20, 50_000)], [0, 3, 16]);
        assert_eq!([calls(250, 1_000_000), calls(2000, 1_000_000)], [4, 0]);
        assert_eq!(WarmUpPolicy::default().calls_wanted(start), 0, "its calls may take hours");
    }

    #[test]
    fn a_warm_up_repeats_no_case_and_never_has_the_one_to_be_timed() {
        let mut rng = random::seeded(0);
        for case in 0..5 {
            let mut cases: Vec<_> = other_cases(case, 5, &mut rng).chain([case]).collect();
            cases.sort_unstable();
            assert_eq!(cases, [0, 1, 2, 3, 4]);
        }
        assert_eq!(other_cases(0, 1, &mut rng).count(), 0);
    }
}
