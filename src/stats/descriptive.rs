//! Descriptive statistics: the mean, the standard deviation and the percentiles of some values.

use serde::{Deserialize, Serialize};

use crate::model::metric::Stat;

/// `None` for no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The mean, the spread, the median and the upper tail of some values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Percentiles {
    mean: f64,
    /// The sample standard deviation, with n - 1 in the denominator. `None` for a single value.
    pub sd: Option<f64>,
    p50: f64,
    p95: f64,
    p99: f64,
    max: f64,
}

impl Percentiles {
    /// `None` for no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        let mean = mean(values.iter().copied())?;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt());
        let [p50, p95, p99, max] = [0.5, 0.95, 0.99, 1.0].map(|share| percentile(&mut values, share));
        Some(Self { mean, sd, p50: p50?, p95: p95?, p99: p99?, max: max? })
    }

    pub fn get(self, stat: Stat) -> f64 {
        match stat {
            Stat::Mean => self.mean,
            Stat::P50 => self.p50,
            Stat::P95 => self.p95,
            Stat::P99 => self.p99,
            Stat::Max => self.max,
        }
    }
}

/// The quantile at `share`, interpolated linearly between the two nearest values, as in NumPy and R.
/// This reorders `values`.
pub fn percentile(values: &mut [f64], share: f64) -> Option<f64> {
    let position = values.len().checked_sub(1)? as f64 * share;
    let (_, &mut below, above) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    let above = above.iter().copied().reduce(f64::min).unwrap_or(below);
    Some(below + (above - below) * position.fract())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_lie_between_their_neighbours() {
        let found = Percentiles::of([40.0, 10.0, 110.0, 20.0]).unwrap();
        let expected = [45.0, 30.0, 99.5, 107.9, 110.0];
        assert!(
            Stat::ALL.into_iter().zip(expected).all(|(stat, value)| (found.get(stat) - value).abs() < 1e-9),
            "{found:?}"
        );
        // numpy.std([40, 10, 110, 20], ddof=1)
        assert!((found.sd.unwrap() - 45.09249752822895).abs() < 1e-9);
        assert_eq!((Percentiles::of([7.0]).unwrap().p99, Percentiles::of([])), (7.0, None));
    }
}
