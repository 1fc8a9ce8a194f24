//! A* and Dijkstra's algorithm on terrain. Both find a cheapest path.

use super::costs::scaled_euclidean;
use super::{TerrainSearcher, turning_points};
use crate::algorithms::grid::{Cell, Direction};
use crate::algorithms::search::{Found, Heuristic, cost};

impl TerrainSearcher<'_> {
    pub fn astar(&mut self, start: Cell, goal: Cell, heuristic: Heuristic) -> Found {
        let min_cost = self.costs.min_per_length();
        match heuristic.for_grid(self.grid) {
            Heuristic::Octile => self.bucket_astar(start, goal, |cell| cost::octile(cell, goal) * min_cost),
            Heuristic::Euclidean => {
                self.bucket_astar(start, goal, |cell| scaled_euclidean(cell, goal, min_cost))
            }
            Heuristic::Manhattan if self.grid.is_four_way() => {
                self.bucket_astar(start, goal, |cell| cost::manhattan(cell, goal) * min_cost)
            }
            Heuristic::Manhattan => self.heap_astar(start, goal, heuristic, 1.0, |_| cost::StepLengths::TRUE),
        }
    }

    pub fn dijkstra(&mut self, start: Cell, goal: Cell) -> Found {
        self.bucket_astar(start, goal, |_| 0)
    }

    /// A* with a consistent `heuristic`.
    ///
    /// As on a plain grid, the cells within one bucket are not sorted. So a closed cell is reopened when a
    /// cheaper path to it is found, and the search finishes the bucket that holds the goal.
    fn bucket_astar(&mut self, start: Cell, goal: Cell, heuristic: impl Fn(Cell) -> u64) -> Found {
        if !self.begin(start, goal) {
            return Found::default();
        }

        let Self { grid, costs, successors, labels, buckets, .. } = self;
        let map = grid.map();
        let strides: [_; 8] = std::array::from_fn(|index| {
            let direction = Direction::from_index(index as u64);
            (direction.stride(map.width() as isize), cost::step(direction))
        });
        buckets.reset(heuristic(start));
        buckets.push_next(start);

        let mut expansions = 0;
        let mut goal_g = u64::MAX;
        while let Some(cell) = buckets.pop(goal_g) {
            let index = map.index(cell);
            let Some(g) = labels.close(index) else { continue };
            let f = g + heuristic(cell);
            if cell == goal || f >= goal_g {
                goal_g = goal_g.min(f);
                continue;
            }

            expansions += 1;
            let parent = labels.parent(index);
            let directions = if cell == start {
                grid.legal_moves(index)
            } else {
                successors.after(parent.direction_to(cell), index)
            };
            let half_cost = costs.half_cost(index);
            // The last cell to be pushed is popped first. A canonical path prefers diagonal steps, and then
            // horizontal ones, so those are pushed last.
            for direction in Direction::in_mask_vertical_first(directions) {
                let (stride, length) = strides[direction.index()];
                let index = index.wrapping_add_signed(stride);
                let next_g = g + (half_cost + costs.half_cost(index)) * length;
                if labels.relax_or_reopen(index, next_g, cell) {
                    let next = cell.step(direction);
                    let next_f = next_g + heuristic(next);
                    if next_f == f {
                        buckets.push_next(next);
                    } else {
                        buckets.push(next_f, next);
                    }
                }
            }
        }
        Found { path: (goal_g < u64::MAX).then(|| turning_points(labels.path_to(map, goal))), expansions }
    }
}
