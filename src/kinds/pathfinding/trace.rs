//! Calls a planner again, untimed, to record how its answer improves.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::judge::measure_path;
use super::metrics::EVALUATIONS;
use super::planner::{Plan, Planner, Task, TracePoint};
use crate::algorithms::evolve::on_improvement;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::model::metric::Metric;
use crate::model::trace::Trace;
use crate::model::trial::Status;

/// exp watches an evolutionary planner at work. Any other planner is asked to report its best answers itself.
pub fn record(
    grid: &Grid,
    planner: &dyn Planner,
    task: Task,
    metric: &Metric,
    searcher: &mut Searcher,
) -> Result<Trace> {
    let value = |path: &Vec<Cell>| {
        let outcome = measure_path(grid, (task.start, task.goal), path).ok()?;
        if outcome.status == Status::Ok { outcome.reading(metric) } else { None }
    };

    let mut trace = Trace::default();
    let note = |path: &Vec<Cell>, evaluations| trace.note(evaluations, value(path));
    let evolved = planner.evolve(searcher, task, &mut on_improvement(note));
    match evolved {
        Some(evolved) => trace.note(evolved.evaluations, evolved.path.as_ref().and_then(value)),
        None => {
            let began = Instant::now();
            let plan = planner.plan(searcher, Task { trace: true, ..task })?;
            let duration = plan.claimed_ns.map_or_else(|| began.elapsed(), Duration::from_nanos);
            for point in reported_points(plan, duration)? {
                let time_ns = point.time.map(|time| time.as_nanos() as u64);
                trace.note_timed(point.evaluations, point.path.as_ref().and_then(value), time_ns);
            }
        }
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
        // The final answer is no later than the end of the call, and it was known at the last point if it is the same.
        let time = last.time.map(|time| if last.path == path { time } else { time.max(duration) });
        trace.push(TracePoint { evaluations: last.evaluations.max(total.unwrap_or(0)), time, path });
    }
    Ok(trace)
}
