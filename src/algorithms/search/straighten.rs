//! Smoothing for a grid that puts a price on turns.
//!
//! Whether a shortcut pays then depends on the segments before and after it. So a dynamic program chooses all the
//! shortcuts at once. Its states are segments, and not cells, because the price of a turn needs a heading.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::algorithms::geometry::Point;
use crate::algorithms::grid::{Cell, Grid, cell_on_walk};

/// The number of preceding candidates from which a shortcut may start. More find no cheaper paths on game maps.
const LOOK_BACK: usize = 16;

/// The distances from each end of a segment, in steps, at which a corner may be cut. With 7 of them, the ends of a
/// segment are always within [`LOOK_BACK`] of each other.
const CUT_DISTANCES: [u32; 7] = [1, 2, 4, 8, 16, 32, 64];

/// Lowers the [cost](Grid::path_cost) of a clear path by cutting its corners, until no cut helps.
pub fn straighten(grid: &Grid, path: &mut Vec<Cell>) {
    loop {
        let skipped_waypoints = take_shortcuts(grid, &path.clone(), path);
        let cut_corners = take_shortcuts(grid, &candidates(grid, path), path);
        if !skipped_waypoints && !cut_corners {
            break;
        }
    }
}

/// The waypoints of `path` and, between them, the cells at which a corner might be cut.
fn candidates(grid: &Grid, path: &[Cell]) -> Vec<Cell> {
    let mut cells = Vec::from_iter(path.first().copied());
    for (index, &[from, to]) in path.array_windows().enumerate() {
        if !grid.is_four_way() {
            let (straight, diagonal) = from.steps_to(to);
            let steps = straight + diagonal;
            let distances = CUT_DISTANCES.into_iter().filter(|distance| 2 * distance <= steps);
            let along = distances.clone().chain(distances.rev().map(|distance| steps - distance));
            cells.extend(along.map(|steps| cell_on_walk(from, to, steps)));
        } else if let Some(&after) = path.get(index + 2) {
            // Without slanted lines, a corner can only be replaced by the opposite corner of its rectangle.
            let (dx, dy) = to.delta_to(after);
            cells.push(from.offset(dx, dy));
        }
        cells.push(to);
    }
    cells.dedup();
    cells
}

/// The last segment of a path from the first candidate.
#[derive(Clone, Copy)]
struct Arrival {
    cell: Cell,
    /// The direction of the segment, in radians. `None` at the start, which has no segment.
    heading: Option<f64>,
    /// The cost of the whole path.
    cost: f64,
    /// The index of the arrival before this one.
    previous: usize,
}

impl Arrival {
    /// The cost of the path, and of then turning to `heading`.
    fn cost_facing(&self, heading: f64, grid: &Grid) -> f64 {
        let difference = self.heading.map_or(0.0, |own| (own - heading).abs());
        self.cost + grid.cost_of_turn(difference.min(TAU - difference))
    }
}

/// Finds the cheapest clear path from the first of `candidates` to the last, through any of the others in their
/// order. If it is cheaper than `path`, it replaces `path`, and the result is true.
pub(crate) fn take_shortcuts(grid: &Grid, candidates: &[Cell], path: &mut Vec<Cell>) -> bool {
    let Some(&start) = candidates.first() else { return false };
    let min_cost_per_length = grid.map().costs()[0];
    let mut arrivals = vec![Arrival { cell: start, heading: None, cost: 0.0, previous: 0 }];
    // The arrivals at candidate i are those from index `firsts[i]` up to `firsts[i + 1]`.
    let mut firsts = vec![0];

    for (index, &to) in candidates.iter().enumerate().skip(1) {
        firsts.push(arrivals.len());
        for earlier in index.saturating_sub(LOOK_BACK)..index {
            let from = candidates[earlier];
            if from == to || !grid.is_clear(from, to) {
                continue;
            }
            let heading = (Point::from(to) - from.into()).angle();
            let cheapest = |indices: Range<usize>| {
                let costs = indices.map(|index| (arrivals[index].cost_facing(heading, grid), index));
                costs.fold((f64::INFINITY, 0), |best, next| if next.0 < best.0 { next } else { best })
            };
            let (cost_before, previous) = cheapest(firsts[earlier]..firsts[earlier + 1]);
            // A new arrival is useless if it is as cheap to arrive in a known way, and then turn to its heading.
            let cost_to_beat = cheapest(firsts[index]..arrivals.len()).0 - 1e-9;
            if cost_before + from.distance(to) * min_cost_per_length < cost_to_beat {
                let cost = cost_before + grid.segment_cost(from, to);
                if cost < cost_to_beat {
                    arrivals.push(Arrival { cell: to, heading: Some(heading), cost, previous });
                }
            }
        }
    }

    let at_goal = firsts[candidates.len() - 1]..arrivals.len();
    let best = at_goal.min_by(|&a, &b| arrivals[a].cost.total_cmp(&arrivals[b].cost));
    let Some(best) = best.filter(|&best| arrivals[best].cost < grid.path_cost(path) - 1e-6) else {
        return false;
    };
    let backwards = std::iter::successors(Some(best), |&index| (index > 0).then(|| arrivals[index].previous));
    *path = backwards.map(|index| arrivals[index].cell).collect();
    path.reverse();
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::samples::{
        drawn, random_cell, random_four_way, random_grids, random_terrain,
    };
    use crate::algorithms::grid::{Corners, Map};
    use crate::algorithms::search::{Searcher, smooth};

    /// Random grids with a turning weight, each with a path from A*.
    fn random_paths(count: u64) -> impl Iterator<Item = (Grid, Vec<Cell>)> {
        let grids = random_terrain(count).chain(random_grids(count)).chain(random_four_way(count));
        grids.zip([0.01, 0.1, 0.1, 2.0].into_iter().cycle()).filter_map(|((grid, mut rng), weight)| {
            let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
            let path = Searcher::new(&grid).astar(start, goal, Default::default()).path?;
            Some((grid.with_turning_weight(weight), path))
        })
    }

    #[test]
    fn the_shortcuts_are_the_best_of_all_subsets_of_the_waypoints() {
        let mut improved = 0;
        for (grid, mut path) in random_paths(80).filter(|(_, path)| (3..=10).contains(&path.len())) {
            let last = path.len() - 1;
            let subset = |mask: usize| -> Vec<_> {
                (0..=last)
                    .filter(|&i| i == 0 || i == last || mask >> (i - 1) & 1 == 1)
                    .map(|i| path[i])
                    .collect()
            };
            let clear = (0..1 << (last - 1)).map(subset).filter(|subset| grid.is_walkable(subset));
            let optimum = clear.map(|subset| grid.path_cost(&subset)).fold(f64::INFINITY, f64::min);

            improved += usize::from(take_shortcuts(&grid, &path.clone(), &mut path));
            assert!((grid.path_cost(&path) - optimum).abs() < 1e-5, "{path:?} on\n{}", grid.map());
        }
        assert!(improved > 20, "{improved}");
    }

    #[test]
    fn smoothing_keeps_a_path_clear_and_changes_it_only_to_lower_its_cost() {
        for (grid, rough) in random_paths(60) {
            let mut path = rough.clone();
            smooth(&grid, &mut path);
            assert!(grid.is_walkable(&path) && (path[0], path.last()) == (rough[0], rough.last()));
            assert!(path == rough || grid.path_cost(&path) < grid.path_cost(&rough));
        }
    }

    #[test]
    fn a_puddle_is_crossed_only_if_going_round_it_turns_too_much() {
        let puddle = |cell| if cell == Cell::new(4, 0) { 3.0 } else { 1.0 };
        let map = Map::from_fn(9, 2, |_| true).unwrap().with_costs(puddle).unwrap();
        let waypoints = [0.01, 0.1].map(|weight| {
            let mut path = vec![Cell::new(0, 0), Cell::new(4, 1), Cell::new(8, 0)];
            smooth(&Grid::new(map.clone(), Corners::Solid).with_turning_weight(weight), &mut path);
            path.len()
        });
        assert_eq!(waypoints, [3, 2]);
    }

    #[test]
    fn a_four_way_staircase_becomes_one_turn() {
        let grid = Grid::four_way(drawn(&["...."; 4]).map().clone()).with_turning_weight(0.1);
        let mut path = (0..7).map(|step: u16| Cell::new(step.div_ceil(2), step / 2)).collect();
        smooth(&grid, &mut path);
        assert_eq!((path.len(), grid.path_cost(&path)), (3, 6.0 + 9.0));
    }
}
