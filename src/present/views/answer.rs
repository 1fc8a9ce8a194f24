//! Which sentences of the answer are shown: all of them in a document, or a few in a panel.

use super::effects::{self, EffectsChart};
use super::{ScopedAnalysis, preparation};
use crate::analysis::Answer;
use crate::model::metric::MetricId;
use crate::present::Document;
use crate::present::wording::{self, Phrasing, ShortNames, Topic, metric_name};
use crate::results::live::State;
use crate::stats::Evidence;

/// The whole answer, with its first sentence as the heading. Empty while there is no answer yet.
pub fn in_full(analysis: ScopedAnalysis) -> Document {
    let mut document = Document::default();
    let has_baseline_values =
        analysis.findings.summary.of_baseline(analysis.scope, analysis.objective()).is_some();
    let sentences = analysis.answer().map(|answer| answer.sentences()).unwrap_or_default();
    if analysis.run.state() == State::Finished && !has_baseline_values && sentences.is_empty() {
        let metric = metric_name(analysis.metric(analysis.objective()));
        document.heading(format!(
            "Nothing is ranked, because {} has no {metric} on any {}.",
            analysis.baseline_name(),
            analysis.manifest().terms.case()
        ));
    }
    if let Some((first, rest)) = sentences.split_first() {
        document.heading(first);
        document.notes(rest);
    }
    document
}

/// How much a summary says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Short,
    Long,
}

/// The answer in a few sentences, or none while there is nothing to rank.
///
/// A variant's name is shortened if it is longer than `max_name`. The cost of preparation is given for `selected`.
pub fn summary(
    analysis: ScopedAnalysis,
    selected: usize,
    verbosity: Verbosity,
    max_name: usize,
) -> Vec<(Topic, String)> {
    let Some(answer) = analysis.answer() else { return Vec::new() };
    let name = |variant| match analysis.name(variant) {
        name if variant == analysis.baseline() => format!("{name}, the baseline"),
        name if name.len() <= max_name => format!("{name}{}", analysis.default_mark(variant)),
        _ => analysis.short_name(variant),
    };
    let phrasing = Phrasing { name: &name, is_brief: true };

    let mut sentences = answer.opening(&phrasing);
    sentences.extend(answer.caution_about(analysis.objective()).map(|caution| (Topic::Caution, caution)));
    if verbosity == Verbosity::Long {
        let details = answer.ties_in_words().into_iter().chain(answer.defaults_in_words(&phrasing));
        sentences.extend(details.map(|sentence| (Topic::Figures, sentence)));
    }
    if let Some(cost) = preparation::sentence(analysis, selected) {
        sentences.push((Topic::Figures, cost));
    }

    let mut metrics = vec![analysis.objective()];
    if verbosity == Verbosity::Long && analysis.objective() != MetricId::Time {
        metrics.push(MetricId::Time);
    }
    for metric in metrics {
        if let Some(chart) = EffectsChart::all(analysis, metric).first() {
            sentences.push((Topic::Effects, largest_effects(&answer, chart, verbosity)));
        }
    }
    sentences
}

/// For example `Matters most for time: population (80% of the spread; best 20).`
fn largest_effects(answer: &Answer, chart: &EffectsChart, verbosity: Verbosity) -> String {
    let names = ShortNames::of(answer.manifest);
    let max_effects = if verbosity == Verbosity::Long { 3 } else { 1 };
    let mut parts = Vec::new();
    for effect in chart.effects.iter().filter(|effect| effect.evidence == Evidence::Real).take(max_effects) {
        let share = if parts.is_empty() { effects::importance(effect) } else { wording::share(effect) };
        let best = wording::best_value(answer, effect).map(|best| format!("; {best}")).unwrap_or_default();
        parts.push(format!("{} ({share}{best})", names.key(&effect.parameter)));
    }

    let metric = metric_name(chart.metric());
    if !parts.is_empty() {
        format!("Matters most for {metric}: {}.", parts.join(", "))
    } else if chart.effects.iter().any(|effect| effect.evidence == Evidence::Unbalanced) {
        format!("The sweep is too unbalanced to tell what matters for {metric}.")
    } else {
        format!("No parameter has a significant effect on {metric}.")
    }
}
