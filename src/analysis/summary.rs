//! The summary: each contender against the baseline, by map and metric.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{AnalysisSpec, Sample, Scope, Tally};
use crate::model::metric::{MetricId, Stat};
use crate::model::parallel::in_parallel;
use crate::results::{Manifest, Run};
use crate::stats::{self, Comparison, Pair, PairedSample, Percentiles};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SummaryRow {
    pub scope: Scope,
    pub variant: usize,
    pub metric: MetricId,
    pub tally: Tally,
    pub baseline_tally: Tally,
    pub comparison: Comparison,
    /// Vargha and Delaney's effect size. Present only at [`DetailLevel::Full`].
    pub a12: Option<f64>,
    /// Whether some of the times on either side were measured in an earlier run.
    pub has_reused_times: bool,
    /// The baseline's percentiles and the variant's, over the same cases. Present only at [`DetailLevel::Full`].
    percentiles: Option<[Percentiles; 2]>,
}

impl SummaryRow {
    fn key(&self) -> (Scope, usize, MetricId) {
        (self.scope, self.variant, self.metric)
    }

    /// The baseline's and the variant's value of a statistic.
    pub fn statistic(&self, stat: Stat) -> Option<Pair> {
        self.percentiles
            .map(|[baseline, own]| Pair { baseline: baseline.get(stat), contender: own.get(stat) })
    }

    /// The standard deviation of the variant's values.
    pub fn sd(&self) -> Option<f64> {
        self.percentiles.and_then(|[_, own]| own.sd)
    }

    /// The share of the variant's trials that failed, if it [fails much more often](Tally::fails_often) than the
    /// baseline. Otherwise zero.
    pub fn failed_share_if_high(&self) -> f64 {
        if self.tally.fails_often(self.baseline_tally) { self.tally.failed_share() } else { 0.0 }
    }
}

/// The baseline's own figures, over all the cases that it solved.
#[derive(Clone, Serialize, Deserialize)]
pub struct BaselineRow {
    key: (Scope, MetricId),
    pub cases: usize,
    pub failed: usize,
    pub figures: Percentiles,
}

/// How many of the maps a run has reached. They run one after another, so until all are done, a figure over
/// all maps leans towards the first.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub started: usize,
    pub complete: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub baseline: usize,
    /// By scope, then variant, then metric.
    rows: Vec<SummaryRow>,
    /// The baseline's own rows, sorted by scope and then by metric.
    own: Vec<BaselineRow>,
    pub coverage: Coverage,
}

/// How much to compute. `Full` adds the percentiles, the effect size and the statistics of the typical case, such as
/// Wilcoxon's test. These take longer than all the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DetailLevel {
    Verdicts,
    Full,
}

impl Run {
    pub fn tally(&self, scope: Scope, variant: usize) -> Tally {
        Tally::of(self, scope.cases(&self.manifest), variant)
    }

    fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        for map in 0..self.manifest.maps.len() {
            let has_run = self.layout.trials_on(map).map(|number| self.trials.status(number).is_some());
            coverage.started += usize::from(has_run.clone().any(|has_run| has_run));
            coverage.complete += usize::from(has_run.clone().all(|has_run| has_run));
        }
        coverage
    }
}

impl Summary {
    pub fn of(
        run: &Run,
        spec: &AnalysisSpec,
        scopes: &[Scope],
        metrics: &[MetricId],
        level: DetailLevel,
    ) -> Self {
        let families: Vec<_> =
            scopes.iter().flat_map(|&scope| metrics.iter().map(move |&metric| (scope, metric))).collect();
        let variants = 0..run.manifest.variants.len();
        let tallies = |&scope: &Scope| {
            (
                scope,
                variants
                    .clone()
                    .map(|variant| Tally::of(run, Sample { run, spec, scope }.cases(), variant))
                    .collect(),
            )
        };
        let tallies: BTreeMap<_, Vec<_>> = in_parallel(scopes, tallies).into_iter().collect();

        let family =
            |&(scope, metric): &_| family(Sample { run, spec, scope }, metric, &tallies[&scope], level);
        let mut rows = in_parallel(&families, family).concat();
        rows.sort_by_key(SummaryRow::key);

        let own_row = |&(scope, metric): &_| {
            let values: Vec<_> =
                Sample { run, spec, scope }.solved_by_baseline(metric).map(|(_, value)| value).collect();
            let failed = tallies[&scope][spec.baseline].failed;
            Some(BaselineRow {
                key: (scope, metric),
                cases: values.len(),
                failed,
                figures: Percentiles::of(values)?,
            })
        };
        let mut own: Vec<_> = in_parallel(&families, own_row).into_iter().flatten().collect();
        own.sort_by_key(|row| row.key);
        Self { baseline: spec.baseline, rows, own, coverage: run.coverage() }
    }

    pub fn rows(&self) -> &[SummaryRow] {
        &self.rows
    }

    pub fn get(&self, scope: Scope, variant: usize, metric: MetricId) -> Option<&SummaryRow> {
        self.rows
            .binary_search_by_key(&(scope, variant, metric), SummaryRow::key)
            .ok()
            .map(|index| &self.rows[index])
    }

    pub fn of_baseline(&self, scope: Scope, metric: MetricId) -> Option<&BaselineRow> {
        self.own.binary_search_by_key(&(scope, metric), |row| row.key).ok().map(|index| &self.own[index])
    }

    /// Whether CSV and JSON may include a scope. They cannot say that `(all)` lacks some maps, so they leave that scope
    /// out until every map has started.
    pub fn is_exportable(&self, scope: Scope, manifest: &Manifest) -> bool {
        scope != Scope::AllMaps || self.coverage.started == manifest.maps.len()
    }
}

/// A variant's mean of a metric that the baseline does not give, over the cases that both solved.
fn own_mean(sample: Sample, variant: usize, metric: MetricId) -> Option<f64> {
    let cases = sample.solved_by_baseline(sample.run.manifest.first_quality());
    stats::mean(cases.filter_map(|((map, case), _)| sample.run.case_mean(map, case, variant, metric)))
}

/// Every contender's row for one scope and metric. These rows are one family of comparisons.
fn family(sample: Sample, metric: MetricId, tallies: &[Tally], level: DetailLevel) -> Vec<SummaryRow> {
    let Sample { run, spec: &AnalysisSpec { baseline, .. }, scope } = sample;
    let contenders = (0..tallies.len()).filter(|&variant| variant != baseline);
    let paired = |variant| PairedSample {
        pairs: sample.pairs(variant, metric).collect(),
        better: run.manifest.metric(metric).better,
        drift: sample.drift(metric, &[baseline], &[variant]),
    };
    let samples: Vec<_> = contenders.clone().map(paired).collect();
    let family_size = stats::family_size(&samples);
    let baseline_lacks_metric = sample.solved_by_baseline(metric).next().is_none();

    let mut rows = Vec::new();
    for (variant, paired) in contenders.zip(samples) {
        let mut comparison = paired.compare(family_size);
        if baseline_lacks_metric {
            comparison.mean = own_mean(sample, variant, metric);
        }
        let (mut percentiles, mut a12) = (None, None);
        if level == DetailLevel::Full {
            let of = |side: fn(&Pair) -> f64| Percentiles::of(paired.pairs.iter().map(side));
            percentiles = of(|pair| pair.baseline).zip(of(|pair| pair.contender)).map(Into::into);
            comparison.typical = paired.typical_case();
            a12 = paired.a12();
        }
        let has_reused_times = sample.has_reused_times(metric, &[baseline, variant]);
        let (tally, baseline_tally) = (tallies[variant], tallies[baseline]);
        rows.push(SummaryRow {
            scope,
            variant,
            metric,
            tally,
            baseline_tally,
            comparison,
            a12,
            has_reused_times,
            percentiles,
        });
    }
    stats::correct_by_holm(rows.iter_mut().filter_map(|row| row.comparison.typical.as_mut()));
    rows
}
