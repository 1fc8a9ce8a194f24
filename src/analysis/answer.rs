//! The answer to an experiment: what may be concluded from its findings, in one scope.

use super::{AnalysisSpec, Findings, MapWinner, ParameterEffect, RankingRow, Scope};
use crate::model::metric::{MetricId, Stat};
use crate::model::precision;
use crate::model::trial::Variant;
use crate::results::Manifest;
use crate::stats::{Comparison, Interval, VersusLeader};

/// For time, the range over the maps is shown if one map's ratio to the baseline is at least this many times
/// another map's.
const LARGE_RATIO_SPREAD: f64 = 1.5;

/// For other metrics, the range is shown if two maps' gains differ by at least this many percentage points,
/// and by at least half of the pooled gain.
const LARGE_GAIN_SPREAD: f64 = 1.0;

pub struct Answer<'a> {
    pub manifest: &'a Manifest,
    pub spec: &'a AnalysisSpec,
    pub findings: &'a Findings,
    pub scope: Scope,
    /// The variant that ranks first. If no variant is within the limits, this is the one that comes closest
    /// to meeting them.
    pub first: &'a RankingRow,
    /// The other variants that are not significantly worse than the first.
    pub ties: Vec<&'a RankingRow>,
}

/// The strongest statement that the ranking supports. Where several variants have identical results, the
/// conclusion names the fastest of them.
#[derive(Clone, Copy)]
pub enum Conclusion<'a> {
    /// No variant is within the limits.
    NoneWithinLimits { nearest: &'a RankingRow },
    /// No contender within the limits is significantly better than the baseline. `nearest` is the best contender.
    BaselineUnbeaten { nearest: Option<&'a RankingRow> },
    /// This variant is significantly better than every other that is within the limits and has different results.
    Winner(&'a RankingRow),
    /// The baseline is beaten or cannot win, but the leader is not significantly better than every other
    /// variant.
    SharedLead { leader: &'a RankingRow },
}

impl<'a> Answer<'a> {
    /// `None` while there is nothing to rank.
    pub fn of(
        manifest: &'a Manifest,
        spec: &'a AnalysisSpec,
        findings: &'a Findings,
        scope: Scope,
    ) -> Option<Self> {
        let (first, others) = findings.ranking_in(scope).split_first()?;
        let ties = others.iter().filter(|row| row.is_tied_with_best()).collect();
        Some(Self { manifest, spec, findings, scope, first, ties })
    }

    pub fn ranking(&self) -> &'a [RankingRow] {
        self.findings.ranking_in(self.scope)
    }

    /// The contender that ranks highest.
    pub fn best_contender(&self) -> Option<&'a RankingRow> {
        self.ranking().iter().find(|row| row.variant != self.spec.baseline && row.score.is_some())
    }

    /// How many of the tied variants have the same result as the first-ranked variant on every case.
    pub fn twins(&self) -> usize {
        self.ties.iter().filter(|row| row.rival == Some(VersusLeader::Identical)).count()
    }

    /// About how many cases per map would separate the first-ranked variant from most of those tied with it.
    pub fn cases_needed(&self) -> Option<u64> {
        let needed = |row: &&RankingRow| match row.rival? {
            VersusLeader::Tied { cases_needed } => Some(cases_needed.unwrap_or(u64::MAX)),
            _ => None,
        };
        let mut needs: Vec<_> = self.ties.iter().filter_map(needed).collect();
        needs.sort_unstable();
        needs.get(needs.len() / 2).map(|cases| cases.div_ceil(self.scope.maps(self.manifest).len() as u64))
    }

    /// The parameter effects on one metric, grouped by contender. The contenders are in order of rank, and
    /// each one's largest effect comes first. Effects on time are left out for a contender that always runs
    /// to the same time limit, because the limit sets its time.
    pub fn effects_on(&self, metric: MetricId) -> Vec<Vec<&'a ParameterEffect>> {
        let effects: Vec<_> = self.findings.effects_on(self.scope, metric).collect();
        let mut by_contender: Vec<_> =
            effects.chunk_by(|a, b| a.contender == b.contender).map(<[_]>::to_vec).collect();
        by_contender
            .retain(|effects| metric != MetricId::Time || !self.runs_to_one_limit(&effects[0].contender));
        let best_rank = |label: &str| {
            self.ranking().iter().position(|row| self.manifest.variants[row.variant].label == label)
        };
        by_contender.sort_by_cached_key(|effects| best_rank(&effects[0].contender));
        by_contender
    }

    /// Whether all of a contender's variants have the same time limit, and use it up.
    fn runs_to_one_limit(&self, label: &str) -> bool {
        let variants =
            || self.manifest.variants.iter().enumerate().filter(|(_, variant)| variant.label == label);
        let Some(limit) = variants().find_map(|(_, variant)| variant.time_limit()) else { return false };
        variants().all(|(index, variant)| {
            let time = self
                .findings
                .summary
                .get(self.scope, index, MetricId::Time)
                .and_then(|row| row.comparison.mean);
            variant.time_limit() == Some(limit) && time.is_some_and(|time| time >= limit.as_nanos() as f64)
        })
    }

    pub fn conclusion(&self) -> Conclusion<'a> {
        if !self.first.can_win() {
            return Conclusion::NoneWithinLimits { nearest: self.first };
        }
        let is_baseline = |row: &RankingRow| row.variant == self.spec.baseline;
        let eligible = || self.ranking().iter().filter(|row| row.can_win());
        if eligible().any(is_baseline) && !eligible().any(RankingRow::beats_baseline) {
            return Conclusion::BaselineUnbeaten {
                nearest: self.best_contender().map(|row| self.fastest_equal_to(row)),
            };
        }
        let leader = self.fastest_equal_to(self.first);
        if self.ties.len() == self.twins() {
            Conclusion::Winner(leader)
        } else {
            Conclusion::SharedLead { leader }
        }
    }

    /// The variant that the conclusion is about: the winner, the leader, or the variant in the conclusion's
    /// `nearest` field.
    pub fn subject(&self) -> Option<&'a RankingRow> {
        match self.conclusion() {
            Conclusion::Winner(row)
            | Conclusion::SharedLead { leader: row }
            | Conclusion::NoneWithinLimits { nearest: row } => Some(row),
            Conclusion::BaselineUnbeaten { nearest } => nearest,
        }
    }

    /// The variant that the conclusion recommends: the first, or the fastest of those with the same results.
    pub fn recommended(&self) -> &'a RankingRow {
        let twins = self.ties.iter().copied().filter(|row| row.rival == Some(VersusLeader::Identical));
        self.fastest([self.first].into_iter().chain(twins)).unwrap_or(self.first)
    }

    fn fastest_equal_to(&self, row: &'a RankingRow) -> &'a RankingRow {
        self.fastest(self.equal_to(row)).unwrap_or(row)
    }

    /// The contenders that have the same results as `row`, and the same value of [`RankingRow::can_win`].
    /// This includes `row` itself, unless it is the baseline.
    pub fn equal_to(&self, row: &RankingRow) -> impl Iterator<Item = &'a RankingRow> + use<'a> {
        let results = |row: &RankingRow| {
            let Comparison { mean, won, tied, lost, .. } = row.against_baseline;
            (mean.map(precision::round), won, tied, lost, row.tally, row.can_win())
        };
        let (baseline, wanted) = (self.spec.baseline, results(row));
        self.ranking().iter().filter(move |other| other.variant != baseline && results(other) == wanted)
    }

    /// The fastest of `rows`, or the first of them if the run has no times.
    fn fastest(&self, rows: impl Iterator<Item = &'a RankingRow>) -> Option<&'a RankingRow> {
        let slowness = |row: &RankingRow| {
            let time = self.findings.summary.get(self.scope, row.variant, MetricId::Time);
            0.0 - time.and_then(|row| row.comparison.gain).unwrap_or(0.0)
        };
        rows.min_by(|a, b| slowness(a).total_cmp(&slowness(b)))
    }

    /// The lowest and the highest of a variant's gains on single maps, if they differ so much that the pooled figure would
    /// mislead.
    pub fn range_over_maps(&self, variant: usize, metric: MetricId) -> Option<Interval> {
        let gain = |scope| self.findings.summary.get(scope, variant, metric)?.comparison.diff_pct();
        let pooled = gain(self.scope)?;
        let gains: Vec<_> = self.scope.maps(self.manifest).filter_map(|map| gain(Scope::Map(map))).collect();
        let low = gains.iter().copied().reduce(f64::min)?;
        let high = gains.iter().copied().reduce(f64::max)?;

        let is_large = if self.manifest.metric(metric).is_time() {
            100.0 - low >= LARGE_RATIO_SPREAD * (100.0 - high)
        } else {
            high - low >= LARGE_GAIN_SPREAD.max(pooled.abs() / 2.0)
        };
        is_large.then_some(Interval { low, high })
    }

    /// The variant of a contender that ranks highest, or the fastest of those with the same results.
    pub fn best_of(&self, contender: &str) -> Option<&'a Variant> {
        let variant = |row: &RankingRow| &self.manifest.variants[row.variant];
        let first = self.ranking().iter().find(|row| variant(row).label == contender)?;
        let own = self.equal_to(first).filter(|row| variant(row).label == contender);
        Some(variant(self.fastest(own).unwrap_or(first)))
    }

    /// The maps on which the leader over all maps is not the best. Empty for the answer of a single map.
    pub fn exceptions(&self) -> &'a [MapWinner] {
        if self.scope == Scope::AllMaps { &self.findings.map_winners } else { &[] }
    }

    /// The kind's warning if comparing `metric` with this baseline is unfair.
    pub fn caution_about(&self, metric: MetricId) -> Option<String> {
        let baseline_mean = |name: &str| {
            let row =
                self.findings.summary.of_baseline(self.scope, self.manifest.metric_named(name).ok()?)?;
            Some(row.figures.get(Stat::Mean))
        };
        let baseline = &self.manifest.variants[self.spec.baseline].name;
        self.manifest.kind().ok()?.caution(self.manifest.metric(metric), baseline, &baseline_mean)
    }
}
