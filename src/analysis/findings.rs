//! All the statistics of a run. They are computed once, for the saved tables and for every view.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::defaults::default_variants;
use super::{
    AnalysisSpec, CurveRow, DetailLevel, Effort, MapWinner, OperatorRow, ParameterEffect, RankingRow, Sample,
    Scope, Summary, TimeCurveRow, VariationRow,
};
use crate::input::printable;
use crate::model::metric::MetricId;
use crate::model::objective::Limit;
use crate::model::parallel::in_parallel;
use crate::model::trial::BASELINE;
use crate::results::{Manifest, Run};

/// Opens a run to analyse it with the experiment file's baseline and objective. If the run has usable cached
/// findings, as a very large run does, its trials are not read.
pub fn open_with_cached_findings(root: &Path) -> Result<Run> {
    let run = Run::open_cached(root)?;
    if run.trials.are_read() || Findings::cached(&run, &AnalysisSpec::of(&run.manifest)?).is_some() {
        Ok(run)
    } else {
        Run::open(root)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub summary: Summary,
    /// Sorted by scope, and then by rank.
    pub ranking: Vec<RankingRow>,
    /// The maps on which the leader over all maps is not the best.
    pub map_winners: Vec<MapWinner>,
    /// The swept variants that have their planner's default settings.
    pub default_variants: Vec<usize>,
    /// Sorted by scope, and then by metric.
    pub effects: Vec<ParameterEffect>,
    pub variation: Vec<VariationRow>,
    /// Sorted by scope, then variant, then number of evaluations.
    pub curves: Vec<CurveRow>,
    /// Sorted by scope, then variant, then time.
    pub time_curves: Vec<TimeCurveRow>,
    /// Sorted by scope, and then by variant.
    pub operators: Vec<OperatorRow>,
}

impl Findings {
    /// The findings for every scope and metric.
    pub fn of(run: &Run, spec: &AnalysisSpec) -> Result<Self> {
        if let Some(cached) = Self::cached(run, spec) {
            return Ok(cached);
        }
        let manifest = &run.manifest;
        let findings =
            Self::part(run, spec, &Scope::every(manifest), &manifest.all_metrics(), DetailLevel::Full);
        Ok(Self { variation: VariationRow::all(run)?, ..findings })
    }

    /// The findings for some scopes and metrics, with `variation` left empty. `scopes` must be sorted.
    pub fn part(
        run: &Run,
        spec: &AnalysisSpec,
        scopes: &[Scope],
        metrics: &[MetricId],
        level: DetailLevel,
    ) -> Self {
        let samples: Vec<_> = scopes.iter().map(|&scope| Sample { run, spec, scope }).collect();
        let by_metric: Vec<_> =
            samples.iter().flat_map(|&sample| metrics.iter().map(move |&metric| (sample, metric))).collect();
        let curves = |effort| in_parallel(&samples, |&sample| CurveRow::all(sample, effort, level)).concat();
        let mut findings = Self {
            summary: Summary::of(run, spec, scopes, metrics, level),
            ranking: in_parallel(&samples, |&sample| {
                RankingRow::all(&sample.scorer(), &spec.variants, sample.scope)
            })
            .concat(),
            effects: in_parallel(&by_metric, |&(sample, metric)| ParameterEffect::all(sample, metric))
                .concat(),
            curves: curves(Effort::Evaluations),
            time_curves: curves(Effort::Time).into_iter().map(TimeCurveRow).collect(),
            operators: samples.iter().flat_map(|&sample| OperatorRow::all(sample)).collect(),
            default_variants: default_variants(&run.manifest),
            ..Self::default()
        };
        if let Some(leader) = findings.ranking_in(Scope::AllMaps).first().filter(|first| first.can_win()) {
            let on_map = |&sample: &Sample| {
                MapWinner::on_map(sample, findings.ranking_in(sample.scope), leader.variant)
            };
            findings.map_winners = samples.iter().filter_map(on_map).collect();
        }
        findings
    }

    /// The ranking of one scope, the best first.
    pub fn ranking_in(&self, scope: Scope) -> &[RankingRow] {
        let first = self.ranking.partition_point(|row| row.scope < scope);
        &self.ranking[first..self.ranking.partition_point(|row| row.scope <= scope)]
    }

    pub fn effects_on(&self, scope: Scope, metric: MetricId) -> impl Iterator<Item = &ParameterEffect> {
        self.effects.iter().filter(move |effect| (effect.scope, effect.metric) == (scope, metric))
    }

    /// The findings that are cached in a very large run's folder. `None` unless `spec` is the analysis that
    /// the experiment file asked for.
    pub fn cached(run: &Run, spec: &AnalysisSpec) -> Option<Self> {
        if AnalysisSpec::of(&run.manifest).ok()? != *spec {
            return None;
        }
        Self::deserialize(&run.cache.as_ref()?.findings)
            .ok()
            .filter(|findings| findings.is_valid_for(&run.manifest))
    }

    /// Whether every map, variant and metric in the findings exists in the run. This is checked because a
    /// cache may come from an untrusted source.
    fn is_valid_for(&self, manifest: &Manifest) -> bool {
        let scopes = Scope::every(manifest);
        let metrics = manifest.all_metrics();
        let exists = |scope, variant| scopes.contains(&scope) && variant < manifest.variants.len();
        let is_known = |limit| !matches!(limit, Limit::On { metric, .. } if !metrics.contains(&metric));
        let is_printable = |effect: &ParameterEffect| {
            let mut texts =
                effect.values.iter().map(|(value, _)| value).chain([&effect.contender, &effect.parameter]);
            texts.all(|text| printable(text) == *text)
        };
        self.summary.baseline == BASELINE
            && self
                .summary
                .rows()
                .iter()
                .all(|row| exists(row.scope, row.variant) && metrics.contains(&row.metric))
            && self.ranking.iter().all(|row| {
                exists(row.scope, row.variant) && row.breach.is_none_or(|breach| is_known(breach.limit))
            })
            && self.effects.iter().all(|effect| {
                scopes.contains(&effect.scope) && metrics.contains(&effect.metric) && is_printable(effect)
            })
            && self.map_winners.iter().all(|found| exists(Scope::Map(found.map), found.variant))
            && self.default_variants.iter().all(|&variant| variant < manifest.variants.len())
            && self.curves.iter().all(|row| exists(row.scope, row.variant))
            && self.time_curves.iter().all(|TimeCurveRow(row)| exists(row.scope, row.variant))
            && self
                .operators
                .iter()
                .all(|row| exists(row.scope, row.variant) && printable(&row.operator) == row.operator)
            && self.variation.iter().all(|row| exists(Scope::Map(row.map), row.variant))
    }
}
