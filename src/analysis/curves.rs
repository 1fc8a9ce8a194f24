//! Convergence curves: how good each traced variant's answers are after a number of evaluations.

use serde::{Deserialize, Serialize};

use super::{AnalysisSpec, CaseResult, Depth, Sample, Scope, Scorer};
use crate::model::metric::MetricId;
use crate::model::objective::Objective;
use crate::model::trace::{self, Trace};
use crate::model::trial::Status;
use crate::results::{Cell, Column, TableRow};
use crate::stats;

/// One point of one variant's curve, over the cases that the baseline solved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CurveRow {
    pub scope: Scope,
    pub variant: usize,
    pub evaluations: u64,
    /// The percentage of the trials that have a solution by now.
    pub solved_pct: f64,
    /// The quartiles of those trials' values, each divided by the baseline's value on its case. Present only at
    /// [`Depth::Full`].
    pub quartiles: Option<[f64; 3]>,
    /// The score that the variant would have if it had stopped here, with unsolved trials priced as failures. It is by
    /// the traced metric. If that is the objective's, a curve's last score is the variant's score in the ranking.
    pub score: Option<f64>,
}

impl TableRow for CurveRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("evaluations", |row, _| Cell::Count(row.evaluations as usize)),
        ("solved_pct", |row, _| Cell::percent(Some(row.solved_pct))),
        ("p25", |row, _| Cell::Amount(row.quartiles.map(|[lower, _, _]| lower))),
        ("p50", |row, _| Cell::Amount(row.quartiles.map(|[_, median, _]| median))),
        ("p75", |row, _| Cell::Amount(row.quartiles.map(|[_, _, upper]| upper))),
        ("score", |row, _| Cell::percent(row.score)),
    ];
}

/// A row of a curve that is by time. Its `evaluations` are nanoseconds.
pub(super) struct TimeCurveRow(pub CurveRow);

impl TableRow for TimeCurveRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.0.scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.0.variant].name)),
        ("time_ns", |row, _| Cell::Count(row.0.evaluations as usize)),
        ("solved_pct", |row, _| Cell::percent(Some(row.0.solved_pct))),
        ("p25", |row, _| Cell::Amount(row.0.quartiles.map(|[lower, _, _]| lower))),
        ("p50", |row, _| Cell::Amount(row.0.quartiles.map(|[_, median, _]| median))),
        ("p75", |row, _| Cell::Amount(row.0.quartiles.map(|[_, _, upper]| upper))),
        ("score", |row, _| Cell::percent(row.0.score)),
    ];
}

impl CurveRow {
    /// Sorted by variant, and then by evaluations. Empty unless the run is traced.
    pub fn all(sample: Sample, depth: Depth) -> Vec<Self> {
        let Some(metric) = sample.run.manifest.traced_metric() else { return Vec::new() };
        let objective = Objective { metric, limits: Vec::new(), ..sample.spec.objective };
        let spec = AnalysisSpec { objective, ..sample.spec.clone() };
        let sample = Sample { spec: &spec, ..sample };
        let scorer = sample.scorer();

        let mut rows = Vec::new();
        for variant in 0..sample.run.manifest.variants.len() {
            let curve = Curve::new(sample, variant, metric);
            rows.extend(curve.evaluation_counts().into_iter().map(|count| curve.row(count, &scorer, depth)));
        }
        rows
    }
}

/// One variant's trials.
struct Curve<'a> {
    sample: Sample<'a>,
    variant: usize,
    metric: MetricId,
    /// The numbers of the finished trials on the cases that the baseline solved, each with the baseline's value.
    trials: Vec<(usize, f64)>,
}

impl<'a> Curve<'a> {
    fn new(sample: Sample<'a>, variant: usize, metric: MetricId) -> Self {
        let run = sample.run;
        let trials = sample.solved_by_baseline(metric).flat_map(|((map, case), baseline)| {
            let done =
                run.layout.repeats(map, case, variant).filter(|&number| run.trials.status(number).is_some());
            done.map(move |number| (number, baseline))
        });
        Self { sample, variant, metric, trials: trials.collect() }
    }

    /// A trial's best value after this many evaluations. A user's planner may answer an easy case without a trace,
    /// and that answer counts from the start.
    fn value_after(&self, number: usize, evaluations: u64) -> Option<f64> {
        let trials = &self.sample.run.trials;
        match trials.trace(number) {
            Some(trace) => trace.value_after(evaluations),
            None => trials.mean(number..number + 1, self.metric),
        }
    }

    /// The checkpoints from the first evaluated answer on, and the most evaluations that any trial made.
    fn evaluation_counts(&self) -> Vec<u64> {
        let traces = || self.trials.iter().filter_map(|&(number, _)| self.sample.run.trials.trace(number));
        let counts = || traces().flat_map(Trace::evaluations);
        let Some(last) = counts().max() else { return Vec::new() };
        let first = counts().filter(|&evaluations| evaluations > 0).min().unwrap_or(last);
        let checkpoints: Vec<_> = if self.sample.run.manifest.is_traced_by_time() {
            trace::time_checkpoints().collect()
        } else {
            trace::checkpoints().collect()
        };
        checkpoints
            .into_iter()
            .filter(|checkpoint| (first..last).contains(checkpoint))
            .chain([last.max(1)])
            .collect()
    }

    fn row(&self, evaluations: u64, scorer: &Scorer, depth: Depth) -> CurveRow {
        let ratio = |&(number, baseline): &(usize, f64)| {
            self.value_after(number, evaluations)
                .map(|value| if value == baseline { 1.0 } else { value / baseline })
        };
        let ratios: Vec<_> = self.trials.iter().filter_map(ratio).collect();
        CurveRow {
            scope: self.sample.scope,
            variant: self.variant,
            evaluations,
            solved_pct: ratios.len() as f64 / self.trials.len() as f64 * 100.0,
            quartiles: if depth == Depth::Full { quartiles(ratios) } else { None },
            score: scorer.score_of(&self.results_after(evaluations)),
        }
    }

    /// The result on each case if every trial had stopped after this many evaluations.
    fn results_after(&self, evaluations: u64) -> Vec<CaseResult> {
        let run = self.sample.run;
        let trial = |number| {
            let value = self.value_after(number, evaluations);
            (if value.is_some() { Status::Ok } else { Status::NoPath }, value)
        };
        let result = |(map, case)| {
            let done = run
                .layout
                .repeats(map, case, self.variant)
                .filter(|&number| run.trials.status(number).is_some());
            CaseResult::of(done.map(trial))
        };
        self.sample.cases().map(result).collect()
    }
}

fn quartiles(mut values: Vec<f64>) -> Option<[f64; 3]> {
    values.retain(|value| value.is_finite());
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| stats::percentile(&mut values, share));
    Some([lower?, median?, upper?])
}
