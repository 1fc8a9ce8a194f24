//! Weighted A* and greedy best-first search, which accept a longer path in return for fewer expansions.

use super::best_first::{SearchSpace, best_first};
use super::cost::{Heuristic, StepLengths};
use super::labels::{Label, Labels};
use super::{Found, Searcher};
use crate::algorithms::grid::{Cell, Direction, Map};

impl Searcher<'_> {
    /// A* with its heuristic multiplied by `weight`. The path is at most `weight` times as long as the
    /// shortest.
    pub fn weighted_astar(&mut self, start: Cell, goal: Cell, heuristic: Heuristic, weight: f64) -> Found {
        if weight == 1.0 {
            return self.astar(start, goal, heuristic);
        }
        self.heap_astar(start, goal, heuristic, weight, |_| StepLengths::TRUE)
    }

    /// Weighted A* on a binary heap. `lengths_at` gives the lengths of the steps that leave a cell.
    pub(super) fn heap_astar(
        &mut self,
        start: Cell,
        goal: Cell,
        heuristic: Heuristic,
        weight: f64,
        lengths_at: impl Fn(Cell) -> StepLengths,
    ) -> Found {
        match &mut self.terrain {
            Some(terrain) => terrain.heap_astar(start, goal, heuristic, weight, lengths_at),
            None => {
                self.best_first(start, goal, heuristic, lengths_at, |g, h| g + (h as f64 * weight) as u64)
            }
        }
    }

    /// Greedy best-first search, which always expands the open cell with the lowest h-value.
    pub fn greedy(&mut self, start: Cell, goal: Cell, heuristic: Heuristic) -> Found {
        match &mut self.terrain {
            Some(terrain) => terrain.greedy(start, goal, heuristic),
            None => self.best_first(start, goal, heuristic, |_| StepLengths::TRUE, |_, h| h),
        }
    }

    /// Runs [`best_first`] on a plain grid, in order of `priority(g, h)`.
    pub(super) fn best_first(
        &mut self,
        start: Cell,
        goal: Cell,
        heuristic: Heuristic,
        lengths_at: impl Fn(Cell) -> StepLengths,
        priority: impl Fn(u64, u64) -> u64,
    ) -> Found {
        if !self.begin(start, goal) {
            return Found::default();
        }

        let Self { grid, labels, heap, .. } = self;
        labels.set(grid.map().index(start), labels.start_label());
        best_first(grid, labels, heap, [start, goal], heuristic, lengths_at, |g, h, _| priority(g, h))
    }
}

impl SearchSpace for Labels {
    type Expanded = Label;

    #[inline]
    fn close_cell(&mut self, _: Cell, index: usize) -> Option<Label> {
        self.close(index)
    }

    #[inline]
    fn relax(&mut self, parent: Label, direction: Direction, length: u64, index: usize) -> Option<u64> {
        let candidate = parent.extended(length, direction);
        if !candidate.is_better_than(self.get(index)) || self.is_closed(index) {
            return None;
        }
        self.set(index, candidate);
        Some(candidate.g())
    }

    fn path(&self, map: &Map, start: Cell, goal: Cell) -> Vec<Cell> {
        self.trace_path(map, start, goal)
    }
}
