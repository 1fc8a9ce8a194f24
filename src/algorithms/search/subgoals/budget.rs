//! The limits of preparation. Work is counted and not timed, so every machine builds the same hierarchy.
//!
//! A query's path and its expansions depend on where preparation stopped. So if you change a limit, saved
//! results no longer repeat on the maps that reach it.

use super::corners::CornerTable;
use crate::algorithms::grid::{Corners, Grid, Map, Regions};

/// The limits for one grid.
#[derive(Clone, Copy)]
pub struct Budget {
    /// A map with more corners than this is refused.
    pub max_corners: usize,
    /// A map with more edges than this between its corners is refused.
    pub max_edges: usize,
    /// Contraction stops after this much work. Reaching this limit or one of the two below only makes queries
    /// slower; the paths are still shortest.
    pub max_contraction_work: u64,
    /// No more nodes get hub labels once the labels have this many entries in total.
    pub max_hub_label_entries: usize,
    /// The reachable subgoals of all cells are stored only if they take no more entries than this.
    pub max_reachable_entries: usize,
}

/// Every map may take this much work, which is about what an intricate game map of 512 x 512 needs.
const MIN_CONTRACTION_WORK: u64 = 64_000_000;
const MAX_CONTRACTION_WORK: u64 = 2_000_000_000;

/// Contracting a [noisy](is_noisy) map to the end can take 100 times the work of a game map, so it stops
/// early.
const NOISY_CONTRACTION_WORK_PER_CELL: u64 = 250;

impl Budget {
    pub fn for_grid(grid: &Grid) -> Self {
        let area = grid.map().area() as u64;
        let noisy_work = NOISY_CONTRACTION_WORK_PER_CELL * area;
        // A larger map has more corners, and each corner has more edges. So the limit grows with the square of
        // the area, from 134 million at 256 x 256 to the maximum at 512 x 512.
        let contraction_work =
            if noisy_work >= MAX_CONTRACTION_WORK || is_noisy(grid) { noisy_work } else { area * area / 32 };
        Self {
            max_corners: 2_000_000,
            max_edges: 20_000_000,
            max_contraction_work: contraction_work.clamp(MIN_CONTRACTION_WORK, MAX_CONTRACTION_WORK),
            max_hub_label_entries: 1_000_000,
            max_reachable_entries: 5_000_000,
        }
    }
}

/// Whether the walls are mostly small separate obstacles, such as scattered blocks or pillars. Such a map has
/// no bottlenecks through which most shortest paths pass, and a contraction hierarchy depends on those.
fn is_noisy(grid: &Grid) -> bool {
    /// A single block has 4 corners. The walls of a game map have dozens for each obstacle.
    const MIN_CORNERS_PER_OBSTACLE: usize = 8;

    let map = grid.map();
    let walls =
        Map::from_fn(map.width(), map.height(), |cell| !map.is_free(cell)).expect("the size of a map");
    // Two blocks that touch diagonally are one obstacle, unless a path may pass between them.
    let wall_rule = match grid.corners() {
        Corners::Solid => Corners::Cut,
        Corners::Cut => Corners::Solid,
    };
    let obstacles = Regions::new(&walls, wall_rule).all().count();
    let corners = CornerTable::for_rule(grid.corners()).corners(grid).count();
    corners < MIN_CORNERS_PER_OBSTACLE * obstacles
}
