//! Cells, the 8 directions, and the two ways to measure the length of a path.

use std::f64::consts::SQRT_2;
use std::fmt;

use crate::algorithms::geometry::Point;

/// A cell of a map. (0, 0) is the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Cell {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`. A step off the top or the left gives a cell that is outside every map.
    pub(crate) fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        self.offset(dx, dy)
    }

    pub(crate) fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.wrapping_add(dx as u16), self.y.wrapping_add(dy as u16))
    }

    /// The displacement `(dx, dy)` from this cell to `other`.
    pub(crate) fn delta_to(self, other: Self) -> (i32, i32) {
        (i32::from(other.x) - i32::from(self.x), i32::from(other.y) - i32::from(self.y))
    }

    /// The signs of the displacement from this cell to `other`.
    #[inline]
    pub(crate) fn heading(self, other: Self) -> (i32, i32) {
        let (dx, dy) = self.delta_to(other);
        (dx.signum(), dy.signum())
    }

    /// The direction from this cell to an adjacent one.
    #[inline]
    pub(crate) fn direction_to(self, neighbour: Self) -> Direction {
        let (dx, dy) = self.delta_to(neighbour);
        const DIRECTIONS: &[u8; 9] = &[5, 6, 7, 4, 0, 0, 3, 2, 1];
        Direction(DIRECTIONS[(3 * dy + dx + 4) as usize])
    }

    pub(crate) fn squared_distance(self, other: Self) -> i64 {
        let (dx, dy) = self.delta_to(other);
        i64::from(dx).pow(2) + i64::from(dy).pow(2)
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self.squared_distance(other) as f64).sqrt()
    }

    /// The numbers of straight and of diagonal steps in a shortest path to `other`, if there are no
    /// obstacles.
    pub(crate) fn steps_to(self, other: Self) -> (u32, u32) {
        let (dx, dy) = self.delta_to(other);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        (dx.abs_diff(dy), dx.min(dy))
    }

    /// The cell at which a shortest path to `other` bends, if it takes all its diagonal steps first.
    #[inline]
    pub(crate) fn diagonal_first_bend(self, other: Self) -> Self {
        let (dx, dy) = self.heading(other);
        let diagonal = self.steps_to(other).1 as i32;
        self.offset(dx * diagonal, dy * diagonal)
    }

    pub(crate) fn shares_row_or_column(self, other: Self) -> bool {
        self.x == other.x || self.y == other.y
    }

    /// The cell packed into one number. These numbers sort in row order.
    pub(crate) fn to_bits(self) -> u32 {
        u32::from(self.x) | u32::from(self.y) << 16
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        Self::new(bits as u16, (bits >> 16) as u16)
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x.into(), cell.y.into())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// One of the 8 directions, numbered clockwise from east. The odd ones are diagonal.
///
/// A set of directions is stored as a *mask*: a byte with one [`bit`](Self::bit) for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    pub const EAST: Self = Self(0);
    pub const SOUTH: Self = Self(2);
    pub const WEST: Self = Self(4);
    pub const NORTH: Self = Self(6);
    pub const STRAIGHT: [Self; 4] = [Self::EAST, Self::SOUTH, Self::WEST, Self::NORTH];
    pub const STRAIGHT_MASK: u8 = 0b0101_0101;

    /// The direction whose number is in the lowest 3 bits of `index`.
    pub const fn from_index(index: u64) -> Self {
        Self(index as u8 & 7)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// The directions in `mask`: first the straight ones, and then the diagonal ones.
    #[inline]
    pub fn in_mask(mask: u8) -> impl Iterator<Item = Self> {
        Self::in_packed_masks(
            u32::from(mask & Self::STRAIGHT_MASK) | u32::from(mask & !Self::STRAIGHT_MASK) << 8,
        )
    }

    /// The directions in `mask`: first the vertical ones, then the horizontal ones, and then the diagonal
    /// ones.
    #[inline]
    pub fn in_mask_vertical_first(mask: u8) -> impl Iterator<Item = Self> {
        let part = |group: u8| u32::from(mask & group);
        Self::in_packed_masks(part(0b0100_0100) | part(0b0001_0001) << 8 | part(!Self::STRAIGHT_MASK) << 16)
    }

    /// The directions of up to 4 masks that are packed into one word, from the lowest bit up.
    #[inline]
    fn in_packed_masks(mut mask: u32) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let lowest = (mask != 0).then(|| Self(mask.trailing_zeros() as u8 % 8));
            mask &= mask.wrapping_sub(1);
            lowest
        })
    }

    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    pub const fn bit(self) -> u8 {
        1 << self.index()
    }

    pub const fn is_diagonal(self) -> bool {
        self.0 & 1 == 1
    }

    /// This direction, rotated clockwise by `eighths` times 45°.
    pub const fn rotated(self, eighths: i8) -> Self {
        Self(self.0.wrapping_add_signed(eighths) & 7)
    }

    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: &[(i32, i32); 8] =
            &[(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        OFFSETS[self.index()]
    }

    /// How much a step in this direction changes a cell's index, in a map that is `width` cells wide.
    #[inline]
    pub const fn stride(self, width: isize) -> isize {
        self.offset().1 as isize * width + self.offset().0 as isize
    }
}

/// The length of a path when it is walked cell by cell, in steps of 1 and √2.
pub fn grid_length(path: &[Cell]) -> f64 {
    let steps = path.windows(2).map(|ends| ends[0].steps_to(ends[1]));
    let (straight, diagonal) = steps.fold((0, 0), |sum, (s, d)| (sum.0 + u64::from(s), sum.1 + u64::from(d)));
    straight as f64 + diagonal as f64 * SQRT_2
}

/// The total Euclidean length of a path's segments.
pub fn line_length(path: &[Cell]) -> f64 {
    path.windows(2).fold(0.0, |sum, ends| sum + ends[0].distance(ends[1]))
}
