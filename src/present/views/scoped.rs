//! The input of every view of one run.

use crate::analysis::{Analysis, AnalysisSpec, Answer, Band, Findings, Sample, Scope, SummaryRow};
use crate::model::metric::{Metric, MetricId, Stat};
use crate::present::wording::{self, DifferenceColumn, Notation, ShortNames, ValueColumn, count, counted};
use crate::results::{Manifest, Run};

/// A run's findings on one map, or on all maps.
#[derive(Clone, Copy)]
pub struct ScopedAnalysis<'a> {
    pub run: &'a Run,
    pub spec: &'a AnalysisSpec,
    pub findings: &'a Findings,
    pub scope: Scope,
    /// How tables write their figures.
    pub notation: Notation,
}

impl<'a> ScopedAnalysis<'a> {
    pub fn of(analysis: &'a Analysis, scope: Scope) -> Self {
        Self::new(analysis.run, &analysis.spec, &analysis.findings, scope)
    }

    pub fn new(run: &'a Run, spec: &'a AnalysisSpec, findings: &'a Findings, scope: Scope) -> Self {
        Self { run, spec, findings, scope, notation: Notation::Words }
    }

    /// The format of a column of differences in one metric.
    pub fn differences_in(self, metric: MetricId) -> DifferenceColumn<'a> {
        let baseline = self.findings.summary.of_baseline(self.scope, metric);
        let is_relative = baseline.is_none_or(|row| row.figures.get(Stat::Mean) != 0.0);
        DifferenceColumn { notation: self.notation, metric: self.metric(metric), is_relative }
    }

    /// The format of a column of one metric's values.
    pub fn values_of(self, metric: MetricId) -> ValueColumn<'a> {
        ValueColumn::new(
            self.notation,
            self.metric(metric),
            self.rows(metric).filter_map(|row| row.comparison.mean),
        )
    }

    pub fn manifest(self) -> &'a Manifest {
        &self.run.manifest
    }

    pub fn metric(self, id: MetricId) -> &'a Metric {
        self.manifest().metric(id)
    }

    pub fn baseline(self) -> usize {
        self.spec.baseline
    }

    pub fn objective(self) -> MetricId {
        self.spec.objective.metric
    }

    /// The metric that stands for the quality of an answer. It is the objective's metric, unless that is time.
    pub fn quality(self) -> MetricId {
        if self.objective() == MetricId::Time { self.manifest().first_quality() } else { self.objective() }
    }

    pub fn sample(self) -> Sample<'a> {
        Sample { run: self.run, spec: self.spec, scope: self.scope }
    }

    /// `None` while there is nothing to rank.
    pub fn answer(self) -> Option<Answer<'a>> {
        Answer::of(self.manifest(), self.spec, self.findings, self.scope)
    }

    /// A variant's comparison with the baseline on one metric. The baseline itself has no row.
    pub fn row(self, variant: usize, metric: MetricId) -> Option<&'a SummaryRow> {
        self.findings.summary.get(self.scope, variant, metric)
    }

    /// The row of each variant that the spec selects.
    pub fn rows(self, metric: MetricId) -> impl Iterator<Item = &'a SummaryRow> {
        self.spec.variants.iter().filter_map(move |&variant| self.row(variant, metric))
    }

    /// The number of trials that a variant failed. The variant may be the baseline.
    pub fn failed(self, variant: usize) -> usize {
        if let Some(row) = self.row(variant, MetricId::Time) {
            return row.tally.failed;
        }
        match self.rows(MetricId::Time).next() {
            Some(row) => row.baseline_tally.failed,
            None => self.run.tally(self.scope, variant).failed,
        }
    }

    pub fn name(self, variant: usize) -> &'a str {
        &self.manifest().variants[variant].name
    }

    pub fn baseline_name(self) -> &'a str {
        self.name(self.baseline())
    }

    /// A variant's name with shortened keys, such as `ea correct=24.75 genome=2..5`.
    pub fn short_name(self, variant: usize) -> String {
        ShortNames::of(self.manifest()).variant(&self.manifest().variants[variant])
            + self.default_mark(variant)
    }

    /// The label of a variant's contender, such as `ea`, or `ea (default)` for the variant with the default settings.
    pub fn label(self, variant: usize) -> String {
        self.manifest().variants[variant].label.clone() + self.default_mark(variant)
    }

    /// Short names for the baseline and for `variant`: their labels or, if those are the same, `baseline` and the label.
    pub fn labels_of_pair(self, variant: usize) -> [&'a str; 2] {
        let [baseline, own] =
            [self.baseline(), variant].map(|variant| &*self.manifest().variants[variant].label);
        [if baseline == own { "baseline" } else { baseline }, own]
    }

    pub fn default_mark(self, variant: usize) -> &'static str {
        if self.findings.default_variants.contains(&variant) { " (default)" } else { "" }
    }

    /// The kind's warning if comparing `metric` with this baseline is unfair.
    pub fn caution_about(self, metric: MetricId) -> Option<String> {
        self.answer()?.caution_about(metric)
    }

    /// A variant's entry in a legend, such as `ea (3 failed)`.
    pub fn name_with_failures(self, variant: usize) -> String {
        match self.failed(variant) {
            0 => self.short_name(variant),
            failed => format!("{} ({} failed)", self.short_name(variant), count(failed)),
        }
    }

    /// The name of the scope, such as `all maps`.
    pub fn scope_title(self) -> String {
        wording::scope_title(self.scope, self.manifest(), &self.findings.summary)
    }

    /// The title of a table or chart, such as `all maps: time`. It names the spec's band, if there is one.
    pub fn title(self, subject: &str) -> String {
        let mut title = self.scope_title();
        if let Some(Band { metric, least, most }) = self.spec.band {
            let metric = self.metric(metric);
            let [low, high] = [least, most].map(|end| wording::quantity(Some(end), metric));
            title += &format!(", where {}'s {} is {low} to {high}", self.baseline_name(), metric.name);
        }
        format!("{title}: {subject}")
    }

    /// The title of a comparison, such as `all maps: time against astar, which failed 2 trials`. The baseline's
    /// failures stand in the title because no row shows them.
    pub fn title_against_baseline(self, subject: &str) -> String {
        let mut title = self.title(format!("{subject} against {}", self.baseline_name()).trim_start());
        if let failed @ 1.. = self.failed(self.baseline()) {
            title += &format!(", which failed {}", counted(failed, "trial"));
        }
        title
    }
}
