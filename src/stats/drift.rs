//! The change in a machine's speed between two runs.

use super::Pair;

/// The part of the difference between two runs' times that is due to the machine, and not to the planners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// How many times as long the same work took in the contender's run.
    pub factor: f64,
    /// The relative standard error of `factor`.
    pub error: f64,
}

impl Drift {
    pub const NONE: Self = Self { factor: 1.0, error: 0.0 };

    /// The pair as it would be if the machine had been equally fast in both runs.
    pub fn taken_out_of(self, pair: Pair) -> Pair {
        Pair { contender: pair.contender / self.factor, ..pair }
    }
}
