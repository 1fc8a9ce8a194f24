//! The ranking: the order of the variants, and what is shown for each.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::ScopedAnalysis;
use crate::analysis::{RankingRow, SummaryRow};
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::Variant;
use crate::present::wording::NONE;
use crate::results::Manifest;

pub const TIE_LEGEND: &str = "* ties with the best";
pub const LIMIT_LEGEND: &str = "! breaks a limit";

/// One variant's line in a ranking.
pub struct RankedVariant<'a> {
    pub variant: usize,
    /// `None` until the baseline has solved a case.
    pub ranking: Option<&'a RankingRow>,
    pub failed: usize,
}

impl RankedVariant<'_> {
    /// The rank and then its mark, such as `2 *`. [`TIE_LEGEND`] and [`LIMIT_LEGEND`] explain the marks.
    pub fn marked_rank(&self, separator: &str) -> String {
        match self.ranking {
            None => NONE.into(),
            Some(row) if row.breach.is_some() => format!("{}{separator}!", row.rank),
            Some(row) if row.is_tied_with_best() => format!("{}{separator}*", row.rank),
            Some(row) => row.rank.to_string(),
        }
    }

    pub fn score(&self) -> Option<f64> {
        self.ranking?.score
    }
}

/// The line of each of `variants`, in the given order.
pub fn lines<'a>(analysis: ScopedAnalysis<'a>, variants: &[usize]) -> Vec<RankedVariant<'a>> {
    let rows: HashMap<_, _> =
        analysis.findings.ranking_in(analysis.scope).iter().map(|row| (row.variant, row)).collect();
    let line = |&variant: &usize| RankedVariant {
        variant,
        ranking: rows.get(&variant).copied(),
        failed: analysis.failed(variant),
    };
    variants.iter().map(line).collect()
}

/// The variants that the spec selects, the best first. The baseline is among them.
pub fn by_rank(analysis: ScopedAnalysis) -> Vec<usize> {
    match analysis.findings.ranking_in(analysis.scope) {
        [] => analysis.spec.variants.clone(),
        ranking => ranking.iter().map(|row| row.variant).collect(),
    }
}

/// The same variants, ordered by their gain on one metric. Variants that often fail come last, because their
/// figures cover only the easy cases.
pub fn by_metric(analysis: ScopedAnalysis, metric: MetricId, stat: Stat) -> Vec<usize> {
    let better = analysis.metric(metric).better;
    let gain = |row: &SummaryRow| match row.statistic(stat) {
        Some(figures) => figures.gain(better),
        // A live analysis has no percentiles, and is sorted only by the mean.
        None => row.comparison.gain.unwrap_or(f64::MIN),
    };
    // The baseline has no row. Its gain is 0, and its failures are the standard for the others.
    let sort_key = |&variant: &usize| {
        analysis.row(variant, metric).map_or((0.0, 0.0), |row| (-row.failed_share_if_high(), gain(row)))
    };
    let mut variants = by_rank(analysis);
    variants.sort_by(|a, b| sort_key(b).partial_cmp(&sort_key(a)).unwrap_or(Ordering::Equal));
    variants
}

/// The same as [`by_rank`], without the baseline.
pub fn contenders(analysis: ScopedAnalysis) -> Vec<usize> {
    by_rank(analysis).into_iter().filter(|&variant| variant != analysis.baseline()).collect()
}

/// The first variant of each contender in `variants`.
pub fn first_of_each_contender(manifest: &Manifest, variants: &[usize]) -> Vec<usize> {
    let mut labels = HashSet::new();
    variants.iter().copied().filter(|&variant| labels.insert(&manifest.variants[variant].label)).collect()
}

/// The metrics that a ranking shows by default: time, the objective's metric, and the quality metrics that can be compared
/// fairly with the baseline.
pub fn default_metrics(analysis: ScopedAnalysis) -> Vec<MetricId> {
    let mut metrics = analysis.manifest().headline_metrics_and([analysis.objective()]);
    metrics.retain(|&metric| metric == analysis.objective() || analysis.caution_about(metric).is_none());
    metrics
}

/// A variant's cell in the column of the parameter `key`. It is empty if the variant's contender does not sweep `key`.
pub fn parameter_cell(manifest: &Manifest, variant: &Variant, key: &str) -> String {
    if let Some(value) = variant.swept_value(key) {
        return value.into();
    }
    let sweeps_key = |other: &Variant| other.label == variant.label && other.swept_value(key).is_some();
    if manifest.variants.iter().any(sweeps_key) {
        variant.value_of(key).unwrap_or_default()
    } else {
        String::new()
    }
}
