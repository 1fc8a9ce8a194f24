//! Dropping the waypoints that line of sight makes needless.

use crate::grid::{Cell, Grid};

/// Drops waypoints of a clear path until none is left whose two neighbours see each other.
pub fn smooth(grid: &Grid, path: &mut Vec<Cell>) {
    let mut kept = 0;
    for next in 0..path.len() {
        while kept >= 2 && grid.is_clear(path[kept - 2], path[next]) {
            kept -= 1;
        }
        path[kept] = path[next];
        kept += 1;
    }
    path.truncate(kept);
}
