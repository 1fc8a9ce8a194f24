//! Fast line-of-sight tests on the bit grids.
//!
//! The [walk](super::walk()) along a segment consists of straight runs of cells, joined by diagonal steps.
//! Each run is tested with a few word operations, and not cell by cell.

use std::f64::consts::SQRT_2;

use super::{BitGrid, Cell, Corners, Direction, Grid};

/// The number of set bits in each byte. Most runs fit in a byte, and a portable build has no popcount
/// instruction.
const POPCOUNT: [u8; 256] = {
    let mut counts = [0; 256];
    let mut byte = 0_usize;
    while byte < 256 {
        counts[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    counts
};

/// A segment's walk, as runs of cells along the lanes of a bit grid. One diagonal step joins each run to the
/// next.
struct Runs<'a> {
    bits: &'a BitGrid,
    /// The position of the first cell.
    start: usize,
    /// The change of position from one run's lane to the next run's lane.
    sideways: isize,
    steps: u32,
    diagonals: u32,
    /// Where the next run begins, in steps from the start, as a fixed-point number.
    boundary: u64,
    /// The distance between boundaries, as a fixed-point number.
    spacing: u64,
}

impl<'a> Runs<'a> {
    /// The number of fraction bits. With 32, the rounding error summed over 8,192 runs is smaller than the
    /// gap between any two fractions that a boundary can have, so every boundary is exact.
    const FRACTION_BITS: u32 = 32;

    #[inline]
    fn new(grid: &'a Grid, a: Cell, b: Cell) -> Self {
        let (dx, dy) = a.delta_to(b);
        let (travel, along, across) =
            if dx.abs() >= dy.abs() { (Direction::EAST, dx, dy) } else { (Direction::SOUTH, dy, dx) };
        let (first, across) = if along >= 0 { (a, across) } else { (b, -across) };
        let bits = grid.bit_grid(travel);
        let steps = along.unsigned_abs();
        let diagonals = across.unsigned_abs();
        // Run k begins at (k - 1/2) * steps / diagonals, rounded up. When that value is a whole number and
        // the line goes up or left, the run begins one step later, to match how `walk` rounds ties.
        let spacing = (u64::from(steps) << Self::FRACTION_BITS) / u64::from(diagonals.max(1));
        let rounding =
            if across > 0 { (1 << Self::FRACTION_BITS) - 1 } else { (1 << Self::FRACTION_BITS) + (1 << 14) };
        let sideways = bits.lane_stride() as isize * across.signum() as isize;
        Self {
            bits,
            start: bits.position(first),
            sideways,
            steps,
            diagonals,
            boundary: spacing / 2 + rounding,
            spacing,
        }
    }

    /// Advances to the next run, and returns the number of steps from the start to its first cell.
    #[inline]
    fn next_boundary(&mut self) -> u32 {
        let boundary = (self.boundary >> Self::FRACTION_BITS) as u32;
        self.boundary += self.spacing;
        boundary
    }
}

impl Grid {
    /// Whether the straight walk between two cells is legal at every step. The order does not matter.
    #[inline]
    pub fn is_clear(&self, a: Cell, b: Cell) -> bool {
        (!self.is_four_way || a.shares_row_or_column(b)) && self.has_line_of_sight(a, b)
    }

    /// Whether no wall blocks the line between two cells. Unlike [`is_clear`](Self::is_clear), this accepts
    /// any angle on a four-way grid, where a staircase can then follow the line.
    #[inline]
    pub(crate) fn has_line_of_sight(&self, a: Cell, b: Cell) -> bool {
        if !self.map.contains(a) || !self.map.contains(b) {
            return false;
        }

        let mut runs = Runs::new(self, a, b);
        // With solid corners, the two cells beside a diagonal step must be free too. That lengthens the run
        // on each side of the step by one cell.
        let beside = u32::from(self.corners == Corners::Solid);
        let mut lane = runs.start;
        let mut from = 0;
        for _ in 0..runs.diagonals {
            let boundary = runs.next_boundary();
            if !runs.bits.are_free(lane + from as usize, boundary + beside - from) {
                return false;
            }
            lane = lane.wrapping_add_signed(runs.sideways);
            from = boundary - beside;
        }
        runs.bits.are_free(lane + from as usize, runs.steps + 1 - from)
    }

    /// The total length of the steps that walls forbid, on the walk between two cells of the map.
    pub(crate) fn illegal_length(&self, a: Cell, b: Cell) -> f64 {
        let mut runs = Runs::new(self, a, b);
        // A diagonal step passes 2 cells in the lane that it leaves, and 2 in the lane that it enters. These
        // masks select the cells that must be free.
        let (leaving, entering) = if self.corners == Corners::Solid { (0b11, 0b11) } else { (0b01, 0b10) };
        let mut lane = runs.start;
        let mut from = 0;
        let mut straight = 0;
        let mut diagonal = 0;
        // One bit for each blocked cell, beginning with the cell before the current run.
        let mut walls = !runs.bits.window(lane - 1);
        for _ in 0..runs.diagonals {
            let last = runs.next_boundary() - 1;
            let steps = last - from;
            let at_last = if steps < 8 {
                straight +=
                    u32::from(POPCOUNT[((walls >> 1 | walls >> 2) & ((1 << steps) - 1)) as usize & 0xff]);
                walls >> (steps + 1)
            } else {
                straight += runs.bits.blocked_steps(lane + from as usize, steps);
                !runs.bits.window(lane + last as usize)
            };
            lane = lane.wrapping_add_signed(runs.sideways);
            from = last + 1;
            walls = !runs.bits.window(lane + last as usize);
            diagonal += u32::from(at_last & leaving | walls & entering != 0);
        }
        straight += runs.bits.blocked_steps(lane + from as usize, runs.steps - from);
        f64::from(straight) + f64::from(diagonal) * SQRT_2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::samples::{drawn, random_cell, random_four_way, random_grids};
    use crate::algorithms::grid::{MAX_SIDE, Map, walk};

    #[test]
    fn ties_round_the_same_way_in_both_directions() {
        let cells = [Cell::new(0, 0), Cell::new(1, 1), Cell::new(2, 1)];
        assert!(walk(cells[0], cells[2]).eq(cells));
        assert!(walk(cells[2], cells[0]).eq(cells.into_iter().rev()));
    }

    #[test]
    fn a_diagonal_past_a_corner_is_clear_only_when_corners_may_be_cut() {
        let grid = drawn(&[".@", ".."]);
        let a = Cell::new(0, 0);
        let b = Cell::new(1, 1);
        assert!(!grid.is_clear(a, b));
        assert!(Grid::new(grid.map().clone(), Corners::Cut).is_clear(a, b));
    }

    #[test]
    fn runs_agree_with_the_walk_in_both_directions() {
        for (grid, mut rng) in random_grids(300).chain(random_four_way(30)) {
            for _ in 0..200 {
                let (a, b) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
                assert_eq!(grid.is_clear(a, b), grid.is_walkable(&[a, b]), "{a} to {b}");
                assert_eq!(grid.is_clear(a, b), grid.is_clear(b, a));
                let steps = walk(a, b).zip(walk(a, b).skip(1));
                let illegal = steps.filter(|&(from, to)| !grid.map.can_step(from, to, grid.corners));
                let expected: f64 = illegal.map(|(from, to)| from.distance(to)).sum();
                assert!((grid.illegal_length(a, b) - expected).abs() < 1e-9, "{a} to {b}");
            }
        }
    }

    #[test]
    fn run_boundaries_are_exact_on_the_longest_lines() {
        let grid = Grid::new(Map::from_fn(1, 1, |_| true).unwrap(), Corners::Solid);
        let last = MAX_SIDE - 1;
        for (length, rise) in (1..last).step_by(97).flat_map(|rise| [(last, rise), (last - 1, last - rise)]) {
            for (a, b) in
                [(Cell::new(0, 0), Cell::new(length, rise)), (Cell::new(0, rise), Cell::new(length, 0))]
            {
                let mut runs = Runs::new(&grid, a, b);
                let mut rises = walk(a, b).zip(walk(a, b).skip(1)).filter(|(from, to)| from.y != to.y);
                assert!(rises.all(|(_, to)| u32::from(to.x) == runs.next_boundary()), "{a} to {b}");
            }
        }
    }
}
