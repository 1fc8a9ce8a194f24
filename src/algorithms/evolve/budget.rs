//! When a planner that iterates must stop and return its best answer so far.

use std::time::Instant;

/// The limit on a planner's work.
///
/// A planner's *own limits* are its parameters `generations`, `max_evaluations`, `patience`, `steps`
/// and `walks`.
///
/// A planner stops only between evaluations. So it can pass a deadline by the time of one evaluation, which
/// may include an A* search. An evolutionary planner evaluates at least 1 individual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Stop at the planner's own limits. The clock is never read.
    #[default]
    OwnLimits,
    /// Stop at the planner's own limits or at this deadline, whichever comes first.
    AtMostUntil(Instant),
    /// Ignore the planner's own limits, and work until this deadline.
    Until(Instant),
    /// Ignore the planner's own limits, and stop after this many evaluations. If a run with any budget
    /// reported N evaluations, `Evaluations(N)` repeats that run exactly, without a clock.
    Evaluations(u64),
}

impl Budget {
    pub(crate) fn keeps_own_limits(self) -> bool {
        matches!(self, Self::OwnLimits | Self::AtMostUntil(_))
    }

    /// Whether a planner that has made `evaluations` must stop. A deadline is checked only if
    /// `should_read_clock` returns true.
    #[inline]
    pub(crate) fn is_spent(self, evaluations: u64, should_read_clock: impl FnOnce() -> bool) -> bool {
        match self {
            Self::OwnLimits => false,
            Self::AtMostUntil(deadline) | Self::Until(deadline) => {
                should_read_clock() && Instant::now() >= deadline
            }
            Self::Evaluations(limit) => evaluations >= limit,
        }
    }
}
