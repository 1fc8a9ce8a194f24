//! Which successors A* must generate on terrain.
//!
//! Where a cell and its neighbours all have the same cost, the
//! [canonical](crate::algorithms::search::canonical) successors are enough to reach every cell at its lowest
//! cost. Where different costs meet, any step may be the best, so all legal steps are generated.

use crate::algorithms::grid::{Cell, Direction, Grid};
use crate::algorithms::search::canonical::Successors;

pub struct TerrainSuccessors {
    canonical: &'static Successors,
    /// Two direction masks for each cell: the steps that walls allow, and the steps that are always
    /// generated.
    cells: Vec<[u8; 2]>,
}

impl TerrainSuccessors {
    pub fn new(grid: &Grid) -> Self {
        let map = grid.map();
        let masks = |cell: Cell| {
            let index = map.index(cell);
            let mut neighbours =
                Direction::all().map(|direction| cell.step(direction)).filter(|&next| map.is_free(next));
            let is_uniform = neighbours.all(|next| map.kinds()[map.index(next)] == map.kinds()[index]);
            [grid.moves()[index], if is_uniform { 0 } else { grid.legal_moves(index) }]
        };
        let canonical =
            if grid.is_four_way() { Successors::four_way() } else { Successors::for_rule(grid.corners()) };
        Self { canonical, cells: map.cells().map(masks).collect() }
    }

    /// The mask of directions to generate from the cell at `index`, which was entered in the direction
    /// `arrival`.
    #[inline]
    pub fn after(&self, arrival: Direction, index: usize) -> u8 {
        let [allowed, always] = self.cells[index];
        self.canonical.steps(arrival, allowed) | always & !arrival.rotated(4).bit()
    }
}
