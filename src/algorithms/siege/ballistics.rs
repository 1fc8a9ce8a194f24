//! Aiming a shot that flies under gravity, with no drag.

use crate::algorithms::geometry::Point;
use crate::algorithms::navmesh::Position;

/// The parameters that determine a shot's trajectory. Time is in the game's own unit, such as a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cannon {
    /// The muzzle speed.
    pub speed: f64,
    /// The downward acceleration of a shot.
    pub gravity: f64,
}

/// A shot as it is fired.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The launch position.
    pub from: Position,
    /// The horizontal velocity.
    pub velocity: Point,
    /// The initial vertical velocity. Positive is upwards.
    pub climb: f64,
    /// The downward acceleration, copied from the cannon.
    pub gravity: f64,
}

impl Cannon {
    /// The lower of the two trajectories from `from` through `to`. Returns `None` if `to` is out of range, or
    /// directly above or below `from`.
    pub fn aim(self, from: Position, to: Position) -> Option<Shot> {
        let horizontal = to.at - from.at;
        let rise = to.height - from.height;
        let squared_distance = horizontal.dot(horizontal) + rise * rise;
        // The flight time t solves (g²/4) t⁴ - (v² - g·rise) t² + distance² = 0, which is a quadratic in t².
        // This formula for the smaller root avoids cancellation, and also works when gravity is 0.
        let linear_term = self.speed * self.speed - self.gravity * rise;
        let root = (linear_term * linear_term - self.gravity * self.gravity * squared_distance).sqrt();
        let time = (2.0 * squared_distance / (linear_term + root)).sqrt();
        (time.is_finite() && horizontal != Point::default()).then(|| Shot {
            from,
            velocity: horizontal * (1.0 / time),
            climb: rise / time + self.gravity * time / 2.0,
            gravity: self.gravity,
        })
    }
}

impl Shot {
    /// The shot's position after it has flown for `time`.
    pub fn after(&self, time: f64) -> Position {
        let height = self.from.height + (self.climb - self.gravity * time / 2.0) * time;
        Position { at: self.from.at + self.velocity * time, height }
    }
}
