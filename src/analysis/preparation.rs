//! What a variant's preparation costs, and after how many queries it has paid for itself.

use super::{Scope, Summary};
use crate::model::metric::MetricId;
use crate::results::{Cell, Column, Preparation, TableRow};
use crate::stats::Verdict;

/// One variant's preparation, as a mean over the maps of a scope.
#[derive(Clone, Copy)]
pub struct PreparationCost {
    pub scope: Scope,
    pub variant: usize,
    pub wall_ns: f64,
    pub bytes: Option<f64>,
    /// `None` for the baseline.
    pub payoff: Option<Payoff>,
}

/// When a preparation has paid for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Payoff {
    /// After this many queries on one map, the variant's total time is no more than the baseline's.
    After(u64),
    /// The variant's queries are slower than the baseline's.
    Never,
    /// The variant's queries are not significantly faster or slower than the baseline's.
    Unclear,
}

impl PreparationCost {
    /// The cost for each variant that has prepared a map of `scope`.
    pub fn all(preparations: &[Preparation], summary: &Summary, scope: Scope) -> Vec<Self> {
        let is_in_scope = |row: &&Preparation| scope == Scope::AllMaps || scope == Scope::Map(row.map);
        let rows: Vec<_> = preparations.iter().filter(is_in_scope).collect();
        let means = |rows: &[&Preparation]| Self {
            scope,
            variant: rows[0].variant,
            wall_ns: rows.iter().map(|row| row.wall_ns as f64).sum::<f64>() / rows.len() as f64,
            bytes: rows.iter().map(|row| Some(row.bytes? as f64 / rows.len() as f64)).sum(),
            payoff: None,
        };
        let mut costs: Vec<_> = rows.chunk_by(|a, b| a.variant == b.variant).map(means).collect();

        let baselines = costs.iter().find(|cost| cost.variant == summary.baseline).map(|cost| cost.wall_ns);
        for cost in &mut costs {
            let extra = (cost.wall_ns - baselines.unwrap_or_default()).max(0.0);
            cost.payoff = summary.get(scope, cost.variant, MetricId::Time).map(|row| {
                let times = &row.comparison;
                let saving =
                    times.baseline_mean.zip(times.diff_pct()).map(|(mean, gain)| mean * gain / 100.0);
                match (times.verdict(), saving) {
                    (Verdict::Better, Some(saving)) => Payoff::After((extra / saving).ceil() as u64),
                    (Verdict::Worse, _) => Payoff::Never,
                    _ => Payoff::Unclear,
                }
            });
        }
        costs
    }
}

impl TableRow for PreparationCost {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, manifest| Cell::Text(row.scope.name(manifest))),
        ("variant", |row, manifest| Cell::Text(&manifest.variants[row.variant].name)),
        ("wall_ns", |row, _| Cell::Number(Some(row.wall_ns), 0)),
        ("bytes", |row, _| Cell::Number(row.bytes, 0)),
        ("pays_off_after", |row, _| match row.payoff {
            Some(Payoff::After(queries)) => Cell::Count(queries as usize),
            _ => Cell::Amount(None),
        }),
    ];
}
