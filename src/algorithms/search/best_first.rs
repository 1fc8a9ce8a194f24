//! The textbook best-first search on a binary heap, shared by plain grids and terrain.
//!
//! The caller's priority function decides the algorithm: `g + weight * h` gives weighted A*, and `h` alone
//! gives greedy best-first search. A closed cell is never reopened.

use super::cost::{Heuristic, StepLengths};
use super::found::Found;
use super::heap_queue::HeapQueue;
use crate::algorithms::grid::{Cell, Direction, Grid, Map};

/// What differs between plain grids and terrain: the cost of a step, and how labels are stored.
pub trait SearchSpace {
    /// What [`relax`](Self::relax) needs to know about the cell that is being expanded.
    type Expanded: Copy;

    /// Closes `cell`, whose index in the map is `index`. Returns `None` if the cell was already closed.
    fn close_cell(&mut self, cell: Cell, index: usize) -> Option<Self::Expanded>;

    /// Tries a step of this `length` in `direction`, from `parent` to the cell at `index`. If that cell is not
    /// closed and the step lowers its g-value, records the step and returns the new g-value.
    fn relax(
        &mut self,
        parent: Self::Expanded,
        direction: Direction,
        length: u64,
        index: usize,
    ) -> Option<u64>;

    /// The turning points of the recorded path from `start` to `goal`.
    fn path(&self, map: &Map, start: Cell, goal: Cell) -> Vec<Cell>;
}

/// Expands cells in order of `priority(g, h, index)`, lowest first, until it reaches `goal`. `lengths_at` gives
/// the lengths of the steps that leave a cell.
///
/// `open` must be empty, and `start` must be the only cell with a label in `space`.
#[inline]
pub fn best_first(
    grid: &Grid,
    space: &mut impl SearchSpace,
    open: &mut HeapQueue,
    [start, goal]: [Cell; 2],
    heuristic: Heuristic,
    lengths_at: impl Fn(Cell) -> StepLengths,
    priority: impl Fn(u64, u64, usize) -> u64,
) -> Found {
    let map = grid.map();
    let heuristic = heuristic.for_grid(grid);
    let mut expansions = 0;
    open.push(0, 0, start);
    while let Some(cell) = open.pop() {
        let index = map.index(cell);
        let Some(expanded) = space.close_cell(cell, index) else { continue };
        if cell == goal {
            return Found { path: Some(space.path(map, start, goal)), expansions };
        }

        expansions += 1;
        let lengths = lengths_at(cell);
        for direction in Direction::in_mask(grid.legal_moves(index)) {
            let next = cell.step(direction);
            let next_index = map.index(next);
            if let Some(g) = space.relax(expanded, direction, lengths.of(direction), next_index) {
                let h = heuristic.estimate(next, goal);
                open.push(priority(g, h, next_index), h, next);
            }
        }
    }
    Found { path: None, expansions }
}
