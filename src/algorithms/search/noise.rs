//! A* on a random cost field, so that each seed prefers a different route.
//!
//! The field is *value noise*: random values at the points of a square lattice, with bilinear interpolation
//! between them. Independent noise in each cell would average out along any route, and change almost nothing.

use super::cost::StepLengths;
use super::{Found, Heuristic, Searcher};
use crate::algorithms::grid::Cell;
use crate::algorithms::params::Real;

/// The lattice has this many intervals between the start and the goal, so that short and long routes vary
/// alike.
const INTERVALS_PER_ROUTE: f64 = 12.0;
/// The least distance between lattice points, in cells.
const MIN_SPACING: f64 = 3.0;

/// A random cost field for [`Searcher::noisy_astar`].
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    amplitude: f64,
    seed: u64,
}

impl Noise {
    /// A field that multiplies each cell's cost by a factor from 1 to 1 + `amplitude`. The same seed always
    /// gives the same field for the same start and goal.
    pub fn new(amplitude: Real<0, 4>, seed: u64) -> Self {
        Self { amplitude: amplitude.get(), seed }
    }

    /// The factor at `cell`, on a lattice whose points are `spacing` apart.
    #[inline]
    fn factor(self, cell: Cell, spacing: f64) -> f64 {
        let split = |coordinate: u16| {
            let position = f64::from(coordinate) / spacing;
            (position as u32, position - f64::from(position as u32))
        };
        let ((column, across), (row, down)) = (split(cell.x), split(cell.y));
        let lerp = |from: f64, to: f64, fraction: f64| from + (to - from) * fraction;
        let along = |row| lerp(self.value(column, row), self.value(column + 1, row), across);
        1.0 + self.amplitude * lerp(along(row), along(row + 1), down)
    }

    /// The random value at a lattice point, from 0 to 1. It is a hash, so the lattice needs no memory.
    #[inline]
    fn value(self, column: u32, row: u32) -> f64 {
        let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = mix(mix(mix(mix(self.seed)) ^ (u64::from(row) << 16 | u64::from(column))));
        f64::from((hash >> 32) as u32) / f64::from(u32::MAX)
    }
}

impl Searcher<'_> {
    /// [Weighted A*](Self::weighted_astar) on the map's costs multiplied by `noise`. With a weight of 1, the
    /// path's true cost is at most 1 + the noise's amplitude times the lowest.
    pub fn noisy_astar(
        &mut self,
        start: Cell,
        goal: Cell,
        heuristic: Heuristic,
        weight: f64,
        noise: Noise,
    ) -> Found {
        if noise.amplitude == 0.0 {
            return self.weighted_astar(start, goal, heuristic, weight);
        }
        let spacing = (start.distance(goal) / INTERVALS_PER_ROUTE).max(MIN_SPACING);
        self.heap_astar(start, goal, heuristic, weight, |cell| {
            StepLengths::scaled(noise.factor(cell, spacing))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::algorithms::grid::samples::{random_cell, random_grids, random_terrain};
    use crate::algorithms::grid::{Corners, Grid, Map};

    #[test]
    fn the_path_is_legal_and_its_cost_is_bounded_by_the_amplitude() {
        for (grid, mut rng) in random_grids(60).chain(random_terrain(60)) {
            let searcher = &mut Searcher::new(&grid);
            for (seed, amplitude) in (0..).zip([0.0, 0.05, 0.5, 4.0]) {
                let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
                let noise = Noise::new(Real::of(amplitude), seed);
                let path = searcher.noisy_astar(start, goal, Heuristic::Octile, 1.0, noise).path;
                assert_eq!(path.is_some(), grid.connects(start, goal));
                let (Some(path), Some(cheapest)) = (path, searcher.dijkstra(start, goal).path) else {
                    continue;
                };
                assert!(grid.is_walkable(&path) && (path[0], path[path.len() - 1]) == (start, goal));
                assert!(
                    grid.map().grid_cost(&path) <= (1.0 + amplitude) * grid.map().grid_cost(&cheapest) + 1e-6
                );
            }
        }
    }

    #[test]
    fn the_seed_alone_decides_the_route() {
        let grid = Grid::new(Map::from_fn(60, 60, |_| true).unwrap(), Corners::Solid);
        let searcher = &mut Searcher::new(&grid);
        let route = |seed: u64| {
            let noise = Noise::new(Real::of(1.0), seed % 10);
            searcher.noisy_astar(Cell::new(2, 20), Cell::new(57, 35), Heuristic::Octile, 1.0, noise).path
        };
        assert_eq!((0..20).map(route).collect::<HashSet<_>>().len(), 10);
    }
}
