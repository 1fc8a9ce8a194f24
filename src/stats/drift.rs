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

    /// The drift that one planner's times show, if it did the same work in both runs: the ratio of their means.
    /// `None` for fewer than 2 pairs.
    pub fn of_times(pairs: &[Pair]) -> Option<Self> {
        let means =
            Pair::of_means(pairs.iter().copied()).filter(|means| means.baseline * means.contender > 0.0)?;
        let factor = means.contender / means.baseline;
        let squares: f64 = pairs.iter().map(|pair| (pair.contender - factor * pair.baseline).powi(2)).sum();
        let count = pairs.len() as f64;
        (count > 1.0)
            .then(|| Self { factor, error: (squares / (count * (count - 1.0))).sqrt() / means.contender })
    }

    /// The pair as it would be if the machine had been equally fast in both runs.
    pub fn taken_out_of(self, pair: Pair) -> Pair {
        Pair { contender: pair.contender / self.factor, ..pair }
    }
}
