//! Path smoothing (string pulling): removes the waypoints that line of sight makes unnecessary.

use super::straighten::straighten;
use crate::algorithms::grid::{Cell, Grid, cell_on_walk};

/// Shortens a clear path until no waypoint is left whose two neighbours see each other.
///
/// Any cell along the path may become a waypoint, so a bend moves up to the wall that causes it. On a map
/// with costs, no change is made that would raise the path's line cost. On a grid with a
/// [turning weight](Grid::turning_weight), every change lowers the [path's cost](Grid::path_cost), so a
/// shortcut may cross costlier ground if it saves enough turning.
pub fn smooth(grid: &Grid, path: &mut Vec<Cell>) {
    if grid.prices_turns() { straighten(grid, path) } else { pull_taut(grid, path) }
}

/// [`smooth`] without regard to the price of turns, which is much faster.
pub(crate) fn pull_taut(grid: &Grid, path: &mut Vec<Cell>) {
    let mut kept = 0;
    for next in 0..path.len() {
        let to = path[next];
        while kept >= 2 && grid.can_skip(path[kept - 2], path[kept - 1], to) {
            kept -= 1;
        }
        if kept >= 2 {
            path[kept - 1] = slide(grid, path[kept - 2], path[kept - 1], to);
        }
        path[kept] = to;
        kept += 1;
    }
    path.truncate(kept);
    while let Some(skippable) =
        path.windows(3).position(|triple| grid.can_skip(triple[0], triple[1], triple[2]))
    {
        path.remove(skippable + 1);
    }
}

/// Moves `bend` towards `to` for as long as `from` still sees it, by bisection. Returns `bend` unchanged
/// unless the new position is cheaper and has line of sight to `to`.
fn slide(grid: &Grid, from: Cell, bend: Cell, to: Cell) -> Cell {
    let (straight, diagonal) = bend.steps_to(to);
    let mut visible = 0;
    let mut hidden = straight + diagonal;
    while hidden - visible > 1 {
        let middle = (visible + hidden) / 2;
        if grid.is_clear(from, cell_on_walk(bend, to, middle)) { visible = middle } else { hidden = middle }
    }

    let moved = cell_on_walk(bend, to, visible);
    let cost = |via: Cell| grid.segment_cost(from, via) + grid.segment_cost(via, to);
    if cost(moved) < cost(bend) && grid.is_clear(moved, to) { moved } else { bend }
}
