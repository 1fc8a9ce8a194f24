//! The searches on a grid that has costs or only 4 moves.
//!
//! They have their own labels and bucket queue, because a g-value with costs does not fit in the 40 bits of a
//! plain label, and one step can raise the f-value by much more.

mod astar;
mod bucket_queue;
mod costs;
mod labels;
mod successors;
#[cfg(test)]
mod tests;
mod theta;
mod weighted;

use bucket_queue::SparseBucketQueue;
use costs::IntegerCosts;
use labels::WideLabels;
use successors::TerrainSuccessors;

use super::heap_queue::HeapQueue;
use crate::algorithms::grid::{Cell, Grid};

/// Working memory for searches on one grid that has costs or only 4 moves.
pub struct TerrainSearcher<'a> {
    grid: &'a Grid,
    costs: IntegerCosts<'a>,
    successors: TerrainSuccessors,
    labels: WideLabels,
    buckets: SparseBucketQueue,
    heap: HeapQueue,
}

impl<'a> TerrainSearcher<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let costs = IntegerCosts::new(grid.map());
        let buckets = SparseBucketQueue::new(costs.max_f_increase());
        Self {
            grid,
            costs,
            successors: TerrainSuccessors::new(grid),
            labels: WideLabels::new(grid.map().area()),
            buckets,
            heap: HeapQueue::default(),
        }
    }

    /// The g-value of `cell` in the last search, in the map's units of cost. `None` if the search did not
    /// reach the cell.
    pub fn cost_to(&self, cell: Cell) -> Option<f64> {
        let map = self.grid.map();
        if !map.contains(cell) || !self.labels.has_reached(map.index(cell)) {
            return None;
        }
        Some(self.labels.g(map.index(cell)) as f64 / self.costs.scaled(1.0) as f64)
    }

    /// The turning points of the last search's path to `cell`.
    pub fn path_to(&self, cell: Cell) -> Vec<Cell> {
        turning_points(self.labels.path_to(self.grid.map(), cell))
    }

    /// Resets the labels and the heap, and labels the start. Returns false if the start or the goal is
    /// blocked.
    fn begin(&mut self, start: Cell, goal: Cell) -> bool {
        let map = self.grid.map();
        self.labels.reset();
        self.heap.clear();
        map.is_free(start) && map.is_free(goal) && self.labels.relax(map.index(start), 0, start)
    }
}

/// Reduces a path that lists every cell to its start, its turning points and its goal.
fn turning_points(mut cells: Vec<Cell>) -> Vec<Cell> {
    let turns =
        cells.array_windows().filter(|[a, b, c]| a.delta_to(*b) != b.delta_to(*c)).map(|&[_, turn, _]| turn);
    let turns: Vec<_> = turns.collect();
    if cells.len() > 2 {
        cells.splice(1..cells.len() - 1, turns);
    }
    cells
}
