//! Grid maps, and the movement rule that every planner obeys.
//!
//! A step goes to one of a cell's 8 neighbours or, on a [four-way](Grid::four_way) grid, to one of 4. A step
//! costs its length, 1 or √2, times the mean of its two cells' [costs](Map::with_costs). A path is a list of
//! waypoints, and each segment between two waypoints must be [clear](Grid::is_clear).

mod bits;
mod cell;
mod corners;
mod cost;
mod fitness;
#[cfg(feature = "cli")]
pub(crate) mod generate;
mod legend;
mod line;
mod map;
mod regions;
#[cfg(test)]
pub(crate) mod samples;
#[cfg(feature = "cli")]
pub(crate) mod scenario;
mod text;
mod walk;
mod wall_distance;

pub(crate) use bits::BitGrid;
pub(crate) use cell::Direction;
pub use cell::{Cell, grid_length, line_length};
pub use corners::Corners;
pub use fitness::Fitness;
pub use legend::CostError;
#[cfg(feature = "cli")]
pub(crate) use legend::{Ground, Legend, checked_cost};

#[cfg(any(feature = "cli", test))]
pub(crate) use map::MAX_SIDE;
pub use map::Map;
pub(crate) use regions::Regions;
pub use text::ParseError;
pub(crate) use walk::{cell_on_walk, walk};

/// A map prepared for planning under one movement rule.
pub struct Grid {
    map: Map,
    corners: Corners,
    is_four_way: bool,
    has_costs: bool,
    /// The cost of each degree by which a path turns.
    turning_weight: f64,
    /// Each cell's squared distance to a wall, if the grid has a [`Fitness`].
    squared_wall_distances: Option<Vec<u32>>,
    /// For each cell, the mask of the [`Direction`]s in which walls allow a step.
    moves: Vec<u8>,
    /// The free cells as bit grids, for scanning east, south, west and north.
    bit_grids: [BitGrid; 4],
    regions: Regions,
}

impl Grid {
    /// Prepares `map`. This takes time in proportion to its area, so do it once.
    pub fn new(map: Map, corners: Corners) -> Self {
        let moves = map.cells().map(|cell| move_mask(&map, cell, corners)).collect();
        let bit_grids = Direction::STRAIGHT.map(|direction| BitGrid::new(&map, direction));
        let regions = Regions::new(&map, corners);
        Self {
            has_costs: map.has_costs(),
            map,
            corners,
            is_four_way: false,
            turning_weight: 0.0,
            squared_wall_distances: None,
            moves,
            bit_grids,
            regions,
        }
    }

    /// Prepares `map` for movement without diagonal steps. Every segment then runs along a row or a column.
    pub fn four_way(map: Map) -> Self {
        Self { is_four_way: true, ..Self::new(map, Corners::Solid) }
    }

    /// Whether diagonal steps are ruled out.
    pub fn is_four_way(&self) -> bool {
        self.is_four_way
    }

    #[inline]
    pub(crate) fn has_costs(&self) -> bool {
        self.has_costs
    }

    /// Whether the grid has 8 moves and no costs.
    pub(crate) fn is_plain(&self) -> bool {
        !self.has_costs && !self.is_four_way
    }

    /// The map that was prepared.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Whether any path joins the two cells.
    pub fn connects(&self, a: Cell, b: Cell) -> bool {
        self.map.is_free(a) && self.map.is_free(b) && self.regions.are_connected(a, b)
    }

    pub(crate) fn corners(&self) -> Corners {
        self.corners
    }

    /// For each cell, the mask of the directions that walls allow. It includes diagonals even on a four-way
    /// grid.
    pub(crate) fn moves(&self) -> &[u8] {
        &self.moves
    }

    /// The mask of the [`Direction`]s in which a step from the cell at `index` is legal.
    #[inline]
    pub(crate) fn legal_moves(&self, index: usize) -> u8 {
        self.moves[index] & if self.is_four_way { Direction::STRAIGHT_MASK } else { u8::MAX }
    }

    /// Whether the movement rule allows a step between two neighbouring cells.
    pub(crate) fn can_step(&self, from: Cell, to: Cell) -> bool {
        (!self.is_four_way || from.shares_row_or_column(to)) && self.map.can_step(from, to, self.corners)
    }

    /// The bit grid for scanning in the direction `straight`.
    pub(crate) fn bit_grid(&self, straight: Direction) -> &BitGrid {
        &self.bit_grids[straight.index() / 2]
    }

    /// Every cell that can be reached from the free cell `cell`.
    pub(crate) fn region_of(&self, cell: Cell) -> &[Cell] {
        self.regions.containing(cell)
    }

    /// Whether every step of a path is legal. This checks cell by cell, and shares no code with the planners'
    /// fast line-of-sight test.
    pub(crate) fn is_walkable(&self, path: &[Cell]) -> bool {
        path.iter().all(|&cell| self.map.is_free(cell))
            && path.windows(2).all(|ends| {
                let cells = walk(ends[0], ends[1]);
                cells.clone().zip(cells.skip(1)).all(|(from, to)| self.can_step(from, to))
            })
    }
}

/// The mask of the directions in which walls allow a step from `cell`.
fn move_mask(map: &Map, cell: Cell, corners: Corners) -> u8 {
    if !map.is_free(cell) {
        return 0;
    }

    let legal = Direction::all().filter(|&direction| map.can_step(cell, cell.step(direction), corners));
    legal.fold(0, |moves, direction| moves | direction.bit())
}
