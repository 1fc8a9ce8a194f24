//! Validates and measures a plan. Only the planner's own counters and metrics are accepted without a check.

use anyhow::{Result, ensure};

use super::collision;
use super::metrics::{
    CLEARANCE, COUNTERS, FITNESS, GRID_COST, GRID_LENGTH, LINE_COST, LINE_LENGTH, TURN_DEGREES, TURNS,
};
use super::planner::{Counters, Plan, Planner};
use crate::algorithms::geometry;
use crate::algorithms::grid::{Cell, Grid, grid_length, line_length};
use crate::kinds::routes::to_points;
use crate::model::trial::{Outcome, Status};

/// The largest magnitude of a planner's own metric. A larger `f64` has no precision left for decimals.
const MAX_READING: f64 = 1e15;

pub fn judge(grid: &Grid, planner: &dyn Planner, ends: (Cell, Cell), plan: Plan) -> Result<Outcome> {
    let Plan {
        path,
        counters: Counters { expansions, evaluations, repairs },
        readings,
        claimed_ns,
        preparation_ns,
        violation,
        mut warnings,
        trace: _,
    } = plan;
    let mut outcome = match path {
        Some(path) => {
            let mut outcome = measure_path(grid, ends, &path)?;
            if let Some(violation) = violation {
                (outcome.status, outcome.reason) = (Status::Collides, violation);
            } else if outcome.status == Status::Collides {
                outcome.reason = collision::explain(grid, &path).unwrap_or_default();
            }
            outcome
        }
        None => Outcome::new(Status::NoPath, String::new()),
    };

    for (name, value) in readings {
        let declared = COUNTERS.into_iter().chain(planner.metrics()).find(|metric| metric.name == name);
        let Some(metric) = declared else {
            warnings.push(format!(
                "reports the metric `{name:.40}`, which is ignored because the planner does not declare it"
            ));
            continue;
        };
        ensure!(value.abs() <= MAX_READING, "the planner's `{name}` is not a number between -1e15 and 1e15");
        outcome = outcome.with_reported(&metric, Some(value));
    }
    for (metric, count) in COUNTERS.iter().zip([expansions, evaluations, repairs]) {
        outcome = outcome.with(metric, count.map(|count| count as f64));
    }
    outcome.claimed_ns = claimed_ns;
    outcome.preparation_ns = preparation_ns;
    outcome.warnings = warnings;
    Ok(outcome)
}

/// Validates and measures a path. Costs are always measured, but a run saves them only if one of its maps has costs.
pub fn measure_path(grid: &Grid, (start, goal): (Cell, Cell), path: &[Cell]) -> Result<Outcome> {
    let map = grid.map();
    let ends = path.first().zip(path.last());
    ensure!(
        ends == Some((&start, &goal)),
        "the path does not lead from the start {start} to the goal {goal}{}",
        ends.map(|(first, last)| format!(", but from {first} to {last}")).unwrap_or_default()
    );
    ensure!(path.iter().all(|&cell| map.contains(cell)), "the path leaves the map");

    let route = to_points(path);
    let (turns, degrees) = geometry::turning(&route);
    let status = if grid.is_walkable(path) { Status::Ok } else { Status::Collides };
    let outcome = Outcome::new(status, geometry::write_route(&route))
        .with(&GRID_LENGTH, grid_length(path))
        .with(&LINE_LENGTH, line_length(path))
        .with(&GRID_COST, map.grid_cost(path))
        .with(&LINE_COST, map.line_cost(path))
        .with(&TURNS, turns as f64)
        .with(&TURN_DEGREES, degrees);
    // Only a grid with a fitness has a clearance.
    Ok(match grid.clearance(path) {
        Some(clearance) => outcome.with(&FITNESS, grid.path_cost(path)).with(&CLEARANCE, clearance),
        None => outcome,
    })
}
