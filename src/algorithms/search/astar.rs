//! A* and Dijkstra's algorithm on a plain grid. Both find a shortest path.
//!
//! They differ from the textbook versions in two ways, for speed. The open list is a [`BucketQueue`], and
//! only the [canonical](super::canonical) successors of a cell are generated.

use super::bucket_queue::BucketQueue;
use super::canonical::Successors;
use super::cost::{self, Heuristic, StepLengths};
use super::labels::Label;
use super::{Found, Searcher};
use crate::algorithms::grid::{Cell, Direction};

impl Searcher<'_> {
    /// Finds a shortest path with A*. Ties go to the cell that was reached last, so the search heads for the
    /// goal.
    pub fn astar(&mut self, start: Cell, goal: Cell, heuristic: Heuristic) -> Found {
        if let Some(terrain) = &mut self.terrain {
            return terrain.astar(start, goal, heuristic);
        }
        match heuristic {
            Heuristic::Octile => self.bucket_astar(start, goal, |cell| cost::octile(cell, goal)),
            Heuristic::Euclidean => self.bucket_astar(start, goal, |cell| cost::euclidean(cell, goal)),
            Heuristic::Manhattan => {
                self.best_first(start, goal, heuristic, |_| StepLengths::TRUE, |g, h| g + h)
            }
        }
    }

    /// Finds a shortest path with Dijkstra's algorithm, which uses no heuristic.
    pub fn dijkstra(&mut self, start: Cell, goal: Cell) -> Found {
        match &mut self.terrain {
            Some(terrain) => terrain.dijkstra(start, goal),
            None => self.bucket_astar(start, goal, |_| 0),
        }
    }

    /// A* with a consistent `heuristic`.
    ///
    /// The cells within one bucket are not sorted by f-value. The path is still optimal, because a closed
    /// cell is reopened when a cheaper path to it is found, and the search finishes the bucket that holds the
    /// goal.
    fn bucket_astar(&mut self, start: Cell, goal: Cell, heuristic: impl Fn(Cell) -> u64) -> Found {
        if !self.begin(start, goal) {
            return Found::default();
        }

        let map = self.grid.map();
        let moves = self.grid.moves();
        let successors = Successors::for_rule(self.grid.corners());
        let width = map.width() as isize;
        let start_f = heuristic(start);
        let bucket_of =
            |label: Label, cell: Cell| BucketQueue::bucket_for(label.g() + heuristic(cell) - start_f);
        self.labels.set(map.index(start), self.labels.start_label());
        let labels = self.labels.as_mut_slice();
        let open = &mut self.buckets;
        open.clear();
        open.push(0, start);

        let mut expansions = 0;
        let mut goal_g = None;
        let mut next_bucket = Some(0);
        while let Some(bucket) = next_bucket {
            while let Some(mut cell) = open.pop(bucket) {
                let mut index = map.index(cell);
                let mut label = labels[index];
                if !label.is_open() || goal_g.is_some_and(|goal_g| label.g() + heuristic(cell) >= goal_g) {
                    continue;
                }
                // The successor straight ahead would often be pushed and then popped at once. The loop below
                // expands it directly instead, for as long as its f-value stays in the current bucket.
                let ahead = label.arrival();
                let ahead_stride = ahead.stride(width);
                let ahead_cost = cost::step(ahead);
                let is_start = cell == start;
                loop {
                    labels[index] = label.closed();
                    if cell == goal {
                        goal_g = Some(label.g());
                        break;
                    }
                    expansions += 1;
                    let directions =
                        if is_start { moves[index] } else { successors.steps(ahead, moves[index]) };
                    let to_push = if is_start { directions } else { directions & !ahead.bit() };
                    // Diagonal steps are pushed last and so are popped first, as on a canonical path.
                    for direction in Direction::in_mask(to_push) {
                        let known = &mut labels[index.wrapping_add_signed(direction.stride(width))];
                        let candidate = label.extended(cost::step(direction), direction);
                        if candidate.is_better_than(*known) {
                            *known = candidate;
                            open.push(bucket_of(candidate, cell.step(direction)), cell.step(direction));
                        }
                    }
                    if to_push == directions {
                        break;
                    }
                    cell = cell.step(ahead);
                    index = index.wrapping_add_signed(ahead_stride);
                    label = label.extended(ahead_cost, ahead);
                    if !label.is_better_than(labels[index]) {
                        break;
                    }
                    if bucket_of(label, cell) != bucket || goal_g.is_some() {
                        labels[index] = label;
                        open.push(bucket_of(label, cell), cell);
                        break;
                    }
                }
            }
            next_bucket = if goal_g.is_some() { None } else { open.next_after(bucket) };
        }
        Found { path: goal_g.map(|_| self.labels.trace_path(map, start, goal)), expansions }
    }
}
