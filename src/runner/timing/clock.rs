//! Times a call, and decides whether the timing was disturbed.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use crate::results::Times;

/// A call is disturbed if it loses more than 1/10 of its wall time.
const TOLERANCE_DIVISOR: u32 = 10;

/// Measures the wall time of `work`, and the CPU time that this thread spends on it.
pub fn time(work: impl FnOnce()) -> Times {
    let cpu_now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    // The CPU clock is a system call, so it stays outside the wall clock's window.
    let cpu = cpu_now();
    let wall = Instant::now();
    work();
    let wall = wall.elapsed();
    let cpu = cpu_now().saturating_sub(cpu);
    Times { wall: wall.as_nanos() as u64, cpu: cpu.as_nanos() as u64 }
}

/// What disturbed a timing, ordered from the least to the most severe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disturbance {
    #[default]
    None,
    /// The thread was off the processor, because it was preempted or because it slept.
    OffProcessor,
    /// The whole process was suspended.
    Stall,
}

impl Disturbance {
    /// The disturbance of a call to a planner in this process. `stalled` is how much of the call was spent in
    /// stalls.
    pub fn of_call(times: Times, stalled: Duration) -> Self {
        let wall = Duration::from_nanos(times.wall);
        if stalled > wall / TOLERANCE_DIVISOR {
            Self::Stall
        } else if wall.saturating_sub(Duration::from_nanos(times.cpu)) > wall / TOLERANCE_DIVISOR {
            Self::OffProcessor
        } else {
            Self::None
        }
    }

    /// The disturbance of a call to a user's program. Only a stall counts, because waiting for the program is
    /// the program's own time.
    pub fn of_program(times: Times, stalled: Duration) -> Self {
        Self::of_call(Times { cpu: times.wall, ..times }, stalled)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    pub times: Times,
    pub disturbance: Disturbance,
}

impl Timing {
    pub fn wall(self) -> Duration {
        Duration::from_nanos(self.times.wall)
    }

    pub fn is_disturbed(self) -> bool {
        self.disturbance != Disturbance::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_counts_as_wall_time_and_not_as_cpu_time() {
        let Times { wall, cpu } = time(|| std::thread::sleep(Duration::from_millis(50)));
        assert!(wall >= 50_000_000 && cpu < wall / 2, "{wall} ns, of which {cpu} on the CPU");
    }

    #[test]
    fn losing_over_a_tenth_disturbs_a_call_but_only_a_stall_disturbs_a_program() {
        let both = |cpu, stalled| {
            [Disturbance::of_call, Disturbance::of_program]
                .map(|of| of(Times { wall: 1000, cpu }, Duration::from_nanos(stalled)))
        };
        assert_eq!([both(1200, 0), both(900, 100)], [[Disturbance::None; 2]; 2]);
        assert_eq!(both(899, 0), [Disturbance::OffProcessor, Disturbance::None]);
        assert_eq!(
            both(1000, 101),
            [Disturbance::Stall; 2],
            "a paused virtual machine's CPU clock jumps too"
        );
    }
}
