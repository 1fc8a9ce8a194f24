//! The lengths of bars.

use crate::model::metric::Metric;
use crate::stats::{Comparison, Interval};

/// A contender's gain on the baseline, with the ends of its joint interval. Positive is better for the contender.
///
/// The values are percentages, with two map_winners. For time they are [`log_speedup`]s. Against a baseline of 0 they
/// are in the metric's own unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bar {
    pub low: f64,
    pub value: f64,
    pub high: f64,
}

impl Bar {
    /// `None` if the comparison has no figure.
    pub fn of(comparison: &Comparison, metric: &Metric) -> Option<Self> {
        let gain = comparison.gain?;
        let Interval { low, high } = comparison.joint.unwrap_or(Interval { low: gain, high: gain });
        if !metric.is_time() {
            return Some(Self { low, value: gain, high });
        }
        // A wide interval may pass +100%, which would be a negative time. The bar therefore ends at 10 times the
        // measured speed.
        let max_gain = (90.0 + gain / 10.0).max(0.0);
        let [low, value, high] = [low, gain, high].map(|end| log_speedup(end.min(max_gain)));
        Some(Self { low, value, high })
    }
}

/// Converts a percentage gain in time to log10 of the speedup. For example, +90% is 10 times faster and gives 1.
pub fn log_speedup(gain_pct: f64) -> f64 {
    -(1.0 - gain_pct / 100.0).max(1e-9).log10()
}

/// The inverse of [`log_speedup`].
pub fn gain_from_log_speedup(log_speedup: f64) -> f64 {
    100.0 - 10_f64.powf(2.0 - log_speedup)
}

/// The scale of vertical bars that show a metric's values. It is linear from 0, or logarithmic for time.
pub struct ValueScale {
    /// The bottom of a logarithmic scale. `None` if the scale is linear.
    log_floor: Option<f64>,
    top: f64,
}

impl ValueScale {
    pub fn new(values: impl Iterator<Item = f64>, metric: &Metric) -> Self {
        let (min, max) =
            values.fold((f64::MAX, 0.0_f64), |(min, max), value| (min.min(value), max.max(value)));
        let top = if max > 0.0 { max } else { 1.0 };
        Self { log_floor: metric.is_time().then(|| min.min(top).max(1.0) / 2.0), top }
    }

    /// The height of the bar for `value`, from 0 to 1.
    pub fn height_of(&self, value: f64) -> f64 {
        let height = match self.log_floor {
            Some(floor) => (value.max(floor) / floor).log(self.top / floor),
            None => value / self.top,
        };
        height.clamp(0.0, 1.0)
    }

    /// The inverse of [`height_of`](Self::height_of).
    pub fn value_at(&self, height: f64) -> f64 {
        match self.log_floor {
            Some(floor) => floor * (self.top / floor).powf(height),
            None => self.top * height,
        }
    }
}
