//! The rectangular battlefield, which has a wall on each side.

use super::TANK_HALF_SIZE;
use crate::algorithms::geometry::Point;
use crate::algorithms::random::{self, Rng};

/// A rectangle from (0, 0) to `size`.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub size: Point,
}

impl Field {
    pub fn centre(self) -> Point {
        self.size * 0.5
    }

    pub fn contains(self, position: Point) -> bool {
        (0.0..=self.size.x).contains(&position.x) && (0.0..=self.size.y).contains(&position.y)
    }

    /// The nearest position at which a tank's bounding box is inside the walls.
    pub fn clamp_tank(self, position: Point) -> Point {
        Point::new(
            position.x.clamp(TANK_HALF_SIZE, self.size.x - TANK_HALF_SIZE),
            position.y.clamp(TANK_HALF_SIZE, self.size.y - TANK_HALF_SIZE),
        )
    }

    pub fn fits_tank(self, position: Point) -> bool {
        self.clamp_tank(position) == position
    }

    /// A random position with integer coordinates, at least `margin` from every wall.
    pub fn random_position(self, margin: f64, rng: &mut Rng) -> Point {
        let mut coordinate =
            |length: f64| margin + random::index(rng, (length - 2.0 * margin) as usize + 1) as f64;
        Point::new(coordinate(self.size.x), coordinate(self.size.y))
    }
}
