//! Merges two subpaths that have the same ends into the cheapest path through their waypoints.
//!
//! The waypoints of both are sorted by how far along their subpath they lie. Dynamic programming then finds
//! the cheapest path through that sequence. The result may switch between the subpaths wherever a line is
//! clear, so even parents that share no waypoint can be combined.

use crate::algorithms::grid::{Cell, Grid, line_length};
use crate::algorithms::search::take_shortcuts;

/// The number of preceding waypoints that are tried as the start of a new line.
const LOOK_BACK: usize = 5;

/// Working memory for merging: the waypoints of both subpaths, in order from the start.
#[derive(Default)]
pub struct PathMerger(Vec<Waypoint>);

#[derive(Clone, Copy)]
struct Waypoint {
    cell: Cell,
    /// The cost of the cheapest path to this waypoint.
    cost: f64,
    /// The index of the preceding waypoint on that path.
    previous: usize,
}

/// How far the merge has advanced along one subpath.
struct Cursor<'p> {
    /// The remaining waypoints, beginning with the last one that was added.
    rest: &'p [Cell],
    /// The index of that last waypoint in the [`PathMerger`].
    index: usize,
    travelled: f64,
    length: f64,
}

impl Cursor<'_> {
    /// The fraction of the subpath that lies before its next waypoint. Infinite for the common end, which
    /// must come last.
    fn next_fraction(&self) -> f64 {
        match *self.rest {
            [last, next, _, ..] => (self.travelled + last.distance(next)) / self.length.max(1.0),
            _ => f64::INFINITY,
        }
    }
}

impl PathMerger {
    /// Extends `child` from the common start of the clear `subpaths` to their common end. The added part
    /// costs no more than either subpath.
    pub fn merge(&mut self, grid: &Grid, subpaths: [&[Cell]; 2], child: &mut Vec<Cell>) {
        if grid.prices_turns() {
            return child.extend_from_slice(&merge_with_turns(grid, subpaths)[1..]);
        }

        self.0.clear();
        self.0.push(Waypoint { cell: subpaths[0][0], cost: 0.0, previous: 0 });
        let mut cursors =
            subpaths.map(|rest| Cursor { rest, index: 0, travelled: 0.0, length: line_length(rest) });
        while cursors.iter().any(|cursor| cursor.rest.len() > 2) {
            let cursor = &mut cursors[usize::from(cursors[1].next_fraction() < cursors[0].next_fraction())];
            self.add(grid, cursor.rest[1], &[cursor.index]);
            cursor.index = self.0.len() - 1;
            cursor.travelled += cursor.rest[0].distance(cursor.rest[1]);
            cursor.rest = &cursor.rest[1..];
        }
        self.add(grid, cursors[0].rest[1], &[cursors[0].index, cursors[1].index]);

        let old_len = child.len();
        let mut index = self.0.len() - 1;
        while index > 0 {
            child.push(self.0[index].cell);
            index = self.0[index].previous;
        }
        child[old_len..].reverse();
    }

    /// Adds `cell` with the cheapest path to it. `known_clear` holds the indices of the waypoints whose lines
    /// to `cell` need no line-of-sight test.
    fn add(&mut self, grid: &Grid, cell: Cell, known_clear: &[usize]) {
        let mut best = Waypoint { cell, cost: f64::INFINITY, previous: 0 };
        let recent = self.0.len().saturating_sub(LOOK_BACK)..self.0.len();
        for previous in known_clear.iter().copied().chain(recent.filter(|index| !known_clear.contains(index)))
        {
            let from = self.0[previous];
            let cost = from.cost + grid.segment_cost(from.cell, cell);
            // If two paths cost the same, prefer the one with the longer last line, because it has fewer
            // bends.
            let margin = if previous < best.previous { 1e-9 } else { -1e-9 };
            if cost < best.cost + margin
                && (known_clear.contains(&previous) || grid.is_clear(from.cell, cell))
            {
                best = Waypoint { cell, cost, previous };
            }
        }
        self.0.push(best);
    }
}

/// The merge on a grid that puts a price on turns. The cheapest path to a waypoint then depends on the heading
/// with which it goes on, so the dynamic program is the one that smoothing uses.
fn merge_with_turns(grid: &Grid, subpaths: [&[Cell]; 2]) -> Vec<Cell> {
    let [first, second] = subpaths;
    let mut by_fraction = Vec::new();
    for subpath in subpaths {
        let length = line_length(subpath);
        let mut travelled = 0.0;
        for &[from, to, _] in subpath.array_windows() {
            travelled += from.distance(to);
            by_fraction.push((travelled / length, to));
        }
    }
    by_fraction.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut candidates = vec![first[0]];
    candidates.extend(by_fraction.into_iter().map(|(_, cell)| cell).chain([first[first.len() - 1]]));
    candidates.dedup();
    let mut merged = if grid.path_cost(first) <= grid.path_cost(second) { first } else { second }.to_vec();
    take_shortcuts(grid, &candidates, &mut merged);
    merged
}
