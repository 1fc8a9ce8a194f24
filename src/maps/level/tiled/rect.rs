//! Rectangles of cells, in Tiled's coordinates. The cell (x, y) has its centre at (x + 0.5, y + 0.5).

use crate::algorithms::geometry::{Point, round6};

/// Coordinates are clamped to this, so that sums of them cannot overflow.
const MAX_COORDINATE: f64 = 1e12;

/// `right` and `bottom` are exclusive.
#[derive(Clone, Copy)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// A rectangle whose size has been checked against the limit on a map's size.
    pub fn new((left, top): (i64, i64), width: u64, height: u64) -> Self {
        Self { left, top, right: left + width as i64, bottom: top + height as i64 }
    }

    /// The cells whose centres are between two corners.
    pub fn covered(min: Point, max: Point) -> Self {
        let [left, top, right, bottom] = [min.x, min.y, max.x, max.y].map(first_centre_from);
        Self { left, top, right, bottom }
    }

    /// The cells whose interiors overlap the box between two corners.
    pub fn overlapped(min: Point, max: Point) -> Self {
        let [left, top] = [min.x, min.y].map(|value| tidy(value).floor() as i64);
        let [right, bottom] = [max.x, max.y].map(|value| tidy(value).ceil() as i64);
        Self { left, top, right, bottom }
    }

    /// Extends an empty rectangle to the right or downwards, so that it has at least one cell.
    pub fn non_empty(self) -> Self {
        Self { right: self.right.max(self.left + 1), bottom: self.bottom.max(self.top + 1), ..self }
    }

    pub fn moved_by(self, (x, y): (i64, i64)) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn width(self) -> u64 {
        (self.right - self.left).max(0) as u64
    }

    pub fn height(self) -> u64 {
        (self.bottom - self.top).max(0) as u64
    }

    pub fn cell_count(self) -> u64 {
        self.width().saturating_mul(self.height())
    }

    /// The x and y of each cell, row by row.
    pub fn coordinates(self) -> impl Iterator<Item = (i64, i64)> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }

    /// The index of a cell in [`coordinates`](Self::coordinates).
    pub fn index(self, (x, y): (i64, i64)) -> usize {
        ((y - self.top) * (self.right - self.left) + x - self.left) as usize
    }
}

/// The first row or column whose centre is at `value` or after it. So a centre on the left or top edge of a shape is
/// inside the shape, and a centre on its right or bottom edge is not.
pub fn first_centre_from(value: f64) -> i64 {
    (tidy(value) - 0.5).ceil() as i64
}

/// Removes the rounding error of a rotation, which would otherwise decide the cells that are exactly on an edge.
fn tidy(value: f64) -> f64 {
    round6(value.clamp(-MAX_COORDINATE, MAX_COORDINATE))
}
