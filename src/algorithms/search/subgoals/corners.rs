//! Finds the corners (subgoals) at which a shortest path may bend, and the corners that a cell reaches
//! directly.
//!
//! Between two bends, a shortest path stays in one *octant*: it mixes one straight direction with one
//! adjacent diagonal direction. A corner counts for an octant only if its obstacle lies beside such paths and
//! so forces the order of their steps. If the obstacle lies across those paths, a shortest path never needs
//! that corner.

use crate::algorithms::grid::{BitGrid, Cell, Corners, Direction, Grid, Map};

/// A straight direction and a diagonal one next to it.
#[derive(Clone, Copy)]
pub struct Octant {
    pub straight: Direction,
    /// The turn from the straight direction to the diagonal: 1 or -1.
    turn: i8,
}

impl Octant {
    /// Octant `n` lies between directions `n` and `n + 1`.
    fn all() -> [Self; 8] {
        std::array::from_fn(|n| Self {
            straight: Direction::from_index(n.next_multiple_of(2) as u64),
            turn: if n % 2 == 0 { 1 } else { -1 },
        })
    }

    pub fn diagonal(self) -> Direction {
        self.straight.rotated(self.turn)
    }

    /// Whether a cell with this mask of legal moves is a corner for this octant. The answer is the same for
    /// the opposite octant.
    fn has_corner(self, moves: u8, rule: Corners) -> bool {
        [self.straight, self.straight.rotated(4)].into_iter().any(|ahead| {
            let can_go = |eighths: i8| moves & ahead.rotated(eighths * self.turn).bit() != 0;
            match rule {
                Corners::Solid => can_go(2) && can_go(4) && !can_go(3),
                Corners::Cut => can_go(1) && !can_go(2),
            }
        })
    }
}

/// A table from a cell's mask of legal moves to the mask of octants for which that cell is a corner.
pub struct CornerTable([u8; 256]);

impl CornerTable {
    pub fn for_rule(rule: Corners) -> Self {
        Self(std::array::from_fn(|moves| {
            let octants = (0..).zip(Octant::all());
            octants.map(|(n, octant)| u8::from(octant.has_corner(moves as u8, rule)) << n).sum()
        }))
    }

    fn octants(&self, grid: &Grid, cell: Cell) -> u8 {
        self.0[usize::from(grid.moves()[grid.map().index(cell)])]
    }

    /// Every corner, row by row.
    pub fn corners(&self, grid: &Grid) -> impl Iterator<Item = Cell> {
        grid.map().cells().filter(move |&cell| self.octants(grid, cell) != 0)
    }
}

/// Finds the corners that a cell reaches *directly*. That means that the parallelogram of shortest paths
/// between the cell and the corner contains no wall, and no other corner for the same octant.
pub struct CornerScanner {
    corner_table: CornerTable,
    /// Each octant, with a bit grid of the free cells that are not corners for that octant.
    pub octants: Vec<(Octant, BitGrid)>,
}

impl CornerScanner {
    pub fn new(grid: &Grid, corner_table: CornerTable) -> Self {
        let map = grid.map();
        let non_corners_of = |(n, octant): (u8, Octant)| {
            let is_non_corner = |cell| map.is_free(cell) && corner_table.octants(grid, cell) >> n & 1 == 0;
            let non_corners =
                Map::from_fn(map.width(), map.height(), is_non_corner).expect("the size of a map");
            (octant, BitGrid::new(&non_corners, octant.straight))
        };
        let octants = (0..).zip(Octant::all()).map(non_corners_of).collect();
        Self { corner_table, octants }
    }

    pub fn bytes(&self) -> usize {
        self.octants.iter().map(|(_, non_corners)| non_corners.bytes()).sum()
    }

    /// Visits the corners at which a path from `from` may make its first bend. A corner may be visited twice.
    #[inline]
    pub fn visit_from_cell(&self, grid: &Grid, from: Cell, mut visit: impl FnMut(Cell)) {
        for (octant, non_corners) in &self.octants {
            scan(grid, *octant, non_corners, from, &mut visit);
        }
    }

    /// Visits the corners at which a path that bends at `corner` may bend next.
    pub fn visit_from_corner(&self, grid: &Grid, corner: Cell, mut visit: impl FnMut(Cell)) {
        for (n, (octant, non_corners)) in self.octants.iter().enumerate() {
            let is_corner_for_octant = self.corner_table.octants(grid, corner) >> n & 1 == 1;
            scan(grid, *octant, non_corners, corner, &mut |next| {
                // A row, column or diagonal borders two octants, so a corner on such a line is always
                // visited.
                let (straight, diagonal) = corner.steps_to(next);
                if is_corner_for_octant || straight == 0 || diagonal == 0 {
                    visit(next);
                }
            });
        }
    }
}

/// Visits the corners that `from` reaches directly in one octant. Steps along the octant's diagonal, and from
/// each cell scans in the straight direction, never farther than the previous scan reached.
#[inline]
fn scan(grid: &Grid, octant: Octant, non_corners: &BitGrid, from: Cell, visit: &mut impl FnMut(Cell)) {
    let free = grid.bit_grid(octant.straight);
    let diagonal = octant.diagonal();
    let (dx, dy) = octant.straight.offset();
    let mut cell = from;
    let mut position = non_corners.position(from);
    let mut max_run = u32::MAX;
    loop {
        let run = non_corners.free_run(position + 1, max_run);
        if run < max_run {
            max_run = run;
            let steps = run as i32 + 1;
            if free.window(position + steps as usize) & 1 == 1 {
                visit(cell.offset(dx * steps, dy * steps));
            }
        }
        if grid.moves()[grid.map().index(cell)] & diagonal.bit() == 0 {
            return;
        }
        cell = cell.step(diagonal);
        position = position.wrapping_add_signed(non_corners.stride(diagonal));
        if non_corners.window(position) & 1 == 0 {
            return visit(cell);
        }
    }
}
