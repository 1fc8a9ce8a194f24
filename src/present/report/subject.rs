//! What a figure of one run is about: its findings in one scope.

use std::collections::HashSet;

use crate::analysis::{Analysis, Sample, Scope};
use crate::model::metric::{Metric, MetricId};
use crate::present::wording::{ShortNames, count, counted};
use crate::results::Manifest;
use crate::stats::FEW_CASES;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub analysis: &'a Analysis<'a>,
    pub names: &'a ShortNames<'a>,
    pub scope: Scope,
}

impl<'a> Subject<'a> {
    pub fn manifest(self) -> &'a Manifest {
        &self.analysis.run.manifest
    }

    pub fn metric(self, id: MetricId) -> &'a Metric {
        self.manifest().metric(id)
    }

    pub fn baseline(self) -> usize {
        self.analysis.spec.baseline
    }

    pub fn objective(self) -> MetricId {
        self.analysis.spec.objective.metric
    }

    pub fn sample(self) -> Sample<'a> {
        Sample { run: self.analysis.run, spec: &self.analysis.spec, scope: self.scope }
    }

    /// As in `all maps: time`.
    pub fn title(self, what: &str) -> String {
        format!("{}: {what}", self.analysis.title(self.scope))
    }

    /// As [`title`](Self::title), with the baseline and its failures.
    pub fn title_against(self, what: &str) -> String {
        self.title(&format!("{what} {}", self.analysis.baseline_in(self.scope)))
    }

    pub fn name(self, variant: usize) -> String {
        self.names.variant(&self.manifest().variants[variant])
    }

    pub fn failed(self, variant: usize) -> usize {
        let row = self.analysis.row(self.scope, variant, MetricId::Time);
        row.map_or_else(|| self.analysis.baseline_failed(self.scope), |row| row.tally.failed)
    }

    /// For a key, as in `ea (3 failed)`.
    pub fn name_and_failures(self, variant: usize) -> String {
        match self.failed(variant) {
            0 => self.name(variant),
            failed => format!("{} ({} failed)", self.name(variant), count(failed)),
        }
    }

    /// The objective's metric first, and then the others of time and quality.
    pub fn main_metrics(self) -> Vec<MetricId> {
        let others = self.manifest().headline_metrics().into_iter().filter(|&id| id != self.objective());
        [self.objective()].into_iter().chain(others).collect()
    }

    /// The objective's metric, unless that is time.
    pub fn quality(self) -> MetricId {
        if self.objective() == MetricId::Time { self.manifest().first_quality() } else { self.objective() }
    }

    /// Every variant, the best first.
    pub fn ranked(self) -> Vec<usize> {
        match self.analysis.findings.ranking_in(self.scope) {
            [] => self.analysis.spec.variants.clone(),
            ranking => ranking.iter().map(|row| row.variant).collect(),
        }
    }

    /// As [`ranked`](Self::ranked), without the baseline.
    pub fn contenders(self) -> Vec<usize> {
        self.ranked().into_iter().filter(|&variant| variant != self.baseline()).collect()
    }

    /// The first of `variants` from each contender.
    pub fn one_of_each(self, variants: &[usize]) -> Vec<usize> {
        let mut labels = HashSet::new();
        let is_first = |&variant: &usize| labels.insert(&self.manifest().variants[variant].label);
        variants.iter().copied().filter(is_first).collect()
    }

    /// How many cases the figures of `variants` rest on, with the caution that a small number deserves.
    pub fn cases_note(self, variants: impl IntoIterator<Item = usize>) -> String {
        let row = |variant| self.analysis.row(self.scope, variant, self.quality());
        let has_few = variants.into_iter().filter_map(row).any(|row| row.comparison.has_few_cases());
        match self.sample().cases().count() {
            all @ ..FEW_CASES => format!("{} (few cases).", counted(all, "case")),
            all if has_few => format!("{}, of which some variants solved few cases.", counted(all, "case")),
            all => format!("{}.", counted(all, "case")),
        }
    }
}
