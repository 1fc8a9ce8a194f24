//! Shortest paths from a subgoal graph with a contraction hierarchy, after Uras and Koenig (2013, 2018).
//!
//! A shortest path needs to bend only at the [corners] of obstacles, which are the *subgoals*. Preparation
//! joins the subgoals into a [graph], orders them by [contraction], and stores the result as a [hierarchy].
//! A [budget] bounds that work by the size of the map.
//!
//! A [query] connects its start and its goal to the subgoals that are directly [reachable] from them. It
//! searches upwards in the hierarchy from both ends, and then unpacks the [edges] of the path into cells.

mod budget;
mod contraction;
mod corners;
mod edges;
mod graph;
mod hierarchy;
mod query;
mod reachable;
mod sweep;
#[cfg(test)]
mod tests;

pub(super) use query::QueryMemory;

use super::{Found, Heuristic, Searcher};
use crate::algorithms::grid::{Cell, Grid};
use budget::Budget;
use corners::{CornerScanner, CornerTable};
use edges::{PathBuilder, is_directly_walkable};
use graph::Graph;
use hierarchy::Hierarchy;
use query::Query;
use reachable::ReachableSubgoals;

/// The prepared data that [`Searcher::subgoals`] needs for one grid. Threads can share it.
pub struct Subgoals {
    reachable: ReachableSubgoals,
    hierarchy: Hierarchy,
}

/// The error for a grid that has too many corners, or edges between corners, to be prepared in memory.
#[derive(Debug, thiserror::Error)]
#[error(
    "the map has more than {limit} {counted}, too many for `subgoals` to prepare in memory; \
     use a smaller or plainer map, or `jps`, which needs no preparation"
)]
pub struct TooIntricate {
    counted: &'static str,
    limit: usize,
}

impl TooIntricate {
    fn check(counted: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self { counted, limit }) } else { Ok(()) }
    }
}

impl Subgoals {
    /// Builds the subgoal graph of `grid` and its contraction hierarchy.
    pub fn new(grid: &Grid) -> Result<Self, TooIntricate> {
        Self::with_budget(grid, Budget::for_grid(grid)).map(|(subgoals, _)| subgoals)
    }

    /// Prepares `grid` within `budget`. Also returns the work that contraction took.
    fn with_budget(grid: &Grid, budget: Budget) -> Result<(Self, u64), TooIntricate> {
        let corner_table = CornerTable::for_rule(grid.corners());
        let corners: Vec<_> = corner_table.corners(grid).take(budget.max_corners + 1).collect();
        TooIntricate::check("corners", corners.len(), budget.max_corners)?;

        let scanner = CornerScanner::new(grid, corner_table);
        let mut edge_count = 0;
        for &corner in &corners {
            scanner.visit_from_corner(grid, corner, |_| edge_count += 1);
            TooIntricate::check("links between corners", edge_count, budget.max_edges)?;
        }

        let mut graph = Graph::new(grid, &scanner, corners);
        let (contracted, work) = contraction::contract(grid, &mut graph, budget.max_contraction_work);
        let hierarchy = Hierarchy::new(grid, graph, &contracted, budget.max_hub_label_entries);
        let reachable = ReachableSubgoals::new(grid, scanner, &hierarchy, budget.max_reachable_entries);
        Ok((Self { reachable, hierarchy }, work))
    }

    /// The memory that the prepared data takes, in bytes.
    pub fn bytes(&self) -> usize {
        self.reachable.bytes() + self.hierarchy.bytes()
    }
}

impl Searcher<'_> {
    /// Finds a shortest path, using the data that was `prepared` for this searcher's grid. The expansions
    /// that it counts are corners, not cells.
    ///
    /// Subgoal graphs need 8 moves and no costs, so on other grids this method runs A*.
    pub fn subgoals(&mut self, prepared: &Subgoals, start: Cell, goal: Cell) -> Found {
        if let Some(terrain) = &mut self.terrain {
            return terrain.astar(start, goal, Heuristic::Octile);
        }
        if !self.grid.connects(start, goal) {
            return Found::default();
        }
        if is_directly_walkable(self.grid, start, goal) {
            let mut builder = PathBuilder::starting_at(start);
            builder.extend_to(goal);
            return Found { path: Some(builder.into_path()), expansions: 0 };
        }
        Query::new(&prepared.hierarchy, &mut self.query_memory, [start, goal])
            .run(self.grid, &prepared.reachable)
    }
}
