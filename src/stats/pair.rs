//! The baseline's and a contender's value on the same case.

use crate::model::metric::Better;
use crate::model::precision;

/// One case's value for the baseline and for the contender, each averaged over its repeats.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pair {
    pub baseline: f64,
    pub contender: f64,
}

impl Pair {
    /// Pairs two lists of values by case. A case is left out if either list has no value for it.
    pub fn zip(baseline: &[Option<f64>], contender: &[Option<f64>]) -> Vec<Self> {
        let both =
            baseline.iter().zip(contender).filter_map(|(&baseline, &contender)| baseline.zip(contender));
        both.map(|(baseline, contender)| Self { baseline, contender }).collect()
    }

    /// The two means of `pairs`. `None` if there are no pairs.
    pub fn of_means(pairs: impl IntoIterator<Item = Self>) -> Option<Self> {
        let (mut baseline, mut contender, mut count) = (0.0, 0.0, 0.0);
        for pair in pairs {
            baseline += pair.baseline;
            contender += pair.contender;
            count += 1.0;
        }
        (count > 0.0).then(|| Self { baseline: baseline / count, contender: contender / count })
    }

    /// How far the contender is ahead, in the metric's own unit.
    pub fn lead(self, better: Better) -> f64 {
        match better {
            Better::Lower => self.baseline - self.contender,
            Better::Higher => self.contender - self.baseline,
        }
    }

    /// The lead in percent of the baseline. `None` if the baseline is 0.
    pub fn percent(self, better: Better) -> Option<f64> {
        (self.baseline != 0.0).then(|| self.lead(better) / self.baseline.abs() * 100.0)
    }

    /// The lead in percent, or in the metric's own unit if the baseline is 0.
    pub fn gain(self, better: Better) -> f64 {
        if self.is_tie() { 0.0 } else { self.percent(better).unwrap_or(self.lead(better)) }
    }

    /// A key that sorts cases from the contender's worst to its best, even where the baseline is 0.
    pub fn sort_key(self, better: Better) -> f64 {
        self.percent(better).unwrap_or_else(|| self.lead(better) * 100.0)
    }

    /// Whether the two values are equal at the precision with which values are saved.
    pub fn is_tie(self) -> bool {
        precision::are_equal(self.baseline, self.contender)
    }
}
