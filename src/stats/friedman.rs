//! Friedman's test of whether some variants rank higher than others over many maps, with Nemenyi's critical
//! difference, as in Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets" (JMLR 7, 2006).

use std::f64::consts::{SQRT_2, TAU};

use super::interval::ALPHA;
use super::student::bisect;

pub struct Friedman {
    /// For each variant. The best possible is 1.
    pub mean_ranks: Vec<f64>,
    /// The chi-square statistic, corrected for ties.
    pub statistic: f64,
    pub p_value: f64,
    /// Two variants differ significantly if their mean ranks are further apart than this.
    pub critical_difference: f64,
}

impl Friedman {
    /// `blocks` has the [`ranks`] of all variants on each map. `None` without a map, or with fewer than 2 variants.
    pub fn of(blocks: &[Vec<f64>]) -> Option<Self> {
        let variants = blocks.first().map(Vec::len).filter(|&variants| variants >= 2)?;
        let (k, n) = (variants as f64, blocks.len() as f64);
        let mean_rank = |variant| blocks.iter().map(|ranks: &Vec<f64>| ranks[variant]).sum::<f64>() / n;
        let mean_ranks: Vec<_> = (0..variants).map(mean_rank).collect();

        let squared_deviation = |rank: &f64| (rank - (k + 1.0) / 2.0).powi(2);
        let between: f64 = mean_ranks.iter().map(squared_deviation).sum();
        let total: f64 = blocks.iter().flatten().map(squared_deviation).sum();
        let statistic = if total > 0.0 { (k - 1.0) * n * n * between / total } else { 0.0 };
        Some(Self {
            mean_ranks,
            statistic,
            p_value: chi_square_tail(statistic, variants - 1),
            critical_difference: range_quantile(variants) * (k * (k + 1.0) / (12.0 * n)).sqrt(),
        })
    }

    pub fn is_significant(&self) -> bool {
        self.p_value < ALPHA
    }

    /// The largest groups of variants that do not differ significantly, each as its lowest and its highest mean rank.
    /// Nemenyi's test is made only if Friedman's is significant, so otherwise all variants are one group.
    pub fn groups(&self) -> Vec<[f64; 2]> {
        let reach = if self.is_significant() { self.critical_difference } else { f64::MAX };
        let mut ranks = self.mean_ranks.clone();
        ranks.sort_by(f64::total_cmp);
        let mut groups = Vec::new();
        let mut covered = 0;
        for (first, &low) in ranks.iter().enumerate() {
            let end = ranks.partition_point(|&rank| rank - low <= reach);
            if end > covered && end - first > 1 {
                groups.push([low, ranks[end - 1]]);
            }
            covered = end;
        }
        groups
    }
}

/// The rank of each value, where the lowest has rank 1. Equal values share the mean of their ranks.
pub fn ranks<T: PartialOrd>(values: &[T]) -> Vec<f64> {
    let rank = |value: &T| {
        let below = values.iter().filter(|other| *other < value).count();
        let equal = values.iter().filter(|other| *other == value).count();
        below as f64 + (equal + 1) as f64 / 2.0
    };
    values.iter().map(rank).collect()
}

/// The probability that a chi-square variable exceeds `x`. For whole degrees of freedom it is a finite sum.
fn chi_square_tail(x: f64, freedom: usize) -> f64 {
    if x <= 0.0 {
        return 1.0;
    }
    let term = |twice_power: usize| {
        let power = twice_power as f64 / 2.0;
        libm::exp(power * libm::log(x / 2.0) - x / 2.0 - libm::lgamma(power + 1.0))
    };
    let for_odd = if freedom % 2 == 1 { libm::erfc((x / 2.0).sqrt()) } else { 0.0 };
    (for_odd + (freedom % 2..freedom - 1).step_by(2).map(term).sum::<f64>()).min(1.0)
}

/// The value that the range of `count` standard normal variables exceeds with probability [`ALPHA`]. This is the
/// studentized range with infinite degrees of freedom.
fn range_quantile(count: usize) -> f64 {
    const STEP: f64 = 0.05;
    let cdf = |z: f64| libm::erfc(-z / SQRT_2) / 2.0;
    let probability_within = |range: f64| {
        // The largest variable is at z, and all the others lie within `range` below it.
        let density =
            |z: f64| libm::exp(-z * z / 2.0) * libm::pow(cdf(z) - cdf(z - range), (count - 1) as f64);
        count as f64 / TAU.sqrt()
            * STEP
            * (-160..=160).map(|step| density(f64::from(step) * STEP)).sum::<f64>()
    };
    bisect(16.0, |range| probability_within(range) < 1.0 - ALPHA)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_close(found: f64, expected: f64) {
        assert!((found / expected - 1.0).abs() < 1e-7, "{found} is not {expected}");
    }

    #[test]
    fn the_test_agrees_with_scipys_friedmanchisquare_when_there_are_ties() {
        let values = [[1, 2, 3, 4], [2, 2, 1, 5], [1, 3, 2, 4], [4, 1, 3, 9], [1, 2, 2, 2], [3, 5, 4, 8]];
        let test = Friedman::of(&values.map(|block| ranks(&block))).unwrap();
        assert_eq!(test.mean_ranks, [9.5 / 6.0, 14.5 / 6.0, 13.0 / 6.0, 23.0 / 6.0]);
        assert_close(test.statistic, 10.745454545454555);
        assert_close(test.p_value, 0.013185021148255928);
        assert_close(test.critical_difference, 2.569031772546482 * (20.0_f64 / 36.0).sqrt());
        assert_eq!(test.groups(), [[9.5 / 6.0, 14.5 / 6.0], [13.0 / 6.0, 23.0 / 6.0]]);
    }

    #[test]
    fn the_distributions_agree_with_scipy() {
        // scipy.stats.studentized_range.ppf(0.95, count, inf) / sqrt(2)
        for (count, expected) in [(2, 1.9599639845400534), (13, 3.31273859335082), (100, 4.302488463597363)] {
            assert_close(range_quantile(count) / SQRT_2, expected);
        }
        // scipy.stats.chi2.sf(x, freedom)
        for (x, freedom, expected) in [
            (0.5, 1, 0.47950012218695337),
            (3.0, 2, 0.22313016014842982),
            (60.0, 12, 2.257348746396286e-8),
            (900.0, 999, 0.9886211870834188),
        ] {
            assert_close(chi_square_tail(x, freedom), expected);
        }
    }

    #[test]
    fn variants_that_always_tie_do_not_differ() {
        assert_eq!(Friedman::of(&vec![ranks(&[3, 3, 3]); 5]).unwrap().p_value, 1.0);
    }
}
