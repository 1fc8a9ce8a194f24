//! A route through one random cell, the *via point*, so that each seed gives a different route.
//!
//! The via point is found by rejection sampling. A candidate is a random cell to one side of the shortest
//! path. The shortest paths to it and from it are the route's two *legs*. Each leg is smoothed alone, so the
//! route keeps its bend at the via point. The candidate is accepted if that route is within the stretch.

use rand::RngExt;

use super::{Found, Searcher, Subgoals, smooth};
use crate::algorithms::geometry::Point;
use crate::algorithms::grid::{Cell, cell_on_walk, grid_length};
use crate::algorithms::random::{self, Rng};

/// After this many candidates have been searched in vain, the route is the smoothed shortest path.
const MAX_SEARCHED: usize = 24;
/// The limit on all candidates, including those that are rejected without a search.
const MAX_DRAWN: usize = 1000;
/// Each candidate that is searched in vain multiplies the sampling distance by this factor. So a route
/// through narrow corridors still gets a via point.
const SHRINK_FACTOR: f64 = 0.93;
/// Smoothing saves about 5%. So legs that exceed the stretch by more than this factor are not even smoothed.
const SMOOTHING_ALLOWANCE: f64 = 1.05;

/// The settings of [`Searcher::via`].
#[derive(Clone, Copy)]
pub struct Via<'a> {
    /// The highest ratio of the route's cost to the lowest possible grid cost, such as 1.15.
    pub stretch: f64,
    /// The prepared data for [subgoal](Searcher::subgoals) queries. With `None`, the searches are
    /// [jump point searches](Searcher::jps).
    pub subgoals: Option<&'a Subgoals>,
    /// The same seed always gives the same route.
    pub seed: u64,
}

impl Searcher<'_> {
    /// Finds a smoothed route through one random cell. Its line cost is at most `via.stretch` times the grid
    /// cost of a shortest path.
    pub fn via(&mut self, start: Cell, goal: Cell, via: Via) -> Found {
        let grid = self.grid;
        let mut expansions = 0;
        let mut search = |from, to| {
            let found = match via.subgoals {
                Some(prepared) => self.subgoals(prepared, from, to),
                None => self.jps(from, to),
            };
            expansions += found.expansions;
            found.path
        };
        let Some(mut route) = search(start, goal) else { return Found { path: None, expansions } };

        let cost = |path: &[Cell]| grid.map().grid_cost(path);
        let lower_bound = |from: Cell, to: Cell| grid_length(&[from, to]) * grid.map().costs()[0];
        let max_cost = via.stretch * cost(&route);
        let max_grid_cost = max_cost * SMOOTHING_ALLOWANCE;
        // On open ground, the acceptable cells fill an ellipse. This is half of its width.
        let mut max_offset = grid_length(&route) * (via.stretch.powi(2) - 1.0).max(0.0).sqrt() / 2.0;
        let rng = &mut random::seeded(via.seed);
        let mut searched = 0;
        for _ in 0..MAX_DRAWN {
            if searched == MAX_SEARCHED {
                break;
            }
            let cell = random_cell_beside(&route, max_offset, rng);
            if !grid.connects(start, cell)
                || lower_bound(start, cell) + lower_bound(cell, goal) > max_grid_cost
            {
                continue;
            }
            searched += 1;
            max_offset *= SHRINK_FACTOR;

            let first =
                search(start, cell).filter(|first| cost(first) + lower_bound(cell, goal) <= max_grid_cost);
            let Some(mut first) = first else { continue };
            let second = search(cell, goal).filter(|second| cost(&first) + cost(second) <= max_grid_cost);
            let Some(mut second) = second else { continue };
            smooth(grid, &mut first);
            smooth(grid, &mut second);
            first.extend_from_slice(&second[1..]);
            first.dedup();
            if grid.map().line_cost(&first) <= max_cost {
                return Found { path: Some(first), expansions };
            }
        }
        smooth(grid, &mut route);
        Found { path: Some(route), expansions }
    }
}

/// A random cell of `path`, moved by up to `max_offset` at a right angle to the line between the path's ends.
/// The result may be blocked or outside the map.
fn random_cell_beside(path: &[Cell], max_offset: f64, rng: &mut Rng) -> Cell {
    let ahead = Point::from(path[path.len() - 1]) - Point::from(path[0]);
    let side = if random::chance(rng, 0.5) { 1.0 } else { -1.0 };
    // A cell near the path would give the same route to the eye, so the largest of 3 draws is used.
    let share = (0..3).map(|_| rng.random::<f64>()).fold(0.0, f64::max);
    let offset = Point::new(-ahead.y, ahead.x) * (side * share * max_offset / ahead.length().max(1.0));
    cell_along(path, rng.random::<f64>() * grid_length(path)).offset(offset.x as i32, offset.y as i32)
}

/// The cell that a walk along `path` reaches after `distance`.
fn cell_along(path: &[Cell], mut distance: f64) -> Cell {
    for &[from, to] in path.array_windows() {
        let length = grid_length(&[from, to]);
        if distance < length {
            let (straight, diagonal) = from.steps_to(to);
            return cell_on_walk(from, to, (f64::from(straight + diagonal) * distance / length) as u32);
        }
        distance -= length;
    }
    path[path.len() - 1]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::algorithms::grid::samples::{random_cell, random_grids, random_terrain};
    use crate::algorithms::grid::{Corners, Grid, Map};

    #[test]
    fn the_route_is_legal_and_within_the_stretch() {
        let mut longer = 0;
        for (grid, mut rng) in random_grids(60).chain(random_terrain(60)) {
            let searcher = &mut Searcher::new(&grid);
            let is_small = grid.is_plain() && grid.map().area() < 400;
            let subgoals = is_small.then(|| Subgoals::new(&grid).unwrap());
            for (seed, stretch) in (0..).zip([1.0, 1.05, 1.15, 1.15, 2.0, 10.0]) {
                let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
                let route =
                    searcher.via(start, goal, Via { stretch, subgoals: subgoals.as_ref(), seed }).path;
                assert_eq!(route.is_some(), grid.connects(start, goal));
                let (Some(route), Some(cheapest)) = (route, searcher.dijkstra(start, goal).path) else {
                    continue;
                };
                assert!(grid.is_walkable(&route) && (route[0], route[route.len() - 1]) == (start, goal));
                let (cost, lowest) = (grid.map().line_cost(&route), grid.map().grid_cost(&cheapest));
                assert!(cost <= stretch * lowest + 1e-6, "{cost} > {stretch} x {lowest}");
                longer += usize::from(cost > lowest + 1e-6);
            }
        }
        assert!(longer > 100, "{longer}");
    }

    #[test]
    fn the_seed_alone_decides_the_route() {
        let grid = Grid::new(Map::from_fn(200, 200, |_| true).unwrap(), Corners::Solid);
        let searcher = &mut Searcher::new(&grid);
        let route = |seed: u64| {
            let via = Via { stretch: 1.15, subgoals: None, seed: seed % 10 };
            searcher.via(Cell::new(2, 80), Cell::new(197, 110), via).path
        };
        assert_eq!((0..20).map(route).collect::<HashSet<_>>().len(), 10);
    }
}
