//! Weighted A* and greedy best-first search on terrain.

use super::costs::IntegerCosts;
use super::labels::WideLabels;
use super::{TerrainSearcher, turning_points};
use crate::algorithms::grid::{Cell, Direction, Map};
use crate::algorithms::search::best_first::{SearchSpace, best_first};
use crate::algorithms::search::cost::StepLengths;
use crate::algorithms::search::{Found, Heuristic};

impl TerrainSearcher<'_> {
    /// Weighted A*. `lengths_at` gives the lengths of the steps that leave a cell.
    pub fn heap_astar(
        &mut self,
        start: Cell,
        goal: Cell,
        heuristic: Heuristic,
        weight: f64,
        lengths_at: impl Fn(Cell) -> StepLengths,
    ) -> Found {
        let scale = self.costs.min_per_length() as f64 * weight;
        self.best_first(start, goal, heuristic, lengths_at, |g, h, _| {
            g.saturating_add((h as f64 * scale) as u64)
        })
    }

    /// Greedy best-first search. A cell's priority assumes that the rest of the path has that cell's cost.
    pub fn greedy(&mut self, start: Cell, goal: Cell, heuristic: Heuristic) -> Found {
        self.best_first(start, goal, heuristic, |_| StepLengths::TRUE, |_, h, half_cost| h * half_cost)
    }

    /// Runs [`best_first`] in order of `priority(g, h, half_cost)`. Here `h` is a length, without costs, and
    /// `half_cost` is the cell's [half cost](IntegerCosts::half_cost).
    fn best_first(
        &mut self,
        start: Cell,
        goal: Cell,
        heuristic: Heuristic,
        lengths_at: impl Fn(Cell) -> StepLengths,
        priority: impl Fn(u64, u64, u64) -> u64,
    ) -> Found {
        if !self.begin(start, goal) {
            return Found::default();
        }

        let Self { grid, costs, labels, heap, .. } = self;
        let space = &mut TerrainSpace { costs, labels };
        best_first(grid, space, heap, [start, goal], heuristic, lengths_at, |g, h, index| {
            priority(g, h, costs.half_cost(index))
        })
    }
}

/// The parts of a [`TerrainSearcher`] that [`best_first`] works on.
struct TerrainSpace<'a> {
    costs: &'a IntegerCosts<'a>,
    labels: &'a mut WideLabels,
}

#[derive(Clone, Copy)]
struct ExpandedCell {
    cell: Cell,
    g: u64,
    half_cost: u64,
}

impl SearchSpace for TerrainSpace<'_> {
    type Expanded = ExpandedCell;

    #[inline]
    fn close_cell(&mut self, cell: Cell, index: usize) -> Option<ExpandedCell> {
        let g = self.labels.close(index)?;
        Some(ExpandedCell { cell, g, half_cost: self.costs.half_cost(index) })
    }

    #[inline]
    fn relax(&mut self, parent: ExpandedCell, _: Direction, length: u64, index: usize) -> Option<u64> {
        let g = parent.g.saturating_add((parent.half_cost + self.costs.half_cost(index)) * length);
        self.labels.relax(index, g, parent.cell).then_some(g)
    }

    fn path(&self, map: &Map, _: Cell, goal: Cell) -> Vec<Cell> {
        turning_points(self.labels.path_to(map, goal))
    }
}
