//! The detailed tables: every statistic of one metric, and how routes vary between repeats.

use super::{ScopedAnalysis, notes};
use crate::analysis::{SummaryRow, Variation, VariationRow};
use crate::model::metric::MetricId;
use crate::present::Document;
use crate::present::wording::{self, Notation, count};
use crate::results::Manifest;

/// Every statistic of one metric, with a row for each of `variants` except the baseline.
pub fn metric_table(analysis: ScopedAnalysis, id: MetricId, variants: &[usize]) -> Document {
    let metric = analysis.metric(id);
    let rows: Vec<_> = variants.iter().filter_map(|&variant| analysis.row(variant, id)).collect();
    let (differences, values) = (analysis.differences_in(id), analysis.values_of(id));
    let in_words = analysis.notation == Notation::Words;
    let cells = |row @ SummaryRow { variant, tally, comparison, .. }: &SummaryRow| {
        // The percentage is rounded down, so that one failure in thousands does not show as 100%.
        let success = tally
            .success_pct()
            .map(|percent| format!("{}{}", (percent * 10.0).floor() / 10.0, if in_words { "%" } else { "" }));
        vec![
            format!("{}{}", analysis.name(*variant), analysis.default_mark(*variant)),
            if in_words {
                analysis.manifest().terms.reword(&wording::cases(comparison))
            } else {
                count(comparison.cases)
            },
            count(tally.failed),
            success.unwrap_or(wording::NONE.into()),
            values.value(comparison.baseline_mean),
            values.value(comparison.mean),
            values.value(row.sd()),
            differences.difference(comparison),
            differences.interval(comparison),
            row.a12.map_or(wording::NONE.into(), |a12| format!("{a12:.2}")),
            wording::ratio(comparison.typical.and_then(|case| case.geo_ratio)),
            wording::probability(comparison.typical.map(|case| case.p_holm)),
            wording::won_tied_lost(comparison),
        ]
    };
    let header = [
        "variant",
        analysis.manifest().terms.cases(),
        "failed",
        if in_words { "success" } else { "success (%)" },
        &values.heading("baseline"),
        &values.heading("mean"),
        &values.heading("sd"),
        &differences.heading("difference"),
        "95% interval",
        "A12",
        "geo ratio",
        &analysis.manifest().terms.reword("p (typical case)"),
        "won:tied:lost",
    ];

    let mut document = Document::default();
    document.heading(analysis.title_against_baseline(&format!("{},", metric.name)));
    document.table(&header, 1, rows.iter().copied().map(cells));
    document.notes(rows.iter().filter_map(|row| {
        notes::skew_note(analysis.name(row.variant), &row.comparison, metric, analysis.manifest().terms)
    }));
    if metric.is_time() {
        document.notes(wording::time_origins(analysis.manifest(), &analysis.findings.summary));
    }
    document.notes(analysis.caution_about(id));
    document
}

/// A table for each map among `rows`, of how much the routes on one case vary between repeats.
pub fn variation_tables<'a>(manifest: &Manifest, rows: impl Iterator<Item = &'a VariationRow>) -> Document {
    let cells = |row: &&VariationRow| {
        let variant = &manifest.variants[row.variant];
        let Variation { visible_routes, distinct_routes, mean_distance, turns, turn_degrees } = row.variation;
        let figures = [visible_routes, distinct_routes, mean_distance, turns, turn_degrees];
        let mut cells = vec![variant.name.clone(), count(row.cases), variant.repeats.to_string()];
        cells.extend(figures.map(|figure| format!("{figure:.2}")));
        cells
    };
    let header = [
        "variant",
        "cases",
        "repeats",
        "visible_routes",
        "distinct_routes",
        "mean_distance",
        "turns",
        "turn_degrees",
    ];

    let mut document = Document::default();
    for rows in rows.collect::<Vec<_>>().chunk_by(|a, b| a.map == b.map) {
        let map = manifest.maps[rows[0].map].title();
        document.heading(format!("{map}: how the routes on one case vary, as means over the cases"));
        document.table(&header, 1, rows.iter().map(cells));
    }
    document
}
