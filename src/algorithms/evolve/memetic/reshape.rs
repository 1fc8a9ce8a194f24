//! Local search for a grid that puts a price on turns.
//!
//! A move changes the turns at the waypoints beside it too, so it is judged on a wider part of the path. Smoothing
//! has already cut the corners, so most of these moves do what it cannot: swing wider, or move 2 bends together.

use rand::RngExt;

use crate::algorithms::geometry::Point;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random::{self, Rng};

#[derive(Clone, Copy)]
enum Move {
    /// Add a waypoint beside the preceding segment.
    Insert,
    Remove,
    /// Move the waypoint by a random offset.
    Nudge,
    /// Move the waypoint along the line of one of its segments, in either direction.
    Slide,
    /// Replace the waypoint with 2, one on each of its segments.
    Cut,
    /// Move the waypoint and the next one by the same offset.
    Shift,
    /// Replace the waypoint and the next one with the corner at which their outer segments would meet.
    Join,
}

const MOVES: [Move; 10] = {
    use Move::*;
    [Insert, Remove, Nudge, Nudge, Nudge, Slide, Slide, Cut, Shift, Join]
};

/// Makes one pass along the clear `path`. At each waypoint it tries one random move, and keeps the move if the
/// path stays clear and gets cheaper.
pub fn reshape(grid: &Grid, path: &mut Vec<Cell>, rng: &mut Rng) {
    let mut index = 1;
    while index < path.len() {
        let (before, at) = (path[index - 1], path[index]);
        let replace =
            |path: &mut _, count, cells: &[Cell]| replace_if_cheaper(grid, path, index, count, cells);
        match (random::pick(rng, &MOVES), &path[index + 1..]) {
            (Move::Insert, _) => {
                let on_segment = towards(before, at, rng.random());
                replace(path, 0, &[moved(on_segment, random_offset(rng))]);
            }
            (Move::Remove, [_, ..]) => replace(path, 1, &[]),
            (Move::Nudge, [_, ..]) => replace(path, 1, &[moved(at, random_offset(rng))]),
            (Move::Slide, &[after, ..]) => {
                let end = *random::pick(rng, &[before, after]);
                let fraction = 2.0 * rng.random::<f64>() - 1.0;
                replace(path, 1, &[towards(at, end, fraction * fraction * fraction)]);
            }
            (Move::Cut, &[after, ..]) => {
                let cut =
                    [before, after].map(|end| towards(at, end, rng.random::<f64>() * rng.random::<f64>()));
                replace(path, 1, &cut);
            }
            (Move::Shift, &[next, _, ..]) => {
                let offset = random_offset(rng);
                replace(path, 2, &[moved(at, offset), moved(next, offset)]);
            }
            (Move::Join, &[next, after, ..]) => {
                if let Some(corner) = intersection([before, at], [after, next]) {
                    replace(path, 2, &[corner]);
                }
            }
            // The move would change the goal.
            _ => {}
        }
        index += 1;
    }
}

/// Replaces the `count` inner waypoints from `index` on with `cells`, if the path then is clear and cheaper.
fn replace_if_cheaper(grid: &Grid, path: &mut Vec<Cell>, index: usize, count: usize, cells: &[Cell]) {
    // The 2 waypoints on each side decide the turns that change. At an end of the path, one waypoint is repeated.
    let end = index + count;
    let mut window =
        [path[index.saturating_sub(2)], path[index - 1], path[end], path[end], path[end], path[end]];
    window[2..2 + cells.len()].copy_from_slice(cells);
    window[3 + cells.len()] = path[(end + 1).min(path.len() - 1)];
    let window = &window[..4 + cells.len()];
    let changed = &window[1..window.len() - 1];
    if !changed.array_windows().all(|&[from, to]| from != to && grid.is_clear(from, to)) {
        return;
    }

    let line_cost =
        |cells: &[Cell]| cells.array_windows().map(|&[a, b]| grid.segment_cost(a, b)).sum::<f64>();
    let old_window = &path[index.saturating_sub(2)..path.len().min(end + 2)];
    let old_cost = line_cost(&path[index - 1..=end]) + grid.turning_cost(old_window);
    if line_cost(changed) + grid.turning_cost(window) < old_cost - 1e-6 {
        path.splice(index..end, cells.iter().copied());
    }
}

/// An offset of up to 1, 2, 4 or 8 cells on each axis.
fn random_offset(rng: &mut Rng) -> [i32; 2] {
    let radius = 1 << random::index(rng, 4);
    [(); 2].map(|()| rng.random_range(-radius..=radius))
}

fn moved(cell: Cell, [dx, dy]: [i32; 2]) -> Cell {
    cell.offset(dx, dy)
}

/// The cell at this `fraction` of the way from `from` to `to`. A negative fraction leads away from `to`.
fn towards(from: Cell, to: Cell, fraction: f64) -> Cell {
    let (dx, dy) = from.delta_to(to);
    moved(from, [dx, dy].map(|delta| (f64::from(delta) * fraction).round() as i32))
}

/// The cell at which the lines through 2 segments meet, unless they are nearly parallel.
fn intersection([a, b]: [Cell; 2], [c, d]: [Cell; 2]) -> Option<Cell> {
    let vector = |from: Cell, to: Cell| Point::from(to) - from.into();
    let fraction = vector(a, c).cross(vector(c, d)) / vector(a, b).cross(vector(c, d));
    (fraction.abs() * a.distance(b) < 1000.0).then(|| towards(a, b, fraction))
}
