//! One variant's results on single cases, as plain values.

use crate::model::trial::Status;
use crate::stats::Pair;

/// One variant's repeats on one case, for one metric.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaseResult {
    /// The sum of the solved repeats' values.
    sum: f64,
    /// How many solved repeats have a value. A planner may lack a metric.
    measured: u32,
    pub solved: u32,
    pub failed: u32,
}

impl CaseResult {
    /// Combines the status and the value of each repeat that has run.
    pub fn of(repeats: impl IntoIterator<Item = (Status, Option<f64>)>) -> Self {
        let mut result = Self::default();
        for (status, value) in repeats {
            if status != Status::Ok {
                result.failed += 1;
                continue;
            }
            result.solved += 1;
            if let Some(value) = value {
                result.sum += value;
                result.measured += 1;
            }
        }
        result
    }

    /// The mean of the solved repeats.
    pub fn mean(self) -> Option<f64> {
        (self.measured > 0).then(|| self.sum / f64::from(self.measured))
    }

    /// The mean of all repeats, where each failed one counts as `price`.
    pub(super) fn mean_with_failures_at(self, price: Option<f64>) -> Option<f64> {
        match price {
            Some(price) if self.failed > 0 => {
                Some((self.sum + price * f64::from(self.failed)) / f64::from(self.measured + self.failed))
            }
            _ => self.mean(),
        }
    }
}

/// An estimate of the value that a variant would have had on a case that it failed.
#[derive(Clone, Copy)]
pub enum UsualValue {
    /// This multiple of the baseline's value on the case.
    Ratio(f64),
    /// The variant's own mean. It is used when a ratio is meaningless, because some baseline value is 0 or
    /// negative.
    Mean(f64),
}

impl UsualValue {
    /// Computes the estimate from the baseline's value and the variant's result on each case. `None` if the
    /// variant solved no case.
    pub fn of(cases: impl Iterator<Item = (f64, CaseResult)> + Clone) -> Option<Self> {
        let is_positive = cases.clone().all(|(baseline, _)| baseline > 0.0);
        let means = Pair::of_means(
            cases.filter_map(|(baseline, own)| Some(Pair { baseline, contender: own.mean()? })),
        )?;
        Some(if is_positive {
            Self::Ratio(means.contender / means.baseline)
        } else {
            Self::Mean(means.contender)
        })
    }

    /// The estimate for a case on which the baseline had this value.
    pub fn at(self, baseline: f64) -> f64 {
        match self {
            Self::Ratio(ratio) => ratio * baseline,
            Self::Mean(mean) => mean,
        }
    }
}
