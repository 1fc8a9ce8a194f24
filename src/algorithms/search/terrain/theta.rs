//! Theta* on a map with costs (Daniel, Nash, Koenig and Felner 2010).
//!
//! With costs, a clear line from the parent can be more expensive than the path through the expanded cell. So
//! the search computes the cost of each such line along its whole length.

use super::TerrainSearcher;
use super::costs::scaled_euclidean;
use super::labels::WideLabels;
use crate::algorithms::grid::{Cell, Direction};
use crate::algorithms::search::{Found, cost};

impl TerrainSearcher<'_> {
    /// Finds an any-angle path. With `lazy`, a line is tried when a cell is expanded, and not each time it is
    /// reached.
    pub fn theta(&mut self, start: Cell, goal: Cell, lazy: bool) -> Found {
        let mut found = Found::default();
        if !self.begin(start, goal) {
            return found;
        }

        let Self { grid, costs, labels, heap, .. } = self;
        let map = grid.map();
        // The small discount lets a line win a tie with its two parts despite rounding, which saves a
        // waypoint.
        let line_cost = |from: Cell, to: Cell| costs.scaled(grid.segment_cost(from, to) * (1.0 - 1e-9));
        let step_cost =
            |from: Cell, to: Cell| costs.scaled(from.distance(to) * (map.cost(from) + map.cost(to)) / 2.0);
        let lower_bound = |from: Cell, to: Cell| scaled_euclidean(from, to, costs.min_per_length());
        let line_may_improve = |labels: &WideLabels, from: Cell, to: Cell| {
            let g = labels.g(map.index(from));
            labels.would_improve(map.index(to), g + lower_bound(from, to)) && grid.is_clear(from, to)
        };
        let relax_line = |labels: &mut WideLabels, from: Cell, to: Cell| {
            line_may_improve(labels, from, to)
                && labels.relax(map.index(to), labels.g(map.index(from)) + line_cost(from, to), from)
        };

        heap.push(0, 0, start);
        while let Some(cell) = heap.pop() {
            let index = map.index(cell);
            if lazy {
                let parent = labels.parent(index);
                relax_line(labels, labels.parent(map.index(parent)), cell);
            }
            let Some(g) = labels.close(index) else { continue };
            if cell == goal {
                found.path = Some(labels.path_to(map, goal));
                break;
            }

            found.expansions += 1;
            let parent = labels.parent(index);
            for next in Direction::in_mask(grid.legal_moves(index)).map(|direction| cell.step(direction)) {
                let step_improved = labels.relax(map.index(next), g + step_cost(cell, next), cell);
                let line_improved = !lazy && relax_line(labels, parent, next);
                if step_improved || line_improved {
                    let g = labels.g(map.index(next));
                    heap.push(g + lower_bound(next, goal), cost::octile(next, goal), next);
                }
            }
        }
        found
    }
}
