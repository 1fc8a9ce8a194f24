//! A mover that drives from one random destination to the next. The enemy also uses it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Drive, Mover, Observation, tanks_overlap};
use crate::algorithms::geometry::Point;
use crate::algorithms::params::Whole;
use crate::algorithms::random::{self, Rng};

/// The minimum distance of a destination from the walls, and also the distance at which the tank has arrived.
const DESTINATION_MARGIN: f64 = 50.0;

/// Drives at full speed to random destinations, and brakes for walls and for the other tank.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The ticks between choices of a new destination. The tank also chooses a new one when it arrives.
    pub ticks_per_leg: Whole<1, 100_000>,
}

impl Default for Params {
    fn default() -> Self {
        Self { ticks_per_leg: Whole::of(40) }
    }
}

pub struct Wander {
    ticks_per_leg: u32,
    seed: u64,
    rng: Rng,
    destination: Option<Point>,
}

impl Wander {
    pub fn new(params: &Params, seed: u64) -> Self {
        let ticks_per_leg = params.ticks_per_leg.get() as u32;
        Self { ticks_per_leg, seed, rng: random::seeded(seed), destination: None }
    }
}

impl Mover for Wander {
    fn drive(&mut self, &Observation { field, time, own, enemy, .. }: &Observation) -> Drive {
        if time.is_multiple_of(self.ticks_per_leg) {
            // Each leg has its own random stream, so avoiding the other tank does not change later legs.
            self.rng = random::seeded(random::derive([self.seed, time.into()]));
            self.destination = None;
        }

        let destination =
            *self.destination.get_or_insert_with(|| field.random_position(DESTINATION_MARGIN, &mut self.rng));
        let drive = own.follow((destination - own.position).angle());
        let ahead = own.look_ahead(drive);
        let would_collide = tanks_overlap(ahead, enemy.position);
        if would_collide || own.position.distance(destination) < DESTINATION_MARGIN {
            self.destination = None;
        }
        if would_collide || !field.fits_tank(ahead) { Drive { speed: 0.0, ..drive } } else { drive }
    }
}
