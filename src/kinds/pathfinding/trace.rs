//! Calls a planner again, apart from the trial's timing, to record how its answer improves.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::judge::measure_path;
use super::metrics::EVALUATIONS;
use super::planner::{Plan, Planner, Task, TracePoint};
use crate::algorithms::evolve::{CountsByOperator, Hooks};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::kinds::trace_recorder::TraceRecorder;
use crate::model::metric::Metric;
use crate::model::trace::{Step, Trace};
use crate::model::trial::Status;

/// exp watches an evolutionary planner at work. Any other planner is asked to report its best answers itself.
pub fn record(
    grid: &Grid,
    planner: &dyn Planner,
    task: Task,
    metric: &Metric,
    searcher: &mut Searcher,
) -> Result<Trace> {
    let value = |path: Vec<Cell>| {
        let outcome = measure_path(grid, (task.start, task.goal), &path).ok()?;
        if outcome.status == Status::Ok { outcome.reading(metric) } else { None }
    };

    let mut recorder = TraceRecorder::start();
    let on_improvement = &mut |path: &[Cell], evaluations| recorder.record(Some(path.to_vec()), evaluations);
    let hooks = Hooks { on_improvement: Some(on_improvement), ..Hooks::within(task.call.budget()) };
    if let Some(evolved) = planner.evolve(searcher, task, hooks) {
        recorder.record(evolved.path, evolved.evaluations);
        // Counting slows an evolution, so it has a call of its own, which leaves the times above true.
        let mut counts = CountsByOperator::new();
        let hooks = Hooks { operator_counts: Some(&mut counts), ..Hooks::within(task.call.budget()) };
        planner.evolve(searcher, task, hooks);
        return Ok(recorder.into_trace(value, counts));
    }

    let began = Instant::now();
    let plan = planner.plan(searcher, Task { trace: true, ..task })?;
    let duration = plan.claimed_ns.map_or_else(|| began.elapsed(), Duration::from_nanos);
    let mut trace = Trace::default();
    for TracePoint { evaluations, time, path } in reported_points(plan, duration)? {
        trace.push(Step {
            evaluations,
            value: path.and_then(value),
            time_ns: time.map(|time| time.as_nanos() as u64),
        });
    }
    Ok(trace)
}

/// The points that a planner reported, followed by its final answer. Empty if it reported none. `duration` is how
/// long the call took.
fn reported_points(plan: Plan, duration: Duration) -> Result<Vec<TracePoint>> {
    let Plan { mut trace, path, counters, readings, .. } = plan;
    let reported =
        readings.iter().find(|(name, _)| *name == EVALUATIONS.name).map(|&(_, count)| count as u64);
    let total = reported.or(counters.evaluations);
    ensure!(
        trace.is_sorted_by_key(|point| point.evaluations)
            && trace.iter().filter_map(|point| point.time).is_sorted(),
        "the trace is out of order; count its evaluations and its times from the start of the case"
    );
    if let Some(last) = trace.last() {
        let time = last.time.map(|time| time.max(duration));
        trace.push(TracePoint { evaluations: last.evaluations.max(total.unwrap_or(0)), time, path });
    }
    Ok(trace)
}
