//! Identifies the run in which a trial was timed: this run, or an earlier run from which the trial was
//! reused.

/// A writer that copies reused trials has this suffix on its id, and therefore on its journal's name.
pub(super) const COPYING_SUFFIX: &str = "-copying";

/// A group of trials that were timed in the same run. The machine's speed may differ between two sessions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimingSession(u32);

impl TimingSession {
    /// The session of the trials that this run timed itself.
    pub const OWN: Self = Self(0);

    /// An earlier session that `timing/run.json` no longer lists.
    const UNKNOWN: Self = Self(1);

    /// The session of the trials in the journal of the writer with this id.
    pub(super) fn of_writer(id: &str) -> Self {
        if id.ends_with(COPYING_SUFFIX) { Self(crc32fast::hash(id.as_bytes()).max(2)) } else { Self::OWN }
    }

    /// The value of the `reused` column of `timing/trials.csv`: 0 for the run's own session, and otherwise
    /// the session's position in `earlier`, counted from 1.
    pub(super) fn number(self, earlier: &[Self]) -> usize {
        match self {
            Self::OWN => 0,
            _ => 1 + earlier.iter().position(|&other| other == self).unwrap_or(earlier.len()),
        }
    }

    /// The inverse of [`number`](Self::number).
    pub(super) fn from_number(number: usize, earlier: &[Self]) -> Self {
        match number {
            0 => Self::OWN,
            _ => earlier.get(number - 1).copied().unwrap_or(Self::UNKNOWN),
        }
    }
}
