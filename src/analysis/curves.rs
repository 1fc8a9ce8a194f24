//! Convergence curves: how good each variant's answers are after some evaluations, or after some time.

use serde::{Deserialize, Serialize};

use super::{AnalysisSpec, CaseResult, DetailLevel, Sample, Scope, Scorer};
use crate::model::metric::MetricId;
use crate::model::objective::Objective;
use crate::model::trace::{self, Step, Trace};
use crate::model::trial::Status;
use crate::results::{Cell, Column, TableRow};
use crate::stats;

/// What a curve is drawn against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Evaluations,
    Time,
}

/// One point of one variant's curve, over the cases that the baseline solved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CurveRow {
    pub scope: Scope,
    pub variant: usize,
    /// The evaluations so far or, in a curve against time, the nanoseconds.
    pub effort: u64,
    /// The percentage of the trials that have a solution by now.
    pub solved_pct: f64,
    /// The quartiles of those trials' values, each divided by the baseline's value on its case. Present only at
    /// [`DetailLevel::Full`].
    pub quartiles: Option<[f64; 3]>,
    /// The score that the variant would have if it had stopped here, with unsolved trials priced as failures. It uses
    /// the traced metric. If the objective has the same metric, a curve ends at the variant's score in the ranking.
    pub score: Option<f64>,
}

/// A row of a curve against time. It differs from a [`CurveRow`] only in the heading of one column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimeCurveRow(pub CurveRow);

impl AsRef<CurveRow> for CurveRow {
    fn as_ref(&self) -> &CurveRow {
        self
    }
}

impl AsRef<CurveRow> for TimeCurveRow {
    fn as_ref(&self) -> &CurveRow {
        &self.0
    }
}

impl TableRow for CurveRow {
    const COLUMNS: &[Column<Self>] = &columns("evaluations");
}

impl TableRow for TimeCurveRow {
    const COLUMNS: &[Column<Self>] = &columns("time_ns");
}

const fn columns<R: AsRef<CurveRow>>(effort: &'static str) -> [Column<R>; 8] {
    [
        ("map", |row, run| Cell::Text(row.as_ref().scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.as_ref().variant].name)),
        (effort, |row, _| Cell::Count(row.as_ref().effort as usize)),
        ("solved_pct", |row, _| Cell::percent(Some(row.as_ref().solved_pct))),
        ("p25", |row, _| Cell::Amount(row.as_ref().quartiles.map(|[lower, _, _]| lower))),
        ("p50", |row, _| Cell::Amount(row.as_ref().quartiles.map(|[_, median, _]| median))),
        ("p75", |row, _| Cell::Amount(row.as_ref().quartiles.map(|[_, _, upper]| upper))),
        ("score", |row, _| Cell::percent(row.as_ref().score)),
    ]
}

impl CurveRow {
    /// Sorted by variant, and then by effort. Empty unless the run is traced.
    ///
    /// Against time, a variant whose traces have no times gets one row, with its mean time and its final answers.
    pub fn all(sample: Sample, effort: Effort, level: DetailLevel) -> Vec<Self> {
        let run = sample.run;
        let is_known = match effort {
            Effort::Evaluations => run.manifest.counts_evaluations(),
            Effort::Time => run.has_times(),
        };
        let Some(metric) = run.manifest.traced_metric().filter(|_| is_known) else { return Vec::new() };
        let objective = Objective { metric, limits: Vec::new(), ..sample.spec.objective };
        let spec = AnalysisSpec { objective, ..sample.spec.clone() };
        let sample = Sample { spec: &spec, ..sample };
        let scorer = sample.scorer();

        let mut rows = Vec::new();
        for variant in 0..run.manifest.variants.len() {
            let curve = Curve::new(sample, variant, metric, effort);
            let points = curve.points();
            rows.extend(points.iter().map(|&spent| curve.row(spent, &scorer, level)));
            if let Some(mean_time) = curve.mean_time().filter(|_| points.is_empty() && effort == Effort::Time)
            {
                rows.push(CurveRow { effort: mean_time, ..curve.row(u64::MAX, &scorer, level) });
            }
        }
        rows
    }
}

/// One variant's trials.
struct Curve<'a> {
    sample: Sample<'a>,
    variant: usize,
    metric: MetricId,
    effort: Effort,
    /// The numbers of the finished trials on the cases that the baseline solved, each with the baseline's value.
    trials: Vec<(usize, f64)>,
}

impl<'a> Curve<'a> {
    fn new(sample: Sample<'a>, variant: usize, metric: MetricId, effort: Effort) -> Self {
        let run = sample.run;
        let trials = sample.solved_by_baseline(metric).flat_map(|((map, case), baseline)| {
            let done =
                run.layout.repeats(map, case, variant).filter(|&number| run.trials.status(number).is_some());
            done.map(move |number| (number, baseline))
        });
        Self { sample, variant, metric, effort, trials: trials.collect() }
    }

    fn wall_ns(&self, number: usize) -> Option<u64> {
        Some(self.sample.run.trials.times(number)?.wall)
    }

    fn mean_time(&self) -> Option<u64> {
        let times = self.trials.iter().filter_map(|&(number, _)| Some(self.wall_ns(number)? as f64));
        stats::mean(times).map(|mean| mean as u64)
    }

    /// How many times as long the trial took as the call that made its trace. A trace that counts evaluations comes
    /// from an extra call, so its times are stretched to end at the trial's own time.
    fn time_scale(&self, number: usize, trace: &Trace) -> f64 {
        let end = trace.steps().last().and_then(|step| step.time_ns);
        match self.wall_ns(number).zip(end).filter(|_| self.sample.run.manifest.counts_evaluations()) {
            Some((wall, end)) => wall.max(1) as f64 / end.max(1) as f64,
            None => 1.0,
        }
    }

    /// A trial's best value after this much effort.
    fn value_after(&self, number: usize, spent: u64) -> Option<f64> {
        let trials = &self.sample.run.trials;
        let final_value = || trials.mean(number..number + 1, self.metric);
        match (self.effort, trials.trace(number)) {
            (Effort::Evaluations, Some(trace)) => trace.value_after(spent),
            // A user's planner may answer an easy case without a trace, and that answer counts from the start.
            (Effort::Evaluations, None) => final_value(),
            (Effort::Time, _) if spent >= self.wall_ns(number)? => final_value(),
            (Effort::Time, trace) => trace?.value_at((spent as f64 / self.time_scale(number, trace?)) as u64),
        }
    }

    /// The efforts at which the curve has a point: the checkpoints from the first answer on, and the most that any
    /// trial spent. Empty if no trace records this kind of effort.
    fn points(&self) -> Vec<u64> {
        let efforts_of = |&(number, _): &(usize, f64)| {
            let trace = self.sample.run.trials.trace(number)?;
            let scale = self.time_scale(number, trace);
            let spent = move |step: &Step| match self.effort {
                Effort::Evaluations => Some(step.evaluations),
                Effort::Time => Some((step.time_ns? as f64 * scale) as u64),
            };
            Some(trace.steps().iter().filter_map(spent))
        };
        let efforts = || self.trials.iter().filter_map(efforts_of).flatten();
        let Some(last) = efforts().max() else { return Vec::new() };
        let first = efforts().filter(|&spent| spent > 0).min().unwrap_or(last);
        let (checkpoints, last): (Vec<_>, _) = match self.effort {
            Effort::Evaluations => (trace::checkpoints().collect(), last),
            Effort::Time => {
                let times = self.trials.iter().filter_map(|&(number, _)| self.wall_ns(number));
                (trace::time_checkpoints().collect(), times.max().unwrap_or(last))
            }
        };
        let within = checkpoints.into_iter().filter(|checkpoint| (first..last).contains(checkpoint));
        within.chain([last.max(1)]).collect()
    }

    fn row(&self, spent: u64, scorer: &Scorer, level: DetailLevel) -> CurveRow {
        let ratio = |&(number, baseline): &(usize, f64)| {
            self.value_after(number, spent)
                .map(|value| if value == baseline { 1.0 } else { value / baseline })
        };
        let ratios: Vec<_> = self.trials.iter().filter_map(ratio).collect();
        CurveRow {
            scope: self.sample.scope,
            variant: self.variant,
            effort: spent,
            solved_pct: ratios.len() as f64 / self.trials.len() as f64 * 100.0,
            quartiles: if level == DetailLevel::Full { quartiles(ratios) } else { None },
            score: scorer.score_of(&self.results_after(spent)),
        }
    }

    /// The result on each case if every trial had stopped after this much effort.
    fn results_after(&self, spent: u64) -> Vec<CaseResult> {
        let run = self.sample.run;
        let trial = |number| {
            let value = self.value_after(number, spent);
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
