//! Variety: the metric `good_routes`, and the `via` planner that aims for it.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::planner::{Plan, Planner, Precomputed, Task};
use crate::algorithms::geometry::{Point, read_route};
use crate::algorithms::grid::{Cell, Grid, grid_length};
use crate::algorithms::search::{self, Searcher, Subgoals};
use crate::algorithms::variety::count_different;

/// The number of routes in `details` that are within `stretch` and look different from each other. On a map with
/// costs, the stretch compares costs and not lengths. `None` if no path joins the ends.
pub fn good_routes(
    searcher: &mut Searcher,
    (start, goal): (Cell, Cell),
    details: &[String],
    stretch: f64,
) -> Option<usize> {
    let map = searcher.grid().map();
    let shortest = searcher.jps(start, goal).path?;
    // The margin keeps a route that is exactly at the limit from being lost to rounding.
    let max_cost = stretch * map.grid_cost(&shortest) + 1e-6;
    let is_good = |route: &Vec<Point>| {
        let cells: Vec<_> = route.iter().map(|point| Cell::new(point.x as u16, point.y as u16)).collect();
        !cells.is_empty() && cells.iter().all(|&cell| map.contains(cell)) && map.line_cost(&cells) <= max_cost
    };
    let routes: Vec<_> = details.iter().map(|detail| read_route(detail)).filter(is_good).collect();
    Some(count_different(routes.iter().map(Vec::as_slice), grid_length(&shortest)))
}

/// A smoothed route through one random cell, within the experiment's `stretch`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Via {
    search: LegSearch,
}

/// The search that finds the paths to and from the random cell. With costs or 4 moves, the search is always A*.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum LegSearch {
    /// Subgoal graphs, which are prepared once for each map.
    #[default]
    Subgoals,
    /// Jump point search, which is slower but needs no preparation.
    Jps,
}

impl Via {
    fn uses_subgoals(&self, grid: &Grid) -> bool {
        self.search == LegSearch::Subgoals && grid.is_plain()
    }
}

impl Planner for Via {
    fn is_any_angle(&self) -> bool {
        true
    }

    fn preparation(&self) -> Option<String> {
        (self.search == LegSearch::Subgoals).then(|| "subgoals".into())
    }

    fn prepare(&self, grid: &Grid, _: &[(Cell, Cell)]) -> Result<Precomputed> {
        if !self.uses_subgoals(grid) {
            return Ok(Precomputed::default());
        }
        let subgoals = Subgoals::new(grid)?;
        let bytes = subgoals.bytes();
        Ok(Precomputed::new(subgoals, bytes))
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        let subgoals = self.uses_subgoals(searcher.grid()).then(|| task.prepared.get()).transpose()?;
        let via = search::Via { stretch: task.stretch, subgoals, seed: task.call.seed };
        Ok(searcher.via(task.start, task.goal, via).into())
    }
}
