//! A mover that circles the enemy, with wall smoothing: near a wall, it bends its course towards the enemy.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Drive, Mover, Observation, tanks_overlap};
use crate::algorithms::geometry::Point;
use crate::algorithms::params::Real;

/// A course must be free of walls for this distance, which is about the turning radius at top speed.
const FEELER_LENGTH: f64 = 120.0;
/// The largest angle, in degrees, by which the course turns inwards or outwards to correct the distance.
const MAX_CORRECTION_DEGREES: f64 = 30.0;
/// If a wall bends the course to within this many degrees of the enemy's bearing, the tank reverses its
/// orbit.
const MIN_ORBIT_DEGREES: f64 = 45.0;

/// Circles the enemy at full speed, slides along walls, and reverses direction when it is cornered.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The distance to keep from the enemy, in pixels.
    pub distance: Real<1, 10_000>,
}

impl Default for Params {
    fn default() -> Self {
        Self { distance: Real::of(200.0) }
    }
}

pub struct Orbit {
    distance: f64,
    /// The direction of the orbit: 1 or -1.
    direction: f64,
}

impl Orbit {
    pub fn new(params: &Params) -> Self {
        Self { distance: params.distance.get(), direction: 1.0 }
    }
}

impl Mover for Orbit {
    fn drive(&mut self, &Observation { field, own, enemy, .. }: &Observation) -> Drive {
        let to_enemy = enemy.position - own.position;
        let course = |direction: f64, degrees: f64| to_enemy.angle() + direction * degrees.to_radians();
        let desired =
            90.0 + MAX_CORRECTION_DEGREES * (2.0 - 2.0 * to_enemy.length() / self.distance).clamp(-1.0, 1.0);
        // The widest angle from the enemy's bearing, up to the desired one, whose course does not hit a wall.
        let widest = |direction: f64| {
            let is_free = |&degrees: &f64| {
                field.fits_tank(own.position + Point::from_angle(course(direction, degrees)) * FEELER_LENGTH)
            };
            let angles = (0..).map(|step| desired - 5.0 * f64::from(step));
            angles.take_while(|&degrees| degrees > 0.0).find(is_free).unwrap_or(0.0)
        };

        let mut degrees = widest(self.direction);
        if degrees < MIN_ORBIT_DEGREES && widest(-self.direction) > degrees {
            self.direction = -self.direction;
            degrees = widest(self.direction);
        }

        let drive = own.follow(course(self.direction, degrees));
        let ahead = own.look_ahead(drive);
        if tanks_overlap(ahead, enemy.position) || !field.fits_tank(ahead) {
            Drive { speed: 0.0, ..drive }
        } else {
            drive
        }
    }
}
