//! The graft mutation, which tries other routes on a map with costs.
//!
//! A* overestimates the cost of an any-angle line by up to 8%, so it may follow a road where a straight line
//! across other ground is cheaper. But its search tree holds paths to many cells besides the goal. A *graft*
//! follows the tree to one such cell, the *fork*, and goes from there in a straight line to a waypoint of the
//! path.

use rand::RngExt;

use super::problem::ClearPathProblem;
use crate::algorithms::grid::Cell;
use crate::algorithms::random::{self, Rng};
use crate::algorithms::search::pull_taut;

/// The number of times that a mutation may try a graft, each with probability `detour_rate`.
const GRAFT_ATTEMPTS: usize = 20;
/// The same number if turns have a price. A graft is then slower, and more attempts gain very little.
const GRAFT_ATTEMPTS_WITH_TURNS: usize = 10;
/// The number of random cells that one graft considers as its fork.
const FORK_SAMPLES: usize = 32;

/// The expected ratio of an A* path's cost after smoothing to its cost before.
const SMOOTHED_COST_RATIO: f64 = 0.98;

impl ClearPathProblem<'_, '_> {
    pub(super) fn try_grafts(&mut self, path: &mut Vec<Cell>, rng: &mut Rng) {
        let attempts = if self.grid.prices_turns() { GRAFT_ATTEMPTS_WITH_TURNS } else { GRAFT_ATTEMPTS };
        for _ in 0..attempts {
            if random::chance(rng, self.detour_rate) {
                self.graft(path, rng);
            }
        }
    }

    /// Builds another route from the start to a random waypoint, and merges it into `path`.
    fn graft(&mut self, path: &mut Vec<Cell>, rng: &mut Rng) {
        let target_index = 1 + random::index(rng, path.len() - 1);
        let Some(fork) = self.best_fork(path[0], path[target_index], rng) else { return };
        let mut branch = self.searcher.path_to(fork);
        branch.push(path[target_index]);
        pull_taut(self.grid, &mut branch);
        self.local_search(&mut branch, rng);

        let mut merged = vec![path[0]];
        // If turns have a price, the turn at the target counts too, so the merge includes the rest of the path.
        let end = if self.grid.prices_turns() { path.len() - 1 } else { target_index };
        branch.extend_from_slice(&path[target_index + 1..=end]);
        self.merger.merge(self.grid, [&path[..=end], &branch], &mut merged);
        merged.extend_from_slice(&path[end + 1..]);
        *path = merged;
    }

    /// Samples cells around `target`, and returns the fork with the lowest estimated cost from the start to
    /// `target`. `None` if no sampled cell is in the search tree and has line of sight to `target`.
    fn best_fork(&self, start: Cell, target: Cell, rng: &mut Rng) -> Option<Cell> {
        let radius = 2 + (start.distance(target) * rng.random::<f64>()) as i32;
        let mut random_cell =
            || target.offset(rng.random_range(-radius..=radius), rng.random_range(-radius..=radius));
        let with_cost = |fork: Cell| {
            let g = self.searcher.cost_to(fork).filter(|_| self.grid.is_clear(fork, target))?;
            Some((g * SMOOTHED_COST_RATIO + self.grid.segment_cost(fork, target), fork))
        };
        let forks = (0..FORK_SAMPLES).map(|_| random_cell()).filter_map(with_cost);
        forks.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fork)| fork)
    }
}
