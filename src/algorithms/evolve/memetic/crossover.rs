//! A crossover that keeps the better parts of both parents.

use crate::algorithms::grid::{Cell, Grid};

/// The number of waypoints of each parent that are searched for the next waypoint that both share.
const LOOK_AHEAD: usize = 8;

/// Builds `child` from the waypoints that both parents share. Where the parents differ, `choose` receives
/// their two subpaths, and must extend the child to the common end of those subpaths. So improvements in
/// different parts of the path are combined.
pub fn cross(
    mut first: &[Cell],
    mut second: &[Cell],
    child: &mut Vec<Cell>,
    mut choose: impl FnMut([&[Cell]; 2], &mut Vec<Cell>),
) {
    child.clear();
    child.push(first[0]);
    while first.len() > 1 && second.len() > 1 {
        let mut pairs = (1..first.len().min(LOOK_AHEAD))
            .flat_map(|a| (1..second.len().min(LOOK_AHEAD)).map(move |b| (a, b)));
        let (a, b) =
            pairs.find(|&(a, b)| first[a] == second[b]).unwrap_or((first.len() - 1, second.len() - 1));
        if (a, b) == (1, 1) {
            child.push(first[1]);
        } else {
            choose([&first[..=a], &second[..=b]], child);
        }
        first = &first[a..];
        second = &second[b..];
    }
}

/// Appends the cheaper of two subpaths to `child`. This needs no line-of-sight test.
pub fn take_cheaper(grid: &Grid, [first, second]: [&[Cell]; 2], child: &mut Vec<Cell>) {
    let is_straight_line = first.len() == 2 && !grid.has_costs();
    let first_is_cheaper = is_straight_line || grid.path_cost(first) <= grid.path_cost(second);
    child.extend_from_slice(if first_is_cheaper { &first[1..] } else { &second[1..] });
}
