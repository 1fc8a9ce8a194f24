//! Graph search on a [`Grid`]: A*, Dijkstra, greedy best-first, Theta*, jump point search and subgoal graphs.
//! [`Noise`] and [`Via`] make a search give a different route for each seed.
//!
//! The code uses the textbook's terms. A cell's *g-value* is the cost of the best known path from the start
//! to that cell. Its *h-value* is the heuristic's estimate of the cost from there to the goal, and its
//! *f-value* is their sum. The *open list* holds the cells that wait to be expanded, and an expanded cell is
//! *closed*.
//!
//! A *plain* grid has 8 moves and no costs. Every other grid is searched by the `terrain` module.
//!
//! ```
//! use exp::grid::{Cell, Corners, Grid, grid_length};
//! use exp::search::Searcher;
//!
//! let map = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...".parse()?;
//! let grid = Grid::new(map, Corners::Solid);
//! let found = Searcher::new(&grid).astar(Cell::new(0, 0), Cell::new(2, 0), Default::default());
//! assert_eq!(found.path.map(|path| grid_length(&path)), Some(4.0));
//! # Ok::<(), exp::grid::ParseError>(())
//! ```

mod astar;
mod best_first;
mod bucket_queue;
mod canonical;
mod cost;
mod found;
mod heap_queue;
mod jps;
mod labels;
mod noise;
mod smooth;
mod straighten;
mod subgoals;
mod terrain;
#[cfg(test)]
mod tests;
mod theta;
mod via;
mod weighted;

pub use cost::Heuristic;
pub use found::Found;
pub use noise::Noise;
pub(crate) use smooth::pull_taut;
pub use smooth::smooth;
pub(crate) use straighten::take_shortcuts;
pub use subgoals::{Subgoals, TooIntricate};
pub use via::Via;

use crate::algorithms::grid::{Cell, Grid};

/// Working memory for searches on one grid. Keep one for each thread, so that searches allocate almost
/// nothing.
///
/// A searcher takes 12 bytes per cell, or 30 on a grid with costs or 4 moves. No search uses the results of
/// an earlier one. On a map with costs, "shortest" means cheapest.
pub struct Searcher<'a> {
    grid: &'a Grid,
    labels: labels::Labels,
    /// Each cell's parent, for Theta* and jump point search, in which a parent need not be a neighbour.
    parents: Vec<Cell>,
    buckets: bucket_queue::BucketQueue,
    heap: heap_queue::HeapQueue,
    query_memory: subgoals::QueryMemory,
    /// The searcher that takes over on a grid with costs or 4 moves. `None` on a plain grid.
    terrain: Option<Box<terrain::TerrainSearcher<'a>>>,
}

impl<'a> Searcher<'a> {
    /// Allocates the memory for searching `grid`.
    pub fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            labels: labels::Labels::new(grid.map().area()),
            // Zeroed memory is mapped lazily. A non-zero value causes the page faults now, and not in a timed
            // search.
            parents: vec![Cell::new(1, 1); grid.map().area()],
            buckets: bucket_queue::BucketQueue::new(),
            heap: heap_queue::HeapQueue::default(),
            query_memory: subgoals::QueryMemory::default(),
            terrain: (!grid.is_plain()).then(|| Box::new(terrain::TerrainSearcher::new(grid))),
        }
    }

    /// The grid that is searched.
    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The cost of the path to `cell` that the last search found. `None` if that search did not reach the
    /// cell, and always on a plain grid.
    pub(crate) fn cost_to(&self, cell: Cell) -> Option<f64> {
        self.terrain.as_ref()?.cost_to(cell)
    }

    /// The turning points of the path whose cost [`cost_to`](Self::cost_to) returns.
    pub(crate) fn path_to(&self, cell: Cell) -> Vec<Cell> {
        self.terrain.as_ref().map(|terrain| terrain.path_to(cell)).unwrap_or_default()
    }

    /// Resets the labels and the heap for a new search. Returns false if the start or the goal is blocked.
    fn begin(&mut self, start: Cell, goal: Cell) -> bool {
        self.labels.reset();
        self.heap.clear();
        self.grid.map().is_free(start) && self.grid.map().is_free(goal)
    }

    /// The cells from `goal` back to `start`, by their recorded parents.
    fn ancestors(&self, start: Cell, goal: Cell) -> impl Iterator<Item = Cell> {
        let parent = move |&cell: &Cell| (cell != start).then(|| self.parents[self.grid.map().index(cell)]);
        std::iter::successors(Some(goal), parent)
    }
}
