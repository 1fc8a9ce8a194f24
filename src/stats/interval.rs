//! The confidence interval of a gain. A gain is a ratio of two means over the same cases: the contender's mean lead,
//! divided by the baseline's mean.
//!
//! The interval is by [empirical likelihood](super::likelihood). Its threshold is Student's t with
//! `2n / (kurtosis - 1)` degrees of freedom. That is `n` for normal data, and far fewer if a few cases hold most of
//! the variance, as they do when a planner's losses are mostly small and now and then huge.

use serde::{Deserialize, Serialize};

use super::likelihood::{Observation, RatioLikelihood};
use super::{Drift, Pair, student};
use crate::model::metric::Better;

/// The significance level: the chance that an interval, or any interval of a family, misses the true gain.
pub(super) const ALPHA: f64 = 0.05;

/// Fewer differing cases than this all fall the same way by chance more often than [`ALPHA`].
const MIN_DIFFERING_CASES: usize = 6;

/// The step in which a percentage is saved.
const SAVED_STEP: f64 = 1e-4;

/// In percent. If the baseline is 0 on some of a few cases, the data may not bound the ratio at all.
const MAX_MARGIN: f64 = 1e15;

/// In the gain's unit. Percentages are rounded to the 4 decimals that are saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// Computes intervals of one gain, for families of any size.
pub struct GainEstimator {
    likelihood: RatioLikelihood,
    degrees_of_freedom: usize,
    has_enough_differing_cases: bool,
    /// The relative standard error that all the contender's times share, and that more cases therefore do not reduce.
    drift_error: f64,
    is_relative: bool,
}

impl GainEstimator {
    /// `None` for fewer than 2 pairs. The pairs are as measured, with the drift still in them.
    pub fn new(measured: &[Pair], better: Better, drift: Drift) -> Option<Self> {
        if measured.len() < 2 {
            return None;
        }
        let pairs = measured.iter().map(|&pair| drift.taken_out_of(pair));
        let means = Pair::of_means(pairs.clone())?;
        let is_relative = means.baseline != 0.0;
        let scale = if is_relative { 100.0 / means.baseline.abs() } else { 1.0 };

        // If the baseline is always 0, or has both signs, a ratio to it means nothing. The interval is then that of
        // the mean lead.
        let is_ratio = is_relative && pairs.clone().all(|pair| pair.baseline / means.baseline >= 0.0);
        let observation = |pair: Pair| Observation {
            numerator: if pair.is_tie() { 0.0 } else { pair.lead(better) * scale },
            denominator: if is_ratio { pair.baseline / means.baseline } else { 1.0 },
        };
        let likelihood = RatioLikelihood::new(pairs.clone().map(observation).collect());

        let cases = measured.len() as f64;
        let degrees_of_freedom = (2.0 * cases / (likelihood.kurtosis - 1.0).abs()).min(cases - 1.0).max(1.0);
        Some(Self {
            likelihood,
            degrees_of_freedom: degrees_of_freedom as usize,
            has_enough_differing_cases: pairs.filter(|pair| !pair.is_tie()).count() >= MIN_DIFFERING_CASES,
            drift_error: if means.baseline > 0.0 && means.contender > 0.0 { drift.error } else { 0.0 },
            is_relative,
        })
    }

    /// One of `family` intervals that all hold together, by Bonferroni's correction.
    pub fn interval(&self, family: usize) -> Interval {
        let threshold = self.threshold(family);
        let drift_margin = self.drift_error * student::normal_quantile(ALPHA / family as f64);
        let estimate = self.likelihood.estimate;
        let end = |direction: f64| {
            let margin = self.likelihood.margin(direction, threshold);
            let end = estimate + direction * if self.is_relative { margin.min(MAX_MARGIN) } else { margin };
            self.rounded(if drift_margin > 0.0 {
                widened(estimate, end, direction, drift_margin)
            } else {
                end
            })
        };

        let (low, high) = (end(-1.0), end(1.0));
        if self.has_enough_differing_cases {
            Interval { low, high }
        } else {
            Interval { low: low.min(0.0), high: high.max(0.0) }
        }
    }

    /// Whether [`interval`](Self::interval) excludes 0. Without drift, this is much quicker to compute.
    pub fn excludes_zero(&self, family: usize) -> bool {
        if self.drift_error > 0.0 {
            let Interval { low, high } = self.interval(family);
            return low > 0.0 || high < 0.0;
        }
        self.has_enough_differing_cases && self.likelihood.rejects(0.0, self.threshold(family))
    }

    fn threshold(&self, family: usize) -> f64 {
        student::quantile(ALPHA / family as f64, self.degrees_of_freedom)
    }

    /// An end is never rounded to 0, so that the reader of a table comes to the same verdict.
    fn rounded(&self, end: f64) -> f64 {
        if !self.is_relative || end == 0.0 {
            return end + 0.0;
        }
        ((end.abs() * 1e4).round() / 1e4).max(SAVED_STEP).copysign(end)
    }
}

/// Moves one end of the interval of a gain in time outwards, to allow for the drift.
///
/// Drift multiplies a time, so the work is done on the logarithm of the ratio of the times. The two sources of error
/// are independent, so their margins add in quadrature.
fn widened(estimate: f64, end: f64, direction: f64, drift_margin: f64) -> f64 {
    let log_ratio = |gain: f64| libm::log((1.0 - gain / 100.0).max(f64::MIN_POSITIVE));
    let margin = libm::hypot(log_ratio(end) - log_ratio(estimate), drift_margin);
    100.0 * (1.0 - libm::exp(log_ratio(estimate) - direction * margin))
}
