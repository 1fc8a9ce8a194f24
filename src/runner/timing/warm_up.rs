//! When a planner is warmed up before a trial.
//!
//! While a slow contender runs, a quick one drops out of the processor's caches and predictors, and its next
//! few calls take up to half as long again. So a planner that has waited long first solves a few other cases,
//! off the clock, and is timed as if it had the processor to itself.

use std::time::{Duration, Instant};

use crate::algorithms::random::{self, Rng};

/// A wait of so many times a planner's usual call earns one call of warming up, which keeps the cost small.
const WAIT_FOR_A_CALL: u32 = 32;

/// What even the quickest call costs, with its set-up and the reading of the clocks.
const CHEAPEST_CALL: Duration = Duration::from_micros(4);

/// More calls change nothing.
const MOST_CALLS: u32 = 16;

/// A call this long warms itself up, and hardly notices.
const LONGEST_WARM_UP: Duration = Duration::from_millis(1);

/// What one worker knows of one variant on one map.
#[derive(Clone, Copy, Default)]
pub struct WarmUpPolicy {
    /// A moving average of its calls.
    usual: Option<Duration>,
    last_call: Option<Instant>,
}

impl WarmUpPolicy {
    pub fn note_call(&mut self, length: Duration, ended: Instant) {
        self.usual = Some(self.usual.map_or(length, |usual| (usual * 7 + length) / 8));
        self.last_call = Some(ended);
    }

    /// Asks for a full warm-up, however short the wait.
    pub fn reset(&mut self) {
        self.last_call = None;
    }

    pub fn calls_wanted(&self, now: Instant) -> usize {
        let Some(usual) = self.usual else { return 0 };
        let earned = self.last_call.map_or(Duration::MAX, |last| (now - last) / WAIT_FOR_A_CALL);
        let calls = earned.min(LONGEST_WARM_UP).as_nanos() / usual.max(CHEAPEST_CALL).as_nanos();
        calls.min(MOST_CALLS.into()) as usize
    }
}

/// Each of a map's `cases` but `case`, starting anywhere.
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
        let calls = |usual, wait| {
            let mut warm_up = WarmUpPolicy::default();
            warm_up.note_call(Duration::from_micros(usual), start);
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
