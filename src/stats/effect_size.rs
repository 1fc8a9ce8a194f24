//! Vargha and Delaney's effect size, A12.

use super::Pair;
use crate::model::metric::Better;

/// The probability that a contender's value is better than a baseline's value, when the two come from
/// independently drawn cases. A tie counts half, so 0.5 means no effect. `None` for no cases.
pub fn a12(pairs: impl Iterator<Item = Pair>, better: Better) -> Option<f64> {
    let (mut baseline, mut contender): (Vec<_>, Vec<_>) =
        pairs.map(|pair| (pair.baseline, pair.contender)).unzip();
    baseline.sort_unstable_by(f64::total_cmp);
    contender.sort_unstable_by(f64::total_cmp);

    // For each contender's value in turn: how many baseline values are below it, and how many are not above it.
    let (mut below, mut not_above, mut twice_u) = (0, 0, 0);
    for value in &contender {
        below += baseline[below..].iter().take_while(|other| *other < value).count();
        not_above += baseline[not_above..].iter().take_while(|other| *other <= value).count();
        twice_u += below + not_above;
    }
    let higher = twice_u as f64 / (2 * baseline.len() * contender.len()) as f64;
    (!baseline.is_empty()).then_some(if better == Better::Higher { higher } else { 1.0 - higher })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a12_is_the_mann_whitney_statistic_over_the_number_of_pairs() {
        let values = [(1.0, 2.0), (2.0, 2.0), (2.0, 5.0), (4.0, 3.0), (7.0, 9.0)];
        let pairs = values.map(|(baseline, contender)| Pair { baseline, contender });
        // scipy.stats.mannwhitneyu([2, 2, 5, 3, 9], [1, 2, 2, 4, 7]).statistic is 16.
        assert_eq!(a12(pairs.into_iter(), Better::Higher), Some(16.0 / 25.0));
        assert_eq!(a12(pairs.into_iter(), Better::Lower), Some(1.0 - 16.0 / 25.0));
        assert_eq!(a12([].into_iter(), Better::Lower), None);
    }
}
