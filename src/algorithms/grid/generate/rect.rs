//! The rectangles that the generators divide and fill.

use crate::algorithms::grid::{Cell, Map};
use crate::algorithms::random;

/// A rectangle of cells, which may extend beyond the map.
#[derive(Clone, Copy)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn of(map: &Map) -> Self {
        Self { x: 0, y: 0, width: map.width().into(), height: map.height().into() }
    }

    /// The rectangle with every side moved inwards by `by` cells.
    pub fn inset(self, by: i32) -> Self {
        Self { x: self.x + by, y: self.y + by, width: self.width - 2 * by, height: self.height - 2 * by }
    }

    pub fn centre(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    pub fn longer_side(self) -> i32 {
        self.width.max(self.height)
    }

    /// Splits the longer side at a random point near its middle, and leaves `gap` cells between the two
    /// parts.
    pub fn split(self, gap: i32, rng: &mut random::Rng) -> [Self; 2] {
        let cut = (self.longer_side() - gap) * rand::RngExt::random_range(rng, 35..=65) / 100;
        if self.width >= self.height {
            [
                Self { width: cut, ..self },
                Self { x: self.x + cut + gap, width: self.width - cut - gap, ..self },
            ]
        } else {
            [
                Self { height: cut, ..self },
                Self { y: self.y + cut + gap, height: self.height - cut - gap, ..self },
            ]
        }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let row = move |y| (self.x..self.x + self.width).map(move |x| Cell::default().offset(x, y));
        (self.y..self.y + self.height).flat_map(row)
    }

    pub fn fill(self, map: &mut Map, free: bool) {
        for cell in self.cells() {
            map.set(cell, free);
        }
    }
}
