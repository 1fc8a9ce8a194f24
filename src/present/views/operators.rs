//! How often each mutation and crossover improved on the parent.

use std::collections::BTreeSet;

use super::ScopedAnalysis;
use crate::analysis::OperatorRow;
use crate::present::Document;
use crate::present::wording::{self, Notation, counted};

/// A table with a column for each operator, and a row for each of the first `max_rows` of `variants` that have counts.
/// Empty if none has.
pub fn table(analysis: ScopedAnalysis, variants: &[usize], max_rows: usize) -> Document {
    let counted_variants: Vec<_> =
        variants.iter().filter(|&&variant| !rows(analysis, variant).is_empty()).collect();
    let shown = &counted_variants[..counted_variants.len().min(max_rows)];
    let names: BTreeSet<_> =
        shown.iter().flat_map(|&&variant| rows(analysis, variant)).map(|row| row.operator.as_str()).collect();
    let mut document = Document::default();
    if names.is_empty() {
        return document;
    }

    document.heading(analysis.title("how often each operator improved on the parent"));
    if analysis.notation == Notation::Numbers {
        let cells = |row: &OperatorRow| {
            let figures = [row.applied_per_trial(), row.improved_pct()].map(|figure| format!("{figure:.2}"));
            [[analysis.name(row.variant).into(), row.operator.clone()], figures].concat()
        };
        let all = shown.iter().flat_map(|&&variant| rows(analysis, variant));
        document.table(&["variant", "operator", "applied per trial", "improved (%)"], 2, all.map(cells));
    } else {
        let cells = |&&variant: &&usize| {
            let row = |name: &&str| rows(analysis, variant).iter().find(|row| row.operator == *name);
            let cells = names.iter().map(|name| row(name).map_or(wording::NONE.into(), share));
            [analysis.short_name(variant)].into_iter().chain(cells).collect()
        };
        let header: Vec<_> = ["variant"].into_iter().chain(names.iter().copied()).collect();
        document.table(&header, 1, shown.iter().map(cells));
        document.note(
            "`5% of 180` means 180 applications per trial, of which 5% gave a better child than the parent.",
        );
    }
    if let more @ 1.. = counted_variants.len() - shown.len() {
        document.note(format!("Left out: {}; see operators.csv.", counted(more, "more variant")));
    }
    document
}

/// One variant's counts as a sentence. `None` if it has none.
pub fn sentence(analysis: ScopedAnalysis, variant: usize) -> Option<String> {
    let parts: Vec<_> =
        rows(analysis, variant).iter().map(|row| format!("{} {}", row.operator, share(row))).collect();
    (!parts.is_empty()).then(|| format!("Improved on the parent, per trial: {}.", parts.join(", ")))
}

fn rows(analysis: ScopedAnalysis<'_>, variant: usize) -> &[OperatorRow] {
    let rows = &analysis.findings.operators;
    let wanted = (analysis.scope, variant);
    let first = rows.partition_point(|row| (row.scope, row.variant) < wanted);
    &rows[first..rows.partition_point(|row| (row.scope, row.variant) <= wanted)]
}

/// For example `4.5% of 180`.
fn share(row: &OperatorRow) -> String {
    let (percent, applied) = (row.improved_pct(), row.applied_per_trial());
    let applied =
        if applied < 10.0 { format!("{applied:.1}") } else { wording::count(applied.round() as usize) };
    let decimals = if percent < 0.1 && row.improved > 0 { 3 } else { usize::from(percent < 10.0) };
    format!("{percent:.decimals$}% of {applied}")
}
