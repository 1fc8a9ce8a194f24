//! What it costs a variant to prepare a map, and after how many queries that pays off.

use super::ScopedAnalysis;
use crate::analysis::{Payoff, PreparationCost};
use crate::model::metric::Metric;
use crate::present::Document;
use crate::present::wording::{NONE, Notation, count, number, quantity};

/// The cost of each variant that the spec selects and that prepares maps.
pub fn costs(analysis: ScopedAnalysis) -> Vec<PreparationCost> {
    let mut costs =
        PreparationCost::all(&analysis.run.preparations(), &analysis.findings.summary, analysis.scope);
    costs.retain(|cost| analysis.spec.variants.contains(&cost.variant));
    costs
}

/// One table for all of `scopes`, with at most `max_rows` rows. Empty if no variant prepares maps.
pub fn table(scopes: &[ScopedAnalysis], max_rows: usize) -> Document {
    let mut rows = Vec::new();
    for &analysis in scopes {
        for cost in costs(analysis) {
            let name = analysis.name(cost.variant).into();
            let figures = match analysis.notation {
                Notation::Words => [time(&cost), memory(&cost), payoff(&cost)],
                Notation::Numbers => in_numbers(&cost),
            };
            rows.push([analysis.scope_title(), name].into_iter().chain(figures).collect());
        }
    }

    let mut document = Document::default();
    if rows.is_empty() {
        return document;
    }
    let left_out = rows.len().saturating_sub(max_rows);
    document
        .heading(format!("Preparing one map, and when that pays off against {}", scopes[0].baseline_name()));
    let header = match scopes[0].notation {
        Notation::Words => ["map", "variant", "time", "memory", "pays off"],
        Notation::Numbers => ["map", "variant", "time (ms)", "memory (MB)", "queries to pay off"],
    };
    document.table(&header, 2, rows.into_iter().take(max_rows));
    if left_out > 0 {
        document.note(format!("Left out: {} more; see `--metric time`.", count(left_out)));
    }
    document
}

/// For example `jps prepares a map in 80 ms (3.1 MB); it pays off after 900 queries.`
///
/// The sentence is about `variant` or, if that prepares nothing, about the first variant that does.
pub fn sentence(analysis: ScopedAnalysis, variant: usize) -> Option<String> {
    let costs = costs(analysis);
    let cost = costs.iter().find(|cost| cost.variant == variant).or(costs.first())?;
    let mut sentence = format!("{} prepares a map in {}", analysis.short_name(cost.variant), time(cost));
    if cost.bytes.is_some() {
        sentence += &format!(" ({})", memory(cost));
    }
    match cost.payoff {
        None | Some(Payoff::Unclear) => {}
        Some(Payoff::Never) => sentence += "; it never pays off",
        Some(Payoff::After(_)) => sentence += &format!("; it pays off {}", payoff(cost)),
    }
    Some(sentence + ".")
}

fn in_numbers(cost: &PreparationCost) -> [String; 3] {
    let queries =
        if let Some(Payoff::After(queries)) = cost.payoff { count(queries as usize) } else { NONE.into() };
    [number(cost.wall_ns / 1e6), cost.bytes.map_or(NONE.into(), |bytes| number(bytes / 1e6)), queries]
}

fn time(cost: &PreparationCost) -> String {
    quantity(Some(cost.wall_ns), &Metric::TIME)
}

fn memory(cost: &PreparationCost) -> String {
    match cost.bytes {
        None => NONE.into(),
        Some(bytes @ 1e6..) => format!("{:.1} MB", bytes / 1e6),
        Some(bytes) => format!("{:.0} kB", (bytes / 1e3).ceil()),
    }
}

fn payoff(cost: &PreparationCost) -> String {
    match cost.payoff {
        None => NONE.into(),
        Some(Payoff::After(0)) => "at once".into(),
        Some(Payoff::After(1)) => "after 1 query".into(),
        Some(Payoff::After(queries)) => format!("after {} queries", count(queries as usize)),
        Some(Payoff::Never) => "never".into(),
        Some(Payoff::Unclear) => "unclear".into(),
    }
}
