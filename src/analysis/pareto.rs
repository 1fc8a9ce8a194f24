//! The Pareto front: the variants that no other beats on both time and quality.

use super::{Scope, Summary, Tally};
use crate::model::metric::MetricId;
use crate::results::Run;

/// A variant's position in the trade-off between time and quality, each measured as its gain over the
/// baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParetoPoint {
    pub variant: usize,
    pub speed: f64,
    pub quality: f64,
    pub tally: Tally,
    /// Whether the variant is on the Pareto front: it does not fail much more often than the most reliable
    /// variant, and no other variant is at least as fast, as good and as reliable.
    pub is_unbeaten: bool,
}

impl ParetoPoint {
    /// A point for the baseline and for every variant that has results. The fastest comes first.
    pub fn all(run: &Run, summary: &Summary, scope: Scope, quality: MetricId) -> Vec<Self> {
        let point = |variant: usize| {
            if variant == summary.baseline {
                let tally = run.tally(scope, variant);
                return Some(Self { variant, speed: 0.0, quality: 0.0, tally, is_unbeaten: false });
            }
            let row = |metric| summary.get(scope, variant, metric);
            let gain = |metric| row(metric)?.comparison.gain;
            let tally = row(quality)?.tally;
            Some(Self {
                variant,
                speed: gain(MetricId::Time)?,
                quality: gain(quality)?,
                tally,
                is_unbeaten: false,
            })
        };
        ranked((0..run.manifest.variants.len()).filter_map(point).collect())
    }
}

fn ranked(mut points: Vec<ParetoPoint>) -> Vec<ParetoPoint> {
    points.sort_by(|a, b| b.speed.total_cmp(&a.speed).then(b.quality.total_cmp(&a.quality)));
    let most_reliable =
        points.iter().map(|point| point.tally).min_by(|a, b| a.failed_share().total_cmp(&b.failed_share()));
    let mut faster: Vec<ParetoPoint> = Vec::new();
    for point in &mut points {
        // Lengths are saved to six decimals, so equal paths may differ very slightly.
        let beats_it = |other: &ParetoPoint| {
            other.quality + 1e-4 >= point.quality && other.tally.failed_share() <= point.tally.failed_share()
        };
        point.is_unbeaten =
            !point.tally.fails_often(most_reliable.unwrap_or_default()) && !faster.iter().rev().any(beats_it);
        if point.is_unbeaten {
            faster.push(*point);
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variants on the Pareto front, given each variant's speed, quality and number of failures.
    fn unbeaten(figures: &[(f64, f64, usize)]) -> Vec<usize> {
        let point = |(variant, &(speed, quality, failed))| ParetoPoint {
            variant,
            speed,
            quality,
            tally: Tally { trials: 100, failed },
            is_unbeaten: false,
        };

        let all = ranked(figures.iter().enumerate().map(point).collect());
        all.iter().filter(|point| point.is_unbeaten).map(|point| point.variant).collect()
    }

    #[test]
    fn a_slower_variant_is_unbeaten_only_if_it_is_better() {
        assert_eq!(
            unbeaten(&[(0.0, 0.0, 0), (1.0, -5.0, 0), (-1.0, 0.0, 0), (-2.0, 3.0, 0), (0.5, -6.0, 0)]),
            [1, 0, 3]
        );
    }

    #[test]
    fn solving_only_the_easy_cases_beats_no_one_and_earns_no_star() {
        assert_eq!(unbeaten(&[(0.0, 0.0, 0), (1.0, 1.0, 97), (0.5, 0.0, 0)]), [2]);
        assert_eq!(unbeaten(&[(0.0, 0.0, 40), (1.0, 1.0, 45)]), [1, 0], "cases that none can solve");
    }
}
