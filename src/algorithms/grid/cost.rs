//! The cost of a path. A step costs its length times the mean of its two cells' costs, and a grid may also
//! put a price on turns.

use std::f64::consts::SQRT_2;

use super::walk::walk;
use super::{Cell, Grid, Map, grid_length, line_length};
use crate::algorithms::geometry::turn_angle;

impl Map {
    /// The total cost of a path's steps. On a map without costs, this is the path's [`grid_length`].
    pub fn grid_cost(&self, path: &[Cell]) -> f64 {
        if !self.has_costs() {
            return grid_length(path);
        }

        let steps =
            path.windows(2).flat_map(|ends| walk(ends[0], ends[1]).zip(walk(ends[0], ends[1]).skip(1)));
        steps.fold(0.0, |sum, (from, to)| sum + from.distance(to) * (self.cost(from) + self.cost(to)) / 2.0)
    }

    /// The total length of a path's straight segments, each multiplied by the mean cost of the steps along
    /// it. On a map without costs, this is the path's [`line_length`].
    pub fn line_cost(&self, path: &[Cell]) -> f64 {
        if !self.has_costs() {
            return line_length(path);
        }

        let segments = path.windows(2).filter(|ends| ends[0] != ends[1]);
        segments.fold(0.0, |sum, ends| sum + line_length(ends) * self.grid_cost(ends) / grid_length(ends))
    }
}

impl Grid {
    #[inline]
    pub(crate) fn prices_turns(&self) -> bool {
        self.turning_weight > 0.0
    }

    /// What planners minimise, and what exp reports as `fitness`: the path's [`line_cost`](Map::line_cost), plus
    /// the [turning weight](Self::turning_weight) times the total angle of its turns in degrees.
    ///
    /// # Panics
    /// May panic if a waypoint is outside the map.
    #[inline]
    pub fn path_cost(&self, path: &[Cell]) -> f64 {
        path.windows(2).fold(self.turning_cost(path), |sum, ends| sum + self.segment_cost(ends[0], ends[1]))
    }

    /// The part of [`path_cost`](Self::path_cost) that is due to turns. A repeated waypoint is no turn.
    #[inline]
    pub(crate) fn turning_cost(&self, path: &[Cell]) -> f64 {
        if self.prices_turns() { self.cost_of_turn(total_turn_angle(path)) } else { 0.0 }
    }

    /// The cost of turning by an angle in radians.
    #[inline]
    pub(crate) fn cost_of_turn(&self, radians: f64) -> f64 {
        self.turning_weight * radians.to_degrees()
    }

    /// A fast [`line_cost`](Map::line_cost) of one segment, for planners. The result is the same in both
    /// directions, but may differ from `line_cost` in the last digits. Both cells must be inside the map.
    #[inline]
    pub(crate) fn segment_cost(&self, a: Cell, b: Cell) -> f64 {
        if self.has_costs() && a != b { a.distance(b) * self.mean_cost(a, b) } else { a.distance(b) }
    }

    /// Whether the line from `from` to `to` is clear, and costs no more than the two segments through `bend`.
    #[inline]
    pub(crate) fn can_skip(&self, from: Cell, bend: Cell, to: Cell) -> bool {
        let cost_via_bend = || self.segment_cost(from, bend) + self.segment_cost(bend, to);
        self.is_clear(from, to)
            && (!self.has_costs() || self.segment_cost(from, to) <= cost_via_bend() + 1e-9)
    }

    /// The cost of the walk between two different cells, divided by the length of that walk.
    fn mean_cost(&self, a: Cell, b: Cell) -> f64 {
        let (a, b) = if (a.y, a.x) < (b.y, b.x) { (a, b) } else { (b, a) };
        let (dx, dy) = a.delta_to(b);
        let down = self.map.width() as isize;
        let sideways = dx.signum() as isize;
        let (steps, diagonals) = (dx.abs().max(dy), dx.abs().min(dy));
        let ahead = if dx.abs() >= dy { sideways } else { down };
        // Bresenham's error term. `walk` rounds ties to the right and down, so on a steep line that goes
        // left, a tie delays the diagonal step.
        let mut error = steps - i32::from(dx < 0 && dy > -dx);

        let (kinds, costs) = (self.map.kinds(), self.map.cost_by_kind());
        let mut index = self.map.index(a);
        let mut here = costs[usize::from(kinds[index])];
        let mut sum = 0.0;
        for _ in 0..steps {
            error += 2 * diagonals;
            let is_diagonal = error >= 2 * steps;
            error -= if is_diagonal { 2 * steps } else { 0 };
            index = index.wrapping_add_signed(if is_diagonal { down + sideways } else { ahead });
            let next = costs[usize::from(kinds[index])];
            sum += (here + next) * [0.5, SQRT_2 / 2.0][usize::from(is_diagonal)];
            here = next;
        }
        sum / (f64::from(steps - diagonals) + f64::from(diagonals) * SQRT_2)
    }
}

/// The sum of the angles of a path's turns, in radians.
fn total_turn_angle(path: &[Cell]) -> f64 {
    let segments = path.array_windows().filter(|[from, to]| from != to);
    let turns = segments.clone().zip(segments.skip(1));
    turns.fold(0.0, |sum, (&[before, at], &[_, after])| {
        sum + turn_angle(before.into(), at.into(), after.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::samples::{random_cell, random_terrain};

    #[test]
    fn costs_follow_their_definitions() {
        let map: Map = "type octile\nheight 2\nwidth 3\ncost S 3\ncost W 8\nmap\n...\n.SW".parse().unwrap();
        let path = [Cell::new(0, 0), Cell::new(2, 1), Cell::new(2, 1), Cell::new(2, 0)];
        let slope = 2.0 * SQRT_2 + 5.5;
        assert!((map.grid_cost(&path) - (slope + 4.5)).abs() < 1e-12);
        assert!((map.line_cost(&path) - (5_f64.sqrt() * slope / (1.0 + SQRT_2) + 4.5)).abs() < 1e-12);
    }

    #[test]
    fn a_paths_cost_is_its_line_cost_plus_its_weighted_turns() {
        for (grid, mut rng) in random_terrain(60) {
            let grid = grid.with_turning_weight(0.3);
            let mut path = [(); 6].map(|()| random_cell(&grid, &mut rng));
            path[3] = path[2];
            let (_, degrees) = crate::algorithms::geometry::turning(&path.map(Into::into));
            assert!((grid.path_cost(&path) - grid.map.line_cost(&path) - 0.3 * degrees).abs() < 1e-6);
        }
    }

    #[test]
    fn the_quick_cost_of_a_segment_is_its_line_cost() {
        for (grid, mut rng) in random_terrain(150) {
            for _ in 0..100 {
                let (a, b) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
                assert!((grid.segment_cost(a, b) - grid.map.line_cost(&[a, b])).abs() < 1e-8, "{a} to {b}");
                assert_eq!(grid.segment_cost(a, b), grid.segment_cost(b, a));
            }
        }
    }
}
