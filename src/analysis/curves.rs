//! How near each traced variant has come to the baseline after so many evaluations.

use serde::{Deserialize, Serialize};

use super::{Depth, Sample, Scope};
use crate::model::trace::{self, Trace};
use crate::results::{Cell, Column, TableRow};

/// At [`Depth::Verdicts`], a curve is taken from at most this many trials, evenly spread.
const MOST_GLANCED_AT: usize = 1000;

/// Of the trials that ever have a solution, the share that must have one for a curve to be drawn.
const SETTLED: f64 = 0.9;

/// Over a variant's trials on the cases that the baseline solved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CurveRow {
    pub scope: Scope,
    pub variant: usize,
    pub evaluations: u64,
    /// The trials that have a solution by now.
    pub solved_pct: f64,
    /// Of those trials' best so far, each over the baseline's value on its case.
    pub quartiles: Option<[f64; 3]>,
}

impl TableRow for CurveRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("evaluations", |row, _| Cell::Count(row.evaluations as usize)),
        ("solved_pct", |row, _| Cell::percent(Some(row.solved_pct))),
        ("p25", |row, _| Cell::amount(row.quartiles.map(|[lower, _, _]| lower))),
        ("p50", |row, _| Cell::amount(row.quartiles.map(|[_, median, _]| median))),
        ("p75", |row, _| Cell::amount(row.quartiles.map(|[_, _, upper]| upper))),
    ];
}

impl CurveRow {
    /// By variant, and then by evaluations. Empty unless the run is traced.
    pub fn all(sample: Sample, depth: Depth) -> Vec<Self> {
        let Sample { run, scope, .. } = sample;
        let Some(metric) = run.manifest.traced_metric() else { return Vec::new() };
        let cases: Vec<_> = sample.solved_by_baseline(metric).collect();

        let curve = |variant| {
            let traced = cases.iter().flat_map(|&((map, case), baseline)| {
                let numbers = run.layout.repeats(map, case, variant);
                numbers.filter_map(move |number| Some((run.trials.trace(number)?, baseline)))
            });
            let stride = match depth {
                Depth::Verdicts => traced.clone().count().div_ceil(MOST_GLANCED_AT).max(1),
                Depth::Full => 1,
            };
            let trials: Vec<_> = traced.step_by(stride).collect();
            counts_of(&trials)
                .into_iter()
                .map(move |evaluations| Self::of(scope, variant, evaluations, &trials))
        };
        (0..run.manifest.variants.len()).flat_map(curve).collect()
    }

    /// Of one curve's rows, those from where most of its trials have a solution. The easy cases are solved first, so
    /// before that the quartiles rise with every hard one that joins them, and would seem to show things getting worse.
    pub fn settled<'a>(rows: impl Iterator<Item = &'a Self> + Clone) -> impl Iterator<Item = &'a Self> {
        let in_the_end = rows.clone().map(|row| row.solved_pct).fold(0.0, f64::max);
        rows.filter(move |row| row.solved_pct >= SETTLED * in_the_end)
    }

    /// Each of `trials` comes with the baseline's value on its case.
    fn of(scope: Scope, variant: usize, evaluations: u64, trials: &[(&Trace, f64)]) -> Self {
        let ratio = |&(trace, baseline): &(&Trace, f64)| {
            trace.value_after(evaluations).map(|value| if value == baseline { 1.0 } else { value / baseline })
        };
        let mut ratios: Vec<_> = trials.iter().filter_map(ratio).collect();
        let solved_pct = ratios.len() as f64 / trials.len() as f64 * 100.0;

        ratios.retain(|ratio| ratio.is_finite());
        Self { scope, variant, evaluations, solved_pct, quartiles: quartiles(ratios) }
    }
}

/// Between two neighbours if need be, as the summaries' percentiles are.
fn quartiles(mut values: Vec<f64>) -> Option<[f64; 3]> {
    let last = values.len().checked_sub(1)?;
    values.sort_unstable_by(f64::total_cmp);
    Some([0.25, 0.5, 0.75].map(|share| {
        let place = last as f64 * share;
        let below = values[place as usize];
        below + (values[place.ceil() as usize] - below) * place.fract()
    }))
}

/// The checkpoints from the first evaluated answer on, and the most evaluations that any trial made.
fn counts_of(trials: &[(&Trace, f64)]) -> Vec<u64> {
    let steps = || trials.iter().flat_map(|(trace, _)| trace.evaluations());
    let Some(last) = steps().max() else { return Vec::new() };
    let first = steps().filter(|&evaluations| evaluations > 0).min().unwrap_or(last);
    trace::checkpoints()
        .filter(|checkpoint| (first..last).contains(checkpoint))
        .chain([last.max(1)])
        .collect()
}
