//! Which run a trial was timed in: this one, or an earlier one that it was reused from.

/// The id of a writer that copies trials ends so, and with it the name of its journal.
pub(super) const COPYING: &str = "-copying";

/// Trials of one sitting were timed side by side. Between two, the machine's speed may have changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimingSession(u32);

impl TimingSession {
    pub const OWN: Self = Self(0);

    /// An earlier one of which the folder has lost the record.
    const FORGOTTEN: Self = Self(1);

    /// That of the trials in a writer's journal.
    pub(super) fn of_writer(id: &str) -> Self {
        if id.ends_with(COPYING) { Self(crc32fast::hash(id.as_bytes()).max(2)) } else { Self::OWN }
    }

    /// As `timing/trials.csv` has it: 0 for the run's own, and otherwise its place among the `earlier`, from 1.
    pub(super) fn number(self, earlier: &[Self]) -> usize {
        match self {
            Self::OWN => 0,
            _ => 1 + earlier.iter().position(|&other| other == self).unwrap_or(earlier.len()),
        }
    }

    pub(super) fn numbered(number: usize, earlier: &[Self]) -> Self {
        number
            .checked_sub(1)
            .map_or(Self::OWN, |place| earlier.get(place).copied().unwrap_or(Self::FORGOTTEN))
    }
}
