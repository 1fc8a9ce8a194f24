//! Statistics of the typical case, on which a rare large loss has little effect. They do not affect any
//! verdict.

use serde::{Deserialize, Serialize};

use super::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypicalCase {
    /// The geometric mean of contender / baseline, over the cases where both are above zero.
    pub geo_ratio: Option<f64>,
    /// The two-sided p-value of Wilcoxon's signed-rank test.
    pub p_value: f64,
    /// The p-value after Holm's correction; see [`correct_by_holm`].
    pub p_holm: f64,
}

impl TypicalCase {
    pub fn of(pairs: &[Pair]) -> Option<Self> {
        let positive = pairs.iter().filter(|pair| pair.baseline > 0.0 && pair.contender > 0.0);
        let geo_ratio =
            super::mean(positive.map(|pair| libm::log(pair.contender / pair.baseline))).map(libm::exp);
        let p_value = wilcoxon(pairs);
        (!pairs.is_empty()).then_some(Self { geo_ratio, p_value, p_holm: p_value })
    }
}

/// Holm's correction over a family of tests.
pub fn correct_by_holm<'a>(family: impl IntoIterator<Item = &'a mut TypicalCase>) {
    let mut tests: Vec<_> = family.into_iter().collect();
    tests.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));

    let count = tests.len();
    let mut highest = 0.0_f64;
    for (rank, test) in tests.into_iter().enumerate() {
        highest = highest.max(test.p_value * (count - rank) as f64).min(1.0);
        test.p_holm = highest;
    }
}

/// With up to this many differences, the p-value is exact, even with ties. With more, it uses the normal
/// approximation with the variance corrected for ties.
const MAX_EXACT: usize = 50;

/// The two-sided p-value. Zero differences are dropped, and ties share their mean rank.
fn wilcoxon(pairs: &[Pair]) -> f64 {
    // Differences are rounded, so that floating-point error does not break a tie. If all values are small,
    // they are scaled up first, so that no significant digits are lost.
    let size = pairs.iter().map(|pair| pair.baseline.abs().max(pair.contender.abs())).fold(1e-290, f64::max);
    let rounded = pairs.iter().map(|pair| ((pair.contender - pair.baseline) * 1e9 / size.min(1.0)).round());
    let mut differences: Vec<_> = rounded.filter(|&difference| difference != 0.0).collect();
    differences.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));

    // Ranks are doubled, which makes the mean rank of any tie a whole number.
    let mut ranks = Vec::with_capacity(differences.len());
    for tie in differences.chunk_by(|a, b| a.abs() == b.abs()) {
        ranks.extend(std::iter::repeat_n(2 * ranks.len() + tie.len() + 1, tie.len()));
    }

    let total: usize = ranks.iter().sum();
    let positive: usize =
        ranks.iter().zip(&differences).filter(|(_, d)| **d > 0.0).map(|(rank, _)| rank).sum();
    let smaller = positive.min(total - positive);

    if ranks.len() <= MAX_EXACT {
        return (2.0 * probability_of_at_most(smaller, &ranks)).min(1.0);
    }

    let variance: f64 = ranks.iter().map(|&rank| rank as f64 * rank as f64 / 4.0).sum();
    libm::erfc((total as f64 / 2.0 - smaller as f64) / (2.0 * variance).sqrt())
}

/// The probability that the positive ranks sum to at most `limit`, if each rank gets a random sign.
fn probability_of_at_most(limit: usize, ranks: &[usize]) -> f64 {
    let mut ways = vec![0_u64; limit + 1];
    ways[0] = 1;
    for &rank in ranks {
        for sum in (rank..=limit).rev() {
            ways[sum] += ways[sum - rank];
        }
    }
    ways.iter().sum::<u64>() as f64 / (1_u64 << ranks.len()) as f64
}
