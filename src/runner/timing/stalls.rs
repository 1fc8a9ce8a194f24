//! Detects stalls: periods in which the whole process was suspended, as after SIGSTOP or in a paused virtual
//! machine.
//!
//! A dedicated thread ticks at a fixed interval, so a long gap between two ticks is a stall.

use std::ops::Range;
use std::time::{Duration, Instant};

pub const TICK_INTERVAL: Duration = Duration::from_millis(25);

/// The shortest gap that counts as a stall. A busy machine alone can cause shorter gaps.
pub const MIN_STALL: Duration = Duration::from_millis(100);

pub struct Stalls {
    last_tick: Instant,
    past: Vec<Range<Instant>>,
}

impl Stalls {
    pub fn since(start: Instant) -> Self {
        Self { last_tick: start, past: Vec::new() }
    }

    pub fn tick(&mut self, now: Instant) {
        if now - self.last_tick >= MIN_STALL {
            self.past.push(self.last_tick..now);
        }
        self.last_tick = self.last_tick.max(now);
    }

    /// How much of the time from `began` to `now` was spent in stalls.
    pub fn between(&mut self, began: Instant, now: Instant) -> Duration {
        // After a stall, the caller may have woken before the ticking thread.
        self.tick(now);
        let recent = self.past.iter().rev().take_while(|stall| stall.end > began);
        recent.map(|stall| stall.end.min(now) - stall.start.max(began)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_gaps_count_and_only_as_far_as_they_overlap_the_trial() {
        let start = Instant::now();
        let at = |millis| start + Duration::from_millis(millis);
        let mut stalls = Stalls::since(start);
        for millis in [25, 110, 2110, 2135, 2160] {
            stalls.tick(at(millis));
        }

        let mut stalled = |from, to| stalls.between(at(from), at(to)).as_millis();
        assert_eq!([stalled(0, 2170), stalled(1110, 2170), stalled(2110, 2170)], [2000, 1000, 0]);
        assert_eq!(stalled(2100, 2670), 510, "with a stall that no tick has ended yet");
    }
}
