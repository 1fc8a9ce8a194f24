//! What each swept parameter of a contender does to one metric.

use super::bars::Bar;
use super::{ScopedAnalysis, notes, ranking};
use crate::analysis::ParameterEffect;
use crate::model::metric::{Metric, MetricId};
use crate::present::wording::{self, counted, metric_name};
use crate::stats::Evidence;

pub struct EffectsChart<'a> {
    analysis: ScopedAnalysis<'a>,
    /// The contender's label.
    contender: &'a str,
    metric_id: MetricId,
    /// Single parameters and interactions, the largest effect first.
    pub effects: Vec<&'a ParameterEffect>,
}

impl<'a> EffectsChart<'a> {
    pub fn of(analysis: ScopedAnalysis<'a>, contender: &'a str, metric: MetricId) -> Self {
        let effects = analysis.findings.effects_on(analysis.scope, metric);
        let effects = effects.filter(|effect| effect.contender == contender).collect();
        Self { analysis, contender, metric_id: metric, effects }
    }

    /// A chart for each swept contender, the best contender first.
    pub fn all(analysis: ScopedAnalysis<'a>, metric: MetricId) -> Vec<Self> {
        let by_contender = analysis.answer().map(|answer| answer.effects_on(metric)).unwrap_or_default();
        by_contender.iter().map(|effects| Self::of(analysis, &effects[0].contender, metric)).collect()
    }

    pub fn metric(&self) -> &'a Metric {
        self.analysis.metric(self.metric_id)
    }

    pub fn title(&self) -> String {
        format!("effect of each parameter on {}'s {}", self.contender, metric_name(self.metric()))
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'a ParameterEffect> {
        self.effects.iter().copied().filter(|effect| !effect.values.is_empty())
    }

    pub fn interactions(&self) -> impl Iterator<Item = &'a ParameterEffect> {
        self.effects.iter().copied().filter(|effect| effect.values.is_empty())
    }

    /// Each value of a parameter, with its mean gain over the other parameters if that is known.
    pub fn levels(&self, parameter: &'a ParameterEffect) -> Vec<(&'a str, Option<Bar>)> {
        parameter
            .values
            .iter()
            .map(|(value, level)| (value.as_str(), Bar::of(level, self.metric())))
            .collect()
    }

    /// The gain of every value of one parameter.
    pub fn bars(&self, parameter: &'a ParameterEffect) -> impl Iterator<Item = Bar> {
        self.levels(parameter).into_iter().filter_map(|(_, bar)| bar)
    }

    /// Whether the gains are percentages. Against a baseline of 0 they are in the metric's own unit.
    pub fn is_relative(&self) -> bool {
        self.parameters().flat_map(|effect| &effect.values).any(|(_, level)| level.diff_pct().is_some())
    }

    /// For example `3 failed trials penalised`. `None` if the contender failed no trial.
    pub fn failures(&self) -> Option<String> {
        let failed = self.variants().into_iter().map(|variant| self.analysis.failed(variant)).sum();
        let treatment = if self.metric_id == self.analysis.objective() { "penalised" } else { "left out" };
        (failed > 0).then(|| format!("{} {treatment}", counted(failed, "failed trial")))
    }

    /// Says what "the spread" means, and how many cases and failures the chart rests on.
    pub fn caption(&self) -> String {
        let variants = self.variants();
        let failures = self.failures().map(|failures| format!(", with {failures}")).unwrap_or_default();
        format!(
            "The spread is the variance among {}{failures}. {}",
            counted(variants.len(), "variant"),
            notes::case_count(self.analysis, &variants)
        )
    }

    fn variants(&self) -> Vec<usize> {
        let mut variants = ranking::by_rank(self.analysis);
        variants.retain(|&variant| self.analysis.manifest().variants[variant].label == self.contender);
        variants
    }
}

pub const MEAN_LEGEND: &str = "mean over the other parameters";

/// How much an effect matters, such as `98% of the spread`.
pub fn importance(effect: &ParameterEffect) -> String {
    match effect.evidence {
        Evidence::Real => format!("{} of the spread", wording::share(effect)),
        Evidence::Noise => "within noise".into(),
        Evidence::Unbalanced => "unknown, because the sweep is unbalanced".into(),
    }
}

/// The same as [`importance`], for a narrow column.
pub fn short_importance(effect: &ParameterEffect) -> String {
    match effect.evidence {
        Evidence::Real => wording::share(effect),
        Evidence::Noise => "~ noise".into(),
        Evidence::Unbalanced => "unbalanced".into(),
    }
}
