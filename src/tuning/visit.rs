//! One variant's turn on one case of a race.

use crate::results::TrialId;

/// The trials that give one variant's result at one step of the race. That is a single trial, unless the run has a
/// metric over repeats.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub first: TrialId,
    pub repeats: usize,
}

impl Visit {
    pub fn trials(self) -> impl Iterator<Item = TrialId> {
        (0..self.repeats).map(move |offset| TrialId { repeat: self.first.repeat + offset, ..self.first })
    }
}
