//! A tank and its movement physics, which the battle and the state search share.

use std::f64::consts::TAU;

use super::Field;
use crate::algorithms::geometry::Point;

pub const MAX_SPEED: f64 = 8.0;
pub const RAM_DAMAGE: f64 = 0.6;
const ACCELERATION: f64 = 1.0;
const BRAKING: f64 = 2.0;

/// A movement command. The tank follows it as closely as the rules allow in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drive {
    /// The target speed. A negative speed drives backwards.
    pub speed: f64,
    /// The angle to turn by. A positive angle turns right on screen.
    pub turn: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tank {
    pub position: Point,
    heading: f64,
    /// `heading` as a unit vector. It is cached because the tank does not turn on most ticks.
    facing: Point,
    pub speed: f64,
    pub energy: f64,
}

impl Tank {
    pub fn new(position: Point, heading: f64) -> Self {
        Self { position, heading, facing: Point::from_angle(heading), speed: 0.0, energy: 100.0 }
    }

    pub fn heading(&self) -> f64 {
        self.heading
    }

    pub fn facing(&self) -> Point {
        self.facing
    }

    pub fn velocity(&self) -> Point {
        self.facing * self.speed
    }

    /// Turns, accelerates and moves for one tick. Returns the damage from hitting a wall, which the caller
    /// applies.
    pub fn advance(&mut self, drive: Drive, field: Field) -> f64 {
        if drive.turn != 0.0 {
            let max_turn = (10.0 - 0.75 * self.speed.abs()).to_radians();
            self.heading = normalise_angle(self.heading + drive.turn.clamp(-max_turn, max_turn));
            self.facing = Point::from_angle(self.heading);
        }
        self.speed = next_speed(self.speed, drive.speed.clamp(-MAX_SPEED, MAX_SPEED));
        let unclamped = self.position + self.velocity();
        self.position = field.clamp_tank(unclamped);
        if self.position == unclamped {
            return 0.0;
        }

        let wall_damage = (self.speed.abs() / 2.0 - 1.0).max(0.0);
        self.speed = 0.0;
        wall_damage
    }

    /// The command to drive at full speed in the direction `course` (an angle in radians), in reverse if that
    /// needs less turning.
    pub fn follow(&self, course: f64) -> Drive {
        let ahead = course - self.heading;
        let back = course - self.heading + TAU / 2.0;
        let [ahead, back] = [ahead, back].map(normalise_angle);
        if ahead.abs() <= back.abs() {
            Drive { speed: MAX_SPEED, turn: ahead }
        } else {
            Drive { speed: -MAX_SPEED, turn: back }
        }
    }

    /// A point slightly beyond the tank's braking distance in the direction of `drive`, for obstacle
    /// avoidance.
    pub fn look_ahead(&self, drive: Drive) -> Point {
        self.position + self.facing * (drive.speed.signum() * (4.0 + 3.0 * self.speed.abs()))
    }
}

/// The speed after one tick of accelerating or braking towards `target`.
fn next_speed(speed: f64, target: f64) -> f64 {
    if speed < 0.0 || (speed == 0.0 && target < 0.0) {
        return -next_speed(-speed, -target);
    }

    // A tank that stops during the tick accelerates in the opposite direction for the rest of it.
    let slowest = if speed >= BRAKING { speed - BRAKING } else { (speed / BRAKING - 1.0) * ACCELERATION };
    target.clamp(slowest, speed + ACCELERATION)
}

/// Normalises an angle to the range from -π to π.
pub fn normalise_angle(angle: f64) -> f64 {
    if angle.abs() <= TAU / 2.0 { angle } else { angle - TAU * (angle / TAU).round() }
}
