//! The detour mutation, which tries other routes around obstacles on a map without costs.
//!
//! A grid has many equally short routes, and a grid search returns any one of them. After smoothing they
//! differ in length, and the best stays close to the straight line. So a detour is a new search through a few
//! random *via points* near that line.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::problem::ClearPathProblem;
use crate::algorithms::grid::{Cell, grid_length, line_length};
use crate::algorithms::random::{self, Rng};
use crate::algorithms::search::smooth;

/// The number of segments in a subpath that one detour replaces.
const SUBPATH_SEGMENTS: RangeInclusive<usize> = 4..=10;

/// The highest ratio of a detour's grid length to its subpath's. Smoothing can save up to 8%, so a slightly
/// longer detour can still win.
const MAX_LENGTH_RATIO: f64 = 1.04;

/// The lowest ratio of the distance between the ends of a subpath to its length. A more winding subpath is
/// forced by walls and has few alternatives, so it gets no detour.
const MIN_STRAIGHTNESS: f64 = 0.93;

/// How far the arc of via points may bulge from the straight line, as a fraction of the largest useful
/// distance.
const MAX_BULGE: f64 = 0.25;

impl ClearPathProblem<'_, '_> {
    /// Divides `path` into subpaths, and merges each with a detour with probability `detour_rate`.
    pub(super) fn try_detours(&mut self, path: &mut Vec<Cell>, rng: &mut Rng) {
        let segments = rng.random_range(SUBPATH_SEGMENTS);
        let mut merged = Vec::with_capacity(path.len() + segments);
        merged.push(path[0]);
        let mut from = 0;
        let mut to = 1 + random::index(rng, segments);
        while from + 1 < path.len() {
            let subpath = &path[from..path.len().min(to + 1)];
            let detour = if random::chance(rng, self.detour_rate) { self.detour(subpath, rng) } else { None };
            match detour {
                Some(detour) => self.merger.merge(self.grid, [subpath, &detour], &mut merged),
                None => merged.extend_from_slice(&subpath[1..]),
            }
            (from, to) = (to, to + segments);
        }
        *path = merged;
    }

    /// Another smoothed, clear path between the ends of `subpath`. `None` if no path of about the same length
    /// is found.
    pub(super) fn detour(&mut self, subpath: &[Cell], rng: &mut Rng) -> Option<Vec<Cell>> {
        let via_points = self.via_points(subpath, rng)?;
        let mut slack = grid_length(subpath) * MAX_LENGTH_RATIO - grid_length(&via_points);
        let mut detour = vec![via_points[0]];
        for leg in via_points.windows(2) {
            if self.grid.is_clear(leg[0], leg[1]) {
                detour.push(leg[1]);
                continue;
            }
            let found = self.searcher.jps_within(leg[0], leg[1], grid_length(leg) + slack);
            self.expansions += found.expansions;
            let leg_path = found.path?;
            slack -= grid_length(&leg_path) - grid_length(leg);
            detour.extend_from_slice(&leg_path[1..]);
        }

        smooth(self.grid, &mut detour);
        Some(detour)
    }

    /// The ends of `subpath` and, between them, some cells on a shallow random arc. `None` if the subpath is
    /// a single segment or too winding, or if no such cell is reachable.
    fn via_points(&self, subpath: &[Cell], rng: &mut Rng) -> Option<Vec<Cell>> {
        let (from, to) = (subpath[0], subpath[subpath.len() - 1]);
        let straightness = from.distance(to) / line_length(subpath).max(1.0);
        if subpath.len() == 2 || straightness < MIN_STRAIGHTNESS {
            return None;
        }

        // A path that is shorter than the subpath stays within this distance of the straight line, measured
        // as a fraction of that line's length.
        let max_deviation = (straightness.powi(-2) - 1.0).max(0.0).sqrt() / 2.0;
        let bulge = max_deviation * MAX_BULGE * (2.0 * rng.random::<f64>() - 1.0);
        let (dx, dy) = from.delta_to(to);
        let on_arc = |along: f64| {
            let sideways = 4.0 * along * (1.0 - along) * bulge;
            let component =
                |ahead: i32, across: i32| (f64::from(ahead) * along + f64::from(across) * sideways).round();
            from.offset(component(dx, -dy) as i32, component(dy, dx) as i32)
        };

        let legs = 2 + random::index(rng, subpath.len().div_ceil(3));
        let mut via_points = vec![from];
        for leg in 1..legs {
            let mut candidates =
                (0..3).map(|_| on_arc((leg as f64 + rng.random::<f64>() - 0.5) / legs as f64));
            if let Some(cell) = candidates.find(|&cell| self.grid.connects(from, cell)) {
                via_points.push(cell);
            }
        }
        via_points.push(to);
        (via_points.len() > 2).then_some(via_points)
    }
}
