//! Which sentences of the answer are shown: all of them in a document, or a few in a panel.

use super::effects::{self, EffectsChart};
use super::{ScopedAnalysis, preparation};
use crate::analysis::RankingRow;
use crate::model::metric::MetricId;
use crate::present::Document;
use crate::present::wording::{self, ShortNames, metric_name};
use crate::results::live::State;
use crate::stats::Evidence;

/// The whole answer, with its first sentence as the heading. Empty while there is no answer yet.
pub fn in_full(analysis: ScopedAnalysis) -> Document {
    let mut document = Document::default();
    let has_baseline_values =
        analysis.findings.summary.of_baseline(analysis.scope, analysis.objective()).is_some();
    if analysis.run.state() == State::Finished && !has_baseline_values {
        let metric = metric_name(analysis.metric(analysis.objective()));
        document.heading(format!(
            "Nothing is ranked, as {} has no {metric} on any case.",
            analysis.baseline_name()
        ));
    }
    let sentences = analysis.answer().map(|answer| answer.sentences()).unwrap_or_default();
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

/// What a sentence of a summary is about. A front end chooses the style from it.
#[derive(Clone, Copy)]
pub enum Topic {
    /// The name of the variant that ranks first.
    Leader {
        is_baseline: bool,
    },
    BrokenLimit,
    Figures,
    Effects,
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
    let name = |row: &RankingRow| match analysis.name(row.variant) {
        name if row.variant == analysis.baseline() => format!("{name}, the baseline"),
        name if name.len() <= max_name => name.into(),
        _ => analysis.short_name(row.variant),
    };

    let is_baseline = answer.first.variant == analysis.baseline();
    let mut sentences = vec![(Topic::Leader { is_baseline }, name(answer.first))];
    if let Some(breach) = answer.breach(answer.first) {
        sentences.push((Topic::BrokenLimit, format!("It {breach}.")));
    }
    if let Some(figures) = answer.brief_figures(answer.first) {
        sentences.push((Topic::Figures, format!("Against {}: {figures}.", analysis.baseline_name())));
    }
    let ties = match verbosity {
        Verbosity::Short => answer.tie_count().map(|ties| ties + "."),
        Verbosity::Long => answer.ties_in_words(),
    };
    if let Some(ties) = ties {
        sentences.push((Topic::Figures, ties));
    }
    if is_baseline && let Some(row) = answer.best_contender() {
        let figures = answer.brief_figures(row).unwrap_or_default();
        sentences.push((Topic::Figures, format!("Best contender: {}; {figures}.", name(row))));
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
            sentences.push((Topic::Effects, largest_effects(analysis, chart, verbosity)));
        }
    }
    sentences
}

/// For example `Matters most for time: population (80% of the spread, best 20).`
fn largest_effects(analysis: ScopedAnalysis, chart: &EffectsChart, verbosity: Verbosity) -> String {
    let names = ShortNames::of(analysis.manifest());
    let max_effects = if verbosity == Verbosity::Long { 3 } else { 1 };
    let mut parts = Vec::new();
    for effect in chart.effects.iter().filter(|effect| effect.evidence == Evidence::Real).take(max_effects) {
        let share = if parts.is_empty() { effects::importance(effect) } else { wording::share(effect) };
        let best = effect.best_value().map(|value| format!(", best {value}")).unwrap_or_default();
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
