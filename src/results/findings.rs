//! All that a run shows, worked out once for the tables and for every reader.
//!
//! A very large run keeps them in its folder too, so that a look at it need not read millions of trials.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::cell::TableRow;
use super::tables::write_table;
use super::{
    CurveRow, Depth, Folder, Manifest, ParameterEffect, Question, RankingRow, Run, Sample, Scope, Summary,
    SummaryRow, VariationRow, files, in_parallel, write_atomically,
};
use crate::input::printable;
use crate::model::metric::MetricId;
use crate::model::objective::Limit;
use crate::model::trial::BASELINE;

/// They are kept if the run has this many trials, and if they are far smaller than those.
const LEAST_TRIALS_KEPT: usize = 100_000;
const LEAST_TRIALS_A_ROW: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub summary: Summary,
    /// By scope, and then by rank.
    pub ranking: Vec<RankingRow>,
    /// By scope, and then by metric.
    pub effects: Vec<ParameterEffect>,
    pub variation: Vec<VariationRow>,
    /// By scope, then variant, then evaluations.
    #[serde(default)]
    pub curves: Vec<CurveRow>,
}

#[derive(Serialize, Deserialize)]
pub struct Kept {
    /// Another version may work them out another way.
    exp_version: String,
    pub failed: usize,
    pub findings: Findings,
}

impl Findings {
    /// Everything.
    pub fn of(run: &Run, question: &Question) -> Result<Self> {
        if let Some(kept) = run.kept_findings(question) {
            return Ok(kept.clone());
        }
        let manifest = &run.manifest;
        let findings =
            Self::part(run, question, &Scope::every(manifest), &manifest.all_metrics(), Depth::Full);
        Ok(Self { variation: VariationRow::all(run)?, ..findings })
    }

    /// All but the variation, and only for these scopes and metrics.
    pub fn part(
        run: &Run,
        question: &Question,
        scopes: &[Scope],
        metrics: &[MetricId],
        depth: Depth,
    ) -> Self {
        let samples: Vec<_> = scopes.iter().map(|&scope| Sample { run, question, scope }).collect();
        let by_metric: Vec<_> =
            samples.iter().flat_map(|&sample| metrics.iter().map(move |&metric| (sample, metric))).collect();
        Self {
            summary: Summary::of(run, question, scopes, metrics, depth),
            ranking: in_parallel(&samples, |&sample| RankingRow::all(sample)).concat(),
            effects: in_parallel(&by_metric, |&(sample, metric)| ParameterEffect::all(sample, metric))
                .concat(),
            curves: in_parallel(&samples, |&sample| CurveRow::all(sample, depth)).concat(),
            ..Self::default()
        }
    }

    /// The best first.
    pub fn ranking_in(&self, scope: Scope) -> &[RankingRow] {
        let first = self.ranking.partition_point(|row| row.scope < scope);
        &self.ranking[first..self.ranking.partition_point(|row| row.scope <= scope)]
    }

    pub fn effects_on(&self, scope: Scope, metric: MetricId) -> impl Iterator<Item = &ParameterEffect> {
        self.effects.iter().filter(move |effect| (effect.scope, effect.metric) == (scope, metric))
    }

    /// Writes the tables that `is_wanted` accepts, and gives the names of all that it wrote.
    pub(super) fn write(self, run: &Run, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<&'static str>> {
        let mut writer = TableWriter { run, is_wanted, written: Vec::new() };
        let (of_time, of_others): (Vec<&SummaryRow>, _) =
            self.summary.rows().iter().partition(|row| row.metric == MetricId::Time);
        writer.write(files::SUMMARY, of_others)?;
        if run.has_times() {
            writer.write(files::TIME_SUMMARY, of_time)?;
        }
        let is_timed = run.manifest.objective()?.involves_time();
        if !is_timed || run.has_times() {
            writer.write(
                if is_timed { files::TIME_RANKING } else { files::RANKING },
                self.ranking.iter().collect(),
            )?;
        }
        for (name, of_time) in [(files::EFFECTS, false), (files::TIME_EFFECTS, true)] {
            let effects = self.effects.iter().filter(|effect| (effect.metric == MetricId::Time) == of_time);
            writer.write_if_any(name, &effects.flat_map(ParameterEffect::rows).collect::<Vec<_>>())?;
        }
        // An exp that did not time the machine did not time preparations either.
        if run.has_times() && run.writers.iter().any(|writer| writer.reference.is_some()) {
            let mut preparations = run.preparations();
            preparations.sort_by_key(|row| row.map);
            writer.write(files::PREPARATION, preparations.iter().collect())?;
        }
        writer.write_if_any(files::VARIATION, &self.variation)?;
        writer.write_if_any(files::CURVES, &self.curves)?;

        let is_large =
            run.trials.total() >= LEAST_TRIALS_KEPT.max(LEAST_TRIALS_A_ROW * self.summary.rows().len());
        if is_large
            && run.has_times()
            && run.trials.errors().is_empty()
            && (writer.is_wanted)(files::FINDINGS)
        {
            let kept = Kept {
                exp_version: env!("CARGO_PKG_VERSION").into(),
                failed: run.trials.failed(),
                findings: self,
            };
            write_atomically(&run.folder.path(files::FINDINGS), run.folder.root(), |file| {
                Ok(serde_json::to_writer(file, &kept)?)
            })?;
            writer.written.push(files::FINDINGS);
        }
        Ok(writer.written)
    }

    /// Whether every map, variant and metric that they name is one of the run's.
    fn fit(&self, manifest: &Manifest) -> bool {
        let scopes = Scope::every(manifest);
        let metrics = manifest.all_metrics();
        let exists = |scope, variant| scopes.contains(&scope) && variant < manifest.variants.len();
        let is_known = |limit| !matches!(limit, Limit::On { metric, .. } if !metrics.contains(&metric));
        let is_harmless = |effect: &ParameterEffect| {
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
                scopes.contains(&effect.scope) && metrics.contains(&effect.metric) && is_harmless(effect)
            })
            && self.curves.iter().all(|row| exists(row.scope, row.variant))
            && self.variation.iter().all(|row| exists(Scope::Map(row.map), row.variant))
    }
}

impl Kept {
    /// `None` unless they are there and can be used.
    pub fn read(folder: &Folder, manifest: &Manifest) -> Option<Self> {
        let kept: Self = serde_json::from_str(&folder.read_text(files::FINDINGS).ok()?).ok()?;
        (kept.exp_version == env!("CARGO_PKG_VERSION") && kept.findings.fit(manifest)).then_some(kept)
    }
}

struct TableWriter<'a, F> {
    run: &'a Run,
    is_wanted: F,
    written: Vec<&'static str>,
}

impl<F: Fn(&str) -> bool> TableWriter<'_, F> {
    fn write<R: TableRow>(&mut self, name: &'static str, rows: Vec<&R>) -> Result<()> {
        if (self.is_wanted)(name) {
            write_table(&self.run.folder, name, |csv| R::write_csv(rows, &self.run.manifest, csv))?;
            self.written.push(name);
        }
        Ok(())
    }

    fn write_if_any<R: TableRow>(&mut self, name: &'static str, rows: &[R]) -> Result<()> {
        if rows.is_empty() { Ok(()) } else { self.write(name, rows.iter().collect()) }
    }
}
