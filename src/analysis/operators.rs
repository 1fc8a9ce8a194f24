//! How often each mutation and crossover was applied, and how often it improved on the parent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Sample, Scope};
use crate::results::{Cell, Column, TableRow};

/// One operator of one variant, summed over the traced trials.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OperatorRow {
    pub scope: Scope,
    pub variant: usize,
    pub operator: String,
    pub trials: usize,
    pub applied: u64,
    pub improved: u64,
}

impl TableRow for OperatorRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("operator", |row, _| Cell::Text(&row.operator)),
        ("trials", |row, _| Cell::Count(row.trials)),
        ("applied", |row, _| Cell::Count(row.applied as usize)),
        ("improved", |row, _| Cell::Count(row.improved as usize)),
        ("improved_pct", |row, _| Cell::percent(Some(row.improved_pct()))),
    ];
}

impl OperatorRow {
    /// Sorted by variant, and then by operator. Empty unless the run is traced.
    pub fn all(sample: Sample) -> Vec<Self> {
        let Sample { run, scope, .. } = sample;
        if !run.trials.have_traces() {
            return Vec::new();
        }

        let mut rows = Vec::new();
        for variant in 0..run.manifest.variants.len() {
            let numbers = sample.cases().flat_map(|(map, case)| run.layout.repeats(map, case, variant));
            let mut trials = 0;
            let mut sums = BTreeMap::<&str, [u64; 2]>::new();
            for trace in numbers.filter_map(|number| run.trials.trace(number)) {
                trials += 1;
                for count in &trace.operators {
                    let [applied, improved] = sums.entry(&count.name).or_default();
                    *applied = applied.saturating_add(count.applied);
                    *improved = improved.saturating_add(count.improved);
                }
            }
            for (operator, [applied, improved]) in sums {
                rows.push(Self { scope, variant, operator: operator.into(), trials, applied, improved });
            }
        }
        rows
    }

    pub fn improved_pct(&self) -> f64 {
        self.improved as f64 / self.applied as f64 * 100.0
    }

    pub fn applied_per_trial(&self) -> f64 {
        self.applied as f64 / self.trials as f64
    }
}
